"""Fit a model of form to a history, or replay its forecasts."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from headtohead.ratings.data.comparisons import Comparisons, Ints, Table
from headtohead.ratings.dynamic.checkpoints import Checkpoint
from headtohead.ratings.dynamic.forecast import Forecast, JointNormal
from headtohead.ratings.dynamic.problem import FormProblem
from headtohead.ratings.dynamic.walk import RecordedWalk, Walk
from headtohead.ratings.inference.draws import Draws
from headtohead.ratings.threads import one_blas_thread
from headtohead.settings.model import ModelOptions


class Form:
    """A fitted history. It leaves out the seasons before that of the checkpoint it went on from."""

    def __init__(self, walk: RecordedWalk) -> None:
        self._walk, self._timeline = walk, walk.problem.timeline
        self.seasons = walk.ends
        self.checkpoints, self.margins = walk.checkpoints, walk.margins
        self.fits = {season: end.fit for season, end in walk.ends.items()}
        given = walk.beliefs.given
        self.hyperparameters = {name: float(given[name][0]) for name in given.priors}

        last = self._timeline.of_season(walk.beliefs.season)
        events = np.arange(max(last.start, self._timeline.past), last.stop)
        self._to_come = events[np.argsort(self._timeline.game[events])]

    @property
    def history(self) -> Table:
        tables = [
            {"season": np.full(len(end.history["team"]), season), **end.history}
            for season, end in self.seasons.items()
        ]
        return {name: np.concatenate([each[name] for each in tables]) for name in tables[0]}

    @property
    def fixtures(self) -> Ints:
        """The rows of the last season's unplayed games, to which the forecasts belong."""
        return self._timeline.game[self._to_come]

    @cached_property
    def forecast(self) -> Forecast:
        walk, games = self._walk, len(self._to_come)
        mean, variance = self._ahead.mean[:games], self._ahead.variances[:games]
        evidence = walk.problem.evidence[self._to_come]
        return Forecast.of(mean, variance, evidence, walk.beliefs.given, self.margins)

    def draw(self, count: int, generator: np.random.Generator) -> tuple[NDArray[np.float32], Draws]:
        """Draw the fixtures' log-odds together with the parameters on the last fixture's day."""
        log_odds, parameters = np.hsplit(self._ahead.draw(count, generator), [len(self._to_come)])
        fit = self.fits[self._walk.beliefs.season]
        later = np.tile(fit.estimate.mean, (count, 1))  # a tie parameter stays at its estimate
        later[:, : parameters.shape[1]] = parameters
        abilities = later[:, : len(fit.teams)]
        abilities -= abilities.mean(axis=1, keepdims=True)
        return log_odds, Draws(later, fit.model.terms, fit.model.scale(one_scale=True))

    @cached_property
    def _ahead(self) -> JointNormal:
        walk, clock = self._walk, self._timeline.clock
        parameters = walk.season.parameters(len(clock))
        fixtures = walk.problem.effects.log_odds[self._to_come]
        # A season that has not begun starts on the day of its first fixture.
        today = max(walk.beliefs.clock, clock[self._timeline.of_season(walk.beliefs.season).start])
        days = np.r_[clock[self._to_come], np.full(parameters.shape[0], clock[-1])] - today
        design = sparse.vstack([fixtures, parameters], format="csr")
        return JointNormal.ahead(walk.beliefs, design, days)


def fit_form(
    games: Comparisons, options: ModelOptions, checkpoints: Sequence[Checkpoint] = ()
) -> Form:
    """Fit a history, in which a row with no result is a game to come.

    An earlier fit's checkpoints save work where they still apply, and never change the answer.
    """
    with one_blas_thread():
        return Form(RecordedWalk(FormProblem.of(games, options), checkpoints))


def walk_forward(games: Comparisons, options: ModelOptions) -> Forecast:
    """Forecast every game from the results of earlier days, hyperparameters included."""
    problem = FormProblem.of(games, options, postpone=False)
    timeline = problem.timeline
    with one_blas_thread():
        by_event = Forecast.joined(list(Walk(problem, len(timeline.game)).forecasts()))
    events = np.flatnonzero(timeline.forecasts)
    return by_event[events[np.argsort(timeline.game[events])]]
