"""How well a fit explains the games that it was given."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, xlogy

from headtohead.ratings.data.comparisons import Floats, Table
from headtohead.ratings.data.covariates import factorize
from headtohead.ratings.data.matchups import groups, pairing_key
from headtohead.ratings.model.estimate import Estimate, Model
from headtohead.ratings.model.likelihoods import Chances


def deviances(model: Model, estimate: Estimate) -> dict[str, float | None]:
    """As R's glm reports them on the matchup rows. Under the null both sides are equal."""
    results = model.problem.results
    games = model.played
    fitted = float(model.problem.slopes(estimate.mean)[0].sum())
    mixed = (results.wins != games) & (results.losses != games)  # the other rows add nothing
    counts, totals = np.array([count[mixed] for count in results]), games[mixed]
    saturated = xlogy(counts, counts / totals).sum()
    orderings = gammaln(totals + 1).sum() - gammaln(counts + 1).sum()
    total, ties = games.sum() or 1, results.ties.sum()
    decided = games.sum() - ties
    null = xlogy(ties, ties / total) + xlogy(decided, decided / total / 2)
    free = estimate.free_parameters
    return {
        "deviance": max(float(2 * (saturated - fitted)), 0.0),
        "null_deviance": float(2 * (saturated - null)),
        "aic": None if free is None else float(2 * (free - fitted - orderings)),
    }


def residuals(model: Model, chances: Chances) -> Table:
    """Each matchup's deviance residual, the worst explained first."""
    matchups, results = model.matchups, model.problem.results
    played = model.played
    example, group = groups(pairing_key(matchups))
    seen = np.array([np.bincount(group, count) for count in results], float)
    expected = np.array([np.bincount(group, played * chance) for chance in chances], float)
    wins, expected_wins = seen[0] + seen[1] / 2, expected[0] + expected[1] / 2
    deviance = 2 * (xlogy(seen, seen) - xlogy(seen, np.maximum(expected, 1e-300))).sum(axis=0)
    residual = np.copysign(np.sqrt(np.maximum(deviance, 0)), wins - expected_wins)
    games = seen.sum(axis=0)
    order = np.argsort(-np.abs(residual).round(9), kind="stable")
    order = order[games[order] > 0]
    return {
        "home": matchups.teams[matchups.first[example[order]]],
        "away": matchups.teams[matchups.second[example[order]]],
        "neutral": ~matchups.at_home[example[order]],
        "games": as_counts(games[order]),
        "wins": wins[order],
        "expected_wins": expected_wins[order],
        "residual": residual[order],
    }


def judges(model: Model, mean: Floats) -> Table | None:
    """How often each judge sided with the consensus, the least consistent judge first."""
    games = model.games
    if games.judge is None:
        return None
    names, judge = factorize(games.judge)
    lead = np.sign((mean[games.first] - mean[games.second]).round(9))
    log_odds = model.terms.design_of(games).times(mean)
    win, tie, loss = model.terms.likelihood.chances(log_odds, mean[-1])
    decided, score = games.first_wins + games.second_wins, win + tie / 2
    surprise = games.first_wins * (1 - score) ** 2 + games.second_wins * score**2
    surprise += games.ties * (0.5 - score) ** 2

    def ratio(part: Floats, whole: Floats) -> Floats:
        above, below = np.bincount(judge, part), np.bincount(judge, whole)
        return above / np.where(below > 0, below, np.nan)

    margin = games.first_wins - games.second_wins
    table: Table = {
        "judge": np.array(names, object),
        "games": as_counts(np.bincount(judge, games.played).astype(float)),
        "agreement": ratio((decided + lead * margin) / 2, decided),
        "expected_agreement": ratio(
            decided * (1 + lead * (win - loss) / (win + loss)) / 2, decided
        ),
        "infit": ratio(surprise, games.played * (win + tie / 4 - score**2)),
    }
    order = np.argsort(-table["infit"], kind="stable")
    return {name: column[order] for name, column in table.items()}


def reliability(abilities: Floats, variances: Floats, shrunk: bool) -> float | None:
    """The share of the abilities' spread that is not noise: scale separation reliability."""
    spread, noise = float(abilities.var(ddof=len(abilities) > 1)), float(variances.mean())
    if np.isnan(noise):
        return None
    signal, total = (spread, spread + noise) if shrunk else (spread - noise, spread)
    return signal / total if signal > 0 else 0.0


def as_counts(values: Floats) -> NDArray[Any]:
    """Whole numbers as integers. Weighted games may be fractions."""
    whole = values.astype(np.int64)
    return whole if (whole == values).all() else values
