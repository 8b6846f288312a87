"""A league's backtest: each decided game, as every model and baseline would have forecast it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError, ModelError
from headtohead.forecasts.backtests import BASELINES, model_forecasts
from headtohead.modelling.forecaster import ALL_STAGES, choose_model
from headtohead.modelling.games import Games, read_games
from headtohead.ratings.data.comparisons import Comparisons, Flags, Floats, Table
from headtohead.settings.forecasts import BacktestSettings
from headtohead.settings.league import League
from headtohead.settings.model import ModelOptions

MARKET = "market"


def scored_games(
    connection: DuckDBPyConnection,
    name: str,
    league: League,
    request: BacktestSettings,
    announce: Callable[[str], None] = lambda model: None,
) -> Iterator[Table]:
    """Give a table for each model and baseline, all on the stages that any model counts."""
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
    for model, options in models.items():
        announce(model)
        try:
            learn_from = np.isin(history.stage, options.stages)
            chances = model_forecasts(read(options).comparisons, options, learn_from, wanted)
        except ModelError as error:
            raise ModelError(f"The model {model} cannot be backtested. {error}") from None
        yield _rows(games, model, chances, wanted)
    listed_first = replace(games, at_home=games.at_home | (games.sides == "listed"))
    for baseline, forecast in BASELINES.items():
        yield _rows(games, baseline, forecast(listed_first), wanted)
    yield _rows(games, MARKET, history.market_home_win, wanted)


def _to_score(games: Comparisons, request: BacktestSettings) -> Flags:
    assert games.date is not None
    assert games.season is not None
    wanted: Flags = games.ties == 0
    if request.seasons:
        wanted &= np.isin(games.season, request.seasons)
    if request.since:
        wanted &= ~(games.date < np.datetime64(request.since))  # no dates: the model says so
    return wanted


def _rows(games: Comparisons, model: str, chances: Floats, wanted: Flags) -> Table:
    assert games.season is not None
    rows = np.flatnonzero(wanted & ~np.isnan(chances))
    # Where the winner is listed first, calibration must look from a side chosen blindly.
    turned = (games.sides == "unordered") & (games.first > games.second)
    return {
        "season": games.season[rows],
        "model": np.full(len(rows), model, dtype=object),
        "baseline": np.full(len(rows), model in (*BASELINES, MARKET)),
        "chance": np.where(turned, 1 - chances, chances)[rows],
        "won": ((games.first_wins > 0) != turned)[rows],
    }
