"""How fast abilities change and how much a score says, and how those rates are learnt."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log

import numpy as np
from scipy.special import expit, logit

from headtohead.ratings.data.comparisons import Floats

NUDGE = 1e-4  # for finite differences
LONGEST_STEP = 1.0
MEMORY = 20_000  # games: a rate may differ between the eras of a long history

# The mean and sd of each rate's normal prior, on the scale on which it is unbounded.
Priors = Mapping[str, tuple[float, float]]
SPREAD_PRIOR = (log(0.6), 1.0)
DYNAMIC_PRIORS: Priors = {
    "drift": (log(0.015), 1.0),
    "carry": (logit(0.8), 1.5),
    "shock": (log(0.25), 1.0),
}
PLAYER_PRIORS: Priors = {"player_spread": (log(0.25), 1.0), "player_carry": (logit(0.9), 1.0)}
MARGIN_PRIORS: Priors = {
    "margin_unit": (log(0.5), 3.0),
    "margin_noise": (log(1.7), 0.3),
    "margin_home": (0.0, 0.1),
}
TIE_PRIORS: Priors = {"tie_parameter": (log(0.3), 2.0)}


@dataclass(frozen=True)
class Rates:
    """Several sets of rates, filtered side by side."""

    names: tuple[str, ...]
    unbounded: Floats  # sets x names

    def __len__(self) -> int:
        return len(self.unbounded)

    def __getitem__(self, name: str) -> Floats:
        """Give one rate as a column, with a row for each set. A rate not in use is zero."""
        if name not in self.names:
            return np.zeros((len(self), 1))
        values = self.unbounded[:, [self.names.index(name)]]
        if name == "margin_home":
            return values
        bounded: Floats = expit(values) if name.endswith("carry") else np.exp(values)
        return bounded


class Learner:
    """Fisher scoring on the likelihood of past forecasts, a batch of games at a time."""

    def __init__(self, priors: Priors) -> None:
        self._names = tuple(priors)
        self._prior_mean, sd = np.array(list(priors.values())).T
        self._prior_information = np.diag(sd**-2)
        self._estimate = self._prior_mean
        self.forget()

    @property
    def rates(self) -> Rates:
        return Rates(self._names, self._estimate[None])

    @property
    def nudged_rates(self) -> Rates:
        """The estimate, then a copy for each rate in which that rate is a little larger."""
        size = len(self._names)
        return Rates(self._names, self._estimate + NUDGE * np.eye(size + 1, size, k=-1))

    def forget(self) -> None:
        self._information = np.zeros_like(self._prior_information)
        self._pull = np.zeros_like(self._prior_mean)

    def learn(self, gradient: Floats, information: Floats, games: int) -> float:
        """Add a batch's evidence, move the estimate, and say by how many sds it moved."""
        kept = np.exp(-games / MEMORY)
        self._information = kept * self._information + information
        self._pull = kept * self._pull + information @ self._estimate + gradient
        total = self._information + self._prior_information
        best = np.linalg.solve(total, self._pull + self._prior_information @ self._prior_mean)
        step = best - self._estimate
        self._estimate = self._estimate + step / max(1.0, np.abs(step).max() / LONGEST_STEP)
        return float(np.sqrt(step @ total @ step))


def derivatives(values: Floats) -> Floats:
    """Turn a quantity computed under `nudged_rates` into its derivative by each rate."""
    slopes: Floats = (values[1:] - values[0]).reshape(len(values) - 1, -1) / NUDGE
    return slopes
