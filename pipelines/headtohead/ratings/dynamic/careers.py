"""What the schedule alone says of teams and players: experience, absence, and who starts."""

from dataclasses import dataclass

import numpy as np

from headtohead.ratings.data.comparisons import Floats, Ints

NOBODY = 0  # in place of a player who is not named
RECENT_STARTS = 5  # the window for spotting a stand-in and averaging a rotation
KEEPS_PLACE = 0.6  # where more starters than this start again, the last one is assumed
NEWCOMER_FADE = 0.7  # from one season to the next


class Appearances:
    """The days on which each team or player had a game."""

    def __init__(self, who: Ints, day: Ints) -> None:
        self._span = int(day.max()) + 2
        self._keys = np.sort(self._key(who, day), axis=None)
        self._starts = np.searchsorted(self._keys, np.arange(who.max() + 1) * self._span)

    def before(self, who: Ints, day: Ints) -> Ints:
        """Count the games on earlier days. That day's own would give a knockout's winner away."""
        return np.searchsorted(self._keys, self._key(who, day)) - self._starts[who]

    def days_idle(self, who: Ints, day: Ints) -> Floats:
        """Count the days since the last earlier game, which are infinite at a debut."""
        count = self.before(who, day)
        last = self._keys[self._starts[who] + count - 1]
        return np.where(count > 0, self._key(who, day) - last, np.inf)

    def _key(self, who: Ints, day: Ints) -> Ints:
        return who.astype(np.int64) * self._span + day


def newness(team: Ints, season: Ints) -> Floats:
    """Give 1 in a season that a team joins after missing the one before, and then less and less.

    Seasons are numbered from 0, and the teams of that first one are not new.
    """
    span = int(season.max()) + 2
    keys, which = np.unique(team.astype(np.int64) * span + season, return_inverse=True)
    joins = np.diff(keys, prepend=-2) > 1
    joined = keys[np.maximum.accumulate(np.arange(len(keys)) * joins)]
    weights: Floats = np.where(joined % span > 0, NEWCOMER_FADE ** (keys - joined), 0)[which]
    return weights


@dataclass(frozen=True)
class LineUps:
    """Who fills one role. Arrays are games x sides, and the first two add an axis of candidates."""

    players: Ints
    shares: Floats  # each candidate's chance of starting
    stand_in: Floats  # from 0 for a player who started all of the team's recent games, to 1


class Starts:
    """Each team's named starters in one role. Arrays are games x sides, in the order of play."""

    def __init__(self, named: Ints, team: Ints, season: Ints) -> None:
        self._team, self._listed = team, named != NOBODY
        order = np.argsort(team, axis=None, kind="stable")
        starts = order[self._listed.ravel()[order]]  # team by team, in the order of play
        # Place 0 stands for a start from before any team's first.
        self._starter, self._start_team, start_season = (
            np.r_[NOBODY, np.broadcast_to(values, team.shape).ravel()[starts]].astype(np.int32)
            for values in (named, team, season)
        )
        latest = np.empty(team.size, dtype=np.int32)
        latest[order] = np.cumsum(self._listed.ravel()[order])
        self._latest = latest.reshape(team.shape)

        previous = self._recent(self._latest - self._listed, 1)[..., 0]
        chances = np.cumsum((self._listed & (previous != NOBODY)).sum(axis=1))
        kept = np.cumsum((self._listed & (previous == named)).sum(axis=1))
        this_season = start_season[self._latest] == season
        self._last_again = (kept > KEEPS_PLACE * chances)[:, None] & this_season

    def assumed(self) -> Ints:
        """Give each game's starter, named or assumed; NOBODY where several are as likely."""
        last = self._recent(self._latest, 1)[..., 0]
        return np.where(self._listed | self._last_again, last, NOBODY)

    def line_ups(self, *, after: bool) -> LineUps:
        """Give each game's line-up, or the one that its teams are expected to field next."""
        players = self._recent(self._latest, RECENT_STARTS)
        recent = self._recent(self._latest - (self._listed & (not after)), RECENT_STARTS)
        players[self._last_again | (self._listed & (not after)), 1:] = NOBODY
        shares = (players != NOBODY) / np.maximum((players != NOBODY).sum(-1, keepdims=True), 1)
        known = (recent != NOBODY).sum(axis=-1, keepdims=True)
        by_others = known - (players[..., None] == recent[..., None, :]).sum(axis=-1)
        return LineUps(players, shares, np.sum(shares * by_others / np.maximum(known, 1), axis=-1))

    def _recent(self, last: Ints, count: int) -> Ints:
        places = np.maximum(last[..., None] - np.arange(count, dtype=np.int32), 0)
        own = self._start_team[places] == self._team[..., None]
        return np.where(own, self._starter[places], NOBODY)
