"""Standings, odds and brackets as assets."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import partial

from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError, ModelError
from headtohead.forecasts.simulation import MOST_TEAMS
from headtohead.modelling.brackets import bracket_draws, bracket_odds
from headtohead.modelling.fit_tables import KEY
from headtohead.modelling.forecast_tables import Batch, forecast_asset
from headtohead.modelling.forecaster import Forecaster
from headtohead.modelling.odds import SeasonOdds, is_under_way
from headtohead.modelling.seasons import LeagueSeason
from headtohead.modelling.standings import COLUMNS, all_tables
from headtohead.modelling.storing import insert
from headtohead.ratings.data.comparisons import Table
from headtohead.settings.forecasts import BracketSettings
from headtohead.warehouse.fingerprints import fingerprint
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.reading import has_doubles, require_teams
from headtohead.warehouse.steps import Asset

_WEEKS = "forecasts.weeks"  # the days in the history, each with a digest of what it came from


def _standings(connection: DuckDBPyConnection, plan: LeaguePlan) -> None:
    if has_doubles(connection, plan.name):
        return
    for rows in all_tables(connection, plan.name, plan.league):
        insert(connection, STANDINGS.name, {"league": plan.name}, rows)


def _odds(connection: DuckDBPyConnection, plan: LeaguePlan) -> SeasonOdds | None:
    """Give the odds that the league asks for, or else those of a season under way."""
    request, asked = plan.league.simulation, bool(plan.league.simulate)
    any_result = "from core.games where outcome is not null limit 1"
    if not request or not connection.execute(any_result).fetchall():
        return None
    if asked:
        require_teams(connection, plan.name, "simulate")
    elif has_doubles(connection, plan.name):
        return None
    forecaster = Forecaster.of(connection, plan.name, plan.league, request)
    source = LeagueSeason(connection, plan.name, plan.league, forecaster.season, "staging.games")
    if not (asked or (0 < len(source.names) <= MOST_TEAMS and is_under_way(source.as_of(None)))):
        return None
    return SeasonOdds(source, forecaster, request)


def _unless_asked(plan: LeaguePlan) -> AbstractContextManager[None]:
    """A failure to compute odds fails the run only if the settings asked for odds."""
    return nullcontext() if plan.league.simulate else suppress(ModelError)


def _set_zones(connection: DuckDBPyConnection, table: str, odds: SeasonOdds | None) -> None:
    """Give the table a column for each of the league's zones, and for no others."""
    zones = [f"p_{zone}" for zone in (odds.season.rules.zones if odds else ())]
    for column in connection.table(table).columns:
        if column not in (*ODDS_HISTORY.columns, *zones):
            connection.execute(f"alter table {table} drop column {column}")
    for column in zones:
        connection.execute(f"alter table {table} add column if not exists {column} double")


def _season_odds(connection: DuckDBPyConnection, plan: LeaguePlan) -> Iterator[Batch]:
    if odds := _odds(connection, plan):
        _set_zones(connection, SEASON_ODDS.name, odds)
        with _unless_asked(plan):
            yield odds.about, odds.table()


def _odds_history(connection: DuckDBPyConnection, plan: LeaguePlan) -> str:
    """Simulate only the weeks that are new, or whose games or settings have changed."""
    table, execute = ODDS_HISTORY.name, connection.execute
    odds = _odds(connection, plan)
    _set_zones(connection, table, odds)
    weeks = list(odds.earlier_weeks()) if odds else []
    wanted = {fingerprint(plan.all_settings(), week.inputs): week for week in weeks}
    execute(f"delete from {_WEEKS} where not list_contains(?::varchar[], digest)", [list(wanted)])
    execute(f"delete from {table} where as_of not in (select as_of from {_WEEKS})")
    for (kept,) in execute(f"select digest from {_WEEKS}").fetchall():
        del wanted[kept]
    for digest, week in wanted.items():
        day = week.forecaster.day
        execute(f"insert into {_WEEKS} values (?, ?)", [day, digest])
        with suppress(ModelError):  # as when no games yet link the teams of a fit with no prior
            shared = {"league": plan.name, "as_of": str(day), **week.about}
            insert(connection, table, shared, week.table())
    if odds and odds.latest_day:
        latest = f"insert into {table} by name select *, ? as as_of from {SEASON_ODDS.name}"
        execute(latest, [odds.latest_day])
    return f"simulated {len(wanted)} of {len(weeks)} weeks" if weeks else ""


def _leverage(connection: DuckDBPyConnection, plan: LeaguePlan) -> Iterator[Batch]:
    if (odds := _odds(connection, plan)) and len(odds.season.open_games):
        with _unless_asked(plan):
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
    """team varchar, name varchar, wins integer, losses integer, ties integer,
    overtime_losses integer, points double, remaining integer,
    expected_wins double, wins_low integer, wins_high integer, expected_points double,
    p_playoffs double, p_division double, p_bye double, p_final double, p_champion double,
    p_first double, expected_place double, place_chances double[], goal varchar, draws integer""",
    _season_odds,
    lambda league: league.simulation,
)
ODDS_HISTORY = replace(
    SEASON_ODDS,
    name="marts.odds_history",
    description="One row per team and week: the season's odds as they stood then.",
    inputs=(*SEASON_ODDS.inputs, SEASON_ODDS.name),
    columns={**KEY, "as_of": "date", **SEASON_ODDS.columns},
    fill=_odds_history,
    side_tables={_WEEKS: {"as_of": "date", "digest": "varchar"}},
    incremental=True,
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
