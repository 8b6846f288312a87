"""A league's games as they were known at the end of a day."""

from dataclasses import fields, replace
from datetime import date

import numpy as np
from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError
from headtohead.forecasts.backtests import without_results
from headtohead.modelling.games import Games
from headtohead.ratings.data.comparisons import Ints
from headtohead.ratings.data.subsets import select
from headtohead.settings.model import ModelOptions


def require_dates(undated: int) -> None:
    if undated:
        raise HeadToHeadError(f"--as-of needs a date for every result, and {undated:,} have none.")


def games_as_of(games: Games, day: date, options: ModelOptions) -> Games:
    """Blank later results and line-ups, and drop later playoff games, which show who qualified."""
    rows, today = games.comparisons, np.datetime64(day)
    assert rows.date is not None
    assert rows.known_on is not None
    require_dates(int(np.sum(np.isnat(rows.date) & (rows.played > 0))))
    begun = rows.date <= today
    line_ups = {
        column: np.where(begun, rows.columns[column], np.array(None))
        for role in options.players
        for column in (f"home_{role}", f"away_{role}")
    }
    rows = without_results(replace(rows, columns=rows.columns | line_ups), rows.known_on > today)
    kept = np.flatnonzero(begun | (games.stage != "post"))
    return select_games(replace(games, comparisons=rows), kept)


def select_games(games: Games, rows: Ints) -> Games:
    by_game = {each.name: getattr(games, each.name)[rows] for each in fields(games)[1:]}
    return Games(select(games.comparisons, rows), **by_game)


def season_as_of(connection: DuckDBPyConnection, league: str, day: date) -> int:
    """Give the latest season that had results by that day."""
    query = """
        select max(season) filter (known_on <= ?), min(known_on)
        from core.games where league = ? and outcome is not null
    """
    season, first = connection.execute(query, [day, league]).fetchall()[0]
    if first is None:
        raise HeadToHeadError(f"--as-of needs dates, and the results of {league} have none.")
    if season is None:
        raise HeadToHeadError(f"{league} had no results by {day}: its first is of {first}.")
    return int(season)
