"""Standings, odds and brackets as assets."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError, ModelError
from headtohead.forecasts.simulation import MOST_TEAMS
from headtohead.modelling.brackets import bracket_draws, bracket_odds
from headtohead.modelling.forecast_tables import PREDICTIONS, Batch, forecast_asset
from headtohead.modelling.forecaster import Forecaster
from headtohead.modelling.odds import SeasonOdds, is_under_way
from headtohead.modelling.seasons import LeagueSeason
from headtohead.modelling.standings import COLUMNS, all_tables
from headtohead.modelling.storing import insert
from headtohead.ratings.data.comparisons import Table
from headtohead.settings.forecasts import BracketSettings
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.steps import Asset

_ODDS_COLUMNS = """
    team varchar, name varchar, wins integer, losses integer, ties integer,
    overtime_losses integer, points double, remaining integer,
    expected_wins double, wins_low integer, wins_high integer, expected_points double,
    p_playoffs double, p_division double, p_bye double, p_final double, p_champion double,
    p_first double, expected_place double, place_chances double[], goal varchar, draws integer
"""


def _standings(connection: DuckDBPyConnection, plan: LeaguePlan) -> None:
    for rows in all_tables(connection, plan.name, plan.league):
        insert(connection, STANDINGS.name, {"league": plan.name}, rows)


def _odds(connection: DuckDBPyConnection, plan: LeaguePlan) -> SeasonOdds | None:
    """Give the odds that the league asks for, or else those of a season under way."""
    request, asked = plan.league.simulation, bool(plan.league.simulate)
    assert request
    forecaster = Forecaster.of(connection, plan.name, plan.league, request)
    source = LeagueSeason(connection, plan.name, plan.league, forecaster.season, "staging.games")
    if not (asked or (0 < len(source.names) <= MOST_TEAMS and is_under_way(source.as_of(None)))):
        return None
    if not asked and forecaster.latest_with_results is None:
        return None
    return SeasonOdds(source, forecaster, request)


def _add_zones(connection: DuckDBPyConnection, table: str, odds: SeasonOdds) -> None:
    for zone in odds.season.rules.zones:
        connection.execute(f"alter table {table} add column if not exists p_{zone} double")


def _season_odds(connection: DuckDBPyConnection, plan: LeaguePlan) -> Iterator[Batch]:
    if odds := _odds(connection, plan):
        _add_zones(connection, "marts.season_odds", odds)
        yield odds.about, odds.table()


def _odds_history(connection: DuckDBPyConnection, plan: LeaguePlan) -> Iterator[Batch]:
    if (odds := _odds(connection, plan)) and odds.latest_day:
        _add_zones(connection, "marts.odds_history", odds)
        for week in odds.earlier_weeks():
            with suppress(ModelError):  # as when no games yet link the teams of a fit with no prior
                yield {**week.about, "as_of": str(week.forecaster.day)}, week.table()
        latest = (
            "insert into marts.odds_history by name select *, ? as as_of from marts.season_odds"
        )
        connection.execute(latest, [odds.latest_day])


def _leverage(connection: DuckDBPyConnection, plan: LeaguePlan) -> Iterator[Batch]:
    if (odds := _odds(connection, plan)) and len(odds.season.open_games):
        yield _about(odds.forecaster), odds.leverage()


def _brackets(
    make: Callable[[Forecaster, BracketSettings], Table],
    connection: DuckDBPyConnection,
    plan: LeaguePlan,
) -> Iterator[Batch]:
    for name, rules in plan.league.brackets.items():
        try:
            forecaster = Forecaster.of(connection, plan.name, plan.league, rules)
            yield {**_about(forecaster), "bracket": name}, make(forecaster, rules)
        except HeadToHeadError as error:
            raise HeadToHeadError(f"The bracket {name}: {error}") from None


def _about(forecaster: Forecaster) -> dict[str, object]:
    return {"season": forecaster.season, "model": forecaster.model}


STANDINGS = Asset(
    "marts.standings",
    "One row per team and season: the regular season's table, by the league's rules.",
    inputs=("core.games", "core.teams"),
    columns={"league": "varchar", "season": "integer", "rules": "varchar", **COLUMNS},
    fill=_standings,
)
SEASON_ODDS = forecast_asset(
    "marts.season_odds",
    "One row per team, from simulations of the rest of the season and its playoff.",
    _ODDS_COLUMNS,
    _season_odds,
    lambda league: league.simulation,
)
ODDS_HISTORY = replace(
    forecast_asset(
        "marts.odds_history",
        "One row per team and week: the season's odds as they stood then.",
        f"as_of date, {_ODDS_COLUMNS}",
        _odds_history,
        lambda league: league.simulation,
    ),
    inputs=(*PREDICTIONS.inputs, SEASON_ODDS.name),
)
LEVERAGE = forecast_asset(
    "marts.leverage",
    "One row per team and game to come: the team's main odds if either side wins that game.",
    """team varchar, name varchar, game_id varchar, date date, home varchar, away varchar,
    goal varchar, chance double, if_home_wins double, if_away_wins double,
    swing double, swing_se double""",
    _leverage,
    lambda league: league.simulation,
)
BRACKET_ODDS = forecast_asset(
    "marts.bracket_odds",
    "One row per team and round of a declared bracket, with its chance of getting there.",
    """bracket varchar, seed integer, team varchar, name varchar,
    round_number integer, round varchar, chance double,
    host varchar, higher_seed_hosts boolean, best_of integer, pattern varchar""",
    partial(_brackets, bracket_odds),
    lambda league: league.brackets,
)
BRACKET_DRAWS = forecast_asset(
    "marts.bracket_draws",
    "One row per game of each simulated tournament of a declared bracket.",
    """bracket varchar, draw integer, round_number integer, round varchar, slot integer,
    game integer, higher_seed varchar, lower_seed varchar, host varchar,
    winner varchar, loser varchar, series_winner varchar""",
    partial(_brackets, bracket_draws),
    lambda league: league.brackets,
)
ASSETS = (STANDINGS, SEASON_ODDS, ODDS_HISTORY, LEVERAGE, BRACKET_ODDS, BRACKET_DRAWS)
