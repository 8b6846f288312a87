"""What follows from a side's being two players."""

from dataclasses import replace

import numpy as np

from headtohead.names import PARTNER_MARK
from headtohead.ratings.data.comparisons import Comparisons, Ints, Names


def in_order(games: Comparisons) -> Comparisons:
    """Put each side's lower id first, so that Ann/Bo and Bo/Ann are one side."""
    members = games.members
    members = np.where(members[..., 1:] < 0, members, np.sort(members, axis=2))
    return replace(games, first=members[:, 0, 0], second=members[:, 1, 0], partners=members[..., 1])


def side_names(teams: Names, members: Ints) -> Names:
    """Name each row of sides x members, as in Ann/Bo."""
    names: Names = teams[members[:, 0]]
    if members.shape[1] > 1:
        paired = members[:, 1] >= 0
        names[paired] += PARTNER_MARK + teams[members[paired, 1]]
    return names


def opponents(games: Comparisons) -> tuple[Ints, Ints, Ints]:
    """Every player of a first side against every player of the second, and their row."""
    members = games.members
    row, one, other = np.nonzero((members[:, 0, :, None] >= 0) & (members[:, 1, None, :] >= 0))
    return members[row, 0, one], members[row, 1, other], row


def inseparable(games: Comparisons) -> Names:
    """The pairs of whom neither ever plays without the other."""
    sides, teams = games.members.reshape(-1, 2), len(games.teams)
    player, partner = np.append(sides, sides[sides[:, 1] >= 0, ::-1], axis=0).T
    least, most = np.full(teams, teams), np.full(teams, -1)
    np.minimum.at(least, player, partner)
    np.maximum.at(most, player, partner)
    only, everyone = np.where(least == most, most, -1), np.arange(teams)
    found = (only > everyone) & (only[only] == everyone)
    return side_names(games.teams, np.column_stack([everyone, only])[found])
