"""Newton's method, with step halving, for a likelihood times a normal prior of precision P.

maximise Σ l(xᵢθ) − θ'Pθ/2        step = (X'WX + P)⁻¹ (X'l' − Pθ),  W = diag(−l'')
"""

from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from headtohead.ratings.data.comparisons import Floats
from headtohead.ratings.estimation.information import (
    DenseInformation,
    Information,
    SparseInformation,
)
from headtohead.ratings.model.design import Design
from headtohead.ratings.model.likelihoods import BINOMIAL, Likelihood, Results
from headtohead.ratings.model.plackett_luce import PlackettLuce
from headtohead.ratings.model.quadrature import average

DENSE_LIMIT = 1000  # parameters; past it the solver iterates and standard errors are approximate
HUGE = 300_000  # matchups; past it every pass over them is worth saving
MANY = 100_000  # matchups; past it averages over their log-odds are approximate
Matrix: TypeAlias = Floats | sparse.csr_array


class Evaluation(NamedTuple):
    """The log-likelihood at one point, with its derivatives."""

    value: float
    gradient: Floats
    weights: Floats  # each row's information
    tie_border: Floats  # the tie parameter's row of the information, with half of its own; or empty


@dataclass(frozen=True)
class Problem:
    """The likelihood part of a fit. A model of ties owns the last parameter."""

    design: Design
    results: Results
    likelihood: Likelihood
    unit: Floats  # a change in each parameter that moves log-odds by about 1
    orders: PlackettLuce | None = None  # where the rows are the pairs within races or ballots

    def slopes(self, parameters: Floats, sd: Floats | None = None, rough: bool = False) -> Floats:
        """As the likelihood gives them for each row, averaged over `sd` if there is one."""

        def of_rows(log_odds: Floats, *results: Floats) -> tuple[Floats, ...]:
            return self.likelihood.slopes(log_odds, parameters[-1], *results)

        log_odds = self.design.times(parameters)
        if self.orders:
            return self.orders.slopes(log_odds)
        if rough and sd is not None and self.likelihood is BINOMIAL:
            return average(_flattened, log_odds, None, sd, *self.results)
        return average(of_rows, log_odds, sd, *self.results, rough=rough)

    def summed(self, slopes: Floats) -> Evaluation:
        gradient, border = self.design.transposed_times(slopes[1]), np.zeros(0)
        if self.likelihood is not BINOMIAL:
            border = self.design.transposed_times(slopes[5])
            gradient[-1], border[-1] = slopes[3].sum(), slopes[4].sum() / 2
        return Evaluation(float(slopes[0].sum()), gradient, slopes[2], border)

    def at(self, parameters: Floats, sd: Floats | None = None) -> Evaluation:
        if self.orders or len(self.design) <= MANY:
            return self.summed(self.slopes(parameters, sd))
        weights = np.empty(len(self.design))

        def of_block(block: Design, rows: slice) -> tuple[float, Floats, Floats]:
            results = Results(*(count[rows] for count in self.results))
            part = replace(self, design=block, results=results)
            slopes = part.slopes(parameters, None if sd is None else sd[rows], rough=True)
            value, gradient, weights[rows], border = part.summed(slopes)
            return value, gradient, border

        values, gradients, borders = zip(*self.design.by_block(of_block), strict=True)
        return Evaluation(sum(values), reduce(np.add, gradients), weights, reduce(np.add, borders))

    def gram(self, there: Evaluation) -> Floats:
        """The games' information, dense."""
        gram = self.design.gram(there.weights)
        if there.tie_border.size:
            gram[-1] += there.tie_border
            gram[:, -1] += there.tie_border
        return gram

    def information(self, there: Evaluation, precision: Matrix) -> Information:
        """Dense or sparse, as `precision` is."""
        if isinstance(precision, np.ndarray):
            return DenseInformation(self.gram(there) + precision)
        if width := there.tie_border.size:
            last = sparse.csr_array(
                (there.tie_border, (np.full(width, width - 1), np.arange(width)))
            )
            precision = precision + last + last.T
        diagonal = self.design.gram_diagonal(there.weights) + precision.diagonal()
        return SparseInformation(self.design, there.weights, precision, diagonal)

    def tempered(self, dispersion: float) -> "Problem":
        """The quasi-likelihood of results whose variance is `dispersion` times the model's."""
        if dispersion == 1:
            return self
        return replace(self, results=Results(*(count / dispersion for count in self.results)))


def _flattened(log_odds: Floats, sd: Floats, *results: Floats) -> tuple[Floats, ...]:
    """Averaged over a normal, a logistic curve is nearly a flatter one (MacKay, 1992)."""
    slope = 1 / np.sqrt(1 + 0.42 * sd * sd)
    value, score, information = BINOMIAL.slopes(slope * log_odds, 0, *results)
    return value / slope, score, information * slope


@dataclass(frozen=True)
class Solution:
    mean: Floats
    information: Information
    value: float  # the log-likelihood plus the prior's exponent
    converged: bool
    sd: Floats | None = None  # of each row's log-odds, in a variational fit
    there: Evaluation | None = None  # at `mean`, so that unfinished work can be taken up again


def maximise(
    problem: Problem,
    precision: Matrix,
    start: Floats,
    sd: Floats | None = None,
    tolerance: float = 1e-7,
    iterations: int = 30,
    there: Evaluation | None = None,
) -> Solution:
    """Find the mode or, given a first guess at `sd`, the normal nearest to the posterior.

    The second is the first with each row's derivatives averaged over its log-odds' uncertainty.
    Where there is no maximum the steps never shrink, so the solution has not `converged`.
    """

    def evaluate(at: Floats, known: Evaluation | None = None) -> tuple[Evaluation, float, Floats]:
        found, pull = known or problem.at(at, sd), precision @ at
        return found, float(found.value - at @ pull / 2), found.gradient - pull

    mean, change, pace, last = start, np.inf, 1.0, np.zeros(0)
    steady = 2.5 if len(problem.design) > MANY else 1.5  # a rough average oscillates less
    there, value, gradient = evaluate(mean, there)
    for _ in range(iterations):
        information = problem.information(there, precision)
        step = information.solve(gradient, float(np.clip(change / 10, 0.003, 0.02)))
        moved, widening = float(np.abs(step / problem.unit).max()), 0.0
        if sd is not None:
            wider = information.variances(problem.design)
            np.subtract(np.sqrt(wider, out=wider), sd, out=wider)
            widening = float(max(wider.max(initial=0), -wider.min(initial=0)))
        change = max(moved, widening)
        if change < tolerance:
            return Solution(mean + step, information, value, True, sd)
        floor: float | None = value
        is_settled = moved < widening / 10
        # A lopsided game's weight oscillates unless the mean converges between updates of sd.
        if sd is not None and (is_settled or sd.max(initial=0) < steady):
            swing = float(wider @ last / (last @ last)) if last.any() else 0.0
            pace = min(pace / (1 - min(swing, 0.5)), 1.0)  # a secant step, to correct an overshoot
            sd, last = sd + pace * wider, wider
            floor = -np.inf if is_settled and change < 1 else None  # `value` belongs to the old sd
        climb = gradient @ step
        for _ in range(30):
            there, value, gradient = evaluate(mean + step)
            if floor is None:  # worth a pass over the games only if the step overshot by much
                floor = -np.inf if gradient @ step > -climb / 2 else evaluate(mean)[1]
            if value >= floor - 1e-11 * abs(floor):
                break
            step = step / 2
        mean = mean + step
    return Solution(mean, information, value, False, sd, there)
