"""Games in the order in which they are forecast and learnt from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Comparisons, Flags, Ints

BLOCK = 64  # events filtered at once: fewer pay Python's overhead, more pay for a larger matrix


@dataclass(frozen=True)
class Timeline:
    """An event forecasts a game, reveals its result, or (nearly always) does both."""

    game: Ints  # a row of the Comparisons
    day: Ints
    season: Ints
    forecasts: Flags
    reveals: Flags

    @classmethod
    def dated(cls, games: Comparisons) -> Self:
        """Forecast each game on its day, and reveal it on the day when it ended."""
        day, known = game_days(games)
        season = seasons_of(games)
        played = games.played > 0
        _require_seasons_in_turn(day[played], season[played])

        # A day that overflows a block is all forecast before any of it is revealed.
        _, which, events_that_day = np.unique(
            np.r_[day, known[known > day]], return_inverse=True, return_counts=True
        )
        crowded = events_that_day[which[: len(day)]] > BLOCK
        apart = played & (crowded | (known > day))
        game = np.r_[np.arange(len(day)), np.flatnonzero(apart)]
        day = np.r_[day, known[apart]]
        reveals = np.r_[played & ~apart, np.ones(apart.sum(), dtype=bool)]
        order = np.lexsort((games.second[game], games.first[game], reveals, season[game], day))
        return cls(
            game=game[order],
            day=day[order],
            season=np.maximum.accumulate(season[game[order]]),
            forecasts=order < len(played),
            reveals=reveals[order],
        )

    @classmethod
    def timeless(cls, games: Comparisons) -> Self:
        """Take the games as one season, in a mixed order that ignores how they were listed."""
        assert games.margin is not None
        played = games.played > 0
        listed = np.lexsort(
            (games.first_wins, games.margin, games.at_home, games.second, games.first)
        )
        mixed = np.random.default_rng(0).permutation(listed[played[listed]])
        game = np.r_[mixed, np.flatnonzero(~played)]
        return cls(
            game=game,
            day=np.arange(len(game)),
            season=np.full(len(game), seasons_of(games).max()),
            forecasts=np.ones(len(game), dtype=bool),
            reveals=played[game],
        )

    def blocks(self) -> list[slice]:
        """Cut the events at each new season, and otherwise between days wherever possible."""
        day_start = np.searchsorted(self.day, self.day)
        season_end = np.searchsorted(self.season, self.season, side="right")
        blocks, start = [], 0
        while start < len(self.game):
            stop = min(start + BLOCK, int(season_end[start]))
            if stop < season_end[start] and day_start[stop] > start:
                stop = int(day_start[stop])
            blocks.append(slice(start, stop))
            start = stop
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
