"""The variances of one large connected set of teams, without inverting its information H.

For b ~ normal(0, H), x = H⁻¹b has the covariance that we want. Most of x is a guess g whose
moments are known exactly: each team's own b / H[i, i], plus the fitted level of its cluster.
Only the small remainder x − g is simulated, with as many draws as make its noise negligible.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from headtohead.ratings.comparisons import Floats, Ints
from headtohead.ratings.gaussian import Centring, Covariance, DenseCovariance
from headtohead.ratings.information import DenseInformation
from headtohead.ratings.large.gradients import conjugate_gradients

_NOISE = 0.0035  # the sd allowed in the noisiest standard error, relative to that error
_BATCH = 16
_MOST_CLUSTERS = 4000
_ALWAYS_EXACT, _MOST_EXACT = 1500, 12_000  # parameters
_MOST_WORK = 4e10  # multiplications by an entry of H


@dataclass(frozen=True)
class Network:
    root: sparse.csr_array  # H = root' root + diag(prior)
    prior: Floats
    centring: Centring
    references: Ints  # coefficients are differences from these, which must be accurate too

    def covariance(self) -> Covariance:
        size = len(self.prior)
        if size <= _ALWAYS_EXACT:
            return self._exact()
        levels = _Levels(self, self.centring.group + 1)
        pilot = levels.simulate()
        if sum(map(len, levels.plan())) > 4:
            levels = _Levels(self, self._clusters(pilot, levels.variances))
            levels.simulate()
        for reference in self.references:
            levels.anchor(reference)
        simulated, solved = levels.plan()
        # Dense arithmetic runs about 25 times as fast as sparse.
        if size <= _MOST_EXACT and (len(simulated) + len(solved)) * levels.work > size**3 / 25:
            return self._exact()
        levels.refine(batches=int(_MOST_WORK / levels.work) + 1)
        return _Approximate(levels, levels.variances, float(levels.noise().max()))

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
        return np.asarray(cluster * blocks + self.centring.group + 1)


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
        self.work = 0.0  # the cost of a batch of draws
        self._generator = np.random.default_rng(0)
        self._squares, self._draws = np.zeros(len(teams)), 0
        self._settled = np.full(len(teams), np.nan)
        self._from_reference = np.zeros(len(teams))

    @property
    def variances(self) -> Floats:
        simulated = self._squares / self._draws
        estimates = np.maximum(self.known + simulated, simulated)
        return np.where(np.isnan(self._settled), estimates, self._settled)

    def noise(self) -> Floats:
        """The sd of each standard error, relative to it."""
        smallest = np.maximum(self.variances + self._from_reference, 1 / self.network.diagonal)
        share = self._squares / self._draws / smallest * np.isnan(self._settled)
        return np.asarray(share / np.sqrt(2 * self._draws))

    def plan(self) -> tuple[range, list[Ints]]:
        """The cheapest way to enough precision: more batches, and a few teams solved exactly."""
        noise = self.noise()
        worst = np.argsort(-noise)
        more = np.ceil(self._draws * ((noise[worst[::_BATCH]] / _NOISE) ** 2 - 1) / _BATCH).clip(0)
        exact = int((more + np.arange(len(more))).argmin())
        return range(int(more[exact])), list(worst[: exact * _BATCH].reshape(exact, _BATCH))

    def guess(self, pushes: Floats) -> Floats:
        levels: Floats = self.inverse @ (self.totals @ pushes)
        return levels[self.cluster] + pushes / self.network.diagonal[:, None]

    def refine(self, batches: int) -> None:
        """Work until the noise is small, planning afresh as the draws show how noisy they are."""
        while batches > 0 and self.noise().max() > 1.1 * _NOISE:
            simulated, solved = self.plan()
            solved = solved[: batches // 2 + 1]
            simulated = simulated[: max(batches - len(solved), 0)]
            for teams in solved:
                self.settle(teams)
            for _ in simulated:
                self.simulate()
            batches -= len(solved) + len(simulated)

    def simulate(self) -> Floats:
        """Add a batch of draws to the estimate, and return them."""
        pushes, self.work = self._pushes(self._generator), 4.0 * _BATCH * self.network.root.nnz
        solved = self._solve(pushes, 0.003)
        self._squares += ((solved - self.guess(pushes)) ** 2).sum(axis=1)
        self._draws += _BATCH
        return solved

    def anchor(self, reference: int) -> None:
        """Judge noise against a team's difference from `reference`, where that varies less."""
        column = self.columns(np.array([reference]))[:, 0]
        self._settled[reference] = column[reference]
        alike = self.network.centring.group == self.network.centring.group[reference]
        self._from_reference[alike] = np.minimum(column[reference] - 2 * column[alike], 0)

    def settle(self, teams: Ints) -> None:
        self._settled[teams] = self.columns(teams)[teams, np.arange(len(teams))]

    def columns(self, teams: Ints) -> Floats:
        """These teams' exact covariances with all."""
        units = np.zeros((len(self.cluster), len(teams)))
        units[teams, np.arange(len(teams))] = 1
        return self._solve(units, 0.001)

    def _solve(self, pushes: Floats, tolerance: float) -> Floats:
        information, centring = self.network.information, self.network.centring

        def times(values: Floats) -> Floats:
            self.work += values.shape[1] * (
                information.nnz + 12 * len(values) + self.inverse.size / 15
            )
            return np.asarray(information @ values)

        return centring(conjugate_gradients(times, self.guess, centring(pushes), tolerance))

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
        for many, few in ((other, one), (one, other)):
            teams = np.unique(few[apart])
            if 0 < len(teams) <= _BATCH:  # against a few teams, as coefficients are: exact
                values[apart] = self.levels.columns(teams)[
                    many[apart], teams.searchsorted(few[apart])
                ]
                break
        return np.where(apart, values, self.diagonal[one])

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        cluster, levels = self.levels.cluster, DenseCovariance(self.levels.inverse)
        noise = generator.standard_normal((draws, self.size))
        own, centring = self.diagonal - levels.variances[cluster], self.levels.network.centring
        noise *= np.sqrt(
            np.maximum(own - centring.means(own) * centring.shares, 0)
        )  # before centring
        noise += levels.noise(draws, generator)[:, cluster]
        return noise
