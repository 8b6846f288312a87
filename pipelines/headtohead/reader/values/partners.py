"""Sides of two players, from columns of partners or from cells such as "Ann/Bo"."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from headtohead.names import PARTNER_MARK, name_key
from headtohead.reader.account import Account
from headtohead.reader.values.cells import Cells, Rows, fold, quoted, row_groups
from headtohead.reader.values.names import Lineups, Sides, note_merges, unify
from headtohead.reader.values.numbers import MISSING
from headtohead.reader.values.outcomes import turn
from headtohead.settings.reading import ReadSettings

_MARKS = ("/", " & ", " + ", " and ")
_NOBODY = MISSING - {"na", "nan", "nat"} | {"solo", "alone"}  # Na, Nan and Nat are names too


def read_doubles(rows: Rows, settings: ReadSettings, account: Account) -> Sides | None:
    """The sides, each the same whichever partner is named first. None if there are no partners."""
    mark = settings.partners
    if "partner1" in rows or "partner2" in rows:
        alone = Cells(np.zeros(len(rows), np.int32), [""])
        partners = [_respelled(rows.columns.get(f"partner{n}", alone), _or_blank) for n in "12"]
        columns = [rows["first"], partners[0], rows["second"], partners[1]]
    elif mark != "none" and (mark := mark or _usual_mark(rows)):
        columns = _split(rows, mark)
        if not settings.partners:
            account.notes.append(
                f"Took the names around {quoted(mark.strip())} as partners "
                "(--partners none keeps them whole)."
            )
    else:
        return None
    names, positions, merged = unify(columns, settings.names == "exact")
    note_merges(merged, account)
    has_blank = len(names) > 0 and names[0] == ""  # which sorts first, and becomes -1
    players, four = names[int(has_blank) :], np.column_stack(positions) - has_blank
    ordered = np.sort(four, axis=1)
    twice = (ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)
    rows.refuse(
        twice.any(axis=1),
        lambda row: f"{quoted(players[ordered[row, 1:][twice[row]][0]])} is named twice.",
    )
    pairs = np.sort(four.reshape(-1, 2), axis=1)
    pairs = np.where(pairs[:, :1] < 0, pairs[:, ::-1], pairs)
    side, examples = row_groups(*pairs.T)
    members = pairs[examples]
    labels = [PARTNER_MARK.join(players[pair[pair >= 0]]) for pair in members]
    lineups = Lineups(players, members, (mark,) if mark else _MARKS)
    return Sides(np.array(labels, object), side[::2], side[1::2], lineups)


def with_lone_players_first(rows: Rows) -> Rows:
    """One who plays alone may stand in either of the side's columns."""
    columns = dict(rows.columns)
    for lead, partner in (("first", "partner1"), ("second", "partner2")):
        if partner in rows and (absent := rows[lead].where(lambda cell: not _or_blank(cell))).any():
            one, other = rows[lead], rows[partner]
            values, everyone = one.values + other.values, np.arange(len(rows))
            both = turn(absent, one.codes, other.codes + len(one.values))
            columns[lead], columns[partner] = (Cells(c, values).take(everyone) for c in both)
    return replace(rows, columns=columns)


def _or_blank(cell: str) -> str:
    return "" if fold(cell) in _NOBODY or cell in ("NA", "NaN", "nan") else cell


def _respelled(cells: Cells, respell: Callable[[str], str]) -> Cells:
    return Cells(cells.codes, list(map(respell, cells.values)))


def _split(rows: Rows, mark: str) -> list[Cells]:
    def part(place: int, cell: str) -> str:
        return [*(name.strip() for name in cell.split(mark)), ""][place]

    def require_two(cell: str) -> bool:
        if cell.count(mark) > 1:
            raise ValueError("names more than two players, and a side has one or two.")
        if not part(0, cell):
            raise ValueError("lacks its first player.")
        return True

    for role in ("first", "second"):
        rows.interpret(role, require_two, bool)
    return [
        _respelled(rows[role], partial(part, place))
        for role in ("first", "second")
        for place in (0, 1)
    ]


def _usual_mark(rows: Rows) -> str | None:
    """In "Ann/Bo" either part may come first or stand alone, and in "meta/llama" neither does."""
    names = [*rows["first"].values, *rows["second"].values]
    whole = "\n".join(names)
    for mark in (mark for mark in _MARKS if mark in whole):
        between = re.compile(f" ?{re.escape(mark)} ?")
        parts = [between.split(name) for name in set(map(name_key, names))]
        pairs = [each for each in parts if len(each) == 2]
        singles = {each[0] for each in parts if len(each) == 1}
        both_ways = {one for one, _ in pairs} & {other for _, other in pairs}
        also_alone = sum(singles.issuperset(pair) for pair in pairs)
        # One pair of countries or of clubs may have merged, as Serbia and Montenegro did.
        if (both_ways and 2 * len(pairs) > len(parts)) or (
            also_alone > 1 and 2 * also_alone >= len(pairs) and 10 * len(pairs) > len(parts)
        ):
            return mark
    return None
