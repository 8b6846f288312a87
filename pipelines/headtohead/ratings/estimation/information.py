"""The curvature of a log posterior: factorised where it is small, iterated on where it is not."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from headtohead.ratings.data.comparisons import Floats
from headtohead.ratings.inference.gaussian import DenseCovariance
from headtohead.ratings.inference.large.gradients import conjugate_gradients
from headtohead.ratings.model.design import Design


class SingularError(ArithmeticError):
    """The games say nothing about a parameter that the earlier ones do not say too."""

    def __init__(self, position: int) -> None:
        self.position = position


class DenseInformation:
    def __init__(self, matrix: Floats) -> None:
        self.factor, failed = lapack.dpotrf(matrix.T, lower=True)
        lost = self.factor.diagonal() ** 2 <= 1e-13 * matrix.diagonal()
        lost[failed - 1] |= failed > 0
        if lost.any():
            raise SingularError(int(lost.argmax()))

    def solve(self, vector: Floats, tolerance: float = 0.0) -> Floats:
        solution: Floats = lapack.dpotrs(self.factor, vector, lower=True)[0]
        return solution

    @cached_property
    def covariance(self) -> Floats:
        lower = lapack.dpotri(self.factor, lower=True)[0]
        full: Floats = np.add(lower, lower.T, order="C")
        np.fill_diagonal(full, lower.diagonal())
        return full

    @property
    def log_determinant(self) -> float:
        return 2 * float(np.log(self.factor.diagonal()).sum())

    def variances(self, design: Design) -> Floats:
        return design.variances(DenseCovariance(self.covariance).between)


@dataclass(frozen=True)
class SparseInformation:
    """X' diag(weights) X + rest, which is never formed in order to solve with it."""

    design: Design
    weights: Floats
    rest: sparse.csr_array
    diagonal: Floats

    def times(self, vector: Floats) -> Floats:
        product: Floats = self._gram_times(vector) + self.rest @ vector
        return product

    @cached_property
    def _gram_times(self) -> Callable[[Floats], Floats]:
        return self.design.gram_times(self.weights, self.diagonal - self.rest.diagonal())

    def scaled(self, factor: float) -> "SparseInformation":
        if factor == 1:
            return self
        parts = self.weights * factor, self.rest * factor, self.diagonal * factor
        return SparseInformation(self.design, *parts)

    def solve(self, vector: Floats, tolerance: float) -> Floats:
        if not self.diagonal.all():
            raise SingularError(int(self.diagonal.argmin()))
        # A chain of teams takes an iteration for each, but then has few games to pass over.
        most = max(min(2 * len(vector), 10**9 // (len(self.weights) + len(vector))), 2000)
        return conjugate_gradients(self.times, lambda x: x / self.diagonal, vector, tolerance, most)

    def variances(self, design: Design) -> Floats:
        """Of the fitted rows, from each team's games and its opponents'.

        What is shared more widely than that cancels between two teams that meet.
        """
        weights, alone = self.weights, 1 / self.diagonal
        own, total = alone, np.empty(len(weights))

        def lost(block: Design, rows: slice) -> Floats:
            (first, _), (second, _), *_ = block.entries
            squares, width = weights[rows] ** 2, block.width
            to_first = np.bincount(first, squares * own.take(second), width)
            return np.add(to_first, np.bincount(second, squares * own.take(first), width))

        def fill(block: Design, rows: slice) -> None:
            (first, _), (second, _), *others = block.entries
            one, other = own.take(first), own.take(second)
            both = one + other
            total[rows] = both * both / (both + 2 * weights[rows] * one * other)
            for parameter, value in others:
                total[rows] += value**2 * alone.take(parameter)

        # An uncertain opponent tells us less, which matters only where some have few games.
        for _ in range(2 if np.median(alone) * weights.mean() > 0.02 else 0):
            own = alone * (1 + np.minimum(design.summed(lost) * alone, 1))
        list(design.by_block(fill))
        return total


Information = DenseInformation | SparseInformation
