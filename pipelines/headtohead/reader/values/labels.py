"""The ways in which a cell says who won."""

import re
from collections.abc import Collection, Iterator
from enum import IntEnum

from headtohead.names import name_key
from headtohead.reader.formats.sheets import header_key
from headtohead.reader.layouts.headers import FAMILIES, readings
from headtohead.reader.values.cells import fold
from headtohead.reader.values.numbers import NO, NOT_PLAYED, YES, as_number


class Outcome(IntEnum):
    """Signed like the first side's margin."""

    SECOND = -1
    TIE = 0
    FIRST = 1
    UNPLAYED = 2
    UNKNOWN = 3


FIRST, SECOND, TIE, UNPLAYED, UNKNOWN = (
    Outcome[name] for name in ("FIRST", "SECOND", "TIE", "UNPLAYED", "UNKNOWN")
)

_TIE = re.compile(
    r"(tie[ds]?|draws?|drawn)([ _(].*)?|match (tied|drawn)|[dtx=]|a ?= ?b|equal|even|same|level|"
    r"both|neither|both[ _]?(bad|good)|no preference|remis|unentschieden|empate|nul|pareggio"
)
_VERDICTS = {
    **dict.fromkeys(("w", "win", "wins", "won", "victory", "otw", "sow", ">", *YES), FIRST),
    **dict.fromkeys(
        ("l", "loss", "lose", "loses", "lost", "defeat", "otl", "sol", "<", *NO), SECOND
    ),
}
_POINTS = r"(1/2|\.5|\d{1,9}(?:\.5)?)"
_KICKS = r"\((\d\d?)\)"
_SCORELINE = re.compile(
    rf"(?:{_KICKS} ?)?{_POINTS}(?: ?{_KICKS})? ?[-:x] ?(?:{_KICKS} ?)?{_POINTS}(?: ?{_KICKS})?"
    r"(?:,? ?\(?(?:\d?ot|so|aet|a\.e\.t\.|et|ft)\)?| \(\d+[-:]\d+\))?"
    r"(?:,? \(?(\d\d?)[-:](\d\d?) ?(?:on )?p(?:ens?|enalties)?\.?\)?)?"
)
_LETTER_AND_SCORE = re.compile(r"([wltd])(,? ?\d+ ?- ?\d+.*|[-/ ]\(?(wo|\d?ot|so)\)?|/[wld])")


def is_tie(value: str) -> bool:
    return bool(_TIE.fullmatch(name_key(value)))


def is_result(value: str) -> bool:
    """Whether a cell could be a result under any headers."""
    if (number := as_number(value)) is not None:
        return number in (-1, 0, 0.5, 1, 2)
    return any(word_outcome(value, family, False, ()) != UNKNOWN for family in FAMILIES)


def scoreline(value: str) -> tuple[float, float, Outcome] | None:
    """Read "2-1", "½-½" or, with a shootout, "(4) 1-1 (3)" and "1(4)-1(3)"."""
    match = _SCORELINE.fullmatch(fold(value.replace("½", ".5")))
    if not match:
        return None
    one, two = (float(match[i].replace("1/2", ".5")) for i in (2, 5))
    shootout = (match[1] or match[3] or match[7], match[4] or match[6] or match[8])
    deciding = tuple(map(int, shootout)) if one == two and all(shootout) else (one, two)
    return one, two, Outcome((deciding[0] > deciding[1]) - (deciding[0] < deciding[1]))


def word_outcome(value: str, family: str, reverse: bool, column: Collection[str]) -> Outcome:
    """Read a label that is not a number. The rest of the `column` tells what L and T stand for."""
    word = name_key(value)
    if lettered := _LETTER_AND_SCORE.fullmatch(word):
        return {"w": FIRST, "l": SECOND}.get(lettered[1], TIE)
    if score := scoreline(value):
        return score[2]
    if word in NOT_PLAYED and not (word == "v" and family == "home"):
        return UNPLAYED
    if word == "t" and "f" in column:
        return FIRST
    if not (word == "l" and "w" in column) and (side := _side(word, family)) is not None:
        return SECOND if side != reverse else FIRST
    if is_tie(word):
        return TIE
    if word in _VERDICTS:
        return _VERDICTS[word]
    # The sides in other words than the headers', where those cannot be taken for a name.
    others = ["first", "1"] + ["home"] * (family != "a") + ["left"] * (len(word) > 1)
    for other in others:
        if (side := _side(word, other)) is not None:
            return SECOND if side else FIRST
    return UNKNOWN


def _side(word: str, family: str) -> int | None:
    """Read "A", "model_a", "home win", "left is better" or "A>B" as side 0 or 1."""
    key = header_key(re.sub(r" ?>.*| (is )?better$", "", word))
    sides = {
        sided.side
        for sided in readings(key)
        if sided.family == family and sided.kind in ("name", "wins") and sided.rest != key
    }
    return sides.pop() if len(sides) == 1 else None


def number_codings(
    used: set[float], family: str, names_the_winner: bool
) -> Iterator[tuple[dict[float, Outcome], bool]]:
    """Yield each way to code results as numbers, and whether it is unambiguous here."""
    picks_a_side = names_the_winner and 0.5 not in used
    if family == "0" and picks_a_side:
        yield {0: FIRST, 1: SECOND}, True
    yield {1: FIRST, 2: SECOND, 1.5: TIE}, True
    yield {1: FIRST, 0: SECOND, 0.5: TIE}, not picks_a_side and family != "0"
    yield {1: FIRST, -1: SECOND, 0: TIE}, not picks_a_side and -1 in used
    yield {1: FIRST, 2: SECOND, 0: TIE}, picks_a_side and family == "1" and 2 in used
    yield {0: FIRST, 1: SECOND, 0.5: TIE, 2: TIE}, False
    yield {2: FIRST, 0: SECOND, 1: TIE}, False
    yield {3: FIRST, 0: SECOND, 1: TIE}, False
