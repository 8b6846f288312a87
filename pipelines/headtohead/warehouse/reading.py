"""Reading the published warehouse."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError
from headtohead.warehouse.database import (
    connect,
    explain_failure_to_open,
    interruptible,
    literal,
    require_known_format,
)
from headtohead.warehouse.migrations import show_as_format_2


@contextmanager
def open_warehouse(path: Path, *, as_stored: bool = False) -> Iterator[DuckDBPyConnection]:
    """Open the file read-only, as it is now: `duckdb.connect` could reuse a replaced one.

    A file of an earlier format is shown with today's tables and columns, unless `as_stored`.
    """
    if not path.exists():
        raise HeadToHeadError(f"There is no warehouse at {path} yet. Run `headtohead run` first.")
    with connect() as connection, interruptible(connection):
        if attach_published(connection, path, "headtohead") == 1 and not as_stored:
            show_as_format_2(connection, "headtohead")
        else:
            connection.execute("use headtohead")
        yield connection


def attach_published(connection: DuckDBPyConnection, path: Path, catalog: str) -> int | None:
    """Give the file's format; None if headtohead has never published to it."""
    try:
        connection.execute(f"attach {literal(path)} as {catalog} (type duckdb, read_only)")
    except duckdb.Error as error:
        raise explain_failure_to_open(path, error) from None
    return require_known_format(connection, catalog, path)


def choose_season(connection: DuckDBPyConnection, league: str, season: int | None) -> int:
    """The season asked for, or else the latest with results."""
    query = "select season, count(outcome) from core.games where league = ? group by all order by 1"
    if has_contests(connection, league):
        query = "select season, count(*) from core.placings where league = ? group by 1 order by 1"
    played = dict(connection.execute(query, [league]).fetchall())
    with_results = [year for year, games in played.items() if games]
    if season is None and with_results:
        return int(with_results[-1])
    if season is not None and season in played:
        return season
    if not with_results:
        raise HeadToHeadError(f"The warehouse has no results for {league}. Run `headtohead run`.")
    raise HeadToHeadError(
        f"{league} has no season {season}: its results run from {with_results[0]} "
        f"to {with_results[-1]}."
    )


def has_contests(connection: DuckDBPyConnection, league: str) -> bool:
    query = f"from core.placings where league = {literal(league)} limit 1"
    return bool(connection.execute(query).fetchall())


def has_doubles(connection: DuckDBPyConnection, league: str) -> bool:
    query = f"""
        select 1 from core.games
        where league = {literal(league)} and coalesce(home_partner, away_partner) is not null
        limit 1
    """
    return bool(connection.execute(query).fetchall())


def require_games(connection: DuckDBPyConnection, league: str, what: str) -> None:
    if has_contests(connection, league):
        raise HeadToHeadError(
            f"{what} needs games of two sides, and {league} holds races or ballots. `show` ranks "
            "its entrants, and `predict` gives their chances in a field."
        )


def require_teams(connection: DuckDBPyConnection, league: str, what: str) -> None:
    require_games(connection, league, what)
    if has_doubles(connection, league):
        raise HeadToHeadError(
            f"{what} needs one team on each side, and {league} has doubles. `show` ranks its "
            "players, and `predict` takes pairs such as Ann/Bo."
        )


def team_names(connection: DuckDBPyConnection, league: str, season: int) -> dict[str, str]:
    query = "select team, name from core.teams where league = ? and season = ? order by team"
    return dict(connection.execute(query, [league, season]).fetchall())
