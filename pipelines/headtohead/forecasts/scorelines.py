"""Turn a game's chances into a result, with ties, overtime and a score like the league's own.

A side with chance p wins when a uniform roll u is below p. How close that was is

    s = min(a, b) / max(a, b),    a = p (1 − u),    b = (1 − p) u.

For a pairing with 4p(1 − p) = m, the league's mean, q = (1 − s²) / (1 + (4/m − 2) s + s²) is
uniform. The game takes the score at quantile q of the league's past decided games, sorted from
shootouts up to routs. So favourites win by more, and the league keeps its share of overtime.

A model without ties gives p as the expected share of a win. With r the league's share of ties,
the game is then tied with chance r · 4p(1 − p) / m, which comes equally from both sides.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from headtohead.leagues.records import Records, Scores
from headtohead.leagues.season import LOSS, TIE, WIN, Results, Schedule, Season
from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.model.likelihoods import ChanceArrays


@dataclass(frozen=True)
class Scorelines:
    how_won: Results  # past decided games, from the closest: WIN, OVERTIME_WIN or SHOOTOUT_WIN
    winning: Floats
    losing: Floats
    tied: Floats  # the scores of past ties
    tie_share: float  # of the games that are to be tied, beyond what the model ties
    evenness: float  # m

    @classmethod
    def like(cls, past: Schedule, typical: ChanceArrays, *, add_ties: bool) -> Self:
        """`typical` has the model's chances for a sample of the season's pairings."""
        decided, tied = past[past.result != TIE], past.home_score[past.result == TIE]
        how_won = np.minimum(decided.result, LOSS - decided.result)
        losing, winning = np.sort([decided.home_score, decided.away_score], axis=0)
        order = np.lexsort((winning - losing, -how_won))
        columns = how_won[order], winning[order], losing[order]
        if not len(decided):
            columns = np.array([WIN], dtype=np.int8), np.ones(1), np.zeros(1)
        evenness = np.mean(4 * typical.win * typical.loss / (typical.win + typical.loss) ** 2)
        share = len(tied) / max(len(past), 1) if add_ties else 0.0
        return cls(*columns, tied if len(tied) else np.zeros(1), share, max(float(evenness), 1e-6))

    def play(
        self,
        season: Season,
        chances: ChanceArrays,
        assumed: Mapping[int, int],
        generator: np.random.Generator,
    ) -> tuple[Records, Floats]:
        """Play the games to come, and give each ending a weight: the chance of what is assumed."""
        win, tie, loss = self._with_ties(chances)
        chance = win / np.maximum(win + loss, 1e-30)
        roll = generator.random(win.shape, dtype=np.float32)
        tied = np.zeros(win.shape, dtype=bool)
        if tie.any():
            tied = generator.random(win.shape, dtype=np.float32) < tie
        lost, weight = roll >= chance, np.ones(len(win))
        for game, result in assumed.items():
            weight *= {WIN: win, TIE: tie, LOSS: loss}[result][:, game]
            tied[:, game], lost[:, game] = result == TIE, result == LOSS
            low, high = (chance[:, game], 1) if result == LOSS else (0, chance[:, game])
            roll[:, game] = low + roll[:, game] * (high - low)

        def scores(endings: Ints | slice) -> Scores:
            like = self._like(chance[endings], roll[endings])
            winning, losing, level = self.winning[like], self.losing[like], tied[endings]
            home = np.where(lost[endings], losing, winning)
            away = np.where(lost[endings], winning, losing)
            any_tie = (roll[endings][level] * 2**20).astype(int) % len(self.tied)
            home[level] = away[level] = self.tied[any_tie]
            return home, away

        uses_overtime = season.rules.uses_overtime
        how_won = self.how_won.take(self._like(chance, roll)) if uses_overtime else np.int8(WIN)
        results = how_won + lost * (LOSS - 2 * how_won)
        results[tied] = TIE
        return Records(season, results, scores), weight

    def _like(self, chance: Floats, roll: NDArray[np.float32]) -> Ints:
        """Pick a past game of the same closeness."""
        both = chance * roll
        a, b = chance - both, roll - both
        s = np.minimum(a, b) / (np.maximum(a, b) + 1e-30)
        quantile = (1 - s * s) / (1 + (4 / self.evenness - 2 + s) * s)
        return np.asarray(quantile * (len(self.how_won) * (1 - 1e-6)), dtype=np.intp)

    def _with_ties(self, chances: ChanceArrays) -> ChanceArrays:
        if not self.tie_share:
            return chances
        win, _, loss = chances
        half = np.minimum(2 * self.tie_share / self.evenness * win * loss, np.minimum(win, loss))
        return ChanceArrays(win - half, 2 * half, loss - half)
