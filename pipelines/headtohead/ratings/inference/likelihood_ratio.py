"""Two fits of the same games, compared.

    lr = 2 (log-likelihood of the larger model − that of the smaller) ~ χ²(df)

Ties and clusters change the variance of the added terms by a design effect, and `p_adjusted`
divides lr by its mean: the first-order correction of Rao and Scott (1981).
"""

from typing import Any

import numpy as np
from scipy.special import chdtrc

from headtohead.errors import ModelError
from headtohead.ratings.fit import Fit


def likelihood_ratio(a: Fit, b: Fit) -> dict[str, Any]:
    _require_comparable(a, b)
    test = dict.fromkeys(("lr", "df", "p", "p_adjusted"))
    small, large = sorted((a, b), key=_size)
    df = _size(large) - _size(small)
    if df and _nested(small, large):
        lr = max(2 * (large.overview["log_likelihood"] - small.overview["log_likelihood"]), 0.0)
        effect = large.design_effect(_added(small, large))
        test = {"lr": lr, "df": df, "p": float(chdtrc(df, lr))}
        test["p_adjusted"] = float(chdtrc(df, lr / effect))
    return test | {"delta_aic": b.overview["aic"] - a.overview["aic"]}


def _size(fit: Fit) -> int:
    return fit.estimate.free_parameters or 0


def _added(small: Fit, large: Fit) -> set[str]:
    return set(large.coefficients["term"]) - set(small.coefficients["term"]) or {*large.teams}


def _nested(small: Fit, large: Fit) -> bool:
    """A free ability for each team includes any that team covariates could give."""
    ours, theirs = small.model.terms, large.model.terms
    if theirs.trait_labels and not ours.trait_labels:
        return False
    absorbed = set() if theirs.trait_labels else set(ours.trait_labels)
    return ours.likelihood is theirs.likelihood and {*ours.labels} - absorbed <= {*theirs.labels}


def _require_comparable(a: Fit, b: Fit) -> None:
    for fit in (a, b):
        if fit.estimate.method != "mle":
            raise ModelError(
                f"compare needs two maximum-likelihood fits, and one has the method "
                f'"{fit.estimate.method}". {fit.estimate.note or "Use prior none."}'
            )
    one, other = (fit.model.pairings for fit in (a, b))
    if bool(a.model.problem.orders) != bool(b.model.problem.orders):
        raise ModelError("compare cannot set a fit to races or ballots against one to games.")
    same = np.array_equal(a.teams, b.teams) and np.array_equal(one.key, other.key)
    if not same or not np.allclose(one.results, other.results):
        raise ModelError(
            "compare needs two fits of the same games, with their results counted in the same "
            "way. These differ in their games, their ties or their overtime wins."
        )
