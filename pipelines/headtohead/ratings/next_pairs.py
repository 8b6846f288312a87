"""Which pairs to compare next: a greedy A-optimal design, under the posterior.

With V the abilities' covariance, x a pair's contrast and w the expected p(1 − p) of its result,
one more comparison takes this much off the sum of the abilities' variances:

    gain = w |V x|² / (1 + w x'V x)

After each choice V is updated as if that result were in, so a batch does not repeat itself.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from headtohead.errors import ModelError
from headtohead.names import name_finder
from headtohead.ratings.data.comparisons import Flags, Floats, Ints, Names, Table
from headtohead.ratings.fit import Fit
from headtohead.ratings.inference.gaussian import Covariance, DenseCovariance
from headtohead.ratings.methods import with_prior
from headtohead.ratings.model.likelihoods import logistic

MOST_PAIRS = 100_000
_PANEL = 400  # items whose covariance is followed at a time; a larger field is sampled


@dataclass(frozen=True)
class _Knowledge:
    """The fitted items come first, and then those not yet seen, who have only the prior."""

    items: Names
    mean: Floats
    group: Ints
    fitted: int = 0
    covariance: Covariance | None = None
    prior_variance: float = 1.0

    @property
    def variances(self) -> Floats:
        variances = np.full(len(self.items), self.prior_variance)
        if self.covariance:
            variances[: self.fitted] = self.covariance.variances[: self.fitted]
        return variances

    def among(self, panel: Ints) -> Floats:
        matrix, known = np.eye(len(panel)) * self.prior_variance, panel < self.fitted
        if self.covariance:
            matrix[np.ix_(known, known)] = self.covariance.among(panel[known])
        return matrix


def next_pairs(fit: Fit | None, count: int, items: Iterable[str] = (), seed: int = 0) -> Table:
    """`items` may name some that the fit has not seen. Without a fit, the study is to begin."""
    if not 1 <= count <= MOST_PAIRS:
        raise ModelError(f"Ask for 1 to {MOST_PAIRS:,} pairs, not {count:,}.")
    is_fitted = name_finder(fit.teams if fit else ())
    unseen = [item for item in dict.fromkeys(items) if item and not is_fitted(item)]
    known = _knowledge(fit, np.array(unseen, object))
    if len(known.items) < 2:
        raise ModelError("A pair needs at least two items.")
    batch = _Batch(known, np.random.default_rng(seed))
    while len(batch.pairs) < count:
        batch.extend(count)
    # Judges favour a side, so which item comes first is left to chance.
    first, second = known.items[batch.generator.permuted(np.array(batch.pairs), axis=1)].T
    return {"first": first, "second": second}


def _knowledge(fit: Fit | None, unseen: Names) -> _Knowledge:
    if fit is None:
        return _Knowledge(unseen, np.zeros(len(unseen)), np.arange(len(unseen)))
    if fit.model.games.partners is not None:
        raise ModelError("next proposes one item against another, and these games are doubles.")
    fit = with_prior(fit)  # the MLE would take a lucky item's lead at face value
    group, spread = fit.model.links.component, fit.estimate.ability_sd
    covariance = fit.covariance
    if fit.estimate.conditional is not None:
        # Doubt about the abilities' sd favours pairs far apart, and the rest favours close ones.
        # In simulation, counting half of it did better than counting all or none.
        given_sd = DenseCovariance.centred(fit.estimate.conditional, fit.model.centring(True))
        whole = covariance.among(np.arange(covariance.size))
        covariance = DenseCovariance((whole + given_sd.matrix) / 2)
    return _Knowledge(
        np.concatenate([fit.teams, unseen]),
        np.append(fit.abilities, np.zeros(len(unseen))),
        np.append(group, group.max() + 1 + np.arange(len(unseen))),
        len(fit.teams),
        covariance,
        max(spread.mean**2 if spread else 1, 1.01 * covariance.variances[: len(group)].max()),
    )


class _Batch:
    def __init__(self, known: _Knowledge, generator: np.random.Generator) -> None:
        self.known, self.generator = known, generator
        self.pairs: list[tuple[int, int]] = []
        self.group, self.uses = known.group.copy(), np.zeros(len(known.items), int)
        self.sizes = np.bincount(self.group)
        self.met: list[list[int]] = [[] for _ in known.items]

    def extend(self, count: int) -> None:
        """Choose pairs within one panel of items."""
        panel, items = self._panel(), len(self.uses)
        matrix, mean = self.known.among(panel), self.known.mean[panel]
        place = np.full(items, -1)
        place[panel] = np.arange(len(panel))
        lengths = np.sum(matrix**2, axis=1)
        for _ in range(min(count - len(self.pairs), count if items <= _PANEL else _PANEL // 4)):
            group, uses, variances = self.group[panel], self.uses[panel], matrix.diagonal()
            one = _best(np.ones(len(panel), bool), self._is_joined(group), uses, -variances)
            spread = variances[one] + variances - 2 * matrix[one]
            # Averaged over a normal, a logistic curve is nearly a flatter one (MacKay, 1992).
            slope = 1 / np.sqrt(1 + np.pi / 8 * np.maximum(spread, 0))
            chance = logistic(slope * (mean[one] - mean))
            weight = slope * chance * (1 - chance)
            weight /= 1 + weight * spread
            gain = weight * (lengths[one] + lengths - 2 * matrix @ matrix[one])
            met = place[self.met[panel[one]]]
            again = np.bincount(met[met >= 0], minlength=len(panel))
            others = np.arange(len(panel)) != one
            other = _best(others, group == group[one], again, uses, -gain)
            move = (matrix[one] - matrix[other]) * np.sqrt(weight[other])
            lengths += move * (move * (move @ move) - 2 * matrix @ move)
            matrix -= np.outer(move, move)
            self._add(int(panel[one]), int(panel[other]))

    def _panel(self) -> Ints:
        """Those most in need of a comparison, and as many at random among the least used."""
        shuffled = self.generator.permutation(len(self.uses))
        if len(shuffled) <= _PANEL:
            return shuffled
        needs = (-self.known.variances, self.uses, self._is_joined(self.group))
        by_need = np.lexsort([each[shuffled] for each in needs])
        rest = shuffled[np.sort(by_need[_PANEL // 2 :])]
        rest = rest[np.argsort(self.uses[rest], kind="stable")]
        return np.append(shuffled[by_need[: _PANEL // 2]], rest[: _PANEL // 2])

    def _is_joined(self, group: Ints) -> Flags:
        return np.asarray(group == self.sizes.argmax())

    def _add(self, one: int, other: int) -> None:
        self.pairs.append((one, other))
        self.uses[[one, other]] += 1
        self.met[one].append(other)
        self.met[other].append(one)
        kept, merged = self.group[[one, other]]
        if kept != merged:
            self.group[self.group == merged] = kept
            self.sizes[kept] += self.sizes[merged]
            self.sizes[merged] = 0


def _best(among: Flags, *costs: Floats | Ints | Flags) -> int:
    """The least by the first cost, and by each later one where those tie."""
    for cost in costs:
        among = among & (cost == cost[among].min())
    return int(among.argmax())
