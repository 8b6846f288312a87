"""Logs of team and opponent, which often list each game once for each side."""

import numpy as np

from headtohead.ratings.data.comparisons import Flags
from headtohead.reader.values.cells import Rows
from headtohead.reader.values.names import Sides
from headtohead.reader.values.outcomes import Tally


def second_listings(rows: Rows, sides: Sides, tally: Tally, at_home: Flags, away: Flags) -> Flags:
    """Mark one row of each mirrored pair, provided that every game is listed from both sides.

    A game against a team with no log of its own has no mirror image, and needs none.
    """
    logged = np.bincount(sides.first, minlength=len(sides.teams)) > 0
    mutual = logged[sides.second]
    later = mutual & (sides.first > sides.second)
    earlier = mutual & ~later
    # Undated, a win and a loss could as well be two games; a long run of mirror images cannot.
    enough = 1 if "date" in rows else 5
    if not enough <= later.sum() == earlier.sum():
        return np.zeros(len(rows), bool)
    host = at_home.astype(np.int8) - 2 * away
    shared = [tally.ties, *([rows["date"].codes] if "date" in rows else [])]
    seen = np.array([sides.first, sides.second, tally.first_wins, tally.second_wins, host, *shared])
    mirrored = np.array([seen[1], seen[0], seen[3], seen[2], -host, *shared])
    one, other = seen[:, earlier], mirrored[:, later]
    return later & np.array_equal(one[:, np.lexsort(one)], other[:, np.lexsort(other)])
