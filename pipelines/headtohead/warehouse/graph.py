"""Every asset and check, in an order that can be run. SQL files bring their own dependencies."""

import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from headtohead.locations import SQL_FOLDER
from headtohead.warehouse import fit_results, forecast_assets, loading
from headtohead.warehouse.steps import Asset, Check

STAGES = ("downloads", "raw", "staging", "core", "fits", "forecasts", "marts", "meta")

# Models always name a table with its schema. Those of `plan` hold settings, and are no assets.
_TABLE = re.compile(rf"\b(?:from|join)\s+((?:{'|'.join(STAGES)})\.\w+)")


def _read(path: Path) -> tuple[str, str, tuple[str, ...]]:
    """Return a file's SQL, its opening comment, and the assets that it reads."""
    sql = path.read_text(encoding="utf-8")
    comment = re.findall(r"--\s*(.*)", re.split(r"\n(?!--)", sql)[0])
    tables = _TABLE.findall(re.sub(r"--.*", "", sql))
    return sql, " ".join(comment), tuple(dict.fromkeys(tables))


@cache
def assets() -> tuple[Asset, ...]:
    in_python = (*loading.ASSETS, fit_results.ASSET, *forecast_assets.ASSETS)
    found = {asset.name: asset for asset in in_python}
    for path in (path for stage in STAGES for path in sorted(SQL_FOLDER.glob(f"{stage}/*.sql"))):
        sql, description, inputs = _read(path)
        name = f"{path.parent.name}.{path.stem}"
        found[name] = Asset(name, description, inputs, sql)
    order = TopologicalSorter({name: asset.inputs for name, asset in found.items()}).static_order()
    return tuple(sorted((found[name] for name in order), key=lambda a: STAGES.index(a.schema)))


@cache
def checks() -> tuple[Check, ...]:
    order = [asset.name for asset in assets()]
    found = []
    for path in sorted((SQL_FOLDER / "checks").rglob("*.sql")):
        sql, description, inputs = _read(path)
        blocking = path.parent.name != "warnings"
        found.append(Check(path.stem, description, max(inputs, key=order.index), sql, blocking))
    return tuple(found)
