"""The variance that a variational normal misses where the posterior is skewed.

An unbeaten team's posterior has a wall on one side and the prior's tail on the other, and the
nearest normal is too narrow. How far its mean would move under a small tilt is a better variance
(Giordano, Broderick and Jordan, 2015). With K = (X V X')² entry by entry, and a and b the slopes
of each game's information in the mean and in the variance of its log-odds,

    corrected V⁻¹ = V⁻¹ − ½ X' a K (I + b K)⁻¹ a X
"""

import numpy as np

from headtohead.ratings.data.comparisons import Floats
from headtohead.ratings.estimation.information import DenseInformation
from headtohead.ratings.estimation.newton import Problem, Solution
from headtohead.ratings.model.quadrature import average

_VAGUE = 1.5  # the sd of a game's log-odds, under which the correction is slight
_MOST_ROWS = 1500


def missed_variance(problem: Problem, solution: Solution) -> Floats | None:
    assert isinstance(solution.information, DenseInformation)
    assert solution.sd is not None
    mean, covariance, sd = solution.mean, solution.information.covariance, solution.sd
    rows = np.flatnonzero(sd > _VAGUE)
    if not rows.size:
        return None
    rows = rows[np.argsort(-sd[rows], kind="stable")[:_MOST_ROWS]]

    def by_steins_lemma(at: Floats, centre: Floats, sd: Floats, *results: Floats) -> list[Floats]:
        information, z = problem.likelihood.slopes(at, mean[-1], *results)[2], (at - centre) / sd
        return [information * z / sd, information * (z**2 - 1) / (2 * sd**2)]

    design, results = problem.design[rows].sparse(), (count[rows] for count in problem.results)
    centre, sd = design @ mean, sd[rows]
    a, b = average(by_steins_lemma, centre, sd, centre, sd, *results)
    moves, identity = design @ covariance, np.eye(len(rows))
    shared = design @ moves.T
    loss = a[:, None] * np.linalg.solve(identity + shared**2 * b, shared**2) * a / 2
    return np.asarray(moves.T @ np.linalg.solve(identity - loss @ shared, loss @ moves))
