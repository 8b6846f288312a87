"""Fits with no prior: maximum likelihood, and the correction of Firth (1993).

    maximum likelihood: l(θ)        Firth: l(θ) + ½ log det information(θ)

The first exists only where a chain of wins leads from every team to every other (Ford, 1957).
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Flags, Floats, Ints
from headtohead.ratings.estimation import glm
from headtohead.ratings.estimation.existence import (
    diverged,
    require_games,
    require_wins_and_losses,
    unidentified,
)
from headtohead.ratings.estimation.information import (
    DenseInformation,
    SingularError,
    SparseInformation,
)
from headtohead.ratings.estimation.newton import (
    DENSE_LIMIT,
    HUGE,
    Matrix,
    Problem,
    Solution,
    maximise,
)
from headtohead.ratings.inference.gaussian import Covariance, DenseCovariance, FactorCovariance
from headtohead.ratings.inference.large.covariance import large_covariance
from headtohead.ratings.model.dispersion import dispersion
from headtohead.ratings.model.estimate import Estimate, Model
from headtohead.ratings.model.likelihoods import Results
from headtohead.ratings.model.priors import diagonal

MOST_FIRTH_PARAMETERS = 3000


def fit_maximum(model: Model, with_glm: bool) -> Estimate:
    if not model.terms.trait_labels:
        require_wins_and_losses(model)
    unpooled = _Unpooled.of(model, DENSE_LIMIT)
    problem = unpooled.problem
    if with_glm and (found := glm.fit_glm(problem, ~unpooled.pinned)):
        return replace(unpooled.estimate("mle", *found), engine="statsmodels")
    # The last step is taken too, so stopping early costs about the square of the tolerance.
    tolerance = 1e-3 if not unpooled.dense and len(problem.design) > HUGE else 1e-7
    try:
        solution = maximise(problem, unpooled.precision, unpooled.start(), tolerance=tolerance)
    except SingularError as error:
        unpooled.require_identified()
        raise diverged(model, error.position + unpooled.skipped) from None
    if isinstance(solution.information, SparseInformation):
        unpooled.require_identified()
    if not solution.converged:
        unpooled.require_identified()
        shared = np.abs(solution.mean / problem.unit)[len(model.terms.teams) - unpooled.skipped :]
        raise diverged(model, len(model.terms.teams) + int(shared.argmax()) if shared.size else 0)
    if isinstance(solution.information, DenseInformation):
        return unpooled.estimate("mle", solution.mean, solution.information.covariance)
    return unpooled.estimate("mle", solution.mean, solution.information)


def fit_firth(model: Model) -> Estimate:
    """Each matchup's leverage is added to it as half a win and half a loss, until that settles."""
    if not model.terms.trait_labels:
        require_games(model)
    unpooled = _Unpooled.of(model, MOST_FIRTH_PARAMETERS)
    problem, precision = unpooled.problem, unpooled.precision
    if not isinstance(precision, np.ndarray):
        raise ModelError(
            f"Firth's method takes up to {MOST_FIRTH_PARAMETERS:,} parameters, not "
            f'{problem.design.width:,}. Use prior "hierarchical".'
        )
    unpooled.require_identified()
    mean, (wins, ties, losses) = np.zeros(problem.design.width), problem.results
    for _ in range(1000):
        there = problem.at(mean)
        information = problem.information(there, precision)
        half = there.weights * information.variances(problem.design) / 2
        adjusted = replace(problem, results=Results(wins + half, ties, losses + half))
        solution: Solution = maximise(adjusted, precision, mean, iterations=1)
        mean = solution.mean
        if solution.converged:
            break
    assert isinstance(information, DenseInformation)
    estimate = unpooled.estimate("firth", mean, information.covariance)
    return replace(estimate, converged=solution.converged)


@dataclass(frozen=True)
class _Unpooled:
    """A model without a prior, and what it takes to give it a single answer."""

    model: Model
    problem: Problem
    skipped: int  # leading parameters left out: the abilities, where covariates alone give them
    dense: bool

    @classmethod
    def of(cls, model: Model, dense_limit: int) -> "_Unpooled":
        terms, problem, skipped = model.terms, model.problem, 0
        if model.games.partners is not None:  # only a factor shows who cannot be told apart
            dense_limit = MOST_FIRTH_PARAMETERS
            if terms.width > dense_limit:
                raise ModelError('So many players in doubles need a prior. Use prior "auto".')
        if terms.trait_labels:
            skipped, dense_limit = len(terms.teams), MOST_FIRTH_PARAMETERS
            design = terms.design_without_abilities(model.matchups)
            problem = replace(problem, design=design, unit=problem.unit[skipped:])
            if design.width > dense_limit:
                raise ModelError('So many covariates need a prior. Use prior "hierarchical".')
        return cls(model, problem, skipped, problem.design.width <= dense_limit)

    @property
    def one_scale(self) -> bool:
        return bool(self.skipped) or not self.model.links.component.any()

    @cached_property
    def _references(self) -> Ints:
        return self.model.references(self.one_scale)

    @cached_property
    def pinned(self) -> Flags:
        """Only differences matter, so one team on each scale is held at zero."""
        pinned = np.zeros(self.model.terms.width, bool)
        pinned[self.model.terms.relative[:, self._references]] = True
        return pinned[self.skipped :]

    @cached_property
    def precision(self) -> Matrix:
        """A prior on the pinned teams alone moves no difference. Iteration is quicker without."""
        strength = self.dense * self.model.played.sum() / len(self.model.terms.teams)
        return diagonal(self.pinned * strength / self.problem.unit**2, self.dense)

    def start(self) -> Floats:
        """Each team's record as log-odds, which saves a step or two."""
        start = np.zeros(self.problem.design.width)
        if not self.skipped:
            records = self.model.records
            start[: len(records)] = records - records[self._references]
        return start

    def require_identified(self) -> None:
        terms, unit = self.model.terms, self.problem.unit
        others = terms.positions("home", "game", "judge")
        if not others.size and not self.skipped and self.model.games.partners is None:
            return
        try:
            information = self.problem.information(
                self.problem.at(np.zeros_like(unit)), self.precision
            )
            if isinstance(information, SparseInformation):
                # Iteration gets by without a factor, so see whether it can recover a known answer.
                known = unit * np.random.default_rng(0).choice([-1, 1], len(unit))
                error = information.solve(information.times(known), 1e-10) - known
                missed = np.abs(self.model.centring(self.one_scale)(error) / unit)[others] > 1e-5
                if missed.any():
                    raise SingularError(int(others[missed][-1]))
        except SingularError as singular:
            raise unidentified(self.model, singular.position + self.skipped) from None

    def estimate(self, method: str, mean: Floats, spread: Floats | SparseInformation) -> Estimate:
        terms, centring = self.model.terms, self.model.centring(self.one_scale)
        free, phi, loadings = int((~self.pinned).sum()), 1.0, None
        if self.model.options.errors == "auto":
            phi = dispersion(self.model, self.problem.design.times(mean), free)
        if self.skipped:
            loadings = np.eye(terms.width, len(mean), -self.skipped)
            loadings[: self.skipped, terms.positions("traits") - self.skipped] = terms.traits
            mean = loadings @ mean

        def covariance() -> Covariance:
            if isinstance(spread, SparseInformation):
                return large_covariance(self.model, spread.scaled(1 / phi), self.one_scale)
            if loadings is not None:
                return FactorCovariance.of_loadings(centring(loadings), phi * spread)
            return DenseCovariance.centred(phi * spread, centring)

        return Estimate(method, centring(mean), covariance, self.one_scale, free, dispersion=phi)
