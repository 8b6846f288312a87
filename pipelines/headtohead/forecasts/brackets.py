"""Single elimination: each team's chances round by round, and simulated tournaments."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from headtohead.errors import HeadToHeadError
from headtohead.forecasts.posterior_draws import matched_draws, random_draws
from headtohead.forecasts.series import chances_by_game, series_chances
from headtohead.leagues.playoffs import AT_HOME, AWAY, bracket_order
from headtohead.leagues.records import adding
from headtohead.ratings.data.comparisons import Floats, Ints, Table
from headtohead.ratings.fit import Fit
from headtohead.ratings.inference.draws import Draws

MOST_SIMULATED_GAMES = 10_000_000
_ROUND_NAMES = {1: "champion", 2: "final", 4: "semifinal", 8: "quarterfinal"}


@dataclass(frozen=True)
class Bracket:
    """Seeds count from 0, and the draw is fixed: 1 meets 2 in the final if both get there."""

    teams: Ints  # positions in the fit's teams, by seed
    host: int | None = None  # a position too; at home whenever it plays
    higher_seed_hosts: bool = False
    hosted_games: tuple[bool, ...] = (True,)

    @cached_property
    def slots(self) -> Ints:
        """The seeds from the top of the draw to the bottom. One past the last team is a bye."""
        return bracket_order(len(self.teams))

    @property
    def rounds(self) -> list[str]:
        """Name the rounds, and end with "champion"."""
        left = (len(self.slots) >> played for played in range(len(self.slots).bit_length()))
        return [_ROUND_NAMES.get(teams, f"round_of_{teams}") for teams in left]

    def chances(self, fit: Fit) -> Floats:
        """Give the chance of reaching each round, as rounds x seeds."""
        pairs = len(self.teams) ** 2 // 2
        batches = matched_draws(fit, self.teams, pairs * len(self.hosted_games))
        chances: Floats = np.mean([self._chances_in(draws) for draws in batches], axis=0)
        return chances

    def draws(self, fit: Fit, count: int, seed: int) -> Table:
        """Play `count` tournaments, and list their games. Teams are given by seed, or -1."""
        games = (len(self.teams) - 1) * len(self.hosted_games)
        if count * games > MOST_SIMULATED_GAMES:
            raise HeadToHeadError(
                f"{count:,} draws of this bracket could run to {count * games:,} games, and the "
                f"limit is {MOST_SIMULATED_GAMES:,}. Ask for {MOST_SIMULATED_GAMES // games:,}."
            )
        generator = np.random.default_rng(seed)
        parts, done = [], 0
        for draws in random_draws(fit, count, generator, games):
            part = self._play(draws, generator)
            parts.append({**part, "draw": part["draw"] + done})
            done += len(draws.parameters)
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _sites(self, higher: Ints, lower: Ints) -> Ints:
        if self.higher_seed_hosts:
            return np.full(higher.shape, AT_HOME)
        is_host = self.teams == self.host
        sites: Ints = AT_HOME * is_host[higher] + AWAY * is_host[lower]
        return sites

    def _game_chances(self, draws: Draws, higher: Ints, lower: Ints) -> list[Floats]:
        sites = self._sites(higher, lower)
        first, second = self.teams[higher], self.teams[lower]
        return chances_by_game(draws, first, second, sites, self.hosted_games)

    def _chances_in(self, draws: Draws) -> Floats:
        size = len(self.teams)
        slot = np.argsort(self.slots)[:size]
        alive = np.ones((len(draws.parameters), size))
        reached = [alive.mean(axis=0)]
        for played in range(len(self.rounds) - 1):
            # Two seeds can meet only in the round that joins their parts of the draw.
            part = slot >> played
            higher, lower = np.nonzero(np.triu(part[:, None] == part ^ 1))
            meet = alive[:, higher] * alive[:, lower]
            upset = meet * (1 - series_chances(self._game_chances(draws, higher, lower)))
            alive = alive - upset @ adding(higher, size) - (meet - upset) @ adding(lower, size)
            alive = np.maximum(alive, 0)
            reached.append(alive.mean(axis=0))
        return np.array(reached)

    def _play(self, draws: Draws, generator: np.random.Generator) -> Table:
        alive = np.tile(self.slots, (len(draws.parameters), 1))
        rounds = []
        for number in range(1, len(self.rounds)):
            pairs = np.sort(alive.reshape(len(draws.parameters), -1, 2))
            alive = pairs[..., 0].copy()
            contested = np.flatnonzero(pairs[0, :, 1] < len(self.teams))
            higher, lower = pairs[:, contested, 0], pairs[:, contested, 1]
            chances = np.stack(self._game_chances(draws, higher, lower), axis=-1)
            won = generator.random(chances.shape) < chances
            needed = won.shape[-1] // 2 + 1
            alive[:, contested] = np.where(won.sum(axis=-1) >= needed, higher, lower)

            lead_before = np.maximum(won.cumsum(axis=-1) - won, (~won).cumsum(axis=-1) - ~won)
            draw, match, game = np.nonzero(lead_before < needed)
            higher, lower, won = higher[draw, match], lower[draw, match], won[draw, match, game]
            site = self._sites(higher, lower) * np.where(self.hosted_games, 1, -1)[game]
            columns = {
                "draw": draw + 1,
                "round_number": np.full(len(draw), number),
                "slot": contested[match] + 1,
                "game": game + 1,
                "higher_seed": higher,
                "lower_seed": lower,
                "host": np.select([site == AT_HOME, site == AWAY], [higher, lower], -1),
                "winner": np.where(won, higher, lower),
                "loser": np.where(won, lower, higher),
                "series_winner": alive[draw, contested[match]],
            }
            rounds.append({name: values.astype(np.int32) for name, values in columns.items()})
        order = np.argsort(np.concatenate([games["draw"] for games in rounds]), kind="stable")
        return {name: np.concatenate([games[name] for games in rounds])[order] for name in columns}
