"""The win percentage that each team would have on a balanced schedule."""

from collections.abc import Callable

import numpy as np

from headtohead.ratings.data.comparisons import Floats
from headtohead.ratings.data.graph import members
from headtohead.ratings.inference.gaussian import Covariance
from headtohead.ratings.model.design import Design
from headtohead.ratings.model.estimate import Estimate, Model
from headtohead.ratings.model.quadrature import average

_EVERY_PAIR = 500  # teams; a larger field is summed as a histogram
_BINS = 400


def balanced_win_pct(model: Model, estimate: Estimate, posterior: Covariance | None) -> Floats:
    """A tie counts as half a win, as it does in the real win percentage."""
    mean = estimate.mean

    def score(log_odds: Floats, variance: Floats | None) -> Floats:
        def points(at: Floats) -> tuple[Floats]:
            win, tie, _ = model.terms.likelihood.chances(at, mean[-1])
            return (win + tie / 2,)

        scores: Floats = average(points, log_odds, None if variance is None else variance**0.5)[0]
        return scores

    balanced = np.full(len(model.terms.teams), np.nan)
    for field in members(model.scale(estimate.one_scale)):
        size = len(field)
        if size <= _EVERY_PAIR:
            pairs = Design.differences(np.repeat(field, size), np.tile(field, size), len(mean))
            scores = score(pairs.times(mean), posterior.of(pairs) if posterior else None)
            totals = scores.reshape(size, size).sum(axis=1)
        else:
            totals = _against_histogram(
                score, mean[field], posterior.variances[field] if posterior else None
            )
        if size > 1:
            balanced[field] = (totals - 0.5) / (size - 1)  # less the game against itself
    return balanced


def _against_histogram(
    score: Callable[[Floats, Floats | None], Floats], abilities: Floats, variances: Floats | None
) -> Floats:
    """Each team's total score, from a curve of the score of any ability against the field."""
    bins = np.array_split(np.argsort(abilities), _BINS)
    opponents = np.array([abilities[each].mean() for each in bins])
    grid = np.linspace(abilities.min() - 8, abilities.max() + 8, 2 * _BINS)
    noise = None
    if variances is not None:
        noise = np.tile([variances[each].mean() for each in bins], len(grid))
    scores = score((grid[:, None] - opponents).ravel(), noise).reshape(len(grid), _BINS)
    curve = scores @ [len(each) for each in bins]
    own = None if variances is None else np.sqrt(variances)

    def along_curve(at: Floats) -> tuple[Floats]:
        return (np.interp(at, grid, curve),)

    totals: Floats = average(along_curve, abilities, own)[0]
    return totals
