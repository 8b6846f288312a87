"""Which side, if either, was at home."""

import numpy as np
from numpy.typing import NDArray

from headtohead.reader.values.cells import Rows, fold
from headtohead.reader.values.names import Sides, name_key
from headtohead.reader.values.numbers import MISSING, NO, YES

FIRST_HOSTS, NOBODY_HOSTS, SECOND_HOSTS = 1, 0, -1
LOCATIONS = {
    **dict.fromkeys(("h", "home", "vs", "vs.", "v"), FIRST_HOSTS),
    **dict.fromkeys(("a", "away", "@", "at", "road", "r", "visitor"), SECOND_HOSTS),
    **dict.fromkeys(("n", "neutral", "neutral site"), NOBODY_HOSTS),
}
# Under these headers stands whether the first side hosts, or the name of the side that does.
HOST_HEADERS = ("ishome", "athome", "home", "host", "hometeam")


def read_hosts(rows: Rows, header: str, sides: Sides) -> NDArray[np.int8]:
    words = {fold(value) for value in rows["location"].values} - MISSING
    meanings = dict(LOCATIONS)
    if words & {"h", "home"}:
        meanings["v"] = SECOND_HOSTS
    else:  # Sports Reference marks only the games that were not at home.
        meanings |= dict.fromkeys(MISSING, FIRST_HOSTS)
    if header in HOST_HEADERS:
        if words & {name_key(team) for team in sides.teams} - YES - NO:
            first, second = sides.named_in(rows["location"])
            return first.astype(np.int8) - second
        if words <= YES | NO:
            meanings = dict.fromkeys(YES, FIRST_HOSTS) | dict.fromkeys(NO, SECOND_HOSTS)

    def host(value: str) -> int:
        if fold(value) not in meanings:
            raise ValueError("is not a location that I know (H, A, N, @, home, away, neutral).")
        return meanings[fold(value)]

    return rows.interpret("location", host, np.int8)
