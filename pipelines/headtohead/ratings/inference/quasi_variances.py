"""Firth and de Menezes's quasi-variances: q such that var(a − b) ≈ q[a] + q[b] for every pair."""

import numpy as np
from scipy.linalg import lapack

from headtohead.ratings.data.comparisons import Floats


def quasi_variances(covariance: Floats) -> Floats:
    """Least squares on the logarithms of the contrasts' variances, by Gauss-Newton."""
    teams, own = len(covariance), covariance.diagonal()
    contrasts = own[:, None] + own - 2 * covariance
    if teams < 3:
        return np.full(teams, contrasts.max() / 2)
    np.fill_diagonal(contrasts, np.inf)
    if contrasts.min() <= 1e-12 * own.max():  # teams alike in every covariate
        return np.full(teams, np.nan)
    np.fill_diagonal(contrasts, 1)
    quasi, logs = own * teams / (teams - 1), np.log(contrasts)
    for _ in range(50):
        sums = quasi[:, None] + quasi
        sums.flat[:: teams + 1] = 1
        slopes = 1 / sums
        slopes.flat[:: teams + 1] = 0
        normal = slopes**2
        normal.flat[:: teams + 1] = normal.sum(axis=1)
        step = lapack.dposv(normal, (slopes * (logs - np.log(sums))).sum(axis=1))[1]
        while np.partition(quasi + step, 1)[:2].sum() <= 0:
            step /= 2
        quasi = quasi + step
        if (np.abs(step) < 1e-3 * own).all():
            break
    return np.maximum(quasi, 0)
