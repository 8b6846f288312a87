"""A network with each cluster of teams shrunk to a point: a cheap guess at its inverse."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.estimation.information import DenseInformation
from headtohead.ratings.inference.gaussian import Centring, DenseCovariance
from headtohead.ratings.inference.large.gradients import conjugate_gradients
from headtohead.ratings.model.design import Design
from headtohead.ratings.threads import in_threads

MOST_JOINT = 3000  # clusters; the levels of more are guessed one by one
_THREADED = 200_000  # entries of H; fewer do not repay the threads


@dataclass(frozen=True)
class Network:
    design: Design
    weights: Floats
    prior: Floats
    centring: Centring

    @cached_property
    def information(self) -> sparse.csr_array:
        """H = X' diag(weights) X + diag(prior)."""
        return self.design.sparse_gram(self.weights, self.prior)

    def times(self, values: Floats) -> Floats:
        """Some columns to each thread, and so few that what a pass looks up stays in the cache."""
        information = self.information
        count = 1 if information.nnz < _THREADED else 2 if values.size < 500_000 else 4
        parts = np.array_split(values, min(count, values.shape[1]), axis=1)
        return np.hstack(list(in_threads(lambda part: information @ part, parts)))

    @cached_property
    def diagonal(self) -> Floats:
        return np.asarray(self.information.diagonal())


def pinned_inverse(information: Floats, group: Ints, prior: Floats) -> Floats:
    """An inverse that is right for differences: a group with no prior has one member pinned."""
    firsts = np.unique(group, return_index=True)[1]
    pinned = firsts[(group[firsts] >= 0) & (prior[firsts] == 0)]
    information[pinned, pinned] += np.abs(information.diagonal()).max() + 1
    return DenseInformation(information).covariance


class Levels:
    """Guesses x = H⁻¹b as g: each team's own b / H[i, i], plus the level of its cluster."""

    def __init__(self, network: Network, labels: Ints) -> None:
        self.network, self.work = network, 0.0
        _, example, self.cluster, sizes = np.unique_all(labels)
        teams, group = np.arange(len(labels)), network.centring.group[example]
        self._totals = sparse.csr_array((np.ones(len(teams)), (self.cluster, teams)))
        pull = (network.information @ self._totals.T).tocoo()
        among, shares = self._totals @ pull, network.centring.shares
        self._joint = len(sizes) <= MOST_JOINT
        if self._joint:
            self._inverse = pinned_inverse(among.toarray(), group, network.prior[example])
            for each in np.unique(group[group >= 0]):  # centred as the teams are
                weights = (group == each) * sizes / sizes[group == each].sum()
                self._inverse[group == each] -= weights @ self._inverse
                self._inverse[:, group == each] -= (self._inverse @ weights)[:, None]
        else:
            self._inverse = sparse.diags_array(1 / among.diagonal(), format="csr")
        level = self.between(teams, teams)
        if not self._joint:
            level *= 1 - 2 * sizes[self.cluster] * shares
        pulled = self._inverse[self.cluster[pull.row], pull.col] * pull.data
        overlap = np.bincount(pull.row, pulled, len(teams))
        # 2 cov(g, x) − var(g) for b ~ normal(0, H), which is var(x) − var(x − g).
        self.explained = level + (1 - 2 * shares - 2 * overlap) / network.diagonal

    def between(self, one: Ints, other: Ints) -> Floats:
        """The covariance of two teams' levels."""
        return np.asarray(self._inverse[self.cluster[one], self.cluster[other]])

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        if self._joint:
            return DenseCovariance(self._inverse).noise(draws, generator)[:, self.cluster]
        sds: Floats = np.sqrt(self._inverse.diagonal())
        return (generator.standard_normal((draws, len(sds))) * sds)[:, self.cluster]

    def guess(self, pushes: Floats) -> Floats:
        levels: Floats = self._inverse @ (self._totals @ pushes)
        guess = pushes / self.network.diagonal[:, None]
        guess += levels if len(levels) == 1 else levels[self.cluster]
        return guess

    def solve(self, pushes: Floats, tolerance: float) -> Floats:
        information, centring = self.network.information, self.network.centring

        def times(values: Floats) -> Floats:
            self.work += (
                values.shape[1] * (information.nnz + self._inverse.size / 8) + 12 * values.size
            )
            return self.network.times(values)

        return centring(conjugate_gradients(times, self.guess, centring(pushes), tolerance))

    def columns(self, teams: Ints) -> Floats:
        """These teams' exact covariances with all."""
        units = np.zeros((len(self.cluster), len(teams)))
        units[teams, np.arange(len(teams))] = 1
        return self.solve(units, 0.001)
