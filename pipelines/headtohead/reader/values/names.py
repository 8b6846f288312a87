"""One team for all the spellings of its name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from headtohead.ratings.data.comparisons import Flags, Ints, Names
from headtohead.reader.values.cells import Cells, Rows, fold

_POLL_RANK = re.compile(r"^\(\d\d?\) ")


def name_key(name: str) -> str:
    """Names agree in any case and Unicode form, and so do "St." and "St", and 7 and 7.0."""
    key = fold(name).removesuffix(".") or name
    return key[:-2] if key.endswith(".0") and key[:-2].isdigit() else key


def unify(columns: Sequence[Cells]) -> tuple[Names, list[Ints]]:
    """Return the sorted names, each in its commonest spelling, and each column's positions."""
    keys = {value: name_key(value) for cells in columns for value in cells.values}
    spelling = {key: value for value, key in keys.items()}
    if len(spelling) < len(keys):
        uses: Counter[str] = Counter()
        for cells in columns:
            for value, count in zip(cells.values, np.bincount(cells.codes).tolist(), strict=True):
                uses[value] += count
        ranked = sorted(keys, key=lambda value: (-uses[value], value.isupper(), value))
        spelling = {keys[value]: value for value in reversed(ranked)}
    names = sorted(spelling.values())
    position = {keys[name]: index for index, name in enumerate(names)}
    return np.array(names, object), [
        cells.spread([position[keys[value]] for value in cells.values], np.int32)
        for cells in columns
    ]


@dataclass(frozen=True)
class Sides:
    teams: Names  # sorted
    first: Ints  # positions in `teams`
    second: Ints

    @classmethod
    def of(cls, first: Cells, second: Cells) -> "Sides":
        teams, (one, other) = unify([first, second])
        return cls(teams, one, other)

    def named_in(self, cells: Cells) -> tuple[Flags, Flags]:
        """Tell where a column names the first side, and where the second."""
        position = {name_key(team): index for index, team in enumerate(self.teams.tolist())}
        found = [position.get(name_key(value), -1) for value in cells.values]
        if max(found, default=-1) < 0:
            return np.zeros(len(self.first), bool), np.zeros(len(self.first), bool)
        named = cells.spread(found, np.int32)
        return named == self.first, named == self.second


def read_sides(rows: Rows) -> list[Sides]:
    """Return the sides by name and then, if every row has them, by id."""
    by_name = Sides.of(*_without_poll_ranks([rows["first"], rows["second"]]))
    if "id1" not in rows or "" in rows["id1"].values or "" in rows["id2"].values:
        return [by_name]
    return [by_name, Sides.of(rows["id1"], rows["id2"])]


def _without_poll_ranks(columns: list[Cells]) -> list[Cells]:
    """College schedules list one team as "(1) Georgia", "(5) Georgia" and "Georgia"."""
    names = {name for cells in columns for name in cells.values}
    bare = {name: _POLL_RANK.sub("", name) for name in names if name.startswith("(")}
    if not bare or len({bare.get(name, name) for name in names}) == len(names):
        return columns
    return [Cells(each.codes, [bare.get(name, name) for name in each.values]) for each in columns]


def identify(by_name: Sides, by_id: Sides | None = None) -> Sides:
    """Let ids say who is who: a renamed team stays one, and namesakes stay two."""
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
