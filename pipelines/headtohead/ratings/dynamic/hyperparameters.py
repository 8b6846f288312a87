"""How fast abilities change and how much a score says, and how those hyperparameters are learnt.

The filter runs once for the estimate and once more for each hyperparameter, nudged. That gives
the derivatives of its forecasts, and so the gradient g and information I of their likelihood.
Each batch of results then makes one step of Fisher scoring, under a normal prior:

    estimate += (I + prior information)^-1 (g + prior gradient)

This is the recursive prediction-error method (Ljung and Söderström, 1983).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit

from headtohead.ratings.data.comparisons import Floats

NUDGE = 1e-4  # for finite differences
LONGEST_STEP = 1.0
MEMORY = 20_000  # games: a hyperparameter may differ between the eras of a long history


class Hyperprior(NamedTuple):
    """A normal prior, on the scale on which the hyperparameter is unbounded."""

    mean: float
    sd: float
    bound: np.ufunc = np.exp  # from that scale to its own


Priors = Mapping[str, Hyperprior]
SPREAD_PRIOR = Hyperprior(log(0.8), 0.75)
DYNAMIC_PRIORS: Priors = {
    "drift": Hyperprior(log(0.03), 1.0),
    "carry": Hyperprior(logit(0.8), 1.5, expit),
    "shock": Hyperprior(log(0.25), 1.0),
    "experience": Hyperprior(0.0, 0.15, np.positive),
}
PLAYER_PRIORS: Priors = {
    "player_spread": Hyperprior(log(0.25), 1.0),
    "player_carry": Hyperprior(logit(0.9), 1.0, expit),
}
MARGIN_PRIORS: Priors = {
    "margin_unit": Hyperprior(log(0.55), 0.5),
    "margin_noise": Hyperprior(log(1.7), 0.3),
    "margin_home": Hyperprior(0.0, 0.1, np.positive),
}
BLEND_PRIORS: Priors = {
    "blend_margin": Hyperprior(1.0, 0.4, np.positive),
    "blend_noise": Hyperprior(0.0, 0.4),
    "blend_home": Hyperprior(0.0, 0.2, np.positive),
}
SIGNAL_PRIOR = Hyperprior(0.0, 0.3, np.positive)
TIE_PRIORS: Priors = {"tie_parameter": Hyperprior(log(0.3), 2.0)}


@dataclass(frozen=True)
class Hyperparameters:
    """An estimate, and the evidence for it. Its variants are the estimate and each nudge of it."""

    priors: Priors
    estimate: Floats
    information: Floats
    pull: Floats  # the information times the estimate that the evidence alone would give
    results: int = 0  # the number learnt from

    @classmethod
    def initial(cls, priors: Priors) -> Self:
        means = np.array([prior.mean for prior in priors.values()])
        return cls(priors, means, np.zeros((len(means), len(means))), np.zeros(len(means)))

    @property
    def variants(self) -> int:
        return len(self.priors) + 1

    def __getitem__(self, name: str) -> Floats:
        """Give a hyperparameter in each variant. One that the model lacks is zero."""
        return self._values.get(name, np.zeros(self.variants))

    def learn(self, gradient: Floats, information: Floats, games: int, *, afresh: bool) -> Self:
        """Take a step on the evidence of so many games, which `afresh` replaces all before it."""
        kept, results = (0, games) if afresh else (np.exp(-games / MEMORY), self.results + games)
        pull = kept * self.pull + information @ self.estimate + gradient
        information = kept * self.information + information
        prior_pull = self._prior_information @ self.initial(self.priors).estimate
        best = np.linalg.solve(information + self._prior_information, pull + prior_pull)
        step = best - self.estimate
        step /= max(1.0, np.abs(step).max() / LONGEST_STEP)
        return type(self)(self.priors, self.estimate + step, information, pull, results)

    def errors(self, values: Floats) -> Floats:
        """From a quantity in each variant, give its independent errors due to the estimate's own.

        Their squares add to its variance (Kass and Steffey, 1989).
        """
        return derivatives(values) @ self._error_root

    @cached_property
    def _values(self) -> dict[str, Floats]:
        nudged = self.estimate[:, None] + NUDGE * np.eye(len(self.priors), self.variants, k=1)
        named = zip(self.priors.items(), nudged, strict=True)
        return {name: prior.bound(values) for (name, prior), values in named}

    @cached_property
    def _prior_information(self) -> Floats:
        return np.diag([prior.sd**-2 for prior in self.priors.values()])

    @cached_property
    def _error_root(self) -> Floats:
        return np.linalg.inv(np.linalg.cholesky(self.information + self._prior_information)).T


def derivatives(values: Floats) -> Floats:
    """Turn a last axis of variants into one of derivatives by each hyperparameter."""
    slopes: Floats = (values[..., 1:] - values[..., :1]) / NUDGE
    return slopes
