"""Maximum likelihood at the size of a season: a statsmodels binomial GLM."""

import numpy as np

from headtohead.ratings.data.comparisons import Flags, Floats
from headtohead.ratings.estimation.newton import Problem
from headtohead.ratings.model.likelihoods import BINOMIAL

_MOST_CELLS = 150_000  # of its dense design


def suits(problem: Problem) -> bool:
    """Also refuse columns of extreme size, which the GLM's fixed ridge would distort."""
    small = len(problem.design) * problem.design.width <= _MOST_CELLS
    return problem.likelihood is BINOMIAL and small and bool(problem.unit.max() < 100)


def fit_glm(problem: Problem, free: Flags, start: Floats) -> tuple[Floats, Floats]:
    """The estimates and their covariance, with parameters that are not `free` held at zero.

    `start` comes from the search that showed the maximum to exist, which a GLM cannot tell.
    """
    # Imported here because it takes a second, which other models need not spend.
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    wins, _, losses = problem.results
    played = wins + losses > 0
    counts, design = np.column_stack([wins, losses]), problem.design.dense()[:, free]
    glm = GLM(counts[played], design[played], Binomial(), hasconst=False)
    fitted = glm.fit(start[free], method="newton", tol=1e-5, skip_hessian=True)
    estimates, covariance = np.zeros(len(free)), np.zeros((len(free), len(free)))
    estimates[free], covariance[np.ix_(free, free)] = fitted.params, fitted.normalized_cov_params
    return estimates, covariance
