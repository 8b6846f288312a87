"""How well each judge, and each item, agrees with the consensus.

    infit = Σ (result − its expected value)² / Σ its variance
    outfit = the mean of (result − its expected value)² / its variance

A prior shrinks the abilities, so they fit their own votes better than their chances suggest. Under
one, both parts are therefore averaged over the posterior. Agreement is expected at the rate that
all the judges together reach on pairs so far apart.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from headtohead.ratings.data.comparisons import Floats, Table
from headtohead.ratings.data.covariates import factorize
from headtohead.ratings.data.matchups import totals
from headtohead.ratings.estimation.newton import Problem, maximise
from headtohead.ratings.inference.diagnostics import as_counts
from headtohead.ratings.inference.gaussian import Covariance
from headtohead.ratings.model.design import Design, Entry
from headtohead.ratings.model.dispersion import dispersion, is_share
from headtohead.ratings.model.estimate import Estimate, Model
from headtohead.ratings.model.likelihoods import BINOMIAL, Results, logistic
from headtohead.ratings.model.quadrature import average


def judges(model: Model, estimate: Estimate, posterior: Covariance | None) -> Table:
    """The least consistent judge comes first."""
    games, mean = model.games, estimate.mean
    assert games.judge is not None
    names, judge = factorize(games.judge)
    log_odds = model.terms.design_of(games).times(mean)
    gap = np.subtract(*games.by_side(mean[: len(games.teams)])).round(9)
    wins, losses = games.first_wins, games.second_wins
    favourite = logistic(np.sign(gap) * log_odds * _sharpness(log_odds, wins, losses))
    total, decided = partial(totals, judge), wins + losses
    agreed = (decided + np.sign(gap) * (wins - losses)) / 2
    return _worst_first(
        {
            "judge": np.array(names, object),
            "games": as_counts(total(games.played)),
            "agreement": _ratio(total(agreed), total(decided)),
            "expected_agreement": _ratio(total(decided * favourite), total(decided)),
            **_mean_squares(model, estimate, posterior, total),
        }
    )


def item_fit(model: Model, estimate: Estimate, posterior: Covariance | None) -> Table:
    """The item that judges disagree about most comes first."""
    games = model.games

    def total(values: Floats) -> Floats:
        return games.by_team(values, values)

    table = {"team": games.teams, "games": as_counts(total(games.played))}
    return _worst_first(table | _mean_squares(model, estimate, posterior, total))


def _mean_squares(
    model: Model,
    estimate: Estimate,
    posterior: Covariance | None,
    total: Callable[[Floats], Floats],
) -> Table:
    games, mean, likelihood = model.games, estimate.mean, model.terms.likelihood
    design = model.terms.design_of(games)
    sd = np.sqrt(posterior.of(design)) if posterior else None
    phi = dispersion(model, model.problem.design.times(mean))

    def moments(at: Floats) -> tuple[Floats, Floats, Floats]:
        win, tie, _ = likelihood.chances(at, mean[-1])
        score = win + tie / 2
        return score, score**2, win + tie / 4 - score**2

    score, square, spread = average(moments, design.times(mean), sd)
    wins, losses = games.first_wins, games.second_wins
    ties = games.ties * (model.options.ties != "drop")
    played = wins + losses + ties
    surprise = played * square - score * (2 * wins + ties) + wins + ties / 4
    surprise -= is_share(games) * wins * losses
    if model.options.ties == "random":  # a coin settled each tie
        surprise += ties / 4
    variance = np.maximum(spread * phi, 1e-12)
    return {
        "infit": _ratio(total(surprise), total(played * variance)),
        "outfit": _ratio(total(surprise / variance), total(played)),
    }


def _ratio(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole > 0, whole, np.nan)


def _worst_first(table: Table) -> Table:
    order = np.argsort(-table["infit"], kind="stable")
    return {name: column[order] for name, column in table.items()}


def _sharpness(log_odds: Floats, wins: Floats, losses: Floats) -> float:
    """The multiple of the log-odds that best fits the decided votes."""
    design = Design((Entry(np.zeros(len(wins) + 1, np.intp), np.append(log_odds, 1)),), 1)
    steadying = logistic(np.array([1.0, -1.0]))  # one more vote, split as a multiple of 1 expects
    results = Results(
        np.append(wins, steadying[0]), np.zeros(len(design)), np.append(losses, steadying[1])
    )
    problem = Problem(design, results, BINOMIAL, np.ones(1))
    return float(maximise(problem, np.zeros((1, 1)), np.ones(1), tolerance=1e-3).mean[0])
