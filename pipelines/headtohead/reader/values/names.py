"""One team for all the spellings of its name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from headtohead.names import name_finder, name_key, without_decimal
from headtohead.ratings.data.comparisons import Flags, Ints, Names
from headtohead.reader.account import Account
from headtohead.reader.values.cells import Cells, Rows, listed

_POLL_RANK = re.compile(r"^\(\d\d?\) ")


def is_code(name: str) -> bool:
    """Whether a name is one word with capitals where nobody would type them, as in aB3x."""
    typed = (name.lower(), name.upper(), name.capitalize())
    return name.isalnum() and name not in typed


def unify(
    columns: Sequence[Cells], exact: bool = False, opposed: bool = False
) -> tuple[Names, list[Ints], list[list[str]]]:
    """Return the sorted names, each column's positions in them, and the spellings merged.

    Two `opposed` columns are the sides of games, so that the names in one row are never merged.
    """
    spelling = {value: without_decimal(value) for cells in columns for value in cells.values}
    merged = [] if exact else _merge(columns, spelling, opposed)
    names = sorted(set(spelling.values()))
    position = {name: index for index, name in enumerate(names)}
    positions = [_coded(cells, lambda value: position[spelling[value]]) for cells in columns]
    return np.array(names, object), positions, merged


def _coded(cells: Cells, code: Callable[[str], int]) -> Ints:
    return cells.spread([code(value) for value in cells.values], np.int32)


def _merge(columns: Sequence[Cells], spelling: dict[str, str], opposed: bool) -> list[list[str]]:
    """Respell each name in its commonest form."""
    # College schedules list one team as "(1) Georgia", "(5) Georgia" and "Georgia".
    bare = {
        name: _POLL_RANK.sub("", name) if name[:1] == "(" else name for name in spelling.values()
    }
    if len(set(map(name_key, bare.values()))) == len(bare):
        return []
    alike = defaultdict(list)
    for name in bare:
        alike[name_key(bare[name])].append(name)
    groups = [group for group in alike.values() if len(group) > 1]
    uses: Counter[str] = Counter()
    for cells in columns:
        for value, count in zip(cells.values, np.bincount(cells.codes).tolist(), strict=True):
            uses[spelling[value]] += count
    met = _groups_that_meet(columns, spelling, groups) if opposed else set()
    merged = [
        sorted(group, key=lambda name: (-uses[name], name.islower(), name.isupper(), name))
        for index, group in enumerate(groups)
        if index not in met and sum(map(is_code, group)) < 2
    ]
    usual = {name: bare[group[0]] for group in merged for name in group}
    if any(bare[name] != name for name in usual):
        usual |= {group[0]: bare[group[0]] for group in alike.values() if len(group) == 1}
    spelling.update({value: usual.get(name, name) for value, name in spelling.items()})
    return merged


def _groups_that_meet(
    sides: Sequence[Cells], spelling: dict[str, str], groups: list[list[str]]
) -> set[int]:
    member = {name: index for index, name in enumerate(name for each in groups for name in each)}
    group = np.array([*(index for index, each in enumerate(groups) for _ in each), -1], np.int32)
    one, other = (_coded(cells, lambda value: member.get(spelling[value], -1)) for cells in sides)
    return set(group[one[(group[one] == group[other]) & (one != other)]].tolist())


@dataclass(frozen=True)
class Lineups:
    """The players behind the sides of doubles."""

    players: Names  # sorted
    members: Ints  # sides x 2: positions in `players`, and -1 for no partner
    marks: tuple[str, ...]  # that may stand between partners in a cell

    def named_in(self, cells: Cells, sides: Ints) -> Flags:
        """Tell where a column names a side: by one of its players, or by both in any order."""
        find = name_finder(self.players.tolist())
        between = re.compile("|".join(map(re.escape, self.marks)))
        found = np.full((len(cells.values), 2), -2)
        for code, value in enumerate(cells.values):
            names = [value] if find(value) else between.split(value)
            if len(names) <= 2:
                found[code] = [(find(name.strip()) or [-2])[0] for name in names]
        named = found[cells.codes][:, :, None] == self.members[sides][:, None]
        return np.asarray(named.any(axis=2).all(axis=1))


@dataclass(frozen=True)
class Sides:
    teams: Names  # sorted
    first: Ints  # positions in `teams`
    second: Ints
    lineups: Lineups | None = None  # in doubles, where `teams` are pairs

    def players(self) -> tuple[Names, Ints, Ints, Ints | None]:
        """Those who are rated, each side's first of them, and both sides' partners, if any."""
        if self.lineups is None:
            return self.teams, self.first, self.second, None
        first, second = self.lineups.members[self.first], self.lineups.members[self.second]
        partners = np.column_stack([first[:, 1], second[:, 1]])
        return self.lineups.players, first[:, 0], second[:, 0], partners

    def named_in(self, cells: Cells) -> tuple[Flags, Flags]:
        """Tell where a column names the first side, and where the second."""
        if lineups := self.lineups:
            return lineups.named_in(cells, self.first), lineups.named_in(cells, self.second)
        find = name_finder(self.teams.tolist())
        found = [(find(value) or [-1])[0] for value in cells.values]
        if max(found, default=-1) < 0:
            return np.zeros(len(self.first), bool), np.zeros(len(self.first), bool)
        named = cells.spread(found, np.int32)
        return named == self.first, named == self.second


def read_sides(rows: Rows, exact: bool, account: Account) -> list[Sides]:
    """Return the sides by name and then, if every row has them, by id."""
    pairs = [("first", "second")]
    if "id1" in rows and "" not in rows["id1"].values and "" not in rows["id2"].values:
        pairs.append(("id1", "id2"))
    every_way = []
    for pair in pairs:
        teams, positions, merged = unify([rows[role] for role in pair], exact, opposed=True)
        every_way.append(Sides(teams, positions[0], positions[1]))
    note_merges(merged, account)
    return every_way


def note_merges(merged: list[list[str]], account: Account) -> None:
    if merged:
        more = f", and so for {len(merged) - 3:,} more names" * (len(merged) > 3)
        spellings = "; ".join(listed(group, 4) for group in merged[:3])
        account.notes.append(f"Merged {spellings}{more} (--names exact merges none).")


def identify(by_name: Sides, by_id: Sides | None = None) -> Sides:
    """Identify teams by id, so that a renamed team stays one and namesakes stay two."""
    if by_id is None:
        return by_name
    latest = np.empty(len(by_id.teams), np.int32)
    ids, names = (np.column_stack([each.first, each.second]).ravel() for each in (by_id, by_name))
    latest[ids] = names
    shared = np.bincount(latest)[latest] > 1
    described = zip(by_name.teams[latest], by_id.teams, shared, strict=True)
    labels = np.array(
        [f"{name} ({key})" if twin else name for name, key, twin in described], object
    )
    order = np.argsort(labels)
    position = np.argsort(order).astype(np.int32)
    return Sides(labels[order], position[by_id.first], position[by_id.second])
