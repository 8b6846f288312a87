"""The forecasts as assets. Each table exists always, and is empty where nothing is asked for."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from headtohead.warehouse.steps import Asset

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from headtohead.warehouse.plan import LeaguePlan


def _fill(table: str, connection: DuckDBPyConnection, plan: LeaguePlan) -> None:
    from headtohead.warehouse.forecast_storage import fill

    fill(table, connection, plan)


def _asset(name: str, description: str, columns: str) -> Asset:
    described = f"league varchar, season integer, model varchar, {columns}".split(",")
    return Asset(
        name,
        description,
        inputs=("core.games", "core.teams", "fits.results"),
        columns=dict(column.split() for column in described),
        fill=partial(_fill, name),
    )


PREDICTIONS = _asset(
    "marts.predictions",
    "One row per game still to come, with each side's chance.",
    """game_id varchar, date date, home varchar, away varchar, neutral boolean,
    p_home double, p_tie double, p_away double""",
)
BRACKET_ODDS = _asset(
    "marts.bracket_odds",
    "One row per team and round of a declared bracket, with its chance of getting there.",
    """bracket varchar, seed integer, team varchar, name varchar,
    round_number integer, round varchar, chance double""",
)
BRACKET_DRAWS = _asset(
    "marts.bracket_draws",
    "One row per game of each simulated tournament of a declared bracket.",
    """bracket varchar, draw integer, round_number integer, round varchar, slot integer,
    game integer, higher_seed varchar, lower_seed varchar, host varchar,
    winner varchar, loser varchar, series_winner varchar""",
)
SEASON_ODDS = _asset(
    "marts.season_odds",
    "One row per team, from simulations of the regular season's remaining games.",
    """team varchar, name varchar, wins integer, losses integer, ties integer, remaining integer,
    expected_wins double, wins_low integer, wins_high integer,
    p_first double, expected_place double, place_chances double[]""",
)
SCORED_GAMES = _asset(
    "forecasts.scored_games",
    "One row per decided game and model or baseline, forecast from the days before it.",
    "baseline boolean, chance double, won boolean",
)
POSTERIORS = _asset(
    "meta.posteriors",
    "One row per dynamic model's latest fit, in full, for the forecast commands to start from.",
    "fingerprint varchar, teams varchar[], means double[], covariances double[]",
)
ASSETS = (POSTERIORS, PREDICTIONS, BRACKET_ODDS, BRACKET_DRAWS, SEASON_ODDS, SCORED_GAMES)
