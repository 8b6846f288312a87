"""Which side, if either, was at home."""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from headtohead.names import name_key
from headtohead.ratings.data.comparisons import Flags
from headtohead.reader.values.cells import Rows, fold
from headtohead.reader.values.names import Sides
from headtohead.reader.values.numbers import MISSING, NO, YES
from headtohead.reader.values.statuses import understood

HOSTS = {"home": 1, "away": -1, "neutral": 0}  # by where the first side played
LOCATIONS = {
    **dict.fromkeys(("h", "home", "vs", "v", "versus"), "home"),
    **dict.fromkeys(("a", "away", "@", "at", "road", "r", "visitor"), "away"),
    **dict.fromkeys(("n", "neutral", "neutral site"), "neutral"),
}
# These headers' columns say whether the first side hosts, or name the side that does.
HOST_HEADERS = ("ishome", "athome", "washome", "home", "host", "hometeam")
MATCHUP = re.compile(r"(.+?) (@|at|vs?\.?|versus) (.+)", re.IGNORECASE)


def location_word(value: str) -> str:
    """Take the "@" from "BOS @ NYK"."""
    matchup = MATCHUP.fullmatch(value)
    return name_key(matchup[2] if matchup else value)


def read_hosts(
    rows: Rows, header: str, sides: Sides, labels: Mapping[str, str]
) -> NDArray[np.int8]:
    words = set(map(location_word, rows["location"].values)) - MISSING
    meanings = dict(LOCATIONS)
    if words & {"h", "home"}:
        meanings["v"] = "away"
    else:  # Sports Reference marks only the games that were not at home.
        meanings |= dict.fromkeys(MISSING, "home")
    if "-1" in words:
        meanings = {"1": "home", "-1": "away", "0": "neutral"}
    elif header in HOST_HEADERS:
        if words & {name_key(team) for team in sides.teams} - YES - NO:
            first, second = sides.named_in(rows["location"])
            return first.astype(np.int8) - second
        if words <= YES | NO:
            meanings = dict.fromkeys(YES, "home") | dict.fromkeys(NO, "away")
    where = understood(rows, "location", lambda v: meanings.get(location_word(v)), HOSTS, labels)
    return rows["location"].spread([HOSTS[where[v]] for v in rows["location"].values], np.int8)


def read_neutral(rows: Rows) -> Flags:
    # A lone N marks a neutral site, unless the column also says Y.
    spelled = {fold(value) for value in rows["neutral"].values}
    n_is_neutral = len(spelled) > 1 and spelled & (YES | NO) == {"n"}

    def flag(value: str) -> bool:
        word = fold(value)
        if word in YES or word in ("x", "neutral") or (word == "n" and n_is_neutral):
            return True
        if word in NO or word in MISSING or word in ("h", "home"):
            return False
        raise ValueError("does not say whether the site was neutral (true, false, yes, no, 1, 0).")

    return rows.interpret("neutral", flag, bool)
