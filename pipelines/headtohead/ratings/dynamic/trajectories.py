"""Read teams' abilities out of the filter: day by day, and at the end of each season."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from headtohead.ratings.data.comparisons import Floats, Ints, Table
from headtohead.ratings.data.subsets import select
from headtohead.ratings.dynamic.careers import NOBODY
from headtohead.ratings.dynamic.effects import FIRST_COVARIATE, HOME, NEW_PLAYER, inexperience
from headtohead.ratings.dynamic.kalman import UNSEEN, KalmanFilter, Update
from headtohead.ratings.dynamic.problem import MOST_JOINT_TEAMS, FormProblem
from headtohead.ratings.fit import Fit
from headtohead.ratings.inference.gaussian import Z_95, Covariance, DenseCovariance
from headtohead.ratings.model.estimate import Estimate, Model, Spread


@dataclass(frozen=True)
class SeasonEnd:
    fit: Fit
    history: Table  # date, team, ability, se, ability_low, ability_high, change
    players: Table  # role, player, team, starts, start_chance, effect, se, effect_low, effect_high


class Trajectories:
    """One season's teams, each with the row of `effects.abilities` that stands for it."""

    def __init__(self, problem: FormProblem, season: int) -> None:
        self._problem, self.season = problem, season
        self._events = problem.timeline.of_season(season)
        self.teams, self.opening_rows = self._rows(self._events, after=False)
        if not problem.options.dynamic:
            self.teams = self.opening_rows = np.arange(len(problem.games.teams))
        self.begin()

    def begin(self) -> Self:
        self._latest = self.opening_rows.copy()
        self.records: list[Floats] = []  # (ability, variance, change) for each side of each result
        return self

    def follow(self, events: slice) -> None:
        """Let each team stand as it did after its last game among these."""
        if self._problem.options.dynamic:
            teams, rows = self._rows(events, after=True)
            self._latest[np.searchsorted(self.teams, teams)] = rows

    def record(self, beliefs: KalmanFilter, update: Update, block: slice) -> None:
        """Note abilities after each of a block's results: undo whatever its later days added."""
        problem, abilities = self._problem, self._problem.effects.abilities
        events, members = self._results(block)
        rows = problem.effects.ability_rows(problem.timeline.turn[block][events], after=True)
        design, events = abilities[rows[members >= 0]], events[np.nonzero(members >= 0)[0]]
        dense, own_rows, effects, weights = beliefs.split(design)
        mean, moves = design @ beliefs.mean, design @ update.moves
        variance = np.bincount(
            own_rows, weights**2 * beliefs.own_variance(effects)[:, 0], len(events)
        ).astype(float)
        day = update.day[events]
        if problem.joint_kinds:  # a large field is centred once, at the season's end
            self.follow(block)
            seen = beliefs.updated[problem.effects.franchise[self.teams]] != UNSEEN
            field = abilities[self._latest[seen]]
            mean -= (field @ beliefs.mean).mean(axis=0)
            moves -= (field @ update.moves).mean(axis=0)
            dense -= beliefs.split(field)[0].mean(axis=0)
            later = (dense @ update.gains.T) * (day[:, None] < update.day)
            variance += np.sum(dense @ beliefs.covariance[0] * dense, 1) + np.sum(later**2, 1)
            days_left = beliefs.clock - problem.timeline.clock[block][events]
            variance -= days_left * (dense**2 @ beliefs.daily_variance(beliefs.joint)[:, 0])
        variance += np.sum(beliefs.given.errors(mean) ** 2, axis=1)
        ability = mean[:, 0] - np.sum(moves * (day[:, None] < np.arange(moves.shape[1])), axis=1)
        self.records.append(np.array([ability, variance, moves[np.arange(len(day)), day]]))

    def parameters(self, events: int) -> sparse.csr_array:
        """Give the design of a Fit's parameters after so many events, with abilities uncentred."""
        problem = self._problem
        self._latest = self.opening_rows.copy()
        self.follow(slice(self._events.start, min(events, self._events.stop)))
        units = problem.covariate_units
        others = np.r_[HOME, FIRST_COVARIATE + np.arange(len(units))]
        shape = len(others), len(problem.effects.kind)
        shared = sparse.csr_array((1 / np.r_[1, units], (np.arange(len(others)), others)), shape)
        parts = [problem.effects.abilities[self._latest], shared[0 if problem.terms.home else 1 :]]
        return sparse.vstack(parts, format="csr")

    def end(self, beliefs: KalmanFilter) -> SeasonEnd:
        problem, timeline, teams = self._problem, self._problem.timeline, len(self.teams)
        design = self.parameters(timeline.past)
        mean, root = design @ beliefs.mean[:, 0], beliefs.error_root(design)
        if problem.terms.models_ties:
            mean = np.r_[mean, np.log(beliefs.given["tie_parameter"][0])]
            root.resize(len(mean), root.shape[1])
        rows = np.sort(timeline.game[self._events][timeline.reveals[self._events]])
        games = select(problem.games, rows, self.teams)
        model = Model(games, problem.options, replace(problem.terms, teams=games.teams))
        centring, level = model.centring(one_scale=True), mean[:teams].mean()
        covariance: Covariance = (
            DenseCovariance.centred((dense := root.toarray()) @ dense.T, centring)
            if teams <= MOST_JOINT_TEAMS
            else _Independent.from_root(root, teams, beliefs.given.variants - 1)
        )
        mean = centring(mean)
        spread = Spread(float(np.sqrt(np.mean((mean**2 + covariance.variances)[:teams]))))
        method = "dynamic" if problem.options.dynamic else "margins"
        return SeasonEnd(
            Fit(
                model,
                Estimate(method, mean, lambda: covariance, ability_sd=spread, engine="kalman"),
            ),
            self._history(0.0 if problem.joint_kinds else level),
            self._players(beliefs, design[:teams]),
        )

    def _rows(self, events: slice, *, after: bool) -> tuple[Ints, Ints]:
        """Give the teams of these events, and each one's row before its first or after its last."""
        effects, way = self._problem.effects, -1 if after else 1
        rows = effects.ability_rows(self._problem.timeline.turn[events], after=after).ravel()
        order = np.argsort(rows, kind="stable")[::way]
        teams, first = np.unique(effects.members[events].ravel()[order], return_index=True)
        return teams[teams >= 0], rows[order][first[teams >= 0]]

    def _results(self, events: slice) -> tuple[Ints, Ints]:
        revealed = np.flatnonzero(self._problem.timeline.reveals[events])
        return revealed, self._problem.effects.members[events][revealed]

    def _history(self, level: float) -> Table:
        """Keep one row for each team and day: the last, after a doubleheader."""
        problem = self._problem
        events, members = self._results(self._events if self.records else slice(0))
        team = members[members >= 0]
        day = problem.timeline.day[self._events][events[np.nonzero(members >= 0)[0]]]
        keys = day * len(problem.games.teams) + team
        rows = len(day) - 1 - np.unique(keys[::-1], return_index=True)[1]
        ability, variance, change = np.hstack([np.zeros((3, 0)), *self.records])[:, rows]
        return {
            "date": day[rows].astype("datetime64[D]"),
            "team": problem.games.teams[team[rows]],
            **_with_interval("ability", ability - level, variance),
            "change": change,
        }

    def _players(self, beliefs: KalmanFilter, abilities: sparse.csr_array) -> Table:
        """Rate those who started, or are expected to, against their role's average starter."""
        problem, effects = self._problem, self._problem.effects
        count = len(effects.kind)
        started = effects.starters[: problem.timeline.past]
        counted = problem.timeline.reveals[: len(started), None, None] & (started != NOBODY)
        counted[self._events.stop :] = False
        career = np.bincount(started[counted], minlength=count)
        counted[: self._events.start] = False
        starts = np.bincount(started[counted], minlength=count)

        team, chance = np.full(count, -1), np.zeros(count)
        expected = abilities.tocoo()
        team[expected.col] = self.teams[expected.row]
        team[started[counted]] = effects.members[:, :, 0][np.nonzero(counted)[:2]]
        stays = team[expected.col] == self.teams[expected.row]
        chance[expected.col[stays]] = expected.data[stays]
        people = np.flatnonzero((team >= 0) & (effects.role >= 0))

        rows = np.tile(np.arange(len(people)), 2)
        weights = np.r_[np.ones(len(people)), inexperience(career[people])]
        columns = np.r_[people, np.full(len(people), NEW_PLAYER)]
        design = sparse.csr_array((weights, (rows, columns)), (len(people), count))
        mean, root = design @ beliefs.mean[:, 0], beliefs.error_root(design)
        variance = root.power(2).sum(axis=1)
        for role in np.unique(effects.role[people]):
            peers = effects.role[people] == role
            usage = peers * (starts[people] + 1e-9)
            average = usage / usage.sum() @ root
            mean[peers] -= usage @ mean / usage.sum()
            variance[peers] += (average @ average - 2 * root @ average)[peers]
        return {
            "role": np.array(problem.options.players, object)[effects.role[people]],
            "player": effects.labels[people],
            "team": problem.games.teams[team[people]],
            "starts": starts[people],
            "start_chance": chance[people],
            **_with_interval("effect", mean, variance),
        }


def _with_interval(name: str, mean: Floats, variance: Floats) -> Table:
    se = np.sqrt(np.maximum(variance, 0))
    return {name: mean, "se": se, f"{name}_low": mean - Z_95 * se, f"{name}_high": mean + Z_95 * se}


@dataclass(frozen=True)
class _Independent(Covariance):
    """A large field: each parameter has an error of its own, and all share a few."""

    own: Floats  # variances
    shared: Floats  # parameters x errors

    @classmethod
    def from_root(cls, root: sparse.csr_array, teams: int, shared_errors: int) -> "_Independent":
        shared = root[:, -shared_errors:].toarray()
        shared[:teams] -= shared[:teams].mean(axis=0)
        return cls(root[:, :-shared_errors].power(2).sum(axis=1), shared)

    @property
    def size(self) -> int:
        return len(self.own)

    def between(self, one: Ints, other: Ints) -> Floats:
        own: Floats = self.own[one] * (one == other)
        return sum((error[one] * error[other] for error in self.shared.T), own)

    def noise(self, draws: int, generator: np.random.Generator) -> Floats:
        own = generator.standard_normal((draws, self.size)) * np.sqrt(self.own)
        return own + generator.standard_normal((draws, self.shared.shape[1])) @ self.shared.T
