"""Rows that are not games: each is set aside with its reason."""

from collections.abc import Callable, Mapping

import numpy as np

from headtohead.names import name_key
from headtohead.ratings.data.comparisons import Flags
from headtohead.reader.account import Account
from headtohead.reader.formats.sheets import header_key
from headtohead.reader.layouts.squares import TOTALS
from headtohead.reader.values.cells import Cells, Rows, fold, quoted
from headtohead.reader.values.numbers import NOT_PLAYED

_PLACEHOLDERS = frozenset(("tbd", "tba", "bye", "?"))
_OUTCOME_ROLES = ("score1", "score2", "result", "margin", "wins1", "wins2", "ties")


def is_rule(cell: str) -> bool:
    """Whether a cell is empty, or part of a line drawn across the table."""
    return not cell.strip("-=_*~:+—–─ ") and len(cell) != 1


def screen(rows: Rows, headers: Mapping[str, str], account: Account) -> Rows:
    """Keep the rows that name two sides. `headers` gives each column's own header."""
    first, second = rows["first"], rows["second"]
    no_first, no_second = first.where(is_rule), second.where(is_rule)
    lacking = no_first | no_second
    reasons: dict[str, Flags] = {}
    if lacking.any():
        _refuse_lost_sides(rows, no_first, no_second)
        blank = np.all([cells.where(is_rule) for cells in rows.columns.values()], axis=0)
        reasons = {"": blank, "does not name two sides": lacking}
    if fold(headers["first"]) in map(fold, first.values):
        reasons["repeats the header"] = _repeated_headers(rows, headers)
    reasons["names no opponent yet"] = _either(rows, lambda name: fold(name) in _PLACEHOLDERS)

    dropped = np.zeros(len(rows), bool)
    for reason, faulty in reasons.items():
        if reason and faulty.any():
            account.leave_out(reason, rows.lines[faulty & ~dropped])
        dropped |= faulty
    return rows.take(~dropped) if dropped.any() else rows


def _repeated_headers(rows: Rows, headers: Mapping[str, str]) -> Flags:
    """Both sides match their headers, and so does some other column, if there is one."""

    def matches(role: str) -> Flags:
        key = header_key(headers[role])
        return rows[role].where(lambda cell: header_key(cell) == key)

    sides = matches("first") & matches("second")
    if others := [matches(role) for role in headers.keys() - {"first", "second"} if headers[role]]:
        return sides & np.array(others).any(axis=0)
    return sides & (len(headers["first"]) > 1)  # teams may be A and B under "a" and "b"


def _either(rows: Rows, test: Callable[[str], bool]) -> Flags:
    return rows["first"].where(test) | rows["second"].where(test)


def _refuse_lost_sides(rows: Rows, no_first: Flags, no_second: Flags) -> None:
    """A result with one side missing is a damaged game. A footnote or a total is not."""
    lone = rows.take(no_first != no_second)
    roles = [role for role in _OUTCOME_ROLES if role in rows]
    if roles:
        played = np.any([lone[role].where(_says_something) for role in roles], axis=0)
        faulty = played & ~_either(lone, lambda name: fold(name) in TOTALS | _PLACEHOLDERS)
    else:
        whole = rows.take(~no_first & ~no_second)
        teams = {name_key(name) for role in ("first", "second") for name in whole[role].values}
        faulty = _either(lone, lambda name: name_key(name) in teams)
    lone.refuse(
        faulty,
        lambda row: f"{quoted(_lone_name(lone['first'], lone['second'], row))} has no opponent.",
    )


def _lone_name(first: Cells, second: Cells, row: int) -> str:
    return second[row] if is_rule(first[row]) else first[row]


def _says_something(cell: str) -> bool:
    return fold(cell) not in NOT_PLAYED and not is_rule(cell)
