"""How well a fit explains the games that it was given."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, gammaln, xlogy

from headtohead.ratings.data.comparisons import Floats, Table
from headtohead.ratings.data.doubles import side_names
from headtohead.ratings.model.estimate import Estimate, Model
from headtohead.ratings.model.likelihoods import ChanceArrays, Results


def deviances(model: Model, estimate: Estimate, chances: ChanceArrays) -> dict[str, float | None]:
    """As R's glm reports them on the matchup rows. Under the null both sides are equal.

    AIC counts the orders in which a pairing's results could have come. It does so before
    covariates split the pairing, so that the count is the same in every fit of these games.
    """
    results, games = model.problem.results, model.played
    fitted = sum(
        float(count @ np.log(chance + 1e-300))
        for count, chance in zip(results, chances, strict=True)
        if count.any()
    )
    counts = _mixed(results)
    saturated = xlogy(counts, counts / counts.sum(axis=0)).sum()
    aic, free = None, estimate.free_parameters
    if free is not None:
        counts = _mixed(model.pairings.results)
        orders = gammaln(counts.sum(axis=0) + 1).sum() - gammaln(counts + 1).sum()
        aic = float(2 * (free - fitted - orders))
    total, ties = games.sum() or 1, results.ties.sum()
    decided = games.sum() - ties
    null = xlogy(ties, ties / total) + xlogy(decided, decided / total / 2)
    return {
        "log_likelihood": fitted,
        "deviance": max(float(2 * (saturated - fitted)), 0.0),
        "null_deviance": float(2 * (saturated - null)),
        "aic": aic,
    }


def _mixed(results: Results) -> Floats:
    """The counts of the rows that have more than one kind of result. The others add nothing."""
    wins, ties, losses = results
    mixed = (wins * losses > 0) | (ties > 0)
    return np.array([count[mixed] for count in results])


def residuals(model: Model, chances: ChanceArrays) -> Table:
    """Each matchup's deviance residual, the worst explained first."""
    matchups, played, (_, example, group, results) = model.matchups, model.played, model.pairings
    seen = np.array(results)
    expected = np.array([np.bincount(group, played * chance) for chance in chances], float)
    wins, expected_wins = seen[0] + seen[1] / 2, expected[0] + expected[1] / 2
    deviance = 2 * (xlogy(seen, seen) - xlogy(seen, np.maximum(expected, 1e-300))).sum(axis=0)
    residual = np.copysign(np.sqrt(np.maximum(deviance, 0)), wins - expected_wins)
    games = seen.sum(axis=0)
    order = np.argsort(-np.abs(residual).round(9), kind="stable")
    order = order[games[order] > 0]
    sides = matchups.members[example[order]]
    return {
        "home": side_names(matchups.teams, sides[:, 0]),
        "away": side_names(matchups.teams, sides[:, 1]),
        "neutral": ~matchups.at_home[example[order]],
        "games": as_counts(games[order]),
        "wins": wins[order],
        "expected_wins": expected_wins[order],
        "residual": residual[order],
    }


def misfit(model: Model, chances: ChanceArrays, design_effect: float) -> str | None:
    """Describe a clear lack of fit over pairs of teams, by Pearson's test.

    `design_effect` is the variance of results, relative to what the likelihood says.
    """
    matchups, played, (win, tie, _) = model.matchups, model.played, chances
    pairs, score, teams = model.pairs, win + tie / 2, matchups.teams
    lower_first = matchups.first < matchups.second
    expected = np.bincount(pairs.group, played * np.where(lower_first, score, 1 - score))
    variance = np.bincount(pairs.group, played * (win + tie / 4 - score**2))
    tested = np.flatnonzero(variance >= 0.75)  # with less, the statistic is far from χ²
    squares = (pairs.points - expected)[tested] ** 2 / (variance[tested] * design_effect)
    # Abilities use up degrees of freedom. With none left, nothing can be tested.
    df = len(tested) * (1 - (len(teams) - model.links.component.max() - 1) / max(len(variance), 1))
    if df < 0.5 or squares.sum() < 2 * df or chdtrc(max(df, 1), squares.sum()) > 0.001:
        return None
    worst = tested[squares.argmax()]
    one, other = teams[pairs.one[worst]], teams[pairs.other[worst]]
    return (
        "The model does not fit: results between pairs vary from it "
        f"{squares.sum() / df:.1f} times as much as luck allows, as when teams beat each other in "
        f"a circle. {one} won {pairs.points[worst]:,g} of {pairs.games[worst]:,g} against {other}, "
        f"where the fit expects {expected[worst]:,.1f}."
    )


def reliability(abilities: Floats, noise: float, design_effect: float, shrunk: bool) -> float:
    """The share of the abilities' spread that is not noise: scale separation reliability.

    `noise` is their mean variance were the games independent, which clusters multiply.
    """
    spread = float(abilities.var(ddof=len(abilities) > 1))
    if not spread:
        return 0.0
    share = spread / (spread + noise) if shrunk else 1 - noise / spread
    return float(np.clip(share - (design_effect - 1) * noise / spread, 0, 1))


def as_counts(values: Floats) -> NDArray[Any]:
    """Whole numbers as integers. Shares of a win leave fractions."""
    values = values.round(9)
    whole = values.astype(np.int64)
    return whole if (whole == values).all() else values
