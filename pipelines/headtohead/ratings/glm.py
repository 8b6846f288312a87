"""Maximum likelihood at the size of a season: a statsmodels binomial GLM."""

import warnings

import numpy as np

from headtohead.ratings.comparisons import Flags, Floats
from headtohead.ratings.solver import Problem

MOST_CELLS = 150_000  # of the dense design, past which the sparse solver is much quicker


def fit_glm(problem: Problem, free: Flags) -> Floats:
    """The estimates, with the parameters that are not `free` held at zero."""
    # Imported here because it takes a second, which other models need not spend.
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    wins, _, losses = problem.results
    played = wins + losses > 0
    counts, design = np.column_stack([wins, losses])[played], problem.design.dense()[played]
    estimates = np.zeros(len(free))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it takes every saturated model for a separated one
        glm = GLM(counts, design[:, free], Binomial(), hasconst=False)
        estimates[free] = glm.fit(maxiter=25).params
    return estimates
