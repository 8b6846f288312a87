"""Every asset and check of a league's build, and what each one needs first."""

from collections.abc import Callable, Collection, Iterable
from graphlib import TopologicalSorter

from headtohead.locations import SQL_FOLDER
from headtohead.settings.league import League
from headtohead.warehouse.sql_files import SqlFile
from headtohead.warehouse.staging import DOWNLOADS, STAGING
from headtohead.warehouse.steps import Asset, Check

INGEST = (DOWNLOADS.name, STAGING.name)

# Dagster spends time on every asset and check, so none is declared that would have no rows to
# make or to look at. These tables hold rows only for some leagues.
USED_BY: dict[str, Callable[[League], object]] = {
    "core.placings": lambda league: league.source == "file",
    "marts.judges": lambda league: league.source == "file",
    "marts.players": lambda league: any(model.players for model in league.models.values()),
    "marts.rating_history": lambda league: any(m.dynamic for m in league.models.values()),
    "plan.aliases": lambda league: league.aliases,
    "plan.sites": lambda league: league.sites,
    "plan.published_results": DOWNLOADS.used_by,
}


class Graph:
    def __init__(self, in_python: Iterable[Asset]) -> None:
        found = {asset.name: asset for asset in (DOWNLOADS, STAGING, *in_python)}
        for path in sorted([*SQL_FOLDER.glob("core/*.sql"), *SQL_FOLDER.glob("marts/*.sql")]):
            name, file = f"{path.parent.name}.{path.stem}", SqlFile.read(path)
            found[name] = Asset(name, file.description, file.tables, file.sql)
        self._makers = {t: a.name for a in found.values() for t in (a.name, *a.side_tables)}
        needs = {name: self.makers_of(asset.inputs) for name, asset in found.items()}
        self.assets = {name: found[name] for name in TopologicalSorter(needs).static_order()}

        # A check belongs to the last of the assets that it reads.
        self.checks: dict[str, list[Check]] = {name: [] for name in self.assets}
        for path in sorted((SQL_FOLDER / "checks").rglob("*.sql")):
            file, blocking = SqlFile.read(path), path.parent.name != "warnings"
            last = max(self.makers_of(file.tables), key=list(self.assets).index)
            self.checks[last].append(
                Check(path.stem, file.description, file.tables, file.sql, blocking)
            )

    def makers_of(self, tables: Iterable[str]) -> list[str]:
        """The assets that make these tables. Those of `plan` hold settings, and have none."""
        return list(dict.fromkeys(self._makers[name] for name in tables if name in self._makers))

    def upstream(self, asset: Asset) -> list[str]:
        """The other assets that this one reads, or that its checks read."""
        checked = (table for check in self.checks[asset.name] for table in check.inputs)
        return [name for name in self.makers_of([*asset.inputs, *checked]) if name != asset.name]

    def used_by(self, leagues: Collection[League]) -> list[Asset]:
        """In order, the assets that hold anything for some of these leagues."""
        used: dict[str, Asset] = {}
        for name, asset in self.assets.items():
            fed = asset.sql is None or used.keys() & self.makers_of(asset.inputs)
            if fed and any(map(USED_BY.get(name, asset.used_by), leagues)):
                used[name] = asset
        return list(used.values())

    def checks_for(self, asset: str, leagues: Collection[League]) -> list[Check]:
        return [
            check
            for check in self.checks[asset]
            if all(any(map(USED_BY[table], leagues)) for table in USED_BY.keys() & check.inputs)
        ]
