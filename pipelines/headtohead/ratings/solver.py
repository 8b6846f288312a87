"""Newton's method for a likelihood times a normal prior. Every model is fitted by it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from headtohead.ratings.comparisons import Floats
from headtohead.ratings.design import Design
from headtohead.ratings.information import DenseInformation, Information, SparseInformation
from headtohead.ratings.likelihoods import BINOMIAL, Likelihood, Results
from headtohead.ratings.quadrature import average

DENSE_LIMIT = 1000  # parameters; past it the solver iterates and standard errors are approximate
Matrix = Floats | sparse.csr_array


@dataclass(frozen=True)
class Problem:
    """The games' side of a fit. A model of ties owns the last parameter."""

    design: Design
    results: Results
    likelihood: Likelihood
    unit: Floats  # a change in each parameter that moves log-odds by about 1

    def slopes(self, parameters: Floats, sd: Floats | None = None) -> Floats:
        def of_rows(log_odds: Floats, *results: Floats) -> tuple[Floats, ...]:
            return self.likelihood.slopes(log_odds, parameters[-1], *results)

        return average(of_rows, self.design.times(parameters), sd, *self.results)

    def gradient(self, slopes: Floats) -> Floats:
        gradient = self.design.transposed_times(slopes[1])
        if self.likelihood is not BINOMIAL:
            gradient[-1] = slopes[3].sum()
        return gradient

    def information(self, slopes: Floats, precision: Matrix) -> Information:
        """Dense or sparse, as `precision` is."""
        width, weights = self.design.width, slopes[2]
        if self.likelihood is not BINOMIAL:
            border = self.design.transposed_times(slopes[5])
            border[-1] = slopes[4].sum() / 2
            last = sparse.csr_array((border, (np.full(width, width - 1), np.arange(width))))
            precision = precision + last + last.T
        if isinstance(precision, np.ndarray):
            return DenseInformation(self.design.gram(weights) + precision)
        diagonal = self.design.gram_diagonal(weights) + precision.diagonal()
        return SparseInformation(self._rows, weights, precision, diagonal)

    @cached_property
    def _rows(self) -> sparse.csr_array:
        return self.design.sparse()


@dataclass(frozen=True)
class Solution:
    mean: Floats
    information: Information
    value: float  # the log-likelihood plus the prior's exponent
    converged: bool
    sd: Floats | None = None  # of each row's log-odds, in a variational fit


def maximise(
    problem: Problem,
    precision: Matrix,
    start: Floats,
    sd: Floats | None = None,
    tolerance: float = 1e-7,
    iterations: int = 30,
) -> Solution:
    """Find the mode or, given a first guess at `sd`, the normal nearest to the posterior.

    The second is the first with each row's derivatives averaged over its log-odds' uncertainty.
    Where there is no maximum the steps never shrink, so the solution has not `converged`.
    """

    def evaluate(parameters: Floats) -> tuple[Floats, float]:
        slopes = problem.slopes(parameters, sd)
        return slopes, float(slopes[0].sum() - parameters @ (precision @ parameters) / 2)

    mean, change, damping = start, np.inf, 1.0
    slopes, value = evaluate(mean)
    for _ in range(iterations):
        information = problem.information(slopes, precision)
        gradient = problem.gradient(slopes) - precision @ mean
        step = information.solve(gradient, float(np.clip(change / 10, 1e-3, 0.03)))
        previous, change = change, float(np.abs(step / problem.unit).max())
        if sd is not None:
            widening = np.sqrt(information.variances(problem.design)) - sd
            change = max(change, float(np.abs(widening).max(initial=0)))
            damping = max(damping * 0.7, 0.2) if change > previous else damping
        if change < tolerance:
            return Solution(mean + step, information, value, True, sd)
        if sd is not None:
            sd = sd + damping * widening
        floor = value if sd is None else None
        for _ in range(30):
            slopes, value = evaluate(mean + step)
            # A step that ends still climbing cannot have gone down, and needs no comparison.
            if floor is None:
                slope = (problem.gradient(slopes) - precision @ (mean + step)) @ step
                floor = -np.inf if slope > -0.5 * gradient @ step else evaluate(mean)[1]
            if value >= floor - 1e-11 * abs(floor):
                break
            step = step / 2
        mean = mean + step
    return Solution(mean, information, value, False, sd)
