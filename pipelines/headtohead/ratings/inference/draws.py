"""Possible values of a fit's parameters, each a whole league at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Floats, Ints, Names, Table
from headtohead.ratings.model.design import Design
from headtohead.ratings.model.likelihoods import ChanceArrays
from headtohead.ratings.model.terms import Terms


@dataclass(frozen=True)
class Draws:
    parameters: Floats  # draws x parameters
    terms: Terms
    scale: Ints

    @property
    def abilities(self) -> Floats:
        return self.parameters[:, self.terms.blocks["abilities"]]

    @property
    def home_effects(self) -> Floats:
        effects = np.zeros_like(self.abilities)
        if self.terms.home:
            effects += self.parameters[:, self.terms.blocks["home"]]
        if self.terms.home == "team":
            effects += self.parameters[:, self.terms.blocks["team_homes"]]
        return effects

    def chances(
        self, first: ArrayLike, second: ArrayLike, at_home: ArrayLike, columns: Table | None = None
    ) -> ChanceArrays:
        """Draws x games. The pairings are one list for all draws, or a row for each."""
        design, shape = pairings(self.terms, self.scale, first, second, at_home, columns)
        draw = np.arange(len(self.parameters))[:, None]
        log_odds = np.zeros(np.broadcast_shapes(draw.shape, shape))
        for parameter, value in design.entries:
            weight = value.reshape(shape) if isinstance(value, np.ndarray) else value
            log_odds += self.parameters[draw, parameter.reshape(shape)] * weight
        return self.terms.likelihood.chances(log_odds, self.parameters[:, -1:])


def pairings(
    terms: Terms,
    scale: Ints,
    first: ArrayLike,
    second: ArrayLike,
    at_home: ArrayLike,
    columns: Table | None,
    partners: Ints | None = None,
) -> tuple[Design, tuple[int, ...]]:
    """The design of games to come, flattened, and their shape."""
    columns = columns or {}
    given: tuple[NDArray[Any], ...] = np.broadcast_arrays(first, second, at_home, *columns.values())
    one, other, venue, *values = (array.ravel() for array in given)
    one, other = one.astype(np.intp, copy=False), other.astype(np.intp, copy=False)
    for player in (other, *(() if partners is None else np.where(partners.T < 0, one, partners.T))):
        require_one_scale(terms.teams, scale, one, player)
    design = terms.design(one, other, venue, dict(zip(columns, values, strict=True)), partners)
    return design, given[0].shape


def require_one_scale(teams: Names, scale: Ints, one: Ints, other: Ints) -> None:
    if scale.any() and (apart := np.flatnonzero(scale[one] != scale[other])).size:
        raise ModelError(
            f"No chain of games links {teams[one[apart[0]]]} to {teams[other[apart[0]]]}: they are "
            'in different components, which this fit cannot compare. Prior "hierarchical" puts '
            "all teams on one scale."
        )
