"""Play the playoff of each ending of a season. Games that were really played keep their results."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from headtohead.leagues.ranking import Ranking
from headtohead.leagues.season import TIE
from headtohead.ratings.data.comparisons import Flags, Ints
from headtohead.settings.rules import Round

NOBODY = -1
AT_HOME, NEUTRAL, AWAY = 1, 0, -1  # the first side's

# Decides one game of many series, and gives whether the first side wins. It takes both sides,
# the first side's site, the game's row in the season's playoff or -1, and whether it is played.
Referee = Callable[[Ints, Ints, int, Ints, Flags], Flags]


def bracket_order(teams: int) -> Ints:
    """List seeds from 0, down the draw: 1 meets 2 last. Seeds past the last team are byes."""
    seeds = np.array([0])
    while len(seeds) < teams:
        seeds = np.c_[seeds, 2 * len(seeds) - 1 - seeds].ravel()
    return seeds


class Playoffs:
    """Every array is endings x teams."""

    def __init__(self, ranking: Ranking, referee: Referee) -> None:
        self.ranking, self.season, self.referee = ranking, ranking.season, referee
        rules, shape = self.season.rules, ranking.place.shape
        assert rules.playoff
        self.rules = rules.playoff
        self.reached = ranking.qualified.astype(int)  # 0: out; 1: the first round; and so on
        # The first round in which a team's series is not settled by real results.
        self.open_from = np.full(shape, len(rules.rounds) + 1)
        self.met = np.zeros((shape[0], len(self.season.playoff)), dtype=bool)  # by real game

        within = (self.rules.teams - 1).bit_length()
        champions = self._knockout(self._lineup(), rules.rounds[:within], 1)
        by_place = np.argsort(self._of(ranking.place, champions, shape[1] + 1), axis=1)
        finalists = np.take_along_axis(champions, by_place, 1)[:, None]
        self._knockout(finalists, rules.rounds[within:], within + 1)

    @property
    def agrees(self) -> Flags:
        """For each ending, whether every team's first real opponent is one that it meets here."""
        games = self.season.playoff
        rows = np.flatnonzero(games.result != TIE)
        sides = np.c_[games.home, games.away][rows].ravel()
        debuts = rows[np.unique(sides, return_index=True)[1] // 2]
        return np.asarray(self.met[:, debuts].all(axis=1))

    def _lineup(self) -> Ints:
        """Give endings x conferences x seeds of the bracket."""
        ranking, conference = self.ranking, self.season.conference
        seed = ranking.bracket_seed
        conferences = max(len(self.season.rules.conferences), 1)
        lineup = np.full((len(seed), conferences, self.rules.teams), NOBODY)
        ending, team = np.nonzero(ranking.qualified)
        lineup[ending, conference[team], seed[ending, team] - 1] = team
        return lineup

    def _knockout(self, lineup: Ints, rounds: Sequence[Round], first_round: int) -> Ints:
        """Play brackets that are endings x brackets x seeds, and give their winners."""
        endings, brackets, size = lineup.shape
        lineup = np.concatenate([lineup, np.full((endings, brackets, 1), NOBODY)], axis=2)
        alive = np.tile(np.minimum(bracket_order(size), size), (endings, brackets, 1))
        for number, rules in enumerate(rounds, start=first_round):
            if self.rules.reseed:
                alive = np.sort(alive)[..., bracket_order(alive.shape[2])]
            seeds = (
                np.minimum(alive[..., ::2], alive[..., 1::2]),
                np.maximum(alive[..., ::2], alive[..., 1::2]),
            )
            higher, lower = (np.take_along_axis(lineup, s, 2).reshape(endings, -1) for s in seeds)
            won = self._series(higher, lower, rules, number)
            self._set(self.reached, np.where(won, higher, lower), number + 1)
            alive = np.where(won.reshape(seeds[0].shape), *seeds)
        return np.take_along_axis(lineup, alive, 2)[..., 0]

    def _series(self, higher: Ints, lower: Ints, rules: Round, number: int) -> Flags:
        """Give whether each higher seed goes through."""
        contested = (higher != NOBODY) & (lower != NOBODY)
        place = self.ranking.place
        turned = (rules.host == "record") & (self._of(place, lower) < self._of(place, higher))
        # The first side has the home advantage. In a bye, any team stands in for both.
        first, second = np.where(turned, lower, higher), np.where(turned, higher, lower)
        first, second = first * contested, second * contested
        real_games, games = self._real_games, self.season.playoff
        winner = np.where(games.result < TIE, games.home, games.away)
        winner = np.r_[np.where(games.played, winner, NOBODY), NOBODY]

        needed = len(rules.hosted_games) // 2 + 1
        wins, losses = np.zeros_like(first), np.zeros_like(first)
        unsettled = np.zeros_like(contested)
        for game, hosted in enumerate(rules.hosted_games):
            row = real_games[min(game, len(real_games) - 1)][first, second]
            live = contested & (wins < needed) & (losses < needed)
            site = NEUTRAL if rules.host == "neutral" else AT_HOME if hosted else AWAY
            to_play = live & (winner[row] == NOBODY)
            won = np.where(
                to_play, self.referee(first, second, site, row, to_play), winner[row] == first
            )
            wins, losses = wins + (live & won), losses + (live & ~won)
            unsettled |= to_play
            self.met[np.nonzero(row >= 0)[0], row[row >= 0]] = True
        for side in (first, second):
            fresh = unsettled & (self._of(self.open_from, side) > number)
            self._set(self.open_from, np.where(fresh, side, NOBODY), number)
        return np.asarray(np.where(contested, (wins > losses) != turned, lower == NOBODY))

    @cached_property
    def _real_games(self) -> list[Ints]:
        """For the first, second... game of each pair of teams, its row; and last, none at all."""
        games, size = self.season.playoff, len(self.season.teams)
        rows, met = [np.full((size, size), -1)], np.zeros((size, size), dtype=int)
        for row in np.flatnonzero(games.result != TIE):  # a tie is played again
            pair = [games.home[row], games.away[row]]
            number = met[*pair]
            rows[number][pair, pair[::-1]], met[pair, pair[::-1]] = row, number + 1
            rows += [np.full((size, size), -1)] * int(number + 1 == len(rows))
        return rows

    @staticmethod
    def _of(values: Ints, teams: Ints, for_nobody: int = 0) -> Ints:
        return np.where(teams == NOBODY, for_nobody, np.take_along_axis(values, teams, 1))

    @staticmethod
    def _set(values: Ints, teams: Ints, value: int) -> None:
        values[np.nonzero(teams != NOBODY)[0], teams[teams != NOBODY]] = value


def favourites(first: Ints, second: Ints, site: int, row: Ints, played: Flags) -> Flags:
    """A referee for whom the side with the home advantage always wins."""
    return np.ones_like(played)
