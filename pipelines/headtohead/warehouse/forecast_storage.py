"""Make the forecasts that a league configures, and put them in their tables."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError
from headtohead.modelling.backtests import scored_games
from headtohead.modelling.forecaster import Forecaster, choose_model
from headtohead.modelling.posteriors import posterior_row
from headtohead.ratings.data.comparisons import Table
from headtohead.settings.forecasts import BracketSettings, SeriesSettings

if TYPE_CHECKING:
    from headtohead.warehouse.plan import LeaguePlan

Batch = tuple[dict[str, Any], Table]  # the columns that its rows share, and the rest


def fill(table: str, connection: DuckDBPyConnection, plan: LeaguePlan) -> None:
    query = "select count(outcome) from core.games where league = ?"
    if connection.execute(query, [plan.name]).fetchall()[0][0]:
        for shared, rows in _MAKERS[table](connection, plan):
            insert(connection, table, {"league": plan.name, **shared}, rows)


def insert(
    connection: DuckDBPyConnection, table: str, shared: Mapping[str, Any], rows: Table
) -> None:
    columns = {
        name: pa.array(list(values) if values.ndim > 1 else values, from_pandas=True)
        for name, values in rows.items()
    }
    constants = "".join(f", ${name} as {name}" for name in shared)
    connection.register("forecast_rows", pa.table(columns))
    connection.execute(
        f"insert into {table} by name select *{constants} from forecast_rows", shared
    )
    connection.unregister("forecast_rows")


def _predictions(connection: DuckDBPyConnection, plan: LeaguePlan) -> Iterator[Batch]:
    # A game that an earlier season left unplayed is not to come.
    query = """
        select distinct season from core.games
        where league = $1 and outcome is null
            and season >= (select max(season) from core.games where league = $1 and outcome notnull)
        order by season
    """
    for (season,) in connection.execute(query, [plan.name]).fetchall():
        request = SeriesSettings(season=season)
        forecaster = Forecaster.of(connection, plan.name, plan.league, request, plan.forms)
        if forecaster.latest_with_results is not None:
            yield _about(forecaster), forecaster.predictions()


def _brackets(
    make: Callable[[Forecaster, BracketSettings], Table],
    connection: DuckDBPyConnection,
    plan: LeaguePlan,
) -> Iterator[Batch]:
    for name, rules in plan.league.brackets.items():
        try:
            forecaster = Forecaster.of(connection, plan.name, plan.league, rules, plan.forms)
            yield {**_about(forecaster), "bracket": name}, make(forecaster, rules)
        except HeadToHeadError as error:
            raise HeadToHeadError(f"The bracket {name}: {error}") from None


def _season_odds(connection: DuckDBPyConnection, plan: LeaguePlan) -> Iterator[Batch]:
    if request := plan.league.simulate:
        forecaster = Forecaster.of(connection, plan.name, plan.league, request, plan.forms)
        yield _about(forecaster), forecaster.season_odds(request)


def _scored_games(connection: DuckDBPyConnection, plan: LeaguePlan) -> Iterator[Batch]:
    if request := plan.league.backtest:
        for rows in scored_games(connection, plan.name, plan.league, request):
            yield {}, rows


def _posteriors(connection: DuckDBPyConnection, plan: LeaguePlan) -> Iterator[Batch]:
    for model, form in plan.forms.items():
        options = choose_model(plan.league, model)[1]
        for season in sorted(form.fits)[-2:]:  # the last may have only fixtures
            yield {"season": season, "model": model}, posterior_row(form.fits[season], options)
    query = "select distinct model from plan.kept_fits where league = ?"
    for (kept,) in connection.execute(query, [plan.name]).fetchall():
        if plan.league.models[kept].dynamic and kept not in plan.forms:
            rows = "from previous.meta.posteriors where league = ? and model = ?"
            connection.execute(f"insert into meta.posteriors {rows}", [plan.name, kept])


def _about(forecaster: Forecaster) -> dict[str, Any]:
    return {"season": forecaster.season, "model": forecaster.model}


_MAKERS: dict[str, Callable[[DuckDBPyConnection, LeaguePlan], Iterator[Batch]]] = {
    "meta.posteriors": _posteriors,
    "marts.predictions": _predictions,
    "marts.bracket_odds": partial(_brackets, Forecaster.bracket_odds),
    "marts.bracket_draws": partial(_brackets, Forecaster.bracket_draws),
    "marts.season_odds": _season_odds,
    "forecasts.scored_games": _scored_games,
}
