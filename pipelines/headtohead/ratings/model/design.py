"""A sparse design matrix in which every row has the same few entries."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array

from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.threads import in_threads

Answer = TypeVar("Answer")

_BLOCK = 1 << 16  # rows at a time, so that temporaries stay in the processor's cache


class Entry(NamedTuple):
    """One entry in every row: the parameter that it multiplies, and by how much."""

    parameter: Ints
    value: Floats | float


@dataclass(frozen=True)
class Design:
    """Plain arrays, which are as quick as scipy.sparse on many rows and far quicker on few."""

    entries: tuple[Entry, ...]
    width: int

    @classmethod
    def differences(cls, first: Ints, second: Ints, width: int) -> "Design":
        return cls((Entry(first, 1.0), Entry(second, -1.0)), width)

    def __len__(self) -> int:
        return len(self.entries[0].parameter)

    def __getitem__(self, rows: Ints | slice) -> "Design":
        taken = (
            Entry(parameter[rows], value[rows] if isinstance(value, np.ndarray) else value)
            for parameter, value in self.entries
        )
        return Design(tuple(taken), self.width)

    def among(self, positions: Ints) -> "Design":
        """The columns at these sorted positions. An entry must lie wholly within or outside."""
        place = np.full(self.width, -1)
        place[positions] = np.arange(len(positions))
        within = (each for each in self.entries if (place[each.parameter[:1]] >= 0).all())
        if positions[-1] >= len(positions):
            within = (Entry(place[parameter], value) for parameter, value in within)
        return Design(tuple(within), len(positions))

    def by_block(self, function: Callable[["Design", slice], Answer]) -> Iterator[Answer]:
        """Call `function` with each block and its rows, on all cores."""
        return in_threads(lambda block: function(*block), self._blocks)

    def summed(self, function: Callable[["Design", slice], Floats]) -> Floats:
        return reduce(np.add, self.by_block(function))

    def times(self, parameters: Floats) -> Floats:
        terms = (
            value * parameters.take(at)
            if isinstance(value, np.ndarray)
            else (value * parameters).take(at)
            for at, value in self.entries
        )
        total = next(terms)
        for term in terms:
            total += term
        return total

    def transposed_times(self, by_row: Floats, power: int = 1) -> Floats:
        """With each of the design's values raised to `power`."""
        total = np.zeros(self.width)
        for at, value in self.entries:
            if isinstance(value, np.ndarray):
                total += np.bincount(
                    at, (value if power == 1 else value**power) * by_row, self.width
                )
            else:
                total += value**power * np.bincount(at, by_row, self.width)
        return total

    def gram_diagonal(self, weights: Floats) -> Floats:
        return self.summed(lambda block, rows: block.transposed_times(weights[rows], power=2))

    def gram_times(self, weights: Floats, diagonal: Floats) -> Callable[[Floats], Floats]:
        """Multiplication by X' diag(weights) X, which has this `diagonal` and is never formed."""
        if len(self.entries) > 2:
            return lambda vector: self.summed(
                lambda block, rows: block.transposed_times(weights[rows] * block.times(vector))
            )
        # With just the two sides, the weights are the matrix off its diagonal: three times quicker.
        (first, one), (second, other) = self.entries
        upper = coo_array((weights, (first, second)), (self.width, self.width))
        halves = upper, upper.T

        def times(vector: Floats) -> Floats:
            up, down = in_threads(lambda half: half @ vector, halves)
            return np.asarray(diagonal * vector + one * other * (up + down))

        return times

    def gram(self, weights: Floats) -> Floats:
        """X' diag(weights) X, dense."""
        cells = np.zeros(self.width**2)
        for one, other, product in self._pairs():
            np.add.at(cells, one * self.width + other, product * weights)
        half = cells.reshape(self.width, self.width)
        return half + half.T

    def sparse_gram(self, weights: Floats, added: Floats) -> csr_array:
        """X' diag(weights) X + diag(added)."""
        half = diags_array((self.gram_diagonal(weights) + added) / 2, format="csr")
        for one, other in combinations(self.entries, 2):
            half += csr_array(
                (
                    one.value * other.value * weights,
                    (one.parameter.astype(np.int32), other.parameter.astype(np.int32)),
                ),
                half.shape,
            )
        return csr_array(half + half.T)

    def variances(self, covariance: Callable[[Ints, Ints], Floats]) -> Floats:
        """The diagonal of X C X', given C's entries."""
        total = np.zeros(len(self))
        for one, other, product in self._pairs():
            total += product * covariance(one, other)
        return np.maximum(2 * total, 0)

    def dense(self) -> Floats:
        matrix, rows = np.zeros((len(self), self.width)), np.arange(len(self))
        for parameter, value in self.entries:
            matrix[rows, parameter] += value
        return matrix

    def sparse(self) -> csr_array:
        shape = len(self), len(self.entries)
        parameters, values = np.empty(shape, np.int32), np.empty(shape)
        for place, entry in enumerate(self.entries):
            parameters[:, place], values[:, place] = entry
        starts = np.arange(0, values.size + 1, shape[1], dtype=np.int32)
        return csr_array((values.ravel(), parameters.ravel(), starts), (shape[0], self.width))

    @cached_property
    def _blocks(self) -> list[tuple["Design", slice]]:
        # Each block gives a value for every parameter, so it must be long enough to repay that.
        size = max(_BLOCK, 2 * self.width)
        spans = (slice(start, start + size) for start in range(0, len(self) or 1, size))
        return [(self[rows], rows) for rows in spans]

    def _pairs(self) -> Iterator[tuple[Ints, Ints, Floats | float]]:
        """Each pair of entries once, with its share of half of a row's square."""
        for i, one in enumerate(self.entries):
            for j, other in enumerate(self.entries[: i + 1]):
                yield one.parameter, other.parameter, one.value * other.value / (1 + (i == j))
