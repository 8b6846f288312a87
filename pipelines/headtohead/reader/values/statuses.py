"""What a file says of a game beside its result: its status, its stage and any overtime."""

import re
from collections.abc import Callable, Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from headtohead.names import name_key, without_decimal
from headtohead.ratings.data.comparisons import Flags, Floats
from headtohead.reader.account import Account
from headtohead.reader.formats.sheets import header_key
from headtohead.reader.values.cells import Rows, fold, quoted
from headtohead.reader.values.numbers import MISSING, NO, YES

CALLED_OFF = re.compile(
    r"\b(postponed|ppd|cancell?ed|abandoned|not (played|started)|unplayed|scheduled|upcoming)\b"
)
# A game that was stopped or awarded has a winner whatever its score.
STOPPED = re.compile(
    r"\b(ret(ired|irement|d)?|walk ?over|w/o|wo|disq\w*|dq|dsq|def(ault(ed)?)?|"
    r"forfeit\w*|awarded|awd|withdr[ae]wn?)\b"
)
_STATUSES = {
    "played": re.compile(
        "(final|finished|complete|ended|fulltime|after|ft|gameover).*|f(ot|so|[0-9]+)?|off|over|post|"
        "played|done|closed|result|official|confirmed|valid|ok|normal|aet|aot|ap|pen|so|"
        "(check|stale)?mate|resign(ed)?|draw|outoftime|timeout"
    ),
    "unplayed": re.compile(
        "(postp|canc|aban|susp|sched|resched|delay|interrupt|notstart|notplay|inprog|inplay).*|"
        "ns|pst|ppd|abd|int|tb[adc]|timetobedefined|timed|upcoming|preview|pre(game)?|fut(ure)?|"
        "fixture|pending|open|created|started|nostart|live|crit|paused|[12]h|ht|halftime|q[1-4]|"
        "(first|second|1st|2nd)half|incomplete|unplayed|unfinished|void|invalid|aborted|noresult"
    ),
}
NUMBERED_ROUND = re.compile("(week|wk|round|rd|matchday|matchweek|gameweek|gw|md)?[0-9]{1,2}")
_STAGES = {
    "exhibition": re.compile(
        "pre(season)?[0-9]*|ex(h|hibition)?|friendly|spring(training)?|allstar.*"
    ),
    "post": re.compile(
        ".*(playoff|postseason|knockout|wildcard|superbowl|worldseries|eliminat|qualifier).*|"
        ".*finals?([0-9]|(1st|2nd|first|second)leg|leg[12]|replay)?|(roundof|last)[0-9]+|"
        "post|po|wc|div|con|sb|qf|sf|semis?|quarters?|playin.*|division(al)?(round|series)?|"
        "conf(erence)?champ.*|championship(game)?|(third|3rd)place.*|.*forthirdplace|bowl"
    ),
    "regular": re.compile("r|rs|reg|(regular|group|pool|league|roundrobin).*|season"),
}
_OVERTIME = {
    2: re.compile(r"\b(so[wl]?|shoot-?out|pens?|penalties|ap)\b|\(\d\d?\)"),
    1: re.compile(r"\b(\d?ot[\dwl]?|aot|aet|a\.e\.t|overtime|extra time)\b"),
}
OVERTIMES = np.array([None, "OT", "SO"], object)


def _first_match(patterns: Mapping[str, re.Pattern[str]], key: str) -> str | None:
    return next((meaning for meaning, pattern in patterns.items() if pattern.fullmatch(key)), None)


def status_of(value: str) -> str | None:
    word = fold(value)
    if word in MISSING or STOPPED.search(word):
        return "played"
    return _first_match(_STATUSES, re.sub("^(status|match|game(?!over))", "", header_key(value)))


def stage_of(value: str) -> str | None:
    return _first_match(_STAGES, header_key(value))


def overtime_of(value: str) -> int:
    """A position in OVERTIMES."""
    word = fold(value).replace("_", " ")
    return next((code for code, pattern in _OVERTIME.items() if pattern.search(word)), 0)


def is_regulation(value: str) -> bool:
    return fold(value) in MISSING | NO | {"reg", "regular", "regulation", "ft", "final"}


def understood(
    rows: Rows,
    role: str,
    usual: Callable[[str], str | None],
    meanings: Collection[str],
    labels: Mapping[str, str],
) -> dict[str, str]:
    """Give each value of a column one of the `meanings`, by its label or as usual, or else ask."""
    given = {name_key(label): meaning for label, meaning in labels.items() if meaning in meanings}
    cells = rows[role]
    found = {value: given.get(name_key(value)) or usual(value) or "" for value in cells.values}
    usual_meaning, *others = meanings
    rows.refuse(
        cells.where(lambda value: not found[value]),
        lambda row: (
            f"{quoted(cells[row])} is not a {role} that I know. Give it a meaning, as in --label "
            f'"{cells[row][:60]}={usual_meaning}" (or {" or ".join(others)}), or ignore the column '
            f"with --column {role}=."
        ),
    )
    return found


def read_unplayed(
    rows: Rows,
    header: str,
    scores: tuple[Floats, Floats] | None,
    labels: Mapping[str, str],
    account: Account,
) -> Flags:
    """Find the games that a status or a remark says were not played to the end."""
    unplayed = np.zeros(len(rows), bool)
    if "status" in rows:

        def usual(value: str) -> str | None:
            if "stat" not in header and fold(value) in YES | NO:  # under "completed" or "valid"
                called_off = bool(CALLED_OFF.search(header))
                return "played" if (fold(value) in YES) != called_off else "unplayed"
            return status_of(value)

        meaning = understood(rows, "status", usual, ("played", "unplayed"), labels)
        unplayed = rows["status"].where(lambda value: meaning[value] == "unplayed")
        account.took({value: "not played" for value in meaning if meaning[value] == "unplayed"})
    for role in _remarks(rows):
        unplayed |= _called_off(rows, role, scores, labels)
    return unplayed


def _remarks(rows: Rows) -> list[str]:
    return [role for role in rows.columns if role.startswith("remark")]


def _called_off(
    rows: Rows, role: str, scores: tuple[Floats, Floats] | None, labels: Mapping[str, str]
) -> Flags:
    """A remark such as "postponed from May" also stands beside games that were played."""
    cells, given = rows[role], {name_key(label): meaning for label, meaning in labels.items()}
    said = cells.where(lambda value: given.get(name_key(value)) == "unplayed")
    hinted = cells.where(lambda v: name_key(v) not in given and CALLED_OFF.search(fold(v)))
    plain = hinted & cells.where(lambda value: status_of(value) == "unplayed" and len(value) < 17)
    if scores is None or not hinted.any():
        return said | plain
    scored = (np.abs(scores[0]) > 0) | (np.abs(scores[1]) > 0)
    rows.refuse(
        plain & scored,
        lambda row: (
            f"the game has a score, but is marked {quoted(cells[row])}. Say whether it counts "
            f'with --label "{cells[row]}=played" or unplayed.'
        ),
    )
    return said | (hinted & ~scored)


def read_stopped(rows: Rows) -> Flags:
    """Find the retirements, walkovers and disqualifications."""
    stopped = np.zeros(len(rows), bool)
    for role in {"status", "result", *_remarks(rows)} & rows.columns.keys():
        stopped |= rows[role].where(lambda value: STOPPED.search(fold(value)))
    return stopped


def read_stages(
    rows: Rows, header: str, labels: Mapping[str, str], account: Account
) -> dict[str, str]:
    """Say what each value of the stage column means."""
    is_flag = "playoff" in header or "post" in header
    numbers_rounds = not is_flag and "type" not in header
    only_others = not any(stage_of(value) == "regular" for value in rows["stage"].values)

    def usual(value: str) -> str | None:
        if is_flag:  # which may also name the round
            return "regular" if fold(value) in MISSING | NO else stage_of(value) or "post"
        if numbers_rounds and NUMBERED_ROUND.fullmatch(header_key(without_decimal(value))):
            return "regular"
        return "regular" if fold(value) in MISSING and only_others else stage_of(value)

    meaning = understood(rows, "stage", usual, ("regular", "post", "exhibition"), labels)
    account.took({v: stage for v, stage in meaning.items() if stage not in ("regular", fold(v))})
    return meaning


def read_overtime(rows: Rows) -> NDArray[np.int8]:
    """Read the overtime column as positions in OVERTIMES. A number counts the extra periods."""

    def code(value: str) -> int:
        if is_regulation(value):
            return 0
        if found := overtime_of(value) or fold(value) in YES or without_decimal(value).isdigit():
            return int(found)
        raise ValueError("is not OT, SO, yes or no. Ignore the column with --column overtime=.")

    return rows.interpret("overtime", code, np.int8)
