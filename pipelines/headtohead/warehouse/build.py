"""A league's build: a private DuckDB file in which each asset stores its tables and their version.

An asset's recipe is a digest of our code, the settings and its inputs' versions. The asset is
current while the recipe that it was made by is the one that it would be made by now.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection
from filelock import FileLock

from headtohead.errors import HeadToHeadError
from headtohead.warehouse.database import (
    ROW_GROUPS,
    connect,
    insert_rows,
    literal,
    seasons_outside,
    transaction,
)
from headtohead.warehouse.fingerprints import code_fingerprint, fingerprint
from headtohead.warehouse.graph import INGEST, Graph
from headtohead.warehouse.plan import LeaguePlan, model_files
from headtohead.warehouse.plan_tables import attach_plan
from headtohead.warehouse.steps import Asset, Check

SET_UP = """
    create schema if not exists audit;
    create table if not exists audit.assets (
        asset varchar, recipe varchar, version varchar, work varchar, run_id varchar
    );
    create table if not exists audit.checks (name varchar, recipe varchar, problems varchar[]);
"""

# This table is most of the warehouse, so only the seasons whose files changed are written again.
BY_SEASON = "core.games"


class Made(NamedTuple):
    recipe: str | None  # None after a failure
    version: str
    work: str | None  # what was redone, in a few words
    run_id: str


@contextmanager
def open_build(plan: LeaguePlan, graph: Graph) -> Iterator["Build"]:
    """Wait for any other run of the league to let go of its build, and open it."""
    plan.folder.mkdir(parents=True, exist_ok=True)
    # Other code may make other tables, so each version of it starts a build afresh.
    path, spill = plan.folder / f"build-{code_fingerprint()[:12]}.duckdb", plan.folder / "spill"
    with FileLock(plan.folder / "lock"):
        shutil.rmtree(spill, ignore_errors=True)
        with connect(spill) as connection:
            attach = f"attach {literal(path)} as build ({ROW_GROUPS})"
            try:
                if not path.exists():
                    _delete_builds(plan)
                connection.execute(attach)
            except duckdb.Error as error:
                if "lock" in str(error).split():
                    raise
                _delete_builds(plan)  # it is damaged
                connection.execute(attach)
            connection.execute(f"use build; {SET_UP}")
            attach_plan(connection, plan)
            yield Build(connection, plan, graph)


def _delete_builds(plan: LeaguePlan) -> None:
    for file in plan.folder.glob("build*.duckdb*"):
        file.unlink()


class Build:
    def __init__(self, connection: DuckDBPyConnection, plan: LeaguePlan, graph: Graph) -> None:
        self.connection = connection
        self.plan = plan
        self.graph = graph
        rows = connection.execute("from audit.assets").fetchall()
        self.made = {asset: Made(*record) for asset, *record in rows}

    @cached_property
    def used(self) -> list[str]:
        return [asset.name for asset in self.graph.used_by([self.plan.league])]

    def make(self, asset: Asset) -> str | None:
        """Bring an asset's tables up to date. Say what was redone, or None if nothing was."""
        self._require_tables(asset.inputs)
        named = [] if asset.sql or asset.name in INGEST else self.plan.league.models.values()
        try:
            with transaction(self.connection), self.plan.checksums.unchanged(model_files(*named)):
                last, recipe = self.made.get(asset.name), self._recipe(asset)
                # Ingest always runs, because the files may have changed when nothing else has.
                if last and last.recipe == recipe and not (self.plan.force or asset.name in INGEST):
                    return None
                work = self._make(asset, last)
                made = self._record(asset, recipe, work)
        except Exception:
            self._mark_failed(asset)
            raise
        self.made[asset.name] = made
        return work

    def check(self, check: Check) -> list[str]:
        self._require_tables(check.inputs)
        found = self.connection.execute(f"select problem from ({check.sql}\n)").fetchall()
        problems = [problem for (problem,) in found]
        with transaction(self.connection):
            self.connection.execute(f"delete from audit.checks where name = '{check.name}'")
            row = (check.name, self._check_recipe(check), problems[:1000])
            insert_rows(self.connection, "audit.checks", [row])
        return problems

    def audit(self) -> list[str]:
        """Refuse unless every table is current and checked. Give the checks' warnings."""
        stale = [name for name in self.used if not self._is_current(self.graph.assets[name])]
        if stale:
            raise HeadToHeadError(
                f"Nothing was published, because these are missing or out of date: "
                f"{', '.join(stale)}. Materialize them, and all that follows them, first."
            )
        rows = self.connection.execute("from audit.checks").fetchall()
        results = {(name, recipe): problems for name, recipe, problems in rows}
        warnings = []
        league = [self.plan.league]
        for check in (check for name in self.used for check in self.graph.checks_for(name, league)):
            problems = results.get((check.name, self._check_recipe(check)))
            if problems is None or (problems and check.blocking):
                state = "failed" if problems else "has not run on these tables"
                raise HeadToHeadError(
                    f"Nothing was published, because the check {check.name} {state}."
                )
            warnings += problems
        for name, asset in self.graph.assets.items():
            if name not in self.used and asset.is_published:
                self.make(asset)
        return warnings

    def seasons_kept_since(self, record: str) -> list[int]:
        """The seasons whose files are as they were when `record` noted their fingerprints."""
        query = f"select season from staging.seasons semi join {record} using (season, fingerprint)"
        return [season for (season,) in self.connection.execute(query).fetchall()]

    def _require_tables(self, tables: tuple[str, ...]) -> None:
        for name in self.graph.makers_of(tables):
            self._require(name)

    def _require(self, name: str) -> None:
        if name not in self.used:
            self.make(self.graph.assets[name])  # it is empty, and has no step in this run
        elif name not in self.made or self.made[name].recipe is None:
            raise HeadToHeadError(f"{name} is missing, or it failed. Materialize it first.")

    def _is_current(self, asset: Asset) -> bool:
        return asset.name in self.made and self.made[asset.name].recipe == self._recipe(asset)

    def _versions(self, tables: tuple[str, ...]) -> list[str | None]:
        makers = (name for name in self.graph.makers_of(tables) if name in self.used)
        return [self.made[name].version if name in self.made else None for name in makers]

    def _recipe(self, asset: Asset) -> str:
        plan = self.plan
        if asset.name not in self.used:
            return fingerprint(code_fingerprint(), "unused")
        if asset.name in INGEST:
            settings = fingerprint(plan.reading_settings, plan.origin)
        else:
            settings = plan.reading_settings if asset.sql else plan.all_settings()
        return fingerprint(code_fingerprint(), asset.name, settings, self._versions(asset.inputs))

    def _check_recipe(self, check: Check) -> str:
        return fingerprint(code_fingerprint(), self._versions(check.inputs))

    def _make(self, asset: Asset, last: Made | None) -> str:
        execute = self.connection.execute
        reusable = last and not self.plan.force
        if asset.name == BY_SEASON:
            return self._make_changed_seasons(
                asset, kept=self.seasons_kept_since("audit.seasons") if reusable else []
            )
        if asset.sql:
            kind = "view" if asset.is_view else "table"
            execute(f"create schema if not exists {asset.schema}")
            execute(f"create or replace {kind} {asset.name} as {asset.sql}")
            return ""
        is_used = asset.name in self.used
        if not (asset.incremental and reusable and is_used):
            for table, columns in {asset.name: asset.columns, **asset.side_tables}.items():
                declared = ", ".join(f'"{name}" {kind}' for name, kind in columns.items())
                execute(f"create schema if not exists {table.partition('.')[0]}")
                execute(f"create or replace table {table} ({declared or 'league varchar'})")
        return (asset.fill(self.connection, self.plan) or "") if asset.fill and is_used else ""

    def _make_changed_seasons(self, asset: Asset, kept: list[int]) -> str:
        changed = seasons_outside(kept)
        self.connection.execute(
            f"delete from {asset.name} where {changed}; "
            f"insert into {asset.name} from ({asset.sql}\n) where {changed}"
            if kept
            else f"create schema if not exists {asset.schema}; "
            f"create or replace table {asset.name} as {asset.sql}"
        )
        self.connection.execute("create or replace table audit.seasons as from staging.seasons")
        return ""

    def _record(self, asset: Asset, recipe: str, work: str) -> Made:
        version = recipe
        if asset.name in INGEST:
            listing = f"select fingerprint from {asset.schema}.found"
            version = fingerprint(recipe, self.connection.execute(listing).fetchall())
        made = Made(recipe, version, work, self.plan.run_id)
        self.connection.execute(f"delete from audit.assets where asset = '{asset.name}'")
        insert_rows(self.connection, "audit.assets", [(asset.name, *made)])
        return made

    def _mark_failed(self, asset: Asset) -> None:
        if last := self.made.get(asset.name):
            self.made[asset.name] = last._replace(recipe=None)
            update = f"update audit.assets set recipe = null where asset = '{asset.name}'"
            with suppress(duckdb.Error):  # as on a full disk, where the first error says more
                self.connection.execute(update)
