"""One connected set of teams, and the choice of how to find its variances."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.inference.gaussian import Covariance, DenseCovariance
from headtohead.ratings.inference.large.levels import MOST_JOINT, Levels, Network, pinned_inverse
from headtohead.ratings.inference.large.simulation import BATCH, VarianceSimulation

_ALWAYS_EXACT, _MOST_EXACT = 1500, 12_000  # parameters
_MOST_CLUSTERS = 20_000
_MOST_WORK = 4e10  # multiplications by an entry of the information


def network_covariance(network: Network, references: Ints) -> Covariance:
    """The centred inverse of the network's information.

    Coefficients are differences from the `references`, so those must be accurate too.
    """
    size = len(network.prior)
    if size <= _ALWAYS_EXACT:
        return _exact(network)
    best = VarianceSimulation(Levels(network, network.centring.group + 1))
    for labels in _clusterings(network, best.latest, best.variances) if best.batches > 4 else ():
        best = min(
            best, VarianceSimulation(Levels(network, labels)), key=lambda s: s.batches * s.work
        )
        if best.batches <= 8:
            break
    for reference in references:
        best.anchor(reference)
    if size <= _MOST_EXACT and best.batches * best.work > size**3 / 25:  # dense is that much faster
        return _exact(network)
    best.refine(batches=int(_MOST_WORK / best.work) + 1)
    return _Approximate(best.levels, best.variances, float(best.noise().max()))


def _exact(network: Network) -> Covariance:
    inverse = pinned_inverse(network.information.toarray(), network.centring.group, network.prior)
    return DenseCovariance.centred(inverse, network.centring)


def _clusterings(network: Network, draws: Floats, variances: Floats) -> Iterator[Ints]:
    """Teams that move together in the draws, around centres chosen farthest first.

    First as many clusters as can be fitted jointly, and then, if that was too few, more.
    """
    for _ in range(3):  # averaging over opponents leaves only what a team shares with them
        draws = draws - 0.9 * (network.information @ draws) / network.diagonal[:, None]
    points, scale = np.asfortranarray(draws, np.float32), (1 / variances).astype(np.float32)
    lengths = np.einsum("ij,ij->i", points, points)
    cluster, distance = np.zeros(len(points), np.intp), np.full(len(points), np.inf, np.float32)
    group, centre = network.centring.group + 1, 0
    groups = len(np.unique(group))
    for number in range(min(_MOST_CLUSTERS, len(points) // 6)):
        if number == MOST_JOINT // groups:
            yield group + cluster * (group.max() + 1)
        to_centre = (lengths + lengths[centre] - points @ (2 * points[centre])) * scale
        nearer = np.flatnonzero(to_centre < distance)
        cluster[nearer], distance[nearer] = number, to_centre[nearer]
        centre = int(distance.argmax())
        if distance[centre] < 0.01 * BATCH:
            break
    labels = group + cluster * (group.max() + 1)
    yield labels if len(np.unique(labels)) <= MOST_JOINT else _by_majority(network, labels)


def _by_majority(network: Network, labels: Ints) -> Ints:
    """Move teams to the cluster that they play most: levels guessed apart need whole clusters."""
    teams, ties = np.arange(len(labels)), sparse.diags_array(network.diagonal) - network.information
    group = network.centring.group
    # Half at a time, or the two parts of a split cluster could swap for ever.
    for movers in np.random.default_rng(0).random((12, len(teams))) < 0.5:
        membership = sparse.csr_array((np.ones(len(teams)), (teams, labels)))
        weights = ties[movers] @ membership
        played = weights.tocoo()
        most = played.data == weights.max(axis=1).toarray()[played.row]
        team, cluster = teams[movers][played.row[most]], played.col[most]
        alike = cluster % (group.max() + 2) == group[team] + 1
        labels[team[alike]] = cluster[alike]
    return labels


@dataclass(frozen=True)
class _Approximate(Covariance):
    """Teams share their clusters' uncertainty, and are otherwise taken to be independent."""

    levels: Levels
    diagonal: Floats
    noise_level: float

    @property
    def size(self) -> int:
        return len(self.diagonal)

    @property
    def se_error(self) -> float:
        return self.noise_level

    def between(self, one: Ints, other: Ints) -> Floats:
        values, apart = self.diagonal[one], one != other
        for many, few in ((other[apart], one[apart]), (one[apart], other[apart])):
            teams = np.unique(few)
            if len(teams) <= BATCH:  # against a few teams, as coefficients are: exact
                values[apart] = self.levels.columns(teams)[many, teams.searchsorted(few)]
                return values
        values[apart] = self.levels.between(one[apart], other[apart])
        return values

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        everyone, centring = np.arange(self.size), self.levels.network.centring
        own = self.diagonal - self.levels.between(everyone, everyone)
        own -= centring.means(own) * centring.shares  # which centring the draws will add
        noise = generator.standard_normal((draws, self.size))
        noise *= np.sqrt(np.maximum(own, 0))
        noise += self.levels.noise(draws, generator)
        return noise
