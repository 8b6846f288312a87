"""The curvature of a log posterior: factorised where it is small, iterated on where it is not."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.linalg import LinearOperator, cg

from headtohead.ratings.comparisons import Floats
from headtohead.ratings.design import Design


class SingularError(ArithmeticError):
    """The games say nothing about some combination of the parameters."""


class DenseInformation:
    def __init__(self, matrix: Floats) -> None:
        self.factor, failed = lapack.dpotrf(matrix.T, lower=True)
        if failed:
            raise SingularError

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
        return design.variances(self.covariance)


@dataclass(frozen=True)
class SparseInformation:
    """X' diag(weights) X + rest, which is never formed in order to solve with it."""

    rows: sparse.csr_array
    weights: Floats
    rest: sparse.csr_array
    diagonal: Floats

    def solve(self, vector: Floats, tolerance: float = 1e-10) -> Floats:
        if not self.diagonal.all():
            raise SingularError
        rows, columns, shape = self.rows, self.rows.T, self.rest.shape
        matrix = LinearOperator(
            shape, lambda x: columns @ (self.weights * (rows @ x)) + self.rest @ x, dtype=float
        )
        scaling = LinearOperator(shape, lambda x: x / self.diagonal, dtype=float)
        solution: Floats = cg(matrix, vector, rtol=tolerance, maxiter=2000, M=scaling)[0]
        return solution

    def variances(self, design: Design) -> Floats:
        """Given all other parameters: the shared part cancels between teams that meet."""
        total = np.zeros(len(design))
        for parameter, value in design.entries:
            total += value**2 / self.diagonal.take(parameter)
        return total


Information = DenseInformation | SparseInformation
