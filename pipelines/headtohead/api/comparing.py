"""`headtohead.compare`: which of two models explains the same games better."""

import pandas as pd

from headtohead.api.result import Result
from headtohead.ratings.inference.likelihood_ratio import likelihood_ratio


def compare(a: Result, b: Result) -> pd.Series:
    """Compare two maximum-likelihood fits of the same games.

    `lr`, `df` and `p` are R's likelihood-ratio test, and are None unless one model has all the
    other's terms. `p_adjusted` allows for ties and clusters as the larger fit's errors do.
    `delta_aic` is the AIC of `b` less that of `a`, so a negative one favours `b`.
    """
    return pd.Series(likelihood_ratio(a.fit, b.fit), dtype=object)
