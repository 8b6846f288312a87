"""The chances behind the head-to-head picker and grid. The browser only looks them up."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from headtohead.modelling.forecaster import (
    FORM,
    HIERARCHICAL,
    Forecaster,
    default_model,
)
from headtohead.report import limits, queries
from headtohead.report.charts.canvas import shorten
from headtohead.report.findings import ranked_apart
from headtohead.report.reading import PublishedLeague, PublishedSeason, Record
from headtohead.report.text import day
from headtohead.report.words import model_title, short_name
from headtohead.settings.forecasts import SeriesSettings

# Chances of winning in thousandths, by site (neutral, at home, away), team and opponent.
Grids = list[list[list[int | None]]]

_PAIRS_PER_QUERY = 100_000


def read_pickers(
    league: PublishedLeague, seasons: Sequence[PublishedSeason], *, draws: bool
) -> Iterator[Record]:
    """Yield the picker's data for each of `seasons`. `draws` says that they are common."""
    for batch in _batches(seasons):
        rows = league.rows(
            queries.CHANCES,
            first=batch[0].year,
            last=batch[-1].year,
            seasons=[season.year for season in batch],
            models=list({model for season in batch for model in _models(season)}),
            teams=list({team for season in batch for team in _positions(season)}),
        )
        chances = {(row["season"], row["model"], row["team"]): row for row in rows}
        for season in batch:
            latest = season is league.seasons[-1]
            models = [_published(season, model, chances) for model in _models(season)]
            if (
                (latest or draws)
                and not league.kind["contests"]
                and _lacks_a_forecaster(season, draws)
            ):
                models = [_fallback(league, season), *models][: None if _small(season) else 1]
            yield {
                "teams": [_labels(team) for team in season.teams[: limits.TEAMS_PICKED]],
                "listed": season.calendar["listed"],
                "tie": season.words.tie,
                "models": models,
                "meetings": _meetings(league, season) if latest else [],
            }


def _batches(seasons: Sequence[PublishedSeason]) -> Iterator[list[PublishedSeason]]:
    batch: list[PublishedSeason] = []
    pairs = 0
    for season in seasons:
        batch.append(season)
        pairs += len(_models(season)) * len(_positions(season)) ** 2
        if pairs > _PAIRS_PER_QUERY or season is seasons[-1]:
            yield batch
            batch, pairs = [], 0


def _positions(season: PublishedSeason) -> dict[str, int]:
    return {team["team"]: n for n, team in enumerate(season.teams[: limits.TEAMS_PICKED])}


def _small(season: PublishedSeason) -> bool:
    return len(season.teams) <= limits.TEAMS_FOR_EVERY_MODEL


def _models(season: PublishedSeason) -> list[str]:
    """The best forecaster first."""
    first = default_model({model: fit["method"] for model, fit in season.fits.items()})
    others = [model for model in season.fits if model != first]
    return [first, *others] if _small(season) else [first]


def _lacks_a_forecaster(season: PublishedSeason, draws: bool) -> bool:
    """Whether the best published fit is overconfident, or has no chance of a draw to give."""
    best = season.fits[_models(season)[0]]
    if {FORM, HIERARCHICAL} & set(season.fits):
        return False
    if best["teams"] > limits.TEAMS_LISTED or best["stages"] != ["regular"]:
        return False  # too slow to fit here, or not the games that the default options count
    return not best["bayesian"] or (draws and best["tie_parameter"] is None)


def _published(season: PublishedSeason, model: str, chances: dict[Any, Record]) -> Record:
    fit, positions = season.fits[model], _positions(season)
    sites = 1 if fit["home_effect"] is None else 3
    grids: Grids = [[[None] * len(positions) for _ in positions] for _ in range(sites)]
    for team, us in positions.items():
        row = chances.get((season.year, model, team), {"opponents": [], "chances": []})
        for opponent, at_sites in zip(row["opponents"], row["chances"], strict=True):
            if opponent in positions:
                for grid, chance in zip(grids, at_sites, strict=False):
                    grid[us][positions[opponent]] = chance
    ties = fit["tie_parameter"] is not None
    return _model(season, model, grids, ties, season.rankings[model])


def _fallback(league: PublishedLeague, season: PublishedSeason) -> Record:
    """The model that `predict` fits where a league declares no forecaster."""
    forecaster = Forecaster.of(
        league.connection, league.name, None, SeriesSettings(season=season.year)
    )
    teams = list(_positions(season))
    fit = forecaster.fit(teams)
    place = {team: n for n, team in enumerate(fit.teams)}
    fitted = np.array([place[team] for team in teams])
    us, them = fitted[np.indices((len(teams), len(teams))).reshape(2, -1)]
    neutral, ties, _ = fit.chances(us, them, np.zeros(len(us), bool))
    wins = [neutral]
    if season.fit["home_effect"] is not None:
        hosted = np.ones(len(us), bool)
        wins += [fit.chances(us, them, hosted)[0], fit.chances(them, us, hosted)[2]]
    grids = np.rint(1000 * np.array(wins)).astype(int).reshape(len(wins), len(teams), -1)
    # The prior would compare groups that never met, which the rest of the page refuses to do.
    groups = np.array([team["component"] for team in season.teams[: len(teams)]])
    comparable = (groups[:, None] == groups) | (not ranked_apart(season.fit))
    known = np.where(comparable, grids, np.array(None)).tolist()
    return _model(season, HIERARCHICAL, known, bool(ties.any()), season.teams)


def _model(
    season: PublishedSeason, model: str, wins: Grids, ties: bool, ranked: list[Record]
) -> Record:
    fit, positions = season.fits.get(model), _positions(season)
    return {
        "name": model,
        "title": model_title(model),
        "about": season.words.describe(fit),
        "ties": "modelled" if ties else "halved" if season.halves_ties(model) else None,
        "order": [positions[team["team"]] for team in ranked if team["team"] in positions],
        "wins": wins,
    }


def _meetings(league: PublishedLeague, season: PublishedSeason) -> list[Record]:
    positions = _positions(season)
    games = league.rows(
        queries.MEETINGS, season=season.year, teams=list(positions), most=limits.MEETINGS
    )
    return [
        {
            "sides": [positions[game["home"]], positions[game["away"]]],
            "neutral": game["neutral"],
            "day": game["date"] and day(game["date"]),
            "model": game["model"],
            "chances": [round(1000 * game[name]) for name in ("p_home", "p_tie", "p_away")],
        }
        for game in games
    ]


def _labels(team: Record) -> Record:
    row, column = shorten(team["name"], 165), shorten(short_name(team), 125)
    return {"id": team["team"], "name": team["name"], "row": row, "col": column}
