"""A row for each race or ballot, with its entrants or their places in columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from headtohead.names import name_key
from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.reader.formats.sheets import header_key
from headtohead.reader.layouts.contests import (
    CONTESTS,
    ENTRANTS,
    PLACES,
    ContestLayout,
    Entries,
)
from headtohead.reader.layouts.crowds import ORDERED, Crowd
from headtohead.reader.layouts.headers import FAMILIES, SINGLES, WINNER_HEADERS, is_score
from headtohead.reader.screening import is_rule
from headtohead.reader.values.cells import Cells, Rows, fold, listed, quoted
from headtohead.reader.values.names import unify
from headtohead.reader.values.numbers import MISSING, as_number
from headtohead.reader.values.places import UNPLACED, read_places

_OR_TWO = "If only two are the sides, name them with --column first=HEADER --column second=HEADER."

_ORDINALS = (
    str.split("first second third fourth fifth sixth seventh eighth ninth tenth"),
    ["winner", "runnerup"],
    ["gold", "silver", "bronze"],
)
_RANK = "(?:rank(?:ed|ing)?|place|choice|pos(?:ition)?|pref(?:erence)?|finisher|vote)"
_BEST = ["best", "most", "favourite", "favorite", *sorted(WINNER_HEADERS), *FAMILIES["winner"][0]]
_WORST = ["worst", "least", "last", *FAMILIES["winner"][1]]
_SKIPPED = MISSING - {"na", "nan", "nat"} | {"skipped", "undervote", "blank"}


class RowPerContest(Crowd, ContestLayout):
    def stacked(self, rows: Rows, names: Sequence[Cells], places: Floats) -> Entries:
        """From a column of names for each column of `places`. Blank names are skipped."""
        starts = np.cumsum([0, *(len(cells.values) for cells in names)])
        codes = np.column_stack([c.codes + start for c, start in zip(names, starts, strict=False)])
        team = Cells(codes.ravel(), [value for cells in names for value in cells.values])
        named = ~team.where(lambda cell: fold(cell) in _SKIPPED or cell in ("NA", "NaN", "nan"))
        row = np.flatnonzero(named) // len(names)
        nobody = np.bincount(row, minlength=len(rows)) == 0
        self.account.leave_out("names no entrant of a contest", rows.lines[nobody])
        kept = {role: cells for role, cells in rows.columns.items() if not role[-1].isdigit()}
        rows = replace(rows, columns=kept).take(row)
        rows = replace(rows, columns=rows.columns | {"team": team.take(named)})
        return Entries(rows, row, places.ravel()[named])

    def read_beside(self, at: Mapping[str, int]) -> Rows:
        """Read these columns, with those that describe the whole contest."""
        taken = [*at.values()]
        more = self.details(taken) | self.find("contest", CONTESTS, taken)
        more |= self.find("count", [*SINGLES["count"], "votes", "voters", "weight"], taken)
        if "count" in more and "count" not in self.named:
            numbers = [as_number(cell) for cell in self.sheet.sample(more["count"], 100)]
            if numbers == list(range(1, len(numbers) + 1)):  # it numbers the rows
                del more["count"]
        self.description += "".join(f", {role}={self.sheet.title(more[role])}" for role in more)
        return self.read({**at, **more}, list(at))

    def has_other_sides(self, columns: Sequence[int]) -> bool:
        """Beside two teams, a run of names may be the umpires."""
        return self.has_two_sides() and not any(
            pair.first in columns for pair in self.headers.pairs if not pair.guessed
        )

    def titles(self, positions: Sequence[int]) -> str:
        return listed(map(self.sheet.title, positions), 4)


class RankColumns(RowPerContest):
    """Who came first, who second and so on: rank1, rank2, rank3."""

    names_everyone = False

    @cached_property
    def ranks(self) -> list[int]:
        found = {_rank_of(key): at for at, key in reversed(list(enumerate(self.headers.keys)))}
        count = next(rank for rank in range(len(found) + 1) if rank + 1 not in found)
        return [found[rank + 1] for rank in range(count)]

    def fits(self) -> bool:
        if len(self.ranks) < 3 or self.sides_named or self.has_other_sides(self.ranks):
            return False
        if "choice" in self.headers.keys[self.ranks[0]] and self.headers.singles(_BEST):
            return False  # they are the choices on offer
        # Beside columns of names, rank1 is the first player's rank.
        return bool(self.sheet.words(self.ranks[0])) or not (set(self.entrants) - set(self.ranks))

    def entries(self) -> Entries:
        self.is_ballot = bool(re.search("choice|pref|vote", self.headers.keys[self.ranks[0]]))
        self.description = f"orders, best first, under {self.titles(self.ranks)}"
        at = {f"team{n}": at for n, at in enumerate(self.ranks)}
        rows = self.read_beside(at)
        places = np.tile(np.arange(1.0, len(at) + 1), (len(rows), 1))
        return self.stacked(rows, [rows[role] for role in at], places)


def _rank_of(key: str) -> int | None:
    numbered = re.fullmatch(rf"{_RANK}(\d+)|(\d+)(?:st|nd|rd|th){_RANK}?|(\d+){_RANK}", key)
    if numbered:
        return int(numbered[numbered.lastindex or 0][:9])
    word = re.sub(f"{_RANK}$", "", key)
    return next((words.index(word) + 1 for words in _ORDINALS if word in words), None)


class FieldColumns(RowPerContest):
    """Columns of entrants in no order, and then their places or scores, or the best and worst."""

    @cached_property
    def choices(self) -> dict[str, int]:
        found = self.find("winner", _BEST)
        return found | self.find("loser", _WORST) if found else {}

    @cached_property
    def field(self) -> list[int]:
        """The longest run of headers that differ only in a last letter or a number."""
        if self.named.keys() & {"home", "first"}:
            return []
        runs: dict[str, list[int]] = {}
        for marks in (range(1, 100), "abcdefghijklmnopqrstuvwxyz"):
            for stem, columns in self._runs(list(map(str, marks))).items():
                runs[stem] = max(runs.get(stem, []), columns, key=len)
        self.runs = {stem: columns for stem, columns in runs.items() if len(columns) > 2}
        names = [
            columns
            for stem, columns in self.runs.items()
            if re.fullmatch(f"{'|'.join(ENTRANTS)}|p", stem)
            or all(self.sheet.words(at) for at in columns[:3])
        ]
        return max(names, key=len, default=[])

    def _runs(self, marks: Sequence[str]) -> dict[str, list[int]]:
        at = {key: position for position, key in enumerate(self.headers.keys[:500])}
        runs = {}
        for key in at:
            before, mark, after = key.rpartition(marks[0])
            if mark and (mark.isdigit() or not after):
                keys = (f"{before}{each}{after}" for each in marks)
                columns = [at.get(each, -1) for each in keys] + [-1]
                runs[before + after] = columns[: columns.index(-1)]
        return runs

    @cached_property
    def figures(self) -> tuple[str, list[int]] | None:
        """A place or a score for each of the field."""
        stems = [stem for stem, run in self.runs.items() if len(run) == len(self.field)]
        for stem in sorted(stems, key=lambda stem: not ORDERED.search(stem)):
            word = re.sub(f"^({'|'.join(ENTRANTS)}|p(?!l|o|t))", "", stem)
            if self.runs[stem] != self.field and (word in PLACES or is_score(word)):
                return "place" if word in PLACES else "score", self.runs[stem]
        return None

    def fits(self) -> bool:
        if not self.field or self.columns.keys() & {"partner1", "partner2"}:
            return False
        if self.figures:
            return not self.has_other_sides(self.field)
        return "winner" in self.choices and self._picks_one()

    @cached_property
    def _labels(self) -> dict[str, int]:
        """A choice may point at a column by its header, its number or its letter."""
        return {
            label: place
            for place, at in enumerate(self.field)
            for label in (self.headers.keys[at], str(place + 1), chr(ord("a") + place))
        }

    def _picks_one(self) -> bool:
        picks = {fold(cell) for cell in self.sheet.sample(self.choices["winner"])} - MISSING
        names = {fold(cell) for at in self.field for cell in self.sheet.sample(at)}
        if 2 * len(picks & names) > len(picks):
            return True
        labels = {header_key(pick) for pick in picks} & self._labels.keys()
        if 2 * len(labels) < len(picks) or (
            "loser" not in self.choices and self.has_other_sides(self.field)
        ):
            return False
        # Beside four players, a winner that is only ever 1 or 2 is a side of doubles.
        return len(self.field) != 4 or "loser" in self.choices or len(labels) > 2

    def entries(self) -> Entries:
        at = {f"team{n}": at for n, at in enumerate(self.field)}
        self.description = f"entrants under {self.titles(self.field)}"
        if self.figures:
            kind, columns = self.figures
            end = "highest" if kind == "score" else "lowest"
            self.description += f", in order of {self.titles(columns)}, the {end} first"
            figures = {f"{kind}{n}": at for n, at in enumerate(columns)}
            rows = self.read_beside(at | figures)
            places = np.column_stack([read_places(rows, n, kind == "score") for n in figures])
            return self.stacked(rows, [rows[role] for role in at], places)
        for word, position in zip(("best", "worst"), self.choices.values(), strict=False):
            self.description += f", {word}={self.sheet.title(position)}"
        rows = self.read_beside(at | self.choices)
        names, column = [rows[role] for role in at], np.arange(len(at))
        best = self._picked(rows, "winner", names)
        places = np.where(column == best[:, None], 1.0, 2.0)
        if "loser" in rows:
            worst = self._picked(rows, "loser", names)
            rows.refuse((worst == best) & (best >= 0), lambda _: "the best is also the worst.")
            places[column == worst[:, None]] = UNPLACED
            best = np.maximum(best, worst)
        places[best < 0] = np.nan
        return self.stacked(rows, names, places)

    def _picked(self, rows: Rows, role: str, names: Sequence[Cells]) -> Ints:
        """Which column a cell points at: by an entrant's name, a header, a letter or a number."""
        *codes, chosen = unify([*names, rows[role]])[1]
        blank = rows[role].where(lambda cell: fold(cell) in MISSING)
        matches = (np.column_stack(codes) == chosen[:, None]) & ~blank[:, None]
        by_name = np.where(matches.any(axis=1), matches.argmax(axis=1), -1)
        found = [self._labels.get(header_key(name_key(cell)), -1) for cell in rows[role].values]
        by_label = rows[role].spread(found, int)
        picked = min(by_name, by_label, key=lambda each: int((each < 0).sum()))
        empty = np.column_stack([cells.where(is_rule) for cells in names])
        rows.refuse(
            ~blank & ((picked < 0) | empty[np.arange(len(rows)), picked]),
            lambda row: f"{quoted(rows[role][row])} is none of the entrants of its row.",
        )
        return picked


class ColumnPerEntrant(RowPerContest):
    """Each entrant's place under its name, as surveys export a question that asks for an order."""

    names_everyone = False

    def fits(self) -> bool:
        if self.sides_named or self.has_two_sides():
            return False
        described = {*self.details(()).values(), *self.headers.singles([*CONTESTS, "id"])}
        described |= {*self.headers.singles([*SINGLES["count"], "votes"]), *self.named.values()}
        width = len(self.sheet.headers)
        numbers = {
            at: [as_number(cell) for cell in self.sheet.sample(at, 100)]
            for at in range(min(width, 500))
            if at not in described and self.sheet.headers[at]
        }
        self.field = [
            at
            for at, column in numbers.items()
            if any(column) and all(n is None or 1 <= n <= width for n in column)
        ]
        rows = (
            [n for n in row if n] for row in zip(*map(numbers.__getitem__, self.field), strict=True)
        )
        # In an order, a place is one more than the number of those ahead.
        orders = [
            all(n == 1 + sum(other < n for other in row) for n in row) for row in rows if row[1:]
        ]
        return len(self.field) > 2 and sum(orders) > 0.8 * len(orders)

    def entries(self) -> Entries:
        self.description = f"the places of {self.titles(self.field)}"
        at = {f"place{n}": at for n, at in enumerate(self.field)}
        rows = self.read_beside(at)
        places = np.column_stack([read_places(rows, role) for role in at])
        names = [
            Cells(np.isnan(column).astype(np.int32), [self.sheet.headers[position], ""])
            for column, position in zip(places.T, self.field, strict=True)
        ]
        self.is_ballot = "judge" in rows
        return self.stacked(rows, names, places)


class Unordered(RowPerContest):
    """Three columns of players or more, which no other layout could read."""

    def fits(self) -> bool:
        return bool(self.entrants)

    def entries(self) -> Entries:
        raise self.sheet.error(
            f"{self.entrants_listed} each name an entrant, but nothing shows their order. Head "
            "them rank1, rank2 and so on if they are in order, or add a column for the best, or a "
            f"score or a place for each. {_OR_TWO}"
        )
