"""Errors that do not trust the likelihood: the sandwich, and the default that is built on it.

With V the model's covariance, H the games' information and s the summed score of a cluster,

    sandwich = V (Σ s s') V + (V − V H V)

The last term is the prior's share, and is zero without one. Two kinds of cluster add up, less
their intersection (Cameron, Gelbach and Miller, 2011).

The sandwich is noisy and too small where a parameter rests on few clusters. The default therefore
widens it for each parameter, in the manner of Bell and McCaffrey (2002), so that ±1.96 se is a t
interval on the effective number of clusters, and never lets it fall below V.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from headtohead.ratings.data.clusters import Clusters
from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.data.matchups import totals
from headtohead.ratings.data.subsets import select
from headtohead.ratings.estimation.newton import DENSE_LIMIT, Matrix, Problem
from headtohead.ratings.inference.errors import Errors
from headtohead.ratings.inference.gaussian import Z_95, Covariance, DenseCovariance
from headtohead.ratings.model.design import Design
from headtohead.ratings.model.dispersion import is_share
from headtohead.ratings.model.estimate import Estimate, Model

_LEAST_DF = 5  # under it, t would mostly widen the intervals of teams that clusters do not affect
_MOST_LEVERAGE = 0.5


class Adjusted(NamedTuple):
    covariance: Covariance
    design_effect: float  # the abilities' mean variance over V's, without any widening for safety


def adjusted(model: Model, estimate: Estimate, errors: Errors, plain: Covariance) -> Adjusted:
    """The covariance to report, from the one that takes the games as independent."""
    robust, teams = errors.kind == "robust", slice(len(model.terms.teams))
    if not (robust or errors.clusters):
        return Adjusted(plain, 1.0)
    layers = _layers(model, estimate, errors)
    slopes = model.problem.slopes(estimate.mean) / estimate.dispersion
    if len(layers) == 2:  # the intersection's meat is taken to be H, so H is subtracted twice
        slopes *= 2
    large = plain.size > DENSE_LIMIT and not isinstance(plain, DenseCovariance)
    sandwich: Covariance
    if large:
        ratios = _variance_ratios(model, estimate, layers, slopes, plain)
        sandwich = _Rescaled(plain, np.sqrt(np.maximum(ratios, 0)))
    else:
        whole = bread = plain.among(np.arange(plain.size))
        if estimate.conditional is not None:  # leaves out the uncertainty in the prior's sd
            bread = DenseCovariance.centred(estimate.conditional, model.centring(True)).matrix
        parts = [each.weight * bread @ each.meat() @ bread for each in layers]
        if estimate.free_parameters is None or len(layers) == 2:
            parts.append(whole - bread @ model.problem.gram(model.problem.summed(slopes)) @ bread)
        sandwich = DenseCovariance(np.sum(parts, axis=0))
    independent = plain.variances[teams].sum() or 1
    if robust:
        return Adjusted(sandwich, sandwich.variances[teams].sum() / independent)
    unbiasing, t_factor = np.max([_corrections(each) for each in layers[:2]], axis=0)
    effect = max(sandwich.variances[teams] @ unbiasing[teams] / independent, 1)
    # Where the teams together show no effect of the clusters, the floor alone keeps them covered.
    t_factor[teams] **= min(2 * (effect - 1), 1)
    widening = unbiasing * t_factor
    if large:
        return Adjusted(_Rescaled(plain, np.sqrt(np.maximum(ratios * widening, 1))), effect)
    shape = DenseCovariance(whole + sum(parts[: len(errors.clusters)]))
    return Adjusted(_Clustered(plain, sandwich, widening, shape), effect)


@dataclass(frozen=True)
class _Layer:
    """One way to group the rows. Matrices have a row per group and a column per parameter."""

    scores: Matrix
    information: Matrix  # each group's part of each parameter's
    weight: float

    def centred(self) -> "_Layer":
        """Under a prior the scores sum to its gradient, which is not noise, so remove it."""
        pull = self.scores.sum(axis=0) / (self.information.sum(axis=0) + 1e-300)
        return _Layer(self.scores - self.information * pull, self.information, self.weight)

    def meat(self) -> Floats:
        meat = self.scores.T @ self.scores
        return meat if isinstance(meat, np.ndarray) else np.asarray(meat.toarray())


def _squares(matrix: Matrix) -> Floats:
    """Each column's sum of squares."""
    if isinstance(matrix, np.ndarray):
        return np.asarray(np.einsum("ij,ij->j", matrix, matrix))
    return totals(matrix.indices, matrix.data**2, matrix.shape[1])


def _layers(model: Model, estimate: Estimate, errors: Errors) -> list[_Layer]:
    if not errors.clusters:
        return [_game_by_game(model, estimate)]
    problem = model.problem_of(model.games)
    slopes = problem.slopes(estimate.mean) / estimate.dispersion
    signed = [(clusters, 1.0) for clusters in errors.clusters]
    if len(signed) == 2:
        both = errors.clusters[0].within(errors.clusters[1])
        if errors.kind == "robust" or both.count < 0.98 * len(both.codes):
            signed.append((both, -1.0))
    if errors.kind == "robust":
        signed = [(each, sign * each.count / (each.count - 1)) for each, sign in signed]
    layers = [_layer(problem, slopes, clusters, weight) for clusters, weight in signed]
    return layers if estimate.free_parameters else [each.centred() for each in layers]


def _game_by_game(model: Model, estimate: Estimate) -> _Layer:
    """A row that counts several games is split by result: n like games have n times the meat."""
    games, share = model.games, is_share(model.games)
    counts = np.array([games.first_wins * ~share, games.ties, games.second_wins * ~share, share])
    kind, row = np.nonzero(counts)
    rows = select(games, row, np.arange(len(games.teams)))
    single = replace(
        rows,
        first_wins=np.where(kind == 3, rows.first_wins, kind == 0),
        ties=(kind == 1).astype(float),
        second_wins=np.where(kind == 3, rows.second_wins, kind == 2),
    )
    problem = model.problem_of(single)
    slopes = problem.slopes(estimate.mean) * np.sqrt(counts[kind, row])
    return _layer(problem, slopes, Clusters("game", np.arange(len(row)), len(row)), 1.0)


def _layer(problem: Problem, slopes: Floats, clusters: Clusters, weight: float) -> _Layer:
    rows, shape = len(problem.design), (clusters.count, problem.design.width)
    entries: list[tuple[Ints, Floats, Floats]] = [
        (parameter, value * slopes[1], value * value * slopes[2])
        for parameter, value in problem.design.entries
    ]
    if len(slopes) > 3:  # a model of ties
        entries.append((np.full(rows, shape[1] - 1), slopes[3], slopes[4]))
    parameter, score, information = map(np.concatenate, zip(*entries, strict=True))
    cluster = np.tile(clusters.codes, len(entries))
    if shape[0] * shape[1] <= 6 * len(cluster):
        cell = cluster * shape[1] + parameter
        tables = (
            totals(cell, each, shape[0] * shape[1]).reshape(shape) for each in (score, information)
        )
        return _Layer(next(tables), next(tables), weight)
    sums = csr_array((score + 1j * information, (cluster, parameter)), shape)  # both in one pass
    return _Layer(sums.real, sums.imag, weight)


def _corrections(layer: _Layer) -> tuple[Floats, Floats]:
    """With G equal clusters: G/(G − 1), and (t on G − 1 degrees of freedom / z)²."""
    count, total = layer.scores.shape[0], layer.information.sum(axis=0)
    squares = _squares(layer.information)
    effective = np.divide(
        total**2, squares, out=np.full(len(total), float(count)), where=squares > 0
    )
    df = np.clip(effective - 1, min(_LEAST_DF, count - 1), count - 1)
    return 1 / (1 - np.minimum(1 / effective, _MOST_LEVERAGE)), (stdtrit(df, 0.975) / Z_95) ** 2


def _variance_ratios(
    model: Model, estimate: Estimate, layers: list[_Layer], slopes: Floats, plain: Covariance
) -> Floats:
    """The sandwich over the model's variances, without forming either matrix.

    The part of a team's variance that is due to its own games grows as its own scores say, and the
    rest as the average team's do. The few terms that all games share are exact.
    """
    design, terms, variances = model.problem.design, model.terms, plain.variances + 1e-300
    information = design.gram_diagonal(slopes[2])
    meat = sum(each.weight * _squares(each.scores) for each in layers)
    precision = information / (1 + (len(layers) == 2)) + estimate.prior_precision + 1e-300
    excess, own = (meat - information) / precision, 1 / np.maximum(precision * variances, 1)
    ratios: Floats = 1 + own * excess + (1 - own) * excess[: len(terms.teams)].mean()
    ratios[terms.blocks["tie"]] = 1
    everyone = np.arange(plain.size)
    for shared in terms.positions("home", "game", "traits"):
        column = plain.between(everyone, np.full(plain.size, shared))
        seen = sum(each.weight * np.sum((each.scores @ column) ** 2) for each in layers)
        ratios[shared] = 1 + (seen - slopes[2] @ design.times(column) ** 2) / variances[shared]
    return ratios


@dataclass(frozen=True)
class _Rescaled(Covariance):
    """Other standard errors with the same correlations."""

    base: Covariance
    factors: Floats

    @property
    def size(self) -> int:
        return self.base.size

    @property
    def se_error(self) -> float:
        return self.base.se_error

    def between(self, one: Ints, other: Ints) -> Floats:
        return self.base.between(one, other) * self.factors[one] * self.factors[other]

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        return self.base.noise(draws, generator) * self.factors


@dataclass(frozen=True)
class _Clustered(Covariance):
    """Each contrast has the larger of its two variances, which no one matrix can give them all.

    Draws have each parameter's own variance, and the correlations of `shape`.
    """

    plain: Covariance
    sandwich: Covariance
    widening: Floats
    shape: Covariance

    @property
    def size(self) -> int:
        return self.plain.size

    def of(self, design: Design) -> Floats:
        widenings = [np.where(value, self.widening[at], 1) for at, value in design.entries]
        widened = self.sandwich.of(design) * np.max(widenings, axis=0)
        return np.asarray(np.maximum(self.plain.of(design), widened))

    def between(self, one: Ints, other: Ints) -> Floats:
        return self._joint.between(one, other)

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        return self._joint.noise(draws, generator)

    @cached_property
    def _joint(self) -> Covariance:
        variances = np.maximum(self.plain.variances, self.sandwich.variances * self.widening)
        return _Rescaled(self.shape, np.sqrt(variances / (self.shape.variances + 1e-300)))
