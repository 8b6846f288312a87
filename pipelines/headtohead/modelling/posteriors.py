"""`meta.posteriors`: a dynamic model's latest fit, so that a forecast need not redo history."""

import numpy as np

from headtohead.ratings.data.comparisons import Table
from headtohead.ratings.fit import Fit
from headtohead.settings.model import ModelOptions
from headtohead.warehouse.fingerprints import fingerprint


def posterior_row(fit: Fit, options: ModelOptions) -> Table:
    mean = fit.estimate.mean
    return {
        "fingerprint": np.array([fingerprint(options.model_dump())], dtype=object),
        "teams": fit.teams[None],
        "means": mean[None],
        "covariances": fit.estimate.covariance().among(np.arange(len(mean))).reshape(1, -1),
    }
