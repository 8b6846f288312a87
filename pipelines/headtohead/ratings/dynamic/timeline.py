"""Games in the order in which they are forecast and learnt from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Comparisons, Flags, Ints

# Events filtered at once: fewer pay Python's overhead, and more pay for a larger matrix.
SMALLEST_BLOCK, LARGEST_BLOCK = 8, 64


@dataclass(frozen=True)
class Timeline:
    """An event forecasts a game, reveals its result, or (nearly always) does both."""

    game: Ints  # a row of the Comparisons
    day: Ints
    season: Ints
    forecasts: Flags
    reveals: Flags
    whole_days: bool  # whether a block is one day, however many games it has

    @classmethod
    def dated(cls, games: Comparisons, *, whole_days: bool, postpone: bool) -> Self:
        """Forecast each game on its day, and reveal it on the day when it ended.

        With `postpone`, an unplayed game follows all results, whatever its date, unless it
        belongs to a season that is over.
        """
        (day, known), season, played = game_days(games), seasons_of(games), games.played > 0
        _require_seasons_in_turn(day[played], season[played])
        rows = np.arange(len(day))
        if postpone:
            day = np.where(played, day, np.maximum(day, known[played].max() + 1))
            rows = rows[played | (season >= season[played].max())]

        # A day that overflows a block is all forecast before any of it is revealed.
        apart = played & (known > day)
        if not whole_days:
            _, which, count = np.unique(
                np.r_[day, known[apart]], return_inverse=True, return_counts=True
            )
            apart |= played & (count[which[: len(day)]] > LARGEST_BLOCK)
        game = np.r_[rows, np.flatnonzero(apart)]
        day = np.r_[day[rows], known[apart]]
        reveals = np.r_[(played & ~apart)[rows], np.ones(apart.sum(), dtype=bool)]
        late = np.where(postpone & ~played[game], season[game] - season.min() + 1, 0)
        order = np.lexsort(
            (games.second[game], games.first[game], reveals, season[game], day, late)
        )
        return cls(
            game=game[order],
            day=np.maximum.accumulate(day[order]),
            season=np.maximum.accumulate(season[game[order]]),
            forecasts=order < len(rows),
            reveals=reveals[order],
            whole_days=whole_days,
        )

    @classmethod
    def timeless(cls, games: Comparisons, *, whole_days: bool) -> Self:
        """Take the games as one season, in a mixed order that ignores how they were listed."""
        assert games.margin is not None
        played = games.played > 0
        listed = np.lexsort(
            (games.first_wins, games.margin, games.at_home, games.second, games.first)
        )
        mixed = np.random.default_rng(0).permutation(listed[played[listed]])
        game = np.r_[mixed, np.flatnonzero(~played)]
        games_a_day = len(games.teams) // 4 + 1 if whole_days else 1
        return cls(
            game=game,
            day=np.arange(len(game)) // games_a_day + ~played[game],
            season=np.full(len(game), seasons_of(games).max()),
            forecasts=np.ones(len(game), dtype=bool),
            reveals=played[game],
            whole_days=whole_days,
        )

    @cached_property
    def clock(self) -> Ints:
        """The days that have passed within seasons. Abilities drift only on those."""
        return np.cumsum(np.r_[0, np.diff(self.day) * (np.diff(self.season) == 0)])

    @cached_property
    def turn(self) -> Ints:
        """For each event, its game's place in the order in which games begin."""
        place = np.zeros(self.game.max() + 1, dtype=int)
        place[self.game[self.forecasts]] = np.arange(self.forecasts.sum())
        return place[self.game]

    @cached_property
    def results_before(self) -> Ints:
        return np.cumsum(np.r_[0, self.reveals])

    @property
    def past(self) -> int:
        """The number of events up to the last result."""
        return int(np.searchsorted(self.results_before, self.results_before[-1]))

    def of_season(self, season: int) -> slice:
        return slice(*np.searchsorted(self.season, [season, season + 1]).tolist())

    def blocks(self, events: int) -> list[slice]:
        """Cut the first events at each new season, and otherwise between days where possible.

        Early blocks are small, because the filter learns most from its first results.
        """
        day_start = np.searchsorted(self.day, self.day[:events])
        day_end = np.searchsorted(self.day, self.day[:events], side="right")
        season_end = np.searchsorted(self.season, self.season[:events], side="right")
        blocks, start = [], 0
        while start < events:
            stop, end = day_end[start], min(season_end[start], events)
            if not self.whole_days:
                wanted = start + min(max(start // 3, SMALLEST_BLOCK), LARGEST_BLOCK)
                whole = end if wanted >= end else day_start[wanted]
                stop = min(max(stop, whole), start + LARGEST_BLOCK)
            blocks.append(slice(start, int(min(stop, end))))
            start = blocks[-1].stop
        return blocks


def _require_seasons_in_turn(day: Ints, season: Ints) -> None:
    order = np.lexsort((season, day))
    for earlier in np.flatnonzero(np.diff(season[order]) < 0)[:1]:
        one, other = (
            f"season {season[row]} on {np.datetime64(int(day[row]), 'D')}"
            for row in order[earlier : earlier + 2]
        )
        raise ModelError(
            f"A dynamic model needs seasons that follow one another, but a game of {one} "
            f"comes before one of {other}."
        )


def seasons_of(games: Comparisons) -> Ints:
    return np.zeros(len(games.first), dtype=int) if games.season is None else games.season


def game_days(games: Comparisons) -> tuple[Ints, Ints]:
    """Number the day on which each game begins, and the day on which its result is known."""
    played = games.played > 0
    undated = np.ones_like(played) if games.date is None else np.isnat(games.date)
    if games.date is None or undated.all() or (undated & played).any():
        raise ModelError(
            "Going through the games in order needs a date for every game, and "
            f"{(undated & played).sum():,} of {played.sum():,} have none."
        )
    date = np.where(undated, games.date[~undated].min(), games.date)
    known_on = date if games.known_on is None else np.fmax(date, games.known_on)
    return date.astype("datetime64[D]").astype(int), known_on.astype("datetime64[D]").astype(int)
