"""What a fit knows about its parameters: a normal distribution."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.model.design import Design

Z_95 = 1.959963984540054


class Covariance(ABC):
    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def between(self, one: Ints, other: Ints) -> Floats:
        """The covariance of each pair of parameters."""

    @abstractmethod
    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        """Draws about zero, one to a row."""

    @property
    def se_error(self) -> float:
        """The sd of the noisiest standard error, relative to it. Zero where they are exact."""
        return 0.0

    @cached_property
    def variances(self) -> Floats:
        everyone = np.arange(self.size)
        return np.maximum(self.between(everyone, everyone), 0)

    def of(self, design: Design) -> Floats:
        """The variance of each row's combination of the parameters."""
        return design.variances(self.between)

    def among(self, positions: Ints) -> Floats:
        """The covariance matrix of a few parameters."""
        size = len(positions)
        return self.between(positions.repeat(size), np.tile(positions, size)).reshape(size, size)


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

    @classmethod
    def among(cls, group: Ints) -> "Centring":
        """The same groups, where some of their numbers are unused."""
        return cls(np.unique_inverse(np.append(group, -1))[1][:-1] - 1)

    @property
    def shares(self) -> Floats:
        """Each parameter's weight in its group's mean."""
        return np.append(1 / self._runs[2], 0)[self.group]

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
class DenseCovariance(Covariance):
    matrix: Floats

    @classmethod
    def centred(cls, matrix: Floats, centring: Centring) -> "DenseCovariance":
        return cls(np.ascontiguousarray(centring(centring(matrix).T)))

    @property
    def size(self) -> int:
        return len(self.matrix)

    def between(self, one: Ints, other: Ints) -> Floats:
        return self.matrix.take(one * self.size + other)

    def among(self, positions: Ints) -> Floats:
        return self.matrix[positions[:, None], positions]

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        return generator.standard_normal((draws, self.size)) @ self.root.T

    @cached_property
    def root(self) -> Floats:
        """Cholesky's, in order of variance, so that renaming the teams changes no draw."""
        order = np.argsort(self.variances.astype(np.float32), kind="stable")
        ordered = self.matrix[order[:, None], order]
        # Centring leaves the matrix singular, and rounding could leave it worse.
        np.fill_diagonal(ordered, self.variances[order] * (1 + 1e-7) + 1e-200)
        lower, failed = lapack.dpotrf(ordered.T, lower=True, overwrite_a=True)
        if failed:
            values, vectors = np.linalg.eigh(self.matrix)
            return np.asarray(vectors * np.sqrt(np.maximum(values, 0)))
        root: Floats = lower[np.argsort(order)]
        return root


@dataclass(frozen=True)
class WidenedCovariance(Covariance):
    """Wider intervals for a skewed posterior. Wider draws would put mass on its empty side."""

    base: Covariance
    extra: Covariance

    @property
    def size(self) -> int:
        return self.base.size

    def between(self, one: Ints, other: Ints) -> Floats:
        return self.base.between(one, other) + self.extra.between(one, other)

    def of(self, design: Design) -> Floats:
        return self.base.of(design) + self.extra.of(design)

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        return self.base.noise(draws, generator)


@dataclass(frozen=True)
class FactorCovariance(Covariance):
    """Many parameters that are all combinations of a few."""

    root: Floats

    @classmethod
    def of_loadings(cls, loadings: Floats, few: Floats) -> "FactorCovariance":
        return cls(loadings @ np.linalg.cholesky(few))

    @property
    def size(self) -> int:
        return len(self.root)

    def between(self, one: Ints, other: Ints) -> Floats:
        return sum((factor[one] * factor[other] for factor in self.root.T), np.zeros(len(one)))

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        return generator.standard_normal((draws, self.root.shape[1])) @ self.root.T
