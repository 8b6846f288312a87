"""The teams' records in many endings of one season. The real table is the case of one ending."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from headtohead.leagues.season import LOSS, SHARES, UNPLAYED, Results, Season
from headtohead.ratings.data.comparisons import Floats, Ints

Scores = tuple[Floats, Floats]  # the home sides' and the away sides'


@dataclass(frozen=True)
class Records:
    """Totals are endings x teams, and logs are endings x teams x each team's games."""

    season: Season
    results: Results  # endings x games to come
    draw_scores: Callable[[Ints | slice], Scores]  # of some endings, if a tiebreaker needs them

    @classmethod
    def without_scores(cls, season: Season, results: Results) -> Self:
        none = np.zeros(results.shape)
        return cls(season, results, lambda endings: (none[endings], none[endings]))

    def __getitem__(self, endings: Ints) -> Self:
        return type(self)(
            self.season, self.results[endings], lambda some: self.draw_scores(endings[some])
        )

    def __len__(self) -> int:
        return len(self.results)

    def total(self, worth: Floats) -> Floats:
        """Add up what each team's results are worth."""
        results = self._results_by_game
        return self.season.earned(worth) + self._sum(
            worth.take(results), worth[LOSS::-1].take(results)
        )

    @cached_property
    def earned(self) -> Floats:
        return self.total(self.season.worth)

    @cached_property
    def standing(self) -> Floats:
        return self.season.standing(self.earned)

    @cached_property
    def shares(self) -> Floats:
        """Wins, with a tie as half of one."""
        return self.total(SHARES) if self.season.rules.points else self.earned

    @cached_property
    def scored(self) -> Floats:
        games, (home, away) = self.season.regular, self._scores
        so_far = self.season.by_team(games, games.home_score, games.away_score)
        return so_far + self._sum(home.T, away.T)

    @cached_property
    def allowed(self) -> Floats:
        games, (home, away) = self.season.regular, self._scores
        so_far = self.season.by_team(games, games.away_score, games.home_score)
        return so_far + self._sum(away.T, home.T)

    @cached_property
    def result_log(self) -> Results:
        result = self.season.regular.result
        so_far = self.season.log(result, LOSS - result, UNPLAYED)
        return self._log(so_far, self.results, LOSS - self.results)

    @cached_property
    def scored_log(self) -> Floats:
        games = self.season.regular
        return self._log(self.season.log(games.home_score, games.away_score, 0), *self._scores)

    @cached_property
    def allowed_log(self) -> Floats:
        games = self.season.regular
        so_far = self.season.log(games.away_score, games.home_score, 0)
        return self._log(so_far, *self._scores[::-1])

    @cached_property
    def _scores(self) -> Scores:
        return self.draw_scores(slice(None))

    @cached_property
    def _results_by_game(self) -> Ints:
        return np.ascontiguousarray(self.results.T).astype(np.intp)

    def _sum(self, at_home: Floats, away: Floats) -> Floats:
        """Add up, by team, values that are games to come x endings."""
        games, size = self.season.to_come, len(self.season.teams)
        totals = adding(games.home, size).T @ at_home + adding(games.away, size).T @ away
        return np.ascontiguousarray(totals.T)

    def _log(self, so_far: NDArray[Any], at_home: NDArray[Any], away: NDArray[Any]) -> NDArray[Any]:
        cells = self.season.log_cells[:, ~self.season.regular.played]
        log = np.tile(so_far.ravel(), (len(self), 1))
        log[:, cells[0]], log[:, cells[1]] = at_home, away
        return log.reshape(len(self), *so_far.shape)


def adding(teams: Ints, size: int) -> csr_array:
    """Make the matrix that adds up columns by team."""
    return csr_array((np.ones(len(teams)), teams, np.arange(len(teams) + 1)), (len(teams), size))
