"""Races, ballots and other contests that put any number of entrants in order."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from headtohead.ratings.data.comparisons import Flags, Floats, Ints, Names, Table


@dataclass(frozen=True)
class Placings:
    """A row for each entrant of each contest, in any order."""

    teams: Names  # ids, sorted
    contest: Ints  # a code that a contest's rows share
    entrant: Ints  # positions in `teams`
    place: Floats  # lower is better, and equal is level; infinite for the unplaced
    judge: Names | None = None

    team_data: Table | None = None

    def take(self, rows: Flags) -> "Placings":
        """These rows, and only the teams in them."""
        present, entrant = np.unique_inverse(self.entrant[rows])
        return replace(
            self,
            teams=self.teams[present],
            contest=self.contest[rows],
            entrant=entrant,
            place=self.place[rows],
            judge=None if self.judge is None else self.judge[rows],
        )

    @cached_property
    def order(self) -> Ints:
        """The rows by contest, and each contest's best first."""
        return np.lexsort((self.entrant, self.place, self.contest))

    @cached_property
    def starts(self) -> Ints:
        """Where each contest begins in `order`."""
        return np.flatnonzero(np.diff(self.contest[self.order], prepend=-1))

    @property
    def sizes(self) -> Ints:
        return np.diff(self.starts, append=len(self.contest))

    @property
    def entered(self) -> Ints:
        """The contests of each team."""
        return np.bincount(self.entrant, minlength=len(self.teams))

    @property
    def firsts(self) -> Ints:
        """The first places of each team, outright or shared."""
        place = self.place[self.order]
        won = self.order[place == place[self.starts].repeat(self.sizes)]
        return np.bincount(self.entrant[won], minlength=len(self.teams))
