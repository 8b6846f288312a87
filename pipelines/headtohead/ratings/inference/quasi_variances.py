"""Firth and de Menezes's quasi-variances: q such that var(a − b) ≈ q[a] + q[b] for every pair."""

import numpy as np

from headtohead.ratings.data.comparisons import Floats


def quasi_variances(covariance: Floats) -> Floats:
    """Least squares on the logarithms of the contrasts' variances, by Gauss-Newton."""
    teams, own = len(covariance), covariance.diagonal()
    contrasts = own[:, None] + own - 2 * covariance
    if teams < 3:
        return np.full(teams, contrasts.max() / 2)
    pairs = ~np.eye(teams, dtype=bool)
    if not (contrasts[pairs] > 1e-12 * own.max()).all():  # teams alike in every covariate
        return np.full(teams, np.nan)
    np.fill_diagonal(contrasts, 1)
    quasi = own * teams / (teams - 1)
    for _ in range(50):
        sums = np.where(pairs, quasi[:, None] + quasi, 1)
        slopes = pairs / sums
        normal = slopes**2
        np.fill_diagonal(normal, normal.sum(axis=1))
        step = np.linalg.solve(normal, (slopes * np.log(contrasts / sums)).sum(axis=1))
        while np.partition(quasi + step, 1)[:2].sum() <= 0:
            step /= 2
        quasi = quasi + step
        if np.abs(step).max() < 1e-4 * own.min():
            break
    return np.maximum(quasi, 0)
