"""The forecasts as assets. Each table exists always, and is empty where nothing is asked for."""

from collections.abc import Callable, Iterator
from typing import Any

from duckdb import DuckDBPyConnection

from headtohead.modelling.backtests import scored_games
from headtohead.modelling.fit_tables import KEY
from headtohead.modelling.forecaster import Forecaster
from headtohead.modelling.storing import insert
from headtohead.ratings.data.comparisons import Table
from headtohead.settings.forecasts import SeriesSettings
from headtohead.settings.league import League
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.steps import Asset

Batch = tuple[dict[str, Any], Table]  # the columns that its rows share, and the rest


def forecast_asset(
    name: str,
    description: str,
    columns: str,
    batches: Callable[[DuckDBPyConnection, LeaguePlan], Iterator[Batch]],
    used_by: Callable[[League], object] = lambda league: True,
) -> Asset:
    def fill(connection: DuckDBPyConnection, plan: LeaguePlan) -> None:
        if connection.execute("select count(outcome) from core.games").fetchall()[0][0]:
            for shared, rows in batches(connection, plan):
                insert(connection, name, {"league": plan.name, **shared}, rows)

    return Asset(
        name,
        description,
        inputs=("core.games", "core.teams", "fits.results"),
        columns=KEY | dict(column.split() for column in columns.split(",")),
        fill=fill,
        used_by=used_by,
    )


def _predictions(connection: DuckDBPyConnection, plan: LeaguePlan) -> Iterator[Batch]:
    # An unplayed game of an earlier season will never be played.
    query = """
        select distinct season from core.games
        where league = $1 and outcome is null
            and season >= (select max(season) from core.games where league = $1 and outcome notnull)
        order by season
    """
    for (season,) in connection.execute(query, [plan.name]).fetchall():
        request = SeriesSettings(season=season)
        forecaster = Forecaster.of(connection, plan.name, plan.league, request)
        if forecaster.latest_with_results is not None:
            yield _about(forecaster), forecaster.predictions()


def _scored_games(connection: DuckDBPyConnection, plan: LeaguePlan) -> Iterator[Batch]:
    if request := plan.league.backtest:
        for rows in scored_games(connection, plan.name, plan.league, request):
            yield {}, rows


def _about(forecaster: Forecaster) -> dict[str, Any]:
    return {"season": forecaster.season, "model": forecaster.model}


PREDICTIONS = forecast_asset(
    "marts.predictions",
    "One row per game still to come, with each side's chance.",
    """game_id varchar, date date, home varchar, away varchar, neutral boolean,
    p_home double, p_tie double, p_away double,
    expected_margin double, margin_low double, margin_high double,
    home_partner varchar, away_partner varchar""",
    _predictions,
)
SCORED_GAMES = forecast_asset(
    "forecasts.scored_games",
    "One row per game and model or baseline, forecast from the days before it.",
    """baseline boolean, chance double, won boolean, tie_chance double, tied boolean,
    margin_miss double""",
    _scored_games,
    lambda league: league.backtest,
)
ASSETS = (PREDICTIONS, SCORED_GAMES)
