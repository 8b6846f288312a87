"""Fits with no prior: maximum likelihood, and Firth's correction of it."""

import numpy as np

from headtohead.ratings.comparisons import Floats
from headtohead.ratings.estimate import Estimate, Model
from headtohead.ratings.existence import NoMaximumError, require_wins_and_losses
from headtohead.ratings.gaussian import DenseCovariance
from headtohead.ratings.glm import fit_glm
from headtohead.ratings.information import SingularError
from headtohead.ratings.solver import maximise


def fit_maximum(model: Model) -> Estimate:
    require_wins_and_losses(model)
    problem, terms = model.problem, model.terms
    pinned: Floats = np.zeros(terms.width)
    pinned[terms.relative[:, np.unique(model.links.component, return_index=True)[1]]] = 1
    try:
        solution = maximise(problem, np.diag(pinned), fit_glm(problem, pinned == 0), iterations=3)
    except SingularError:
        raise NoMaximumError("the home effect cannot be told from the abilities") from None
    covariance = solution.information.covariance
    if not solution.converged or covariance.max() > 1e6:
        raise NoMaximumError("the home effect runs off to infinity")
    centring = model.centring(one_scale=False)
    return Estimate(
        "mle",
        centring(solution.mean),
        lambda: DenseCovariance.centred(covariance, centring),
        one_scale=not model.links.component.any(),
        free_parameters=int((pinned == 0).sum()),
    )
