"""The variances of one large connected set of teams, without inverting its information H.

For b ~ normal(0, H), x = H⁻¹b has the covariance that we want. Most of x is a guess g whose
moments are known exactly: each team's own b / H[i, i], plus the fitted level of its cluster.
Only the small remainder x − g is simulated, and the draws go on until its noise is negligible.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from headtohead.ratings.comparisons import Floats, Ints
from headtohead.ratings.gaussian import Centring, Covariance, DenseCovariance
from headtohead.ratings.information import DenseInformation
from headtohead.ratings.large.gradients import conjugate_gradients

_NOISE = 0.003  # the sd allowed in the noisiest standard error, relative to that error
_BATCH = 16
_MOST_CLUSTERS = 4000
_ALWAYS_EXACT, _MOST_EXACT = 1500, 12_000  # parameters
_MOST_WORK = 4e10  # multiplications by an entry of H


@dataclass(frozen=True)
class Network:
    root: sparse.csr_array  # H = root' root + diag(prior)
    prior: Floats
    centring: Centring

    def covariance(self) -> Covariance:
        size = len(self.prior)
        if size <= _ALWAYS_EXACT:
            return self._exact()
        generator = np.random.default_rng(0)
        levels = _Levels(self, self.centring.group + 1)
        variances, needed, pilot, _ = levels.simulate(generator, _BATCH)
        if needed <= _BATCH:
            return _Approximate(levels, variances, _NOISE)
        if needed > 4 * _BATCH:
            levels = _Levels(self, self._clusters(pilot, variances))
        _, needed, _, work = levels.simulate(generator, _BATCH)
        if size <= _MOST_EXACT and needed * work > size**3 / 25:  # dense arithmetic is that quick
            return self._exact()
        draws = max(min(needed, int(_MOST_WORK / work)), _BATCH)
        variances, needed, _, _ = levels.simulate(generator, draws)
        return _Approximate(levels, variances, _NOISE * max(needed / draws, 1) ** 0.5)

    @cached_property
    def information(self) -> sparse.csr_array:
        return (self.root.T.tocsr() @ self.root + sparse.diags_array(self.prior)).tocsr()

    @cached_property
    def diagonal(self) -> Floats:
        diagonal: Floats = self.information.diagonal()
        return diagonal

    def _exact(self) -> Covariance:
        inverse = _inverse(self.information.toarray(), self.centring.group, self.prior)
        return DenseCovariance.centred(inverse, self.centring)

    def _clusters(self, pilot: Floats, variances: Floats) -> Ints:
        """Teams that move together in the pilot draws, around centres chosen farthest first."""
        for _ in range(3):  # averaging over opponents leaves only what a team shares with them
            pilot = pilot - 0.9 * (self.information @ pilot) / self.diagonal[:, None]
        lengths = np.einsum("ij,ij->i", pilot, pilot)
        cluster, distance = np.zeros(len(pilot), np.intp), np.full(len(pilot), np.inf)
        blocks, centre = self.centring.group.max() + 2, 0
        for number in range(min(_MOST_CLUSTERS // blocks * 2, len(pilot) // 8)):
            to_centre = (lengths + lengths[centre] - 2 * (pilot @ pilot[centre])) / variances
            nearer = to_centre < distance
            cluster[nearer], distance[nearer] = number, to_centre[nearer]
            centre = int(distance.argmax())
            if distance[centre] < 0.01 * pilot.shape[1]:
                break
        return cluster * blocks + self.centring.group + 1


def _inverse(information: Floats, group: Ints, prior: Floats) -> Floats:
    """An inverse that is right for differences: a group with no prior has one member pinned."""
    firsts = np.unique(group, return_index=True)[1]
    pinned = firsts[(group[firsts] >= 0) & (prior[firsts] == 0)]
    information[pinned, pinned] += np.abs(information.diagonal()).max() + 1
    return DenseInformation(information).covariance


class _Levels:
    """The network with each cluster shrunk to a point, which is small enough to invert."""

    def __init__(self, network: Network, labels: Ints) -> None:
        self.network = network
        _, example, self.cluster, sizes = np.unique_all(labels)
        teams, group = np.arange(len(labels)), network.centring.group[example]
        self.totals = sparse.csr_array((np.ones(len(teams)), (self.cluster, teams)))
        pull = (network.information @ self.totals.T).tocoo()
        self.inverse = _inverse((self.totals @ pull).toarray(), group, network.prior[example])
        for each in np.unique(group[group >= 0]):  # centre the levels as the teams are centred
            weights = (group == each) * sizes / sizes[group == each].sum()
            self.inverse[group == each] -= weights @ self.inverse
            self.inverse[:, group == each] -= (self.inverse @ weights)[:, None]
        shared = self.inverse[self.cluster[pull.row], pull.col] * pull.data
        own = 1 - 2 * network.centring.shares - 2 * np.bincount(pull.row, shared, len(teams))
        self.known = self.inverse.diagonal()[self.cluster] + own / network.diagonal
        self._multiplications = 0

    def guess(self, pushes: Floats) -> Floats:
        levels: Floats = self.inverse @ (self.totals @ pushes)
        return levels[self.cluster] + pushes / self.network.diagonal[:, None]

    def solve(self, pushes: Floats, tolerance: float) -> Floats:
        def times(values: Floats) -> Floats:
            self._multiplications += 1
            product: Floats = self.network.information @ values
            return product

        centring = self.network.centring
        return centring(conjugate_gradients(times, self.guess, centring(pushes), tolerance))

    def simulate(
        self, generator: np.random.Generator, draws: int
    ) -> tuple[Floats, int, Floats, float]:
        """The variances, the draws that they call for, the last few draws, and one draw's cost."""
        network, squares, batches = self.network, np.zeros(len(self.cluster)), -(-draws // _BATCH)
        self._multiplications = 0
        for _ in range(batches):
            pushes = self._pushes(generator)
            solved = self.solve(pushes, 0.003)
            squares += ((solved - self.guess(pushes)) ** 2).mean(axis=1) / batches
        variances = np.maximum(self.known + squares, squares)
        needed = int(((squares / variances).max() / _NOISE) ** 2 / 2)
        step = network.information.nnz + 12 * len(squares) + self.inverse.size / 15
        return variances, needed, solved, step * self._multiplications / batches + network.root.nnz

    def _pushes(self, generator: np.random.Generator) -> Floats:
        """Draws with covariance H. Random signs serve as well as normals, and cost less."""
        root, prior = self.network.root, self.network.prior
        pushes = generator.standard_normal((len(prior), _BATCH)) * np.sqrt(prior)[:, None]
        for start in range(0, root.shape[0], 1 << 18):
            rows = root[start : start + (1 << 18)]
            bits = np.unpackbits(np.frombuffer(generator.bytes(rows.shape[0] * _BATCH // 8), "u1"))
            pushes += rows.T @ (2 * bits.view(np.int8) - 1).reshape(-1, _BATCH)
        return pushes


@dataclass(frozen=True)
class _Approximate(Covariance):
    """Teams share their clusters' uncertainty, and are otherwise taken to be independent."""

    levels: _Levels
    diagonal: Floats
    noise_level: float

    @property
    def size(self) -> int:
        return len(self.diagonal)

    @property
    def se_error(self) -> float:
        return self.noise_level

    def between(self, one: Ints, other: Ints) -> Floats:
        cluster, apart = self.levels.cluster, one != other
        values = self.levels.inverse[cluster[one], cluster[other]]
        for many, few in ((one, other), (other, one)):
            if apart.any() and np.ptp(few[apart]) == 0:  # against one team, as in a coefficient
                column = self.levels.solve(np.eye(self.size, 1, -few[apart][0]), 1e-4)
                values = column[many, 0]
                break
        return np.where(apart, values, self.diagonal[one])

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        cluster, levels = self.levels.cluster, DenseCovariance(self.levels.inverse)
        noise = generator.standard_normal((draws, self.size))
        noise *= np.sqrt(np.maximum(self.diagonal - levels.variances[cluster], 0))
        noise += levels.noise(draws, generator)[:, cluster]
        return noise
