"""Bayesian fits without a sampler: a variational normal at each point of a grid over the sds.

For a prior precision P, the nearest normal(m, V) to the posterior (Opper and Archambeau, 2009) has

    X' E[l'] = P m        V⁻¹ = P + X' diag(E[−l'']) X

where E averages each game over its log-odds. The grid's points are weighted by their evidence.
Races and ballots have no such average, and take the normal at the mode (Laplace's method).
So do doubles under a fixed sd, which makes them the ridge regression of adjusted plus-minus.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.estimation.information import DenseInformation, SparseInformation
from headtohead.ratings.estimation.linear_response import missed_variance
from headtohead.ratings.estimation.newton import (
    HUGE,
    MANY,
    Evaluation,
    Matrix,
    Problem,
    Solution,
    maximise,
)
from headtohead.ratings.inference.gaussian import Covariance, DenseCovariance
from headtohead.ratings.inference.large.covariance import large_covariance
from headtohead.ratings.model.dispersion import dispersion, shortfall
from headtohead.ratings.model.estimate import Estimate, Model, Spread
from headtohead.ratings.model.priors import Pooling, Prior

_NEGLIGIBLE = 6.0  # the grid ends where the log density has fallen this far
_TOLERANCE = 1e-3  # of the last step, which is still taken, so the error is far smaller


def fit_posterior(model: Model, prior: Prior, method: str) -> Estimate:
    phi = _dispersion(model, prior)
    problem, centring = model.problem.tempered(phi), model.centring(one_scale=True)
    at_mode = bool(problem.orders) or (model.games.partners is not None and not prior.poolings)
    log_sds, widths, solution = _most_likely_sds(problem, prior, _start(model), at_mode)
    skew = conditional = None
    if isinstance(solution.information, DenseInformation):
        vague = at_mode or model.games.partners is not None or model.adaptive
        cautious = model.options.errors == "auto" and bool(prior.poolings) and vague
        grid = _Grid(problem, prior, log_sds, np.minimum(1.3 * widths, 0.7), cautious)
        mean, matrix, spreads, converged = grid.integrate(solution)
        covariance: Callable[[], Covariance] = partial(DenseCovariance.centred, matrix, centring)
        conditional = solution.information.covariance
        missed = None if at_mode else missed_variance(problem, solution)
        skew = None if missed is None else DenseCovariance.centred(missed, centring)
    else:  # too large for a grid, so one fit at the sds' root mean squares stands for it
        spreads = []
        for place, pooling in enumerate(prior.poolings):
            spread, log_sds[place], widths[place] = _summarise(
                pooling, log_sds[place], widths[place]
            )
            spreads.append(spread)
        mean, sd = solution.mean, solution.sd
        solution = maximise(problem, prior.precision(log_sds), mean, sd, 3 * _TOLERANCE, 200)
        assert isinstance(solution.information, SparseInformation)
        mean, converged = solution.mean, solution.converged
        shifts = [  # how the mean moves when an sd is off by its own posterior sd
            2
            * width
            * solution.information.solve(pooling.structure @ mean, 0.05)
            / np.exp(2 * log_sd)
            for pooling, log_sd, width in zip(prior.poolings, log_sds, widths, strict=True)
        ]
        covariance = partial(large_covariance, model, solution.information, True, shifts)
    home_sd = spreads.pop() if model.terms.home == "team" else None
    fixed = model.options.prior
    return Estimate(
        method,
        centring(mean),
        covariance,
        ability_sd=Spread(fixed) if isinstance(fixed, float) else spreads[0],
        home_sd=home_sd,
        converged=converged,
        engine="laplace" if at_mode else "variational",
        dispersion=phi,
        skew=skew,
        conditional=conditional,
        prior_precision=prior.precision(log_sds).diagonal(),
    )


def _dispersion(model: Model, prior: Prior) -> float:
    """From a rough fit, since it also decides how much of the abilities' spread is real."""
    if model.options.errors != "auto" or not shortfall(model):
        return 1.0
    problem, precision = model.problem, prior.precision(np.zeros(len(prior.poolings)))
    mode = maximise(problem, precision, np.zeros(problem.design.width), tolerance=0.05).mean
    return dispersion(model, problem.design.times(mode))


def _start(model: Model) -> Floats:
    """Each team's record as log-odds, stretched because its opponents differ among themselves."""
    start, records = np.zeros(model.terms.width), model.records
    if len(model.problem.design) > MANY:  # a small fit's first steps cost little
        start[: len(records)] = records * min(np.sqrt(1 + records.var() * 0.6), 2)
    return start


def _most_likely_sds(
    problem: Problem, prior: Prior, mean: Floats, at_mode: bool
) -> tuple[Floats, Floats, Solution]:
    """The log sds near their mode, by Fisher scoring, with their posterior widths."""
    log_sds, widths = np.full(len(prior.poolings), -0.5), np.ones(len(prior.poolings))
    log_sds[:1] = np.log(max(mean.std(), 0.6))
    sd = None if at_mode else np.zeros(len(problem.design))
    there: Evaluation | None = None
    steps, pace = np.zeros_like(log_sds), np.ones_like(log_sds)
    inner = 1 if len(problem.design) > MANY else 200  # Newton steps between updates of the sds
    for _ in range(100):
        solution = maximise(problem, prior.precision(log_sds), mean, sd, 0.02, inner, there)
        mean, sd, there = solution.mean, solution.sd, solution.there
        last, steps = steps, np.zeros_like(log_sds)
        for place, pooling in enumerate(prior.poolings):
            slope, information = _score(pooling, log_sds[place], solution)
            steps[place], widths[place] = np.clip(slope / information, -1, 1), information**-0.5
        pace[(steps * last < 0) & (np.abs(steps) * pace > np.abs(last) / 2)] /= 2  # it overshot
        steps *= pace
        # A grid needs only to start near the mode, but a large fit stays where this leaves it.
        near = np.minimum(widths / 2, 0.5)
        if isinstance(solution.information, SparseInformation):
            near = np.maximum(widths / 30, 0.002)
        if (np.abs(steps) < near).all() and (solution.converged or inner > 1):
            break
        log_sds = log_sds + steps
    return log_sds, widths, solution


def _summarise(pooling: Pooling, mode: float, width: float) -> tuple[Spread, float, float]:
    """An sd's posterior, its log root mean square, and the width about that.

    Many effects make the likelihood normal in the variance, even where that may be near zero.
    """
    _, prior_slope, prior_information = pooling.scale.slopes(mode)
    logs = mode + min(width, 1) * np.linspace(-6, 6, 400)
    change = np.expm1(2 * (logs - mode)) / 2
    density = np.array([pooling.scale.slopes(log_sd)[0] for log_sd in logs])
    density -= prior_slope * change + (width**-2 - prior_information) * change**2 / 2
    mass, sds = np.exp(density - density.max()), np.exp(logs)
    square = np.average(sds**2, weights=mass)
    doubt = np.sqrt(np.average((sds**2 / square - 1) ** 2, weights=mass)) / 2
    return _spread_of(sds, mass), np.log(square) / 2, doubt


def _spread_of(sds: Floats, mass: Floats) -> Spread:
    low, high = np.interp([0.025, 0.975], (np.cumsum(mass) - mass / 2) / mass.sum(), sds)
    return Spread(float(np.average(sds, weights=mass)), float(low), float(high))


def _score(pooling: Pooling, log_sd: float, solution: Solution) -> tuple[float, float]:
    """The slope of a log sd's posterior, and its expected information."""
    precision = pooling.structure * np.exp(-2 * log_sd)
    size, information = len(pooling.positions), solution.information
    if isinstance(information, DenseInformation):
        shrinkage = precision @ information.covariance
        trace, trace_of_square = np.trace(shrinkage), np.sum(shrinkage * shrinkage.T)
    else:
        trace, trace_of_square = _probed_traces(precision, pooling.positions, information)
    _, prior_slope, prior_information = pooling.scale.slopes(log_sd)
    slope = solution.mean @ (precision @ solution.mean) + trace - size
    return slope + prior_slope, 2 * max(size - 2 * trace + trace_of_square, 0) + prior_information


def _probed_traces(precision: Matrix, positions: Ints, information: SparseInformation) -> Floats:
    """Hutchinson's estimates of the traces of precision x covariance and of its square."""
    traces, probe = [], np.zeros(len(information.diagonal))
    count = max(1, min(100_000 // len(positions), HUGE // (len(information.weights) + 1)))
    for signs in np.random.default_rng(0).choice([-1.0, 1.0], (count, len(positions))):
        probe[positions] = signs
        shrunk = (precision @ information.solve(probe, 0.01))[positions]
        traces.append((signs @ shrunk, shrunk @ shrunk))
    return np.asarray(np.mean(traces, axis=0))


@dataclass(frozen=True)
class _Grid:
    problem: Problem
    prior: Prior
    centre: Floats
    spacing: Floats
    # Adaptive pairs, doubles and races may say little about the abilities' sd, so intervals would
    # hold only if it is as small as its prior expects. Caution weights each point by that sd too.
    cautious: bool

    def integrate(self, start: Solution) -> tuple[Floats, Floats, list[Spread], bool]:
        """Spread out from the centre while the density matters, adding up moments on the way."""
        origin = (0,) * len(self.centre)
        waiting, queued = deque([(origin, start.mean, start.sd)]), {origin}
        densities: dict[tuple[int, ...], float] = {}
        totals, firsts = np.zeros(2), np.zeros((2, len(start.mean)))  # for the mean and covariance
        second = np.zeros((len(start.mean),) * 2)
        converged, peak = True, -np.inf
        while waiting:
            point, mean, sd = waiting.popleft()
            solution, covariance, densities[point] = self._fit_at(point, mean, sd)
            fade, peak = np.exp(min(peak - densities[point], 0)), max(peak, densities[point])
            weight, shift = np.exp(densities[point] - peak), solution.mean - start.mean
            tilted = weight * (np.exp(self.spacing[0] * point[0]) if self.cautious else 1)
            totals = fade * totals + (weight, tilted)
            firsts = fade * firsts + np.outer((weight, tilted), shift)
            second = fade * second + tilted * (covariance + np.outer(shift, shift))
            converged &= solution.converged
            if densities[point] > peak - _NEGLIGIBLE:
                for neighbour in sorted(_around(point) - queued):
                    queued.add(neighbour)
                    waiting.append((neighbour, solution.mean, solution.sd))
        shift, centre = firsts / totals[:, None]
        matrix = second / totals[1] - np.outer(centre, centre)
        matrix += np.outer(centre - shift, centre - shift)
        points, weights = np.array(list(densities)), np.exp(np.array([*densities.values()]) - peak)
        spreads = [self._spread(axis, points[:, axis], weights) for axis in range(len(origin))]
        return start.mean + shift, matrix, spreads, converged

    def _fit_at(
        self, point: tuple[int, ...], mean: Floats, sd: Floats | None
    ) -> tuple[Solution, Floats, float]:
        """The fit at these sds, and their log density: the evidence's lower bound and the prior."""
        log_sds = self.centre + self.spacing * point
        precision = self.prior.precision(log_sds)
        solution = maximise(self.problem, precision, mean, sd, _TOLERANCE, 500)
        information = solution.information
        assert isinstance(information, DenseInformation)
        density = solution.value - information.log_determinant / 2
        if sd is not None:
            density -= np.sum(precision * information.covariance) / 2
        for pooling, log_sd in zip(self.prior.poolings, log_sds, strict=True):
            density += pooling.scale.slopes(log_sd)[0] - len(pooling.positions) * log_sd
        return solution, information.covariance, float(density)

    def _spread(self, axis: int, steps: Floats, weights: Floats) -> Spread:
        """Summarise one sd, with a parabola through each three neighbours' log densities."""
        lowest = int(steps.min())
        density = np.log(np.bincount((steps - lowest).astype(int), weights) + 1e-300)
        fine = np.linspace(0, len(density) - 1, 1000)
        near = np.clip(np.rint(fine).astype(int), 1, len(density) - 2)
        left, middle, right, off = density[near - 1], density[near], density[near + 1], fine - near
        mass = np.exp(middle + off * (right - left) / 2 + off**2 * (right - 2 * middle + left) / 2)
        sds = np.exp(self.centre[axis] + self.spacing[axis] * (fine + lowest))
        return _spread_of(sds, mass)


def _around(point: tuple[int, ...]) -> set[tuple[int, ...]]:
    return {
        (*point[:axis], point[axis] + step, *point[axis + 1 :])
        for axis in range(len(point))
        for step in (-1, 1)
    }
