"""Maximum likelihood at the size of a season: a statsmodels binomial GLM, started from zero."""

import warnings

import numpy as np

from headtohead.ratings.data.comparisons import Flags, Floats
from headtohead.ratings.estimation.newton import Problem
from headtohead.ratings.model.likelihoods import BINOMIAL

_MOST_CELLS = 150_000  # of its dense design
_MOST_STEPS = 15  # a term that runs off to infinity never settles
# The GLM stops at a step of 1e-8 whatever its `tol`. Stretched columns make that a step of 1e-4 in
# log-odds, which is still taken and leaves an error of about its square.
_STRETCH = 1e4


def fit_glm(problem: Problem, free: Flags) -> tuple[Floats, Floats] | None:
    """The estimates and their covariance, with parameters that are not `free` held at zero.

    None where the problem is too large, or has no maximum that the GLM can find.
    """
    design, unit = problem.design, problem.unit[free] * _STRETCH
    if (
        problem.likelihood is not BINOMIAL
        or problem.orders
        or len(design) * design.width > _MOST_CELLS
    ):
        return None
    # Imported here because it takes a second, which other models need not spend.
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    wins, _, losses = problem.results
    played = wins + losses > 0
    counts = np.column_stack([wins, losses])[played]
    with warnings.catch_warnings(action="ignore"):  # each failure is also seen in the result
        glm = GLM(counts, design.dense()[played][:, free] * unit, Binomial(), hasconst=False)
        if glm.df_model + 1 < len(unit):  # collinear
            return None
        try:
            # For a logit the expected information is the observed one, and costs less.
            fitted = glm.fit(
                np.zeros(len(unit)), _MOST_STEPS, "newton", cov_type="eim", optim_hessian="eim"
            )
        except np.linalg.LinAlgError:
            return None
    if not (fitted.mle_retvals["converged"] and np.isfinite(fitted.params).all()):
        return None
    estimates, covariance = np.zeros(len(free)), np.zeros((len(free), len(free)))
    estimates[free] = fitted.params * unit
    covariance[np.ix_(free, free)] = fitted.normalized_cov_params * unit * unit[:, None]
    return estimates, covariance
