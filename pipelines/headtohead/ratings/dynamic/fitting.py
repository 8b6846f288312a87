"""Fit a model of form to a history, or replay its forecasts."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri
from threadpoolctl import threadpool_limits

from headtohead.ratings.data.comparisons import Comparisons, Floats, Table
from headtohead.ratings.data.subsets import select
from headtohead.ratings.dynamic.problem import Problem
from headtohead.ratings.dynamic.timeline import game_days, seasons_of
from headtohead.ratings.dynamic.trajectories import SeasonEnd, Standings
from headtohead.ratings.dynamic.walk import Walk
from headtohead.ratings.fit import Fit
from headtohead.settings.model import ModelOptions


@dataclass(frozen=True)
class Form:
    fits: dict[int, Fit]  # as of each season's latest game
    history: Table  # season, date, team, ability, se, ability_low, ability_high
    rates: dict[str, float]  # as last learnt
    chances: Floats  # (win, tie, loss) x games; those still to come use every result


def fit_form(comparisons: Comparisons, options: ModelOptions) -> Form:
    """A row with no result is a game to come: it is forecast, and its teams are rated."""
    games = _postponed(comparisons) if options.dynamic else comparisons
    problem = Problem.of(games, options)
    with threadpool_limits(1):  # the matrices are small, and threads only wait on each other
        rates = Walk(problem).rates_in_hindsight()
        seasons = list(Standings(games, problem).by_season(rates))
    histories = [_history(games, end, options.dynamic) for end in seasons]
    return Form(
        fits={end.season: _fit(games, options, problem, end) for end in seasons},
        history={name: np.concatenate([each[name] for each in histories]) for name in histories[0]},
        rates={name: rates[-1][name].item() for name in rates[-1].names},
        chances=problem.by_game(np.hstack([end.chances for end in seasons])),
    )


def walk_forward(games: Comparisons, options: ModelOptions) -> Floats:
    """Give (win, tie, loss) x games, each from the results of earlier days, rates included."""
    problem = Problem.of(games, options)
    with threadpool_limits(1):
        return problem.by_game(Walk(problem).chances)


def _postponed(games: Comparisons) -> Comparisons:
    """Move each unplayed game past its season's results: it is to come, whatever its date."""
    (day, known), season, played = game_days(games), seasons_of(games), games.played > 0
    for unfinished in np.unique(season[~played]):
        to_come = ~played & (season == unfinished)
        today = known[~to_come & (season <= unfinished)].max(initial=day.min())
        day[to_come] = known[to_come] = np.maximum(day[to_come], today + 1)
    return replace(games, date=day.astype("datetime64[D]"), known_on=known.astype("datetime64[D]"))


def _fit(games: Comparisons, options: ModelOptions, problem: Problem, end: SeasonEnd) -> Fit:
    timeline, terms = problem.timeline, problem.terms
    rows = np.sort(timeline.game[timeline.reveals & (timeline.season == end.season)])
    wanted = np.ones(len(end.mean), dtype=bool)
    wanted[len(end.teams)] = bool(terms.home)
    mean, covariance = end.mean[wanted], end.covariance[np.ix_(wanted, wanted)]
    spread = np.sqrt(np.mean((mean**2 + covariance.diagonal())[: len(end.teams)]))
    if terms.models_ties:
        mean = np.r_[mean, np.log(end.rates["tie_parameter"].item())]
        covariance = np.pad(covariance, (0, 1))
    method = "dynamic" if options.dynamic else "margins"
    season = select(games, rows, end.teams)
    return Fit.from_gaussian(season, options, mean, covariance, method, spread, terms=terms)


def _history(games: Comparisons, end: SeasonEnd, dynamic: bool) -> Table:
    """Keep one row for each team and day: the last, after a doubleheader."""
    day, team = end.history["day"], end.history["team"]
    from_the_end = np.unique((day * len(games.teams) + team)[::-1], return_index=True)[1]
    rows = len(day) - 1 - from_the_end if dynamic else from_the_end[:0]
    ability = end.history["ability"][rows]
    se = np.sqrt(np.maximum(end.history["variance"][rows], 0))
    return {
        "season": np.full(len(rows), end.season),
        "date": day[rows].astype("datetime64[D]"),
        "team": games.teams[team[rows]],
        "ability": ability,
        "se": se,
        "ability_low": ability + ndtri(0.025) * se,
        "ability_high": ability + ndtri(0.975) * se,
    }
