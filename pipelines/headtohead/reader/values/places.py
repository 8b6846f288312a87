"""Places in a race or on a ballot, as people write them."""

import math
import re

from headtohead.ratings.data.comparisons import Floats
from headtohead.reader.values.cells import Rows, fold
from headtohead.reader.values.numbers import MISSING, number_reader

UNPLACED, ABSENT = math.inf, -math.inf  # and NaN is a blank

_NOT_FINISHED = re.compile(
    r"dnf|dq|dsq|disq(ualified)?|ret(ired|d)?|r|nc|nf|out|lap(ped)?|otl|unplaced|unranked|pu|f|ur"
    "|fell|pulled up|did not finish|not classified"
)
_NOT_STARTED = re.compile(
    r"dns|dnq|dnp|dnpq|wd|w|withdrawn|withdrew|scr|scratched|nr|absent|did not start"
)
_ORDINAL = re.compile(r"(?:[=#pt]|t-)? ?(\d+) ?(?:st|nd|rd|th|\.)? ?[=t]?")
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)")


def read_places(rows: Rows, name: str, highest_wins: bool = False) -> Floats:
    """Read places, times or scores as numbers that are lower for the better entrant."""
    number = number_reader(rows[name].values)
    has_clocks = any(map(_CLOCK.fullmatch, rows[name].values))

    def place(value: str) -> float:
        word = fold(value)
        if word in MISSING:
            return math.nan
        if _NOT_FINISHED.fullmatch(word.rstrip(".")):
            return UNPLACED
        if _NOT_STARTED.fullmatch(word.rstrip(".")):
            return ABSENT
        if has_clocks and word.startswith("+"):
            raise ValueError("is a gap, among whole times. Give every entrant a time or a place.")
        if ordinal := _ORDINAL.fullmatch(word):
            figure = float(ordinal[1])
        elif clock := _CLOCK.fullmatch(word):
            figure = int(clock[1] or 0) * 3600 + int(clock[2]) * 60
            figure += float(clock[3].replace(",", "."))
        else:
            try:
                figure = number(value)
            except ValueError:
                raise ValueError(
                    "is not a place that I know (3, 3rd, T3, a time such as 1:02.5, DNF for one "
                    "who did not finish, or DNS for one who did not start)."
                ) from None
        return -figure if highest_wins else figure

    return rows.interpret(name, place, float)
