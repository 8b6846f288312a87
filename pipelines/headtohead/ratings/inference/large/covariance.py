"""A large model's covariance, assembled from parts that are independent of one another.

Given the few parameters that all games share, such as the home effect, components are independent.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.data.graph import members
from headtohead.ratings.estimation.information import SparseInformation
from headtohead.ratings.inference.gaussian import Centring, Covariance, FactorCovariance
from headtohead.ratings.inference.large.gradients import conjugate_gradients
from headtohead.ratings.inference.large.levels import Network
from headtohead.ratings.inference.large.network import network_covariance
from headtohead.ratings.model.estimate import Model

_BUNDLE = 100  # small components are inverted together, about this many teams at a time


def large_covariance(
    model: Model, information: SparseInformation, one_scale: bool, shifts: Sequence[Floats] = ()
) -> Covariance:
    """`shifts` are further independent errors, each as its move in every parameter."""
    terms, component = model.terms, model.links.component
    by_team = terms.positions("abilities", "team_homes", "judge").reshape(-1, len(component))
    sizes = np.bincount(component)
    bundle = np.unique_inverse((np.cumsum(sizes) - sizes) // _BUNDLE)[1][component]
    within, prior = model.centring(one_scale=False).group, information.rest.diagonal()
    parts, is_reference = [], np.zeros(terms.width, bool)
    is_reference[terms.relative[:, model.references(one_scale)]] = True
    for teams, rows in zip(members(bundle), _rows_by(bundle, model), strict=True):
        positions = by_team[:, teams].ravel()
        design, weights = information.design[rows].among(positions), information.weights[rows]
        anchors = np.flatnonzero(is_reference[positions])
        network = Network(design, weights, prior[positions], Centring.among(within[positions]))
        parts.append((positions, network_covariance(network, anchors)))
    centring = model.centring(one_scale)
    shared = _shared(information, terms.positions("home", "game", "traits", "tie"), centring)
    shared = FactorCovariance(np.column_stack([shared.root, *map(centring, shifts)]))
    # Under a prior, a component's level is as uncertain as the mean of so many unseen teams.
    level = np.divide(Centring(within).shares, prior, out=np.zeros_like(prior), where=prior > 0)
    return _Assembled(parts, shared, within, level, centring)


def _rows_by(bundle: Ints, model: Model) -> Sequence[Ints | slice]:
    if not bundle.any():
        return [slice(None)]
    counted = np.flatnonzero(model.played)
    found = members(bundle[model.matchups.first[counted]])
    return [counted[rows] for rows in found] + [counted[:0]] * (bundle.max() + 1 - len(found))


def _shared(information: SparseInformation, shared: Ints, centring: Centring) -> FactorCovariance:
    """The exact part that is due to the shared parameters: how the teams move when they do."""
    loadings = np.zeros((len(information.diagonal), len(shared)))
    loadings[shared, np.arange(len(shared))] = 1
    rest = 1 - loadings.sum(axis=1)
    for column in loadings.T:
        column -= conjugate_gradients(
            lambda values: rest * information.times(values),
            lambda values: values / information.diagonal,
            rest * information.times(column),
            1e-4,
        )
    precision = np.array([information.times(column) @ loadings for column in loadings.T])
    core = np.linalg.inv(precision.reshape(len(shared), len(shared)))
    return FactorCovariance.of_loadings(centring(loadings), core)


@dataclass(frozen=True)
class _Assembled(Covariance):
    parts: list[tuple[Ints, Covariance]]
    shared: FactorCovariance
    within: Ints  # each parameter's group, were components centred apart
    level: Floats  # the variance of that group's mean
    centring: Centring

    @property
    def size(self) -> int:
        return len(self.level)

    @property
    def se_error(self) -> float:
        return max(part.se_error for _, part in self.parts)

    def between(self, one: Ints, other: Ints) -> Floats:
        values = self.shared.between(one, other)
        values += self.level[one] * (self.within[one] == self.within[other])
        values -= self._common[one] * (self.centring.group[one] == self.centring.group[other])
        part, place = self._places
        together = np.flatnonzero((part[one] == part[other]) & (part[one] >= 0))
        present, groups = np.unique_inverse(part[one[together]])
        for number, found in zip(present, members(groups), strict=False):
            pairs = together[found]
            values[pairs] += self.parts[number][1].between(place[one[pairs]], place[other[pairs]])
        return values

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        noise = self.shared.noise(draws, generator)
        for positions, part in self.parts:
            is_run = positions[-1] - positions[0] < len(positions)  # a slice is far quicker
            where = slice(positions[0], positions[-1] + 1) if is_run else positions
            noise[:, where] += part.noise(draws, generator)
        if self.level.any():
            levels = generator.standard_normal((draws, self.within.max() + 1))
            noise += levels[:, self.within] * np.sqrt(self.level)
        return noise

    @cached_property
    def _common(self) -> Floats:
        """The variance of the mean of all teams, which centring takes away."""
        return self.centring.means(self.level * self.centring.shares / self._within_shares)

    @cached_property
    def _within_shares(self) -> Floats:
        return np.where(self.within >= 0, Centring(self.within).shares, 1)

    @cached_property
    def _places(self) -> tuple[Ints, Ints]:
        part, place = np.full((2, self.size), -1)
        for number, (positions, _) in enumerate(self.parts):
            part[positions], place[positions] = number, np.arange(len(positions))
        return part, place
