"""Play out the rest of a season and its playoff many times, each time with new abilities.

An assumed result is forced, and the ending is weighted by the chance that its abilities gave that
result. The odds are thus conditional: a team that is assumed to win is also likelier to be good.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from headtohead.errors import ModelError
from headtohead.forecasts.outlook import Outlook, Scenarios
from headtohead.forecasts.scorelines import Scorelines
from headtohead.leagues.playoffs import Playoffs
from headtohead.leagues.ranking import Ranking
from headtohead.leagues.season import LOSS, UNPLAYED, WIN, Results, Schedule, Season
from headtohead.ratings.data.comparisons import Flags, Floats, Ints
from headtohead.ratings.model.likelihoods import ChanceArrays

MOST_TEAMS = 1_000  # each has a chance for every place
CELLS = 1_000_000  # endings x games in a batch, which bounds memory


@dataclass(frozen=True)
class Assumptions:
    results: Mapping[int, int] = field(default_factory=dict)  # WIN, TIE or LOSS, by open game
    playoff_wins: Mapping[int, int] = field(default_factory=dict)  # by team: in unlisted games

    def in_regular_season(self, season: Season) -> dict[int, int]:
        return {game: result for game, result in self.results.items() if game < len(season.to_come)}


@dataclass(frozen=True)
class Endings:
    """A batch of simulated seasons."""

    ranking: Ranking
    playoffs: Playoffs | None
    results: Results  # endings x open games; UNPLAYED where a series ended sooner
    weight: Floats


@dataclass(frozen=True)
class Simulation:
    season: Season
    outlook: Outlook  # of `season.open_games`
    past: Schedule  # recent games, to take scores from
    assumed: Assumptions = field(default_factory=Assumptions)

    def endings(self, count: int, seed: int) -> Iterator[Endings]:
        season, size = self.season, len(self.season.teams)
        if size > MOST_TEAMS:
            raise ModelError(f"A simulated season has at most {MOST_TEAMS:,} teams, not {size:,}.")
        generator = np.random.default_rng(seed)
        scorelines, regular = self._scorelines(generator), len(season.to_come)
        assumed = self.assumed.in_regular_season(season)
        logged = size * season.log_width // 4 if season.rules.all_tiebreakers else 0
        batch = max(1, CELLS // max(regular, logged, 4 * size))
        for done in range(0, count, batch):
            scenarios = self.outlook.draw(min(batch, count - done), generator)
            chances = ChanceArrays(*(each[:, :regular] for each in scenarios.chances))
            records, weight = scorelines.play(season, chances, assumed, generator)
            ranking = Ranking(records, generator.random((len(records), size)))
            if not season.rules.playoff:
                yield Endings(ranking, None, records.results, weight)
                continue
            referee = _Referee(self, scenarios, generator)
            playoffs = Playoffs(ranking, referee)
            results = np.hstack([records.results, referee.results])
            yield Endings(ranking, playoffs, results, weight * referee.weight())

    @cached_property
    def position(self) -> Ints:
        """Each team's position in the fit."""
        known = {team: at for at, team in enumerate(self.outlook.fit.teams)}
        return np.array([known[team] for team in self.season.teams])

    def _scorelines(self, generator: np.random.Generator) -> Scorelines:
        draws, games = self.outlook.draw(32, generator).later, self.season.regular
        games = games[generator.integers(len(games), size=256)]
        typical = draws.chances(
            self.position[games.home], self.position[games.away], ~games.neutral
        )
        add_ties = not (self.season.rules.is_plain or draws.terms.models_ties)
        return Scorelines.like(self.past, typical, add_ties=add_ties)


class _Referee:
    """Decides the playoff games of a batch. A tied game is played again."""

    def __init__(
        self, simulation: Simulation, scenarios: Scenarios, generator: np.random.Generator
    ) -> None:
        self.simulation, self.scenarios, self.generator = simulation, scenarios, generator
        season, count = simulation.season, len(scenarios.log_odds)
        listed, self.first_column = ~season.playoff.played, len(season.to_come)
        self.column = np.r_[np.where(listed, listed.cumsum() - 1, -1), -1]  # by row of the playoff
        self.results = np.full((count, listed.sum()), UNPLAYED, dtype=np.int8)
        self.assumed = np.full(listed.sum(), UNPLAYED)
        for game, result in simulation.assumed.results.items():
            if game >= self.first_column:
                self.assumed[game - self.first_column] = result
        self.owed = np.zeros((count, len(season.teams)), dtype=int)  # wins yet to be forced
        for team, wins in simulation.assumed.playoff_wins.items():
            self.owed[:, team] = wins
        self._weight = np.ones(count)
        self._series: Ints | None = None
        self._by_site: dict[int, Floats] = {}

    def weight(self) -> Floats:
        """The chance of what was assumed, which is 0 where such a game never took place."""
        happened = (self.results == self.assumed) | (self.assumed == UNPLAYED)
        return np.asarray(self._weight * happened.all(axis=1) * ~self.owed.any(axis=1))

    def __call__(self, first: Ints, second: Ints, site: int, row: Ints, played: Flags) -> Flags:
        chance = self._chance(first, second, site).copy()
        must_win, must_lose = np.zeros_like(played), np.zeros_like(played)
        listed = played & (self.column[row] >= 0)
        ending, column = np.nonzero(listed)[0], self.column[row[listed]]
        is_home = self.simulation.season.playoff.home[row[listed]] == first[listed]
        win, _, loss = (each[ending, self.first_column + column] for each in self.scenarios.chances)
        chance[listed] = np.where(is_home, win, loss) / (win + loss)
        must_win[listed] = self.assumed[column] == np.where(is_home, WIN, LOSS)
        must_lose[listed] = self.assumed[column] == np.where(is_home, LOSS, WIN)
        if self.simulation.assumed.playoff_wins:
            for side, must in ((first, must_win), (second, must_lose)):
                owes = played & ~listed & (np.take_along_axis(self.owed, side, 1) > 0)
                self.owed[np.nonzero(owes)[0], side[owes]] -= 1
                must |= owes

        won = (must_win | (self.generator.random(chance.shape) < chance)) & ~must_lose
        if must_win.any() or must_lose.any():
            likelihood = np.where(must_win, chance, 1) * np.where(must_lose, 1 - chance, 1)
            self._weight *= (likelihood * ~(must_win & must_lose)).prod(axis=1)
        self.results[ending, column] = np.where(won[listed] == is_home, WIN, LOSS)
        return np.asarray(won)

    def _chance(self, first: Ints, second: Ints, site: int) -> Floats:
        if first is not self._series:  # the games of a series share their chances
            self._series, self._by_site = first, {}
        if site not in self._by_site:
            position = self.simulation.position
            win, _, loss = self.scenarios.later.chances(position[first], position[second], site)
            self._by_site[site] = win / (win + loss)
        return self._by_site[site]
