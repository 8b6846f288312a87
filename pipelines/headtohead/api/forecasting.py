"""Forecasts from a project's published warehouse. `frame.attrs` says which model made them."""

import datetime
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from headtohead.errors import HeadToHeadError
from headtohead.locations import SQL_FOLDER
from headtohead.modelling.backtests import scored_games
from headtohead.modelling.contests import field_chances, fit_for_forecasts
from headtohead.modelling.forecast_tables import SCORED_GAMES
from headtohead.modelling.forecaster import Forecaster, Request
from headtohead.modelling.matches import forecast_match
from headtohead.modelling.storing import insert
from headtohead.ratings.data.comparisons import Table
from headtohead.ratings.fit import Fit
from headtohead.settings.forecasts import (
    BacktestSettings,
    MatchSettings,
)
from headtohead.settings.league import League
from headtohead.settings.project import Project
from headtohead.warehouse.database import connect
from headtohead.warehouse.reading import choose_season, has_contests, open_warehouse

Folder = str | os.PathLike[str]


def predict(
    league: str,
    a: str,
    b: str,
    *others: str,
    at: str | None = None,
    best_of: int | None = None,
    pattern: str | None = None,
    model: str | None = None,
    season: int | None = None,
    as_of: str | datetime.date | None = None,
    players: Mapping[str, str] | None = None,
    project: Folder = ".",
    announce: Callable[[str], None] = lambda remark: None,
) -> pd.DataFrame:
    """Give each team's chance to win a game or a series, which is neutral without `at`.

    Where the two have a game to come at that site, this is its forecast. With a `pattern` such as
    "2-3-2", the series begins at `at` and alternates. `players` names who starts, by team.
    In doubles a side is "Ann/Bo". A league of races or ballots takes a field of any size.
    `announce` is called with each remark: the game that was forecast, and its expected margin.
    """
    request = MatchSettings.parse(
        {"best_of": best_of, "pattern": pattern, "model": model, "season": season}
        | {"as_of": as_of, "players": players or {}}
    )
    with _open_league(project, league) as (connection, name, settings):
        if has_contests(connection, name):
            if at is not None:
                raise HeadToHeadError(f"{name} holds races or ballots, where nobody is at home.")
            fit, about = fit_for_forecasts(connection, name, settings, request)
            frame = pd.DataFrame(field_chances(fit, (a, b, *others)))
            frame.attrs.update(about.items())
            return frame
        if others:
            raise HeadToHeadError(f"A game of {name} has two sides, not {2 + len(others)}.")
        forecaster = Forecaster.of(connection, name, settings, request)
        match = forecast_match(forecaster, (a, b), at, request)
    for remark in match.remarks:
        announce(remark)
    return as_frame(match.forecaster, match.table)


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
    """Score each model and baseline on past games, each forecast from the days before it.

    With `calibration`, give instead how often the forecasts in each tenth came true.
    `announce` is called with each model's name as its turn comes.
    """
    models = [models] if isinstance(models, str) else models
    request = BacktestSettings.parse({"seasons": seasons, "since": since, "models": models})
    if by_season and calibration:
        raise HeadToHeadError("Calibration is given for the whole period, not by season.")
    found = Project.at(Path(project))
    name = found.league_name(league)
    with open_warehouse(found.published) as warehouse, connect() as scratch:
        latest = choose_season(warehouse, name, None)
        columns = ", ".join(map(" ".join, SCORED_GAMES.columns.items()))
        scratch.execute(f"create schema forecasts; create table {SCORED_GAMES.name} ({columns})")
        for rows in scored_games(warehouse, name, found.leagues[name], request, announce):
            pooled = {} if by_season else {"season": rows["season"] * 0}
            insert(scratch, SCORED_GAMES.name, {"league": name}, rows | pooled)
        table = "calibration" if calibration else "backtests"
        query = (SQL_FOLDER / "marts" / f"{table}.sql").read_text(encoding="utf-8")
        frame: pd.DataFrame = scratch.execute(query).df()
    if frame.empty:
        raise HeadToHeadError(
            f"{name} has no decided games in that period. Its latest results are of {latest}."
        )
    unwanted = ["league", "baseline", *([] if by_season else ["season"])]
    return frame.drop(columns=unwanted, errors="ignore")


def league_fit(project: Folder, league: str, season: int | str | None) -> Fit:
    """The fit that a league forecasts with."""
    request = MatchSettings.parse({"season": season})
    with _open_league(project, league) as (connection, name, settings):
        if has_contests(connection, name):
            return fit_for_forecasts(connection, name, settings, request)[0]
        return Forecaster.of(connection, name, settings, request).fit()


@contextmanager
def open_forecaster(project: Folder, league: str, request: Request) -> Iterator[Forecaster]:
    with _open_league(project, league) as opened:
        yield Forecaster.of(*opened, request)


@contextmanager
def _open_league(
    project: Folder, league: str
) -> Iterator[tuple[duckdb.DuckDBPyConnection, str, League]]:
    found = Project.at(Path(project))
    name = found.league_name(league)
    with open_warehouse(found.published) as connection:
        yield connection, name, found.leagues[name]


def as_frame(forecaster: Forecaster, table: Table) -> pd.DataFrame:
    frame = pd.DataFrame(table)
    about: dict[Any, Any] = {key: getattr(forecaster, key) for key in ("league", "season", "model")}
    frame.attrs = about
    return frame
