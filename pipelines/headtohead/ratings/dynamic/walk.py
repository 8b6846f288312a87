"""Walk through a history once, forecasting each game and learning the rates on the way."""

import numpy as np

from headtohead.ratings.data.comparisons import Floats
from headtohead.ratings.dynamic.hyperparameters import Learner, Rates
from headtohead.ratings.dynamic.problem import Problem

# The rates are learnt again whenever the results have grown by a share, or by a batch.
GROWTH = 1.5
BATCH = 1_000
# Up to here a new estimate is cheap to apply from the first game, and different enough to matter.
REPLAYED_GAMES = 2_000
MOST_FINAL_STEPS = 20
SETTLED = 0.05  # sds


class Walk:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._blocks = problem.timeline.blocks()
        self._learner = Learner(problem.priors)
        self._beliefs = problem.beliefs(self._learner.nudged_rates)
        shape = (len(self._beliefs.rates), len(problem.timeline.game))
        self._mean, self._variance = np.zeros(shape), np.zeros(shape)
        self._results_before = np.r_[0, np.cumsum(problem.timeline.reveals)]
        self._rates_used: list[Rates] = []

        # (win, tie, loss) x events, each from earlier days alone.
        self.chances: Floats = np.zeros((3, shape[1]))
        self._run()

    def rates_in_hindsight(self) -> list[Rates]:
        """Give the rates for each block. A short history's are settled on all of its games."""
        if self._results_before[-1] <= REPLAYED_GAMES:
            for _ in range(MOST_FINAL_STEPS):
                self._learner.forget()
                moved = self._learn(slice(0, len(self._problem.timeline.game)))
                self._replay(len(self._blocks))
                if moved < SETTLED:
                    break
        return self._rates_used

    def _run(self) -> None:
        forecast_to = learnt_to = 0
        for done, block in enumerate(self._blocks, start=1):
            self._take(block)
            results, learnt = self._results_before[[block.stop, learnt_to]]
            last = done == len(self._blocks)
            if not last and (results == 0 or results < min(GROWTH * learnt, learnt + BATCH)):
                continue
            events = slice(forecast_to, block.stop)
            self.chances[:, events] = self._problem.evidence.chances(
                self._mean[:1, events], self._variance[:1, events], self._learner.rates
            )[:, 0]
            if last:
                break
            if results <= REPLAYED_GAMES:
                self._learner.forget()
                self._learn(slice(0, block.stop))
                self._replay(done)
            else:
                if learnt <= REPLAYED_GAMES:  # the replayed games have not yet been counted
                    self._learner.forget()
                    learnt_to = 0
                self._learn(slice(learnt_to, block.stop))
                self._beliefs.rates = self._learner.nudged_rates
            forecast_to = learnt_to = block.stop

    def _take(self, block: slice) -> None:
        update = self._beliefs.take(block)
        self._mean[:, block], self._variance[:, block] = update.mean, update.variance
        self._rates_used.append(self._learner.rates)

    def _learn(self, events: slice) -> float:
        gradient, information = self._problem.evidence[events].about_rates(
            self._mean[:, events], self._variance[:, events], self._beliefs.rates
        )
        results = self._problem.timeline.reveals[events].sum()
        return self._learner.learn(gradient, information, int(results))

    def _replay(self, blocks: int) -> None:
        self._beliefs = self._problem.beliefs(self._learner.nudged_rates)
        self._rates_used = []
        for block in self._blocks[:blocks]:
            self._take(block)
