"""Newton's method, with step halving, for a likelihood times a normal prior of precision P.

maximise Σ l(xᵢθ) − θ'Pθ/2        step = (X'WX + P)⁻¹ (X'l' − Pθ),  W = diag(−l'')
"""

from dataclasses import dataclass, replace
from typing import TypeAlias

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


@dataclass(frozen=True)
class Problem:
    """The likelihood part of a fit. A model of ties owns the last parameter."""

    design: Design
    results: Results
    likelihood: Likelihood
    unit: Floats  # a change in each parameter that moves log-odds by about 1
    orders: PlackettLuce | None = None  # where the rows are the pairs within races or ballots

    def slopes(self, parameters: Floats, sd: Floats | None = None) -> Floats:
        def of_rows(log_odds: Floats, *results: Floats) -> tuple[Floats, ...]:
            return self.likelihood.slopes(log_odds, parameters[-1], *results)

        log_odds = self.design.times(parameters)
        if self.orders:
            return self.orders.slopes(log_odds)
        if sd is None or len(log_odds) <= MANY:
            return average(of_rows, log_odds, sd, *self.results)
        if self.likelihood is BINOMIAL:
            return average(_flattened, log_odds, None, sd, *self.results)
        return average(of_rows, log_odds, sd, *self.results, rough=True)

    def gradient(self, slopes: Floats) -> Floats:
        gradient = self.design.transposed_times(slopes[1])
        if self.likelihood is not BINOMIAL:
            gradient[-1] = slopes[3].sum()
        return gradient

    def gram(self, slopes: Floats) -> Floats:
        """The games' information, dense."""
        gram = self.design.gram(slopes[2])
        if self.likelihood is not BINOMIAL:
            border = self._tie_border(slopes)
            gram[-1] += border
            gram[:, -1] += border
        return gram

    def information(self, slopes: Floats, precision: Matrix) -> Information:
        """Dense or sparse, as `precision` is."""
        if isinstance(precision, np.ndarray):
            return DenseInformation(self.gram(slopes) + precision)
        width, weights = self.design.width, slopes[2]
        if self.likelihood is not BINOMIAL:
            places = np.full(width, width - 1), np.arange(width)
            last = sparse.csr_array((self._tie_border(slopes), places))
            precision = precision + last + last.T
        diagonal = self.design.gram_diagonal(weights) + precision.diagonal()
        return SparseInformation(self.design.sparse, weights, precision, diagonal)

    def tempered(self, dispersion: float) -> "Problem":
        """The quasi-likelihood of results whose variance is `dispersion` times the model's."""
        if dispersion == 1:
            return self
        return replace(self, results=Results(*(count / dispersion for count in self.results)))

    def _tie_border(self, slopes: Floats) -> Floats:
        border = self.design.transposed_times(slopes[5])
        border[-1] = slopes[4].sum() / 2
        return border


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
    slopes: Floats | None = None  # at `mean`, so that unfinished work can be taken up again


def maximise(
    problem: Problem,
    precision: Matrix,
    start: Floats,
    sd: Floats | None = None,
    tolerance: float = 1e-7,
    iterations: int = 30,
    slopes: Floats | None = None,
) -> Solution:
    """Find the mode or, given a first guess at `sd`, the normal nearest to the posterior.

    The second is the first with each row's derivatives averaged over its log-odds' uncertainty.
    Where there is no maximum the steps never shrink, so the solution has not `converged`.
    """

    def evaluate(at: Floats, known: Floats | None = None) -> tuple[Floats, float, Floats]:
        slopes = problem.slopes(at, sd) if known is None else known
        pull = precision @ at
        return slopes, float(slopes[0].sum() - at @ pull / 2), problem.gradient(slopes) - pull

    mean, change, pace, last = start, np.inf, 1.0, np.zeros(0)
    slopes, value, gradient = evaluate(mean, slopes)
    for _ in range(iterations):
        information = problem.information(slopes, precision)
        step = information.solve(gradient, float(np.clip(change / 10, 0.003, 0.02)))
        moved, widening = float(np.abs(step / problem.unit).max()), 0.0
        if sd is not None:
            wider = np.sqrt(information.variances(problem.design)) - sd
            widening = float(np.abs(wider).max(initial=0))
        change = max(moved, widening)
        if change < tolerance:
            return Solution(mean + step, information, value, True, sd)
        floor: float | None = value
        # A lopsided game's weight oscillates unless the mean converges between updates of sd.
        if sd is not None and (sd.max(initial=0) < 1.5 or moved < widening / 10):
            swing = float(wider @ last / (last @ last)) if last.any() else 0.0
            pace = min(pace / (1 - min(swing, 0.5)), 1.0)  # a secant step, to correct an overshoot
            sd, last, floor = sd + pace * wider, wider, None  # `value` belongs to the old sd
        climb = gradient @ step
        for _ in range(30):
            slopes, value, gradient = evaluate(mean + step)
            if floor is None:  # worth a pass over the games only if the step overshot by much
                floor = -np.inf if gradient @ step > -climb / 2 else evaluate(mean)[1]
            if value >= floor - 1e-11 * abs(floor):
                break
            step = step / 2
        mean = mean + step
    return Solution(mean, information, value, False, sd, slopes)
