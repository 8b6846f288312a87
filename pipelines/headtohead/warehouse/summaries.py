"""Short summaries of what was built, for Dagster's pages."""

from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from headtohead.warehouse.database import fetch, identifier, literal, quoted

PREVIEW_ROWS = 5
TOP_TEAMS = 10

# To count or preview this view, DuckDB would work out every chance in it.
PAIRS = "marts.head_to_head"
_COUNT_PAIRS = """
    select coalesce(sum(size * (size - 1)), 0) from (
        select count(*) as size
        from marts.rankings inner join marts.fits using (league, season, model)
        group by league, season, model, if(one_scale, 0, component)
    )
"""


def count_rows(connection: DuckDBPyConnection, table: str) -> int:
    query = _COUNT_PAIRS if table == PAIRS else f"select count(*) from {quoted(table)}"
    return int(connection.execute(query).fetchall()[0][0])


def first_rows(connection: DuckDBPyConnection, table: str) -> tuple[dict[str, str], list[Any]]:
    """Each column's type; and a heading and a few rows, with lists and the like as text."""
    rows = connection.sql(f"from {quoted(table)} limit {PREVIEW_ROWS}")
    columns = dict(zip(rows.columns, map(str, rows.types), strict=True))
    shown = ", ".join(
        identifier(name) if kind == "DOUBLE" else f"left({identifier(name)}::varchar, 80)"
        for name, kind in columns.items()
    )
    query = (
        f"select {shown} from {quoted(table)} {_narrowed(connection, table)} limit {PREVIEW_ROWS}"
    )
    return columns, [list(columns), *connection.execute(query).fetchall()]


def _narrowed(connection: DuckDBPyConnection, table: str) -> str:
    query = "select season, model, team from marts.rankings limit 1"
    for first in connection.execute(query).fetchall() if table == PAIRS else ():
        return "where season = {} and model = {} and team = {}".format(*map(literal, first))
    return ""


def latest_fit(connection: DuckDBPyConnection) -> tuple[dict[str, Any], dict[str, Any]] | None:
    """The `home` model of a build's latest season, and the columns of its best teams."""
    query = """
        select season, method, results.home_effect, stddev_pop(ability) as spread
        from fits.results inner join fits.rankings using (season, model)
        where model = 'home' group by all order by season desc limit 1
    """
    if not (fits := fetch(connection, query)):
        return None
    query = f"""
        select
            team, coalesce(name, team) as name, component, rank, color,
            ability, ability_low, ability_high
        from fits.rankings left join core.teams using (season, team)
        where model = 'home' and season = {fits[0]["season"]}
        order by component, rank, team limit {TOP_TEAMS}
    """
    teams = fetch(connection, query)
    return fits[0], {name: np.array([team[name] for team in teams], object) for name in teams[0]}
