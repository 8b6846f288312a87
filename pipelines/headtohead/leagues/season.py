"""One season of a league: its teams under its rules, and its games, played or not."""

import datetime
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from headtohead.ratings.data.comparisons import Flags, Floats, Ints, Names
from headtohead.settings.rules import Rules

# A result, for the home side. The away side's is LOSS minus it.
WIN, OVERTIME_WIN, SHOOTOUT_WIN, TIE, SHOOTOUT_LOSS, OVERTIME_LOSS, LOSS, UNPLAYED = range(8)
Results = NDArray[np.int8]

# What each result is worth, by several measures.
WINS = np.array([1.0, 1, 1, 0, 0, 0, 0, 0])
TIES = np.array([0.0, 0, 0, 1, 0, 0, 0, 0])
LOSSES = np.array([0.0, 0, 0, 0, 1, 1, 1, 0])
OVERTIME_LOSSES = np.array([0.0, 0, 0, 0, 1, 1, 0, 0])
SHARES: Floats = WINS + TIES / 2


@dataclass(frozen=True)
class Schedule:
    """Games in order of date. Sides are positions among the season's teams."""

    game_id: Names
    date: NDArray[np.datetime64]  # NaT where it is not known
    home: Ints
    away: Ints
    neutral: Flags
    result: Results
    home_score: Floats  # 0 where there is none
    away_score: Floats

    def __len__(self) -> int:
        return len(self.home)

    def __getitem__(self, rows: Ints | Flags) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __add__(self, other: Self) -> Self:
        names = (field.name for field in fields(self))
        return type(self)(*(np.r_[getattr(self, name), getattr(other, name)] for name in names))

    @property
    def played(self) -> Flags:
        return np.not_equal(self.result, UNPLAYED)

    @property
    def last_day(self) -> datetime.date:
        """The latest date, or the earliest of all if there is none."""
        days = self.date[~np.isnat(self.date)]
        last: datetime.date = days.max().item() if len(days) else datetime.date.min
        return last

    @property
    def sides(self) -> Ints:
        """The home sides, and then the away sides."""
        return np.concatenate([self.home, self.away])


@dataclass(frozen=True)
class Season:
    rules: Rules
    teams: Names
    division: Ints  # a position among the rules' divisions; all 0 where there are none
    conference: Ints
    adjustment: Floats  # points added or taken away
    regular: Schedule
    playoff: Schedule
    whole: bool = True  # False where the source is known to list only part of the season

    @cached_property
    def to_come(self) -> Schedule:
        return self.regular[~self.regular.played]

    @cached_property
    def open_games(self) -> Schedule:
        """The regular season's games to come, and then the playoff games that are listed."""
        return self.to_come + self.playoff[~self.playoff.played]

    @cached_property
    def games(self) -> Ints:
        """Each team's number of regular-season games, played or not."""
        return np.bincount(self.regular.sides, minlength=len(self.teams))

    @cached_property
    def remaining(self) -> Ints:
        return np.bincount(self.to_come.sides, minlength=len(self.teams))

    @cached_property
    def worth(self) -> Floats:
        """What each result is worth in the table: its points, or its share of a win."""
        points = self.rules.points
        if points is None:
            return SHARES
        late_win = points.win if points.overtime_win is None else points.overtime_win
        late_loss = points.loss if points.overtime_loss is None else points.overtime_loss
        tie = (points.win + points.loss) / 2 if points.tie is None else points.tie
        return np.array([points.win, late_win, late_win, tie, late_loss, late_loss, points.loss, 0])

    @cached_property
    def wild_cards(self) -> Ints:
        """For each team, the playoff places of its conference that no division is promised."""
        playoff = self.rules.playoff
        assert playoff
        size = np.bincount(self.division)[self.division]
        promised = np.bincount(self.conference, np.minimum(size, playoff.per_division) / size)
        return np.asarray(playoff.teams - promised.round()[self.conference], dtype=int)

    def earned(self, worth: Floats) -> Floats:
        """Add up each team's results so far."""
        played = self.regular[self.regular.played]
        return self.by_team(played, worth[played.result], worth[LOSS - played.result])

    def by_team(self, games: Schedule, at_home: Floats, away: Floats) -> Floats:
        return np.bincount(games.sides, np.r_[at_home, away], len(self.teams)).astype(float)

    def standing(self, earned: Floats) -> Floats:
        """Give what orders the table: points, or win percentage, which is 0.5 before any game."""
        if self.rules.points:
            return np.round(earned + self.adjustment, 6)  # so that float error breaks no tie
        return np.where(self.games > 0, earned / np.maximum(self.games, 1), 0.5)

    @cached_property
    def log_cells(self) -> Ints:
        """Where each side of each game stands in a log: teams x their games, in order of date."""
        team = np.c_[self.regular.home, self.regular.away].ravel()
        number = np.empty_like(team)
        before = np.repeat(self.games.cumsum() - self.games, self.games)
        number[np.argsort(team, kind="stable")] = np.arange(len(team)) - before
        cells: Ints = (team * self.log_width + number).reshape(-1, 2).T
        return cells

    @property
    def log_width(self) -> int:
        return int(self.games.max(initial=1))

    def log(self, at_home: NDArray[Any], away: NDArray[Any], blank: float) -> NDArray[Any]:
        """Lay out a value of each side of each game as teams x their games."""
        log = np.full(len(self.teams) * self.log_width, blank, at_home.dtype)
        log[self.log_cells[0]], log[self.log_cells[1]] = at_home, away
        return log.reshape(len(self.teams), -1)

    @cached_property
    def opponents(self) -> Ints:
        """A log of opponents. A team that has no more games meets one past the last team."""
        return self.log(self.regular.away, self.regular.home, len(self.teams))

    @cached_property
    def hosts(self) -> Flags:
        """A log of whether the team was the home side."""
        return self.log(np.ones(len(self.regular), bool), np.zeros(len(self.regular), bool), False)

    def within(self, groups: Ints) -> Flags:
        """A log of whether the opponent is of the team's own division, or conference."""
        return np.asarray(np.r_[groups, -1][self.opponents] == groups[:, None])


def missing_fixtures(games: Schedule, teams: Names, times: int) -> Schedule:
    """List what a round robin still lacks. Of each pair, the side that has hosted less hosts."""
    hosted = np.zeros((len(teams), len(teams)), dtype=int)
    np.add.at(hosted, (games.home, games.away), 1)
    one, other = np.triu_indices(len(teams), 1)
    home, away, ids = one[:0], one[:0], teams[:0]
    for _ in range(times):
        short = hosted[one, other] + hosted[other, one] < times
        lead = hosted[one, other] - hosted[other, one]
        turn = (lead < 0) | ((lead == 0) & ((one + other) % 2 == 1))
        host, visitor = np.where(turn, one, other)[short], np.where(turn, other, one)[short]
        hosted[host, visitor] += 1
        again = [f" ({n})" if n > 1 else "" for n in hosted[host, visitor]]
        home, away = np.r_[home, host], np.r_[away, visitor]
        ids = np.r_[ids, teams[host] + " v " + teams[visitor] + np.array(again, dtype=object)]
    count = len(ids)
    return Schedule(
        game_id=ids,
        date=np.full(count, np.datetime64("NaT", "D")),
        home=home,
        away=away,
        neutral=np.full(count, bool(len(games)) and games.neutral.all()),
        result=np.full(count, UNPLAYED, np.int8),
        home_score=np.zeros(count),
        away_score=np.zeros(count),
    )
