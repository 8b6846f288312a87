"""The curvature of a log posterior: factorised where it is small, iterated on where it is not."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from headtohead.ratings.data.comparisons import Floats
from headtohead.ratings.inference.gaussian import DenseCovariance
from headtohead.ratings.inference.large.gradients import conjugate_gradients
from headtohead.ratings.model.design import Design

_BLOCK = 1 << 15  # rows at a time, so that temporaries stay in the processor's cache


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

    rows: sparse.csr_array
    weights: Floats
    rest: sparse.csr_array
    diagonal: Floats

    def times(self, vector: Floats) -> Floats:
        product: Floats = self.rows.T @ (self.weights * (self.rows @ vector)) + self.rest @ vector
        return product

    def scaled(self, factor: float) -> "SparseInformation":
        parts = self.weights * factor, self.rest * factor, self.diagonal * factor
        return SparseInformation(self.rows, *parts)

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
        (first, _), (second, _), *others = design.entries
        weights, alone = self.weights, 1 / self.diagonal
        own = alone
        # An uncertain opponent tells us less, which matters only where some have few games.
        for _ in range(2 if np.median(alone) * weights.mean() > 0.02 else 0):
            lost = np.bincount(first, weights**2 * own.take(second), len(own))
            lost += np.bincount(second, weights**2 * own.take(first), len(own))
            own = alone * (1 + np.minimum(lost * alone, 1))
        total = np.empty(len(weights))
        for start in range(0, len(total), _BLOCK):
            rows = slice(start, start + _BLOCK)
            one, other = own.take(first[rows]), own.take(second[rows])
            both = one + other
            total[rows] = both * both / (both + 2 * weights[rows] * one * other)
        for parameter, value in others:
            total += value**2 * alone.take(parameter)
        return total


Information = DenseInformation | SparseInformation
