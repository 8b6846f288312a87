"""A league's backtest: each game, as every model and baseline would have forecast it."""

from collections.abc import Callable, Iterator

import numpy as np
from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError, ModelError
from headtohead.forecasts.backtests import BASELINES, baseline_forecasts, model_forecasts
from headtohead.modelling.forecaster import ALL_STAGES, choose_model, with_league_draws
from headtohead.modelling.games import Games, read_games
from headtohead.ratings.data.comparisons import Comparisons, Flags, Table
from headtohead.ratings.dynamic import Forecast
from headtohead.settings.forecasts import BacktestSettings
from headtohead.settings.league import League
from headtohead.settings.model import ModelOptions, columns_needed
from headtohead.warehouse.reading import require_games

MARKET = "market"


def scored_games(
    connection: DuckDBPyConnection,
    name: str,
    league: League,
    request: BacktestSettings,
    announce: Callable[[str], None] = lambda model: None,
) -> Iterator[Table]:
    """Give a table for each model and baseline, all on the stages that any model counts."""
    require_games(connection, name, "A backtest")
    declared = [model for model in league.models if model not in ("home", "plain")]
    models = dict(choose_model(league, typed) for typed in request.models or [None, *declared])
    for model in models.keys() & {*BASELINES, MARKET}:
        raise HeadToHeadError(f'"{model}" is the name of a baseline. Give the model another.')
    stages = tuple(s for s in ALL_STAGES if any(s in each.stages for each in models.values()))
    seasons = list(range(request.seasons[-1] + 1)) if request.seasons else None

    def read(options: ModelOptions) -> Games:
        return read_games(connection, name, options.model_copy(update={"stages": stages}), seasons)

    history = read(ModelOptions())
    games = history.comparisons
    wanted = _to_score(games, request)
    if not wanted.any():
        return
    for model, declared_options in models.items():
        announce(model)
        options = with_league_draws(connection, name, model, declared_options)
        try:
            learn_from = np.isin(history.stage, options.stages)
            needs_more = columns_needed(options) or options.team_data or options.adjacency
            own = read(options).comparisons if needs_more else games
            forecast = model_forecasts(own, options, learn_from, wanted)
        except ModelError as error:
            raise ModelError(f"The model {model} cannot be backtested. {error}") from None
        yield _rows(games, model, forecast, wanted)
    for baseline, chances in BASELINES.items():
        yield _rows(games, baseline, baseline_forecasts(games, chances), wanted)
    tie = np.nan_to_num(history.market_tie)
    market = Forecast.given_a_winner(history.market_home_win, tie, history.market_margin)
    yield _rows(games, MARKET, market, wanted)


def _to_score(games: Comparisons, request: BacktestSettings) -> Flags:
    assert games.date is not None
    assert games.season is not None
    wanted: Flags = games.played > 0
    if request.seasons:
        wanted &= np.isin(games.season, request.seasons)
    if request.since:
        wanted &= ~(games.date < np.datetime64(request.since))  # no dates: the model says so
    return wanted


def _rows(games: Comparisons, model: str, forecast: Forecast, wanted: Flags) -> Table:
    assert games.season is not None
    (win, tie, loss), lead = forecast.chances, games.first_wins - games.second_wins
    miss = np.abs(forecast.margins[0] - games.margin)
    # Where the winner is listed first, calibration must pick a side without the result.
    turned = (games.sides == "unordered") & (games.first > games.second)
    rows = np.flatnonzero(wanted & ~(np.isnan(win) & np.isnan(miss)))
    return {
        "season": games.season[rows],
        "model": np.full(len(rows), model, dtype=object),
        "baseline": np.full(len(rows), model in (*BASELINES, MARKET)),
        "chance": (np.where(turned, loss, win) / (win + loss))[rows],
        "won": (np.where(turned, -lead, lead) > 0)[rows],
        "tie_chance": tie[rows],
        "tied": (lead == 0)[rows],
        "margin_miss": miss[rows],
    }
