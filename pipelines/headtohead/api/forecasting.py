"""Forecasts from a project's published warehouse. `frame.attrs` says which model made them."""

import datetime
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from headtohead.errors import HeadToHeadError
from headtohead.locations import SQL_FOLDER
from headtohead.modelling.backtests import scored_games
from headtohead.modelling.forecaster import Forecaster
from headtohead.ratings.data.comparisons import Table
from headtohead.settings.forecasts import (
    BacktestSettings,
    BracketSettings,
    SeriesSettings,
)
from headtohead.settings.odds import SimulateSettings
from headtohead.settings.project import Project
from headtohead.warehouse.database import OFFLINE
from headtohead.warehouse.forecast_assets import SCORED_GAMES
from headtohead.warehouse.forecast_storage import insert
from headtohead.warehouse.reading import choose_season, open_warehouse

Folder = str | os.PathLike[str]


def predict(
    league: str,
    a: str,
    b: str,
    *,
    at: str | None = None,
    best_of: int | None = None,
    pattern: str | None = None,
    model: str | None = None,
    season: int | None = None,
    project: Folder = ".",
) -> pd.DataFrame:
    """Give each team's chance to win a game or a series, which is neutral without `at`.

    With a `pattern` such as "2-3-2", the series begins at `at` and alternates.
    """
    series = SeriesSettings.parse(
        {"best_of": best_of, "pattern": pattern, "model": model, "season": season}
    )
    with open_forecaster(project, league, series) as forecaster:
        return as_frame(forecaster, forecaster.match(a, b, at, series))


def bracket(
    league: str,
    teams: Sequence[str],
    *,
    host: str | None = None,
    higher_seed_hosts: bool = False,
    best_of: int | None = None,
    pattern: str | None = None,
    draws: int | None = None,
    seed: int = 0,
    model: str | None = None,
    season: int | None = None,
    project: Folder = ".",
) -> pd.DataFrame:
    """Give each team's chance to reach each round; `teams` are in seed order.

    With `draws`, give that many simulated tournaments instead, a row per game.
    """
    rules = BracketSettings.parse(
        {"teams": teams, "host": host, "higher_seed_hosts": higher_seed_hosts}
        | {"best_of": best_of, "pattern": pattern, "model": model, "season": season}
        | ({} if draws is None else {"draws": draws, "seed": seed})
    )
    with open_forecaster(project, league, rules) as forecaster:
        if draws is not None:
            return as_frame(forecaster, forecaster.bracket_draws(rules))
        odds = forecaster.bracket_odds(rules)
        by_round = {name: odds["chance"][odds["round"] == name] for name in odds["round"]}
        return as_frame(forecaster, {"team": odds["team"][odds["round_number"] == 1], **by_round})


def backtest(
    league: str,
    *,
    seasons: str | int | Sequence[int] | None = None,
    since: str | datetime.date | None = None,
    models: str | Sequence[str] | None = None,
    by_season: bool = False,
    calibration: bool = False,
    project: Folder = ".",
    announce: Callable[[str], None] = lambda model: None,
) -> pd.DataFrame:
    """Score each model and baseline on decided games, each forecast from the days before it.

    With `calibration`, give instead how often the forecasts in each tenth came true.
    `announce` is called with each model's name as its turn comes.
    """
    models = [models] if isinstance(models, str) else models
    request = BacktestSettings.parse({"seasons": seasons, "since": since, "models": models})
    if by_season and calibration:
        raise HeadToHeadError("Calibration is given for the whole period, not by season.")
    found = Project.at(Path(project))
    name = found.league_name(league)
    with open_warehouse(found.published) as warehouse, duckdb.connect(config=OFFLINE) as scratch:
        latest = choose_season(warehouse, name, None)
        columns = ", ".join(map(" ".join, SCORED_GAMES.columns.items()))
        scratch.execute(f"create schema forecasts; create table {SCORED_GAMES.name} ({columns})")
        for rows in scored_games(warehouse, name, found.leagues[name], request, announce):
            insert(scratch, SCORED_GAMES.name, {"league": name}, rows)
        table = "calibration" if calibration else "backtests"
        query = (SQL_FOLDER / "marts" / f"{table}.sql").read_text(encoding="utf-8")
        query = query if by_season or calibration else _POOLED.format(by_season=query)
        frame: pd.DataFrame = scratch.execute(query).df()
    if frame.empty:
        raise HeadToHeadError(
            f"{name} has no decided games in that period. Its latest results are of {latest}."
        )
    return frame.drop(columns=["league", "baseline"], errors="ignore")


_POOLED = """
    select
        model,
        sum(games)::integer as games,
        weighted_avg(columns(['log_loss', 'brier', 'accuracy']), games)
    from ({by_season})
    group by model, baseline
    order by baseline, model
"""


@contextmanager
def open_forecaster(
    project: Folder, league: str, request: SeriesSettings | SimulateSettings
) -> Iterator[Forecaster]:
    found = Project.at(Path(project))
    name = found.league_name(league)
    with open_warehouse(found.published) as connection:
        yield Forecaster.of(connection, name, found.leagues[name], request)


def as_frame(forecaster: Forecaster, table: Table) -> pd.DataFrame:
    frame = pd.DataFrame(table)
    about: dict[Any, Any] = {key: getattr(forecaster, key) for key in ("league", "season", "model")}
    frame.attrs = about
    return frame
