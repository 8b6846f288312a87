"""What a fit knows about its parameters: a normal distribution."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from headtohead.ratings.comparisons import Floats, Ints
from headtohead.ratings.design import Design


class Covariance(Protocol):
    @property
    def variances(self) -> Floats: ...

    def of(self, design: Design) -> Floats:
        """The variance of each row's combination of the parameters."""

    def among(self, positions: Ints) -> Floats:
        """The covariance matrix of a few parameters."""

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        """Draws about zero, one to a row."""


@dataclass(frozen=True)
class Centring:
    """Subtracts from each parameter the mean of its group. Group -1 is left alone."""

    group: Ints

    @classmethod
    def of(cls, relative: Ints, scale: Ints, width: int) -> "Centring":
        """Centre each row of `relative` among the teams that share a `scale`."""
        group = np.full(width, -1)
        group[relative] = scale + (scale.max() + 1) * np.arange(len(relative))[:, None]
        return cls(group)

    def means(self, values: Floats) -> Floats:
        """For each parameter, along the first axis, its group's mean."""
        order, starts, sizes = self._runs
        means = np.zeros((len(starts) + 1, *values.shape[1:]), values.dtype)
        means[:-1] = (np.add.reduceat(values[order], starts).T / sizes).T
        return means[self.group]

    def __call__(self, values: Floats) -> Floats:
        return values - self.means(values)

    @cached_property
    def _runs(self) -> tuple[Ints, Ints, Ints]:
        sizes = np.bincount(self.group + 1, minlength=1)
        order = np.argsort(self.group, kind="stable")[sizes[0] :]
        return order, np.cumsum(sizes[1:]) - sizes[1:], sizes[1:]


@dataclass(frozen=True)
class DenseCovariance:
    matrix: Floats

    @classmethod
    def centred(cls, matrix: Floats, centring: Centring) -> "DenseCovariance":
        return cls(np.ascontiguousarray(centring(centring(matrix).T)))

    @property
    def variances(self) -> Floats:
        return np.maximum(self.matrix.diagonal(), 0)

    def of(self, design: Design) -> Floats:
        return design.variances(self.matrix)

    def among(self, positions: Ints) -> Floats:
        return self.matrix[positions[:, None], positions]

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        return generator.standard_normal((draws, len(self.matrix))) @ self._root

    @cached_property
    def _root(self) -> Floats:
        """The symmetric root: it exists after centring, and rounding cannot flip its signs."""
        values, vectors = np.linalg.eigh(self.matrix)
        values[values < 1e-14 * values[-1]] = 0
        root: Floats = (vectors * np.sqrt(values)) @ vectors.T
        return root
