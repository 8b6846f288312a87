"""A sparse design matrix in which every row has the same few entries."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from headtohead.ratings.data.comparisons import Floats, Ints

_MANY_ROWS = 10_000


class Entry(NamedTuple):
    """One entry in every row: the parameter that it multiplies, and by how much."""

    parameter: Ints
    value: Floats | float


@dataclass(frozen=True)
class Design:
    """Plain arrays: short of many rows, scipy.sparse's overhead would be most of a fit's cost."""

    entries: tuple[Entry, ...]
    width: int

    @classmethod
    def differences(cls, first: Ints, second: Ints, width: int) -> "Design":
        return cls((Entry(first, 1.0), Entry(second, -1.0)), width)

    def __len__(self) -> int:
        return len(self.entries[0].parameter)

    def times(self, parameters: Floats) -> Floats:
        if len(self) > _MANY_ROWS:
            return np.asarray(self.sparse @ parameters)
        total = np.zeros(len(self))
        for parameter, value in self.entries:
            total += value * parameters.take(parameter)
        return total

    def transposed_times(self, by_row: Floats) -> Floats:
        if len(self) > _MANY_ROWS:
            return np.asarray(self.sparse.T @ by_row)
        total = np.zeros(self.width)
        for parameter, value in self.entries:
            total += np.bincount(parameter, value * by_row, self.width)
        return total

    def gram_diagonal(self, weights: Floats) -> Floats:
        return np.asarray(self._squared.T @ weights)

    def gram(self, weights: Floats) -> Floats:
        """X' diag(weights) X, dense."""
        cells = np.zeros(self.width**2)
        for one, other, product in self._pairs():
            np.add.at(cells, one * self.width + other, product * weights)
        half = cells.reshape(self.width, self.width)
        return half + half.T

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

    @cached_property
    def sparse(self) -> csr_array:
        shape = len(self), len(self.entries)
        parameters, values = np.empty(shape, np.int32), np.empty(shape)
        for place, entry in enumerate(self.entries):
            parameters[:, place], values[:, place] = entry
        starts = np.arange(0, values.size + 1, shape[1], dtype=np.int32)
        return csr_array((values.ravel(), parameters.ravel(), starts), (shape[0], self.width))

    @cached_property
    def _squared(self) -> csr_array:
        rows = self.sparse
        return csr_array((rows.data**2, rows.indices, rows.indptr), rows.shape)

    def _pairs(self) -> Iterator[tuple[Ints, Ints, Floats | float]]:
        """Each pair of entries once, with its share of half of a row's square."""
        for i, one in enumerate(self.entries):
            for j, other in enumerate(self.entries[: i + 1]):
                yield one.parameter, other.parameter, one.value * other.value / (1 + (i == j))
