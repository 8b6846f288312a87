"""What every model is fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Names = NDArray[np.object_]
Table = dict[str, NDArray[Any]]  # columns of one length; NaN or None where a value is missing

# What the order of the two sides means: home and away, listed first and second, or nothing.
Sides = Literal["venues", "listed", "unordered"]


@dataclass(frozen=True)
class Comparisons:
    """Played games. A row is one game or a count of like games, and pairings may repeat."""

    teams: Names  # ids, sorted
    first: Ints  # positions in `teams`
    second: Ints
    first_wins: Floats
    second_wins: Floats
    ties: Floats
    at_home: Flags  # the first side is at home; the second never is
    sides: Sides = "venues"
    partners: Ints | None = None  # in doubles, rows x sides: a second player, or -1 for none

    # Covariates by name: floats where numeric, otherwise text.
    columns: Table = field(default_factory=dict)
    judge: Names | None = None
    prompt: Names | Ints | None = None  # the task that a vote was on, or its code; -1 if blank
    overtime: Flags | None = None  # decided in overtime or a shootout

    # For models of form, which need a row per game.
    date: NDArray[np.datetime64] | None = None
    known_on: NDArray[np.datetime64] | None = None  # the day a suspended game ended, or `date`
    season: Ints | None = None
    margin: Floats | None = None  # the first side's score minus the second's
    franchises: Mapping[str, str] = field(default_factory=dict)

    # Facts about teams, who need not all have played.
    team_data: Table | None = None  # the first column is the team
    neighbours: tuple[Names, Names] | None = None  # the two ends of each edge

    @property
    def played(self) -> Floats:
        """The number of games in each row."""
        return self.first_wins + self.second_wins + self.ties

    @property
    def members(self) -> Ints:
        """Rows x sides x players, as positions in `teams`; -1 fills the row of a smaller side."""
        leads = np.stack([self.first, self.second], axis=1)
        return leads[:, :, None] if self.partners is None else np.dstack([leads, self.partners])

    @property
    def uneven(self) -> bool:
        """Whether two players ever face one."""
        return self.partners is not None and bool(np.not_equal(*(self.partners < 0).T).any())

    def by_side(self, values: Floats) -> Floats:
        """Add up a value of each team, as sides x rows."""
        return np.asarray(np.append(values, 0)[self.members].sum(axis=2).T)

    def renumbered(self, teams: Names, position: Ints) -> "Comparisons":
        """The same games among other `teams`, in which each of ours has this `position`."""
        partners = None if self.partners is None else np.append(position, -1)[self.partners]
        first, second = position[self.first], position[self.second]
        return replace(self, teams=teams, first=first, second=second, partners=partners)

    def by_team(self, as_first: Floats, as_second: Floats) -> Floats:
        """Add up, for each team, a value from the rows that list it first and one from the rest."""
        totals = np.zeros(len(self.teams))
        totals += np.bincount(self.first, as_first, len(totals))
        totals += np.bincount(self.second, as_second, len(totals))
        if self.partners is not None:
            for partner, values in zip(self.partners.T, (as_first, as_second), strict=True):
                totals += np.bincount(partner + 1, values, len(totals) + 1)[1:]
        return totals
