"""Normal priors whose scale may itself be unknown.

ability − xβ ~ normal(0, σ²)        σ ~ exponential(mean sd_prior_mean), or fixed
a team's home effect − the league's ~ normal(0, τ²)        τ ~ exponential(mean 0.2)
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.estimation.newton import DENSE_LIMIT, Matrix
from headtohead.ratings.model.terms import Terms

HOME_SD_PRIOR_MEAN = 0.2  # about a whole league's home effect; teams differ by less


class ScalePrior(Protocol):
    def slopes(self, log_sd: float) -> tuple[float, float, float]:
        """The log density of log sd, its slope and its information."""


@dataclass(frozen=True)
class ExponentialSd:
    mean: float

    def slopes(self, log_sd: float) -> tuple[float, float, float]:
        scaled = np.exp(log_sd) / self.mean
        return log_sd - scaled, 1 - scaled, scaled


@dataclass(frozen=True)
class InverseGammaVariance:
    shape: float
    scale: float

    def slopes(self, log_sd: float) -> tuple[float, float, float]:
        scaled = self.scale * np.exp(-2 * log_sd)
        return -2 * self.shape * log_sd - scaled, 2 * (scaled - self.shape), 4 * scaled


@dataclass(frozen=True)
class Pooling:
    """Effects whose precision is `structure` / sd², with the sd to be learned."""

    structure: Matrix
    positions: Ints
    scale: ScalePrior


@dataclass(frozen=True)
class Prior:
    fixed: Matrix
    poolings: tuple[Pooling, ...]  # the abilities' comes first

    def precision(self, log_sds: Floats) -> Matrix:
        total = self.fixed
        for pooling, log_sd in zip(self.poolings, log_sds, strict=True):
            total = total + pooling.structure * np.exp(-2 * log_sd)
        return total


def diagonal(values: Floats, dense: bool) -> Matrix:
    return np.diag(values) if dense else sparse.diags_array(values, format="csr")


def prior_for(terms: Terms, scale: ScalePrior | float, spatial: Floats | None = None) -> Prior:
    """`scale` is the abilities' sd, or its prior; `spatial` is their precision at an sd of 1."""
    dense = terms.width <= DENSE_LIMIT or spatial is not None
    fixed = diagonal(terms.prior_sd**-2.0, dense)
    abilities = _about_traits(terms, spatial, dense)
    poolings = []
    if isinstance(scale, int | float):
        fixed = fixed + abilities / scale**2
    else:
        poolings.append(Pooling(abilities, terms.positions("abilities"), scale))
    if terms.home == "team":
        homes = terms.positions("team_homes")
        structure = diagonal(np.bincount(homes, minlength=terms.width).astype(float), dense)
        poolings.append(Pooling(structure, homes, ExponentialSd(HOME_SD_PRIOR_MEAN)))
    return Prior(fixed, tuple(poolings))


def _about_traits(terms: Terms, spatial: Floats | None, dense: bool) -> Matrix:
    """The precision of u = ability − xβ, as a matrix over all the parameters."""
    teams, traits = len(terms.teams), terms.blocks["traits"]
    if dense:
        to_u = np.eye(teams, terms.width)
        to_u[:, traits] = -terms.traits
        return to_u.T @ (to_u if spatial is None else spatial @ to_u)
    after = sparse.csr_array((teams, terms.width - traits.stop))
    parts = [sparse.eye_array(teams, traits.start), sparse.csr_array(-terms.traits), after]
    rows = sparse.hstack(parts, format="csr")
    return (rows.T @ rows).tocsr()
