"""Walk through a history once, filtering its results and learning hyperparameters on the way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from headtohead.ratings.data.comparisons import Floats
from headtohead.ratings.dynamic.checkpoints import Checkpoint, digest
from headtohead.ratings.dynamic.forecast import Forecast
from headtohead.ratings.dynamic.hyperparameters import Hyperparameters
from headtohead.ratings.dynamic.kalman import UNSEEN, KalmanFilter, Update
from headtohead.ratings.dynamic.margins import MarginLine
from headtohead.ratings.dynamic.problem import FormProblem
from headtohead.ratings.dynamic.trajectories import SeasonEnd, Trajectories

# The hyperparameters are learnt again whenever the results have grown by a share, or by a batch.
GROWTH, BATCH = 1.4, 1_000
# Up to here a new estimate is cheap to apply from the first game, and different enough to matter.
REPLAYED_GAMES = 2_000
_LEARNT = ("estimate", "information", "pull", "results")


class Walk:
    def __init__(self, problem: FormProblem, events: int) -> None:
        self.problem, self.blocks = problem, problem.timeline.blocks(events)
        self.results = problem.timeline.results_before[[block.stop for block in self.blocks]]
        self.learns = np.zeros(len(self.blocks), dtype=bool)  # after which blocks
        learnt = 0
        for index, results in enumerate(self.results):
            if results > learnt and results >= min(GROWTH * learnt, learnt + BATCH):
                self.learns[index], learnt = True, results
        self._reset(Hyperparameters.initial(problem.priors))

    def restart(self, given: Hyperparameters) -> None:
        """Go back to the first block, with other hyperparameters."""
        self._reset(given)

    def _reset(self, given: Hyperparameters) -> None:
        self.beliefs, self.margins = KalmanFilter(self.problem, given), MarginLine()
        self.taken = 0
        self.unlearnt: list[Floats] = []  # (mean, variance) x events x variants

    def forecasts(self) -> Iterator[Forecast]:
        """Forecast each block's events from the days before them."""
        for index, block in enumerate(self.blocks):
            margins, given = self.margins, self.beliefs.given
            update = self.take()
            variance = update.variance[:, 0] + np.sum(given.errors(update.mean) ** 2, axis=1)
            yield Forecast.of(
                update.mean[:, 0], variance, self.problem.evidence[block], given, margins
            )
            self.learn(index)

    def take(self) -> Update:
        block = self.blocks[self.taken]
        if (season := int(self.problem.timeline.season[block.start])) != self.beliefs.season:
            self.beliefs.begin_season(season)
        update = self.beliefs.take(block)
        if self.problem.options.margins:
            evidence = self.problem.evidence[block]
            self.margins = self.margins.learn(
                update.mean[:, 0], update.variance[:, 0], evidence, self.beliefs.given.results
            )
        self.unlearnt.append(np.array([update.mean, update.variance]))
        self.taken += 1
        return update

    def learn(self, index: int) -> None:
        """Learn after this block if that is due. Early on, refilter all blocks so far."""
        if not self.learns[index]:
            return
        mean, variance = np.concatenate(self.unlearnt, axis=1)
        stop, given = self.blocks[index].stop, self.beliefs.given
        evidence = self.problem.evidence[stop - len(mean) : stop]
        slopes = evidence.about_hyperparameters(mean, variance, given)
        games = int(self.problem.timeline.reveals[stop - len(mean) : stop].sum())
        given = given.learn(*slopes, games, afresh=len(mean) == stop)
        if self.results[index] > REPLAYED_GAMES:
            self.beliefs.adopt(given)
            self.unlearnt = []
            return
        self.restart(given)
        while self.taken <= index:
            self.take()


class RecordedWalk(Walk):
    """A walk to the last result that notes every season's end, and leaves checkpoints."""

    def __init__(self, problem: FormProblem, checkpoints: Sequence[Checkpoint]) -> None:
        super().__init__(problem, problem.timeline.past)
        seasons = problem.timeline.season[[block.start for block in self.blocks]]
        # New results mostly follow the last block; a corrected score is mostly of this season.
        stops = {int(np.searchsorted(seasons, seasons[-1])), len(self.blocks) - 1} - {0}
        if self.learns[-1] and self.results[-1] <= REPLAYED_GAMES:
            stops.add(len(self.blocks))  # so that a forecast need not repeat that last replay
        self._stops = stops if problem.options.dynamic else set()
        self._trajectories = cache(partial(Trajectories, problem))
        self.restart(self.beliefs.given)
        self.checkpoints = self._resume(checkpoints) if problem.options.dynamic else []
        for index in range(self.taken, len(self.blocks)):
            self.take()
            self.learn(index)
            if self.taken in self._stops:
                self.checkpoints.append(self._checkpoint())
        self.checkpoints = [each for each in self.checkpoints if each.blocks in stops]
        for season in np.unique(problem.timeline.season[problem.timeline.past :]).tolist():
            if season > self.beliefs.season:  # it has only fixtures
                self._turn_to(season)
                self.beliefs.begin_season(season)
        self.ends[self.season.season] = self.season.end(self.beliefs)

    def restart(self, given: Hyperparameters) -> None:
        # Nothing is noted on a pass that a later one replaces before any checkpoint.
        replays = np.flatnonzero(self.learns & (self.results <= REPLAYED_GAMES))
        ahead = replays[replays >= self.taken]
        self._recording = not len(ahead) or any(self.taken <= s <= ahead[0] for s in self._stops)
        super().restart(given)
        self.season = self._trajectories(self.beliefs.season).begin()
        self.ends: dict[int, SeasonEnd] = {}

    def take(self) -> Update:
        if not self._recording:
            return super().take()
        block = self.blocks[self.taken]
        self._turn_to(int(self.problem.timeline.season[block.start]))
        update = super().take()
        if self.problem.options.dynamic:
            self.season.record(self.beliefs, update, block)
        return update

    def _turn_to(self, season: int) -> None:
        if season != self.season.season:
            self.ends[self.season.season] = self.season.end(self.beliefs)
            self.season = self._trajectories(season).begin()

    def _digest(self, blocks: int) -> str:
        problem, events = self.problem, self.blocks[blocks - 1].stop
        centred_on = np.zeros(0, dtype=int)
        if problem.joint_kinds:
            season = self._trajectories(int(problem.timeline.season[events - 1]))
            seen = problem.effects.log_odds[:events].indices.max(initial=0)
            rows = season.opening_rows[problem.effects.franchise[season.teams] <= seen]
            centred_on = np.sort(rows)
        return digest(problem, self.blocks[:blocks], centred_on)

    def _checkpoint(self) -> Checkpoint:
        beliefs = self.beliefs
        state = {name: getattr(beliefs, name) for name in beliefs.STATE}
        seen = np.flatnonzero(beliefs.updated != UNSEEN).max(initial=0) + 1
        state |= {name: state[name][:seen] for name in beliefs.BY_EFFECT}
        state |= {name: getattr(beliefs.given, name) for name in _LEARNT}
        nothing = np.zeros((2, 0, beliefs.given.variants))
        state["unlearnt"] = np.concatenate([nothing, *self.unlearnt], axis=1)
        state |= {"margins": self.margins.sums, "records": np.hstack(self.season.records)}
        settled = bool(self.results[self.taken - 1] > REPLAYED_GAMES)
        summed_up = self._digest(self.taken)
        return Checkpoint(beliefs.season, self.taken, settled, summed_up, Checkpoint.pack(state))

    def _resume(self, checkpoints: Sequence[Checkpoint]) -> list[Checkpoint]:
        """Go on from the latest checkpoint whose history these games begin with."""
        valid = [
            each
            for each in sorted(checkpoints, key=lambda each: each.blocks)
            if each.blocks <= len(self.blocks) and each.digest == self._digest(each.blocks)
        ]
        if not valid:
            return []
        state = valid[-1].unpack()
        self.restart(replace(self.beliefs.given, **{name: state[name] for name in _LEARNT}))
        for name in self.beliefs.STATE:
            if name in self.beliefs.BY_EFFECT:
                getattr(self.beliefs, name)[: len(state[name])] = state[name]
            else:
                setattr(self.beliefs, name, state[name])
        self._recording = True
        self.taken, self.unlearnt = valid[-1].blocks, [state["unlearnt"]]
        self.margins = MarginLine(state["margins"])
        self.season = self._trajectories(self.beliefs.season).begin()
        self.season.records = [state["records"]]
        start = self.problem.timeline.of_season(self.beliefs.season).start
        self.season.follow(slice(start, self.blocks[self.taken - 1].stop))
        return valid
