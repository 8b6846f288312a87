"""A table in any format, seen first by its headers and then read by the columns needed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from headtohead.errors import InputError, suggestion
from headtohead.ratings.data.comparisons import Ints
from headtohead.reader.limits import refuse_past_limit
from headtohead.reader.values.cells import Cells, Rows, fold, quoted, text

SAMPLE_ROWS = 1000
_TITLE_ROWS = 100

HeaderTest = Callable[[Sequence[str]], bool]
Line = tuple[int, Sequence[str]]  # its number and its cells
Loaded = tuple[list[Cells], Ints]  # columns, and their line numbers


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """Keep a header's letters and digits: "Home Team", "home_team" and "HomeTeam" agree."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", fold(header))))


class Derived(NamedTuple):
    """A column made from another."""

    header: str
    source: int
    rows: Ints | None = None  # the row of the source that each row takes
    respell: Callable[[str], str] = str


@dataclass(frozen=True)
class Sheet:
    source: str
    headers: list[str]
    head: Callable[[int, int], Sequence[object]]  # so many of a column's first cells
    # Reads the columns at some positions. Those also listed second are keys, which matter only
    # where they repeat: one that never does may come back blank, which saves spelling it out.
    load: Callable[[Sequence[int], Collection[int]], Loaded]
    unit: str = "line"
    without_header: Callable[[], "Sheet"] | None = None  # takes the header for an ordinary row
    _words: dict[int, set[str]] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        refuse_past_limit(self.source, len(self.headers), "columns")

    def sample(self, position: int, count: int = SAMPLE_ROWS) -> list[str]:
        return [text(cell) for cell in self.head(position, count)]

    def words(self, position: int) -> set[str]:
        """The distinct cells of a column's sample that are text, not numbers."""
        if position not in self._words:
            cells = {cell for cell in self.head(position, SAMPLE_ROWS) if isinstance(cell, str)}
            words = (cell for cell in cells if cell.strip("0123456789+-., "))
            self._words[position] = set(map(text, words)) - {""}
        return self._words[position]

    def read(self, positions: Mapping[str, int], keys: Collection[str] = ()) -> Rows:
        distinct = sorted(set(positions.values()))
        in_full = {position for name, position in positions.items() if name not in keys}
        columns, lines = self.load(distinct, set(distinct) - in_full)
        refuse_past_limit(self.source, len(lines), "rows")
        at = dict(zip(distinct, columns, strict=True))
        return Rows(self.source, {name: at[i] for name, i in positions.items()}, lines, self.unit)

    def extended(self, more: Sequence[Derived], rows: Ints | None = None) -> "Sheet":
        """Add columns at the right, and keep only some `rows` of the others."""
        columns = [*(Derived(header, at, rows) for at, header in enumerate(self.headers)), *more]

        def head(position: int, count: int) -> list[str]:
            return list(
                map(columns[position].respell, self.sample(columns[position].source, count))
            )

        def load(positions: Sequence[int], keys: Collection[int]) -> Loaded:
            read = self.read({str(at): columns[at].source for at in positions})
            loaded = []
            for at in positions:
                cells, column = read[str(at)], columns[at]
                cells = cells if column.rows is None else cells.take(column.rows)
                loaded.append(Cells(cells.codes, list(map(column.respell, cells.values))))
            return loaded, read.lines if rows is None else read.lines[rows]

        return replace(self, headers=[column.header for column in columns], head=head, load=load)

    def position(self, header: str) -> int:
        """Find the column that a user named, by its header or else its number from 1."""
        for spelling in (text, fold, header_key):
            wanted = spelling(text(header))
            found = [i for i, each in enumerate(self.headers) if spelling(each) == wanted]
            if wanted and len(found) == 1:
                return found[0]
            if wanted and found:
                numbers = " and ".join(str(i + 1) for i in found)
                raise self.error(f"columns {numbers} are all {quoted(header)}. Give its number.")
        if re.fullmatch(r"[0-9]{1,6}", header) and 1 <= int(header) <= len(self.headers):
            return int(header) - 1
        hint = suggestion(header, self.headers) or f" {self.listing()}"
        raise self.error(f"there is no column {quoted(header)}.{hint}")

    def title(self, position: int) -> str:
        header = self.headers[position]
        return header if header and self.headers.count(header) == 1 else f"column {position + 1}"

    def listing(self) -> str:
        more = ", …" if len(self.headers) > 30 else "."
        return f"Its headers are {', '.join(map(quoted, self.headers[:30]))}{more}"

    def error(self, cause: str) -> InputError:
        return InputError(self.source, None, cause)


@dataclass(frozen=True)
class Top:
    """The first lines of a grid of text, split into its header and what follows."""

    line: int  # of the header
    headers: list[str]
    body: list[Sequence[str]]
    recognised: bool


def find_top(lines: Iterable[Line], is_header: HeaderTest | None) -> Top | None:
    """Pass over titles to the header: a row that `is_header` knows, or else the first full one."""
    filled = (line for line in lines if any(map(str.strip, line[1])))
    head = list(islice(filled, SAMPLE_ROWS))
    if not head:
        return None
    tidy = [[text(cell) for cell in cells] for _, cells in head[:_TITLE_ROWS]]
    known = next((i for i, cells in enumerate(tidy) if is_header and is_header(cells)), None)
    start = _first_full_row(tidy) if known is None else known
    headers, body = tidy[start], [cells for _, cells in head[start + 1 :]]
    if _has_row_names(headers, body):
        headers = ["", *headers]
    return Top(head[start][0], headers, body, known is not None)


def _first_full_row(rows: list[list[str]]) -> int:
    widths = [max((i + 1 for i, cell in enumerate(row) if cell), default=0) for row in rows]
    usual = max(Counter(widths).items(), key=lambda item: (item[0] > 1, item[1], item[0]))[0]
    for index, row in enumerate(rows):
        blank_last = len(row) >= usual > 2 and all(row[: usual - 1])
        full = widths[index] >= usual or blank_last or _has_row_names(row, rows[index + 1 :])
        if full and not row[0].startswith("# "):
            return index
    return 0


def _has_row_names(headers: list[str], body: Sequence[Sequence[str]]) -> bool:
    """R writes no header above row names, which are numbers or, in a square, the headers."""
    if not body or any(len(row) != len(headers) + 1 for row in body):
        return False
    names = [text(row[0]) for row in body]
    return names in (headers[: len(names)], [str(i + 1) for i in range(len(names))])


def grid_sheet(
    source: str,
    top: Top,
    lines: Callable[[], Iterator[Line]],
    shortcut: Callable[[Top, Sequence[int], Collection[int]], Loaded | None] | None = None,
) -> Sheet:
    """Make a sheet of the `lines` below the header, however ragged, unless a `shortcut` can."""

    def head(position: int, count: int) -> list[str]:
        return [row[position] if position < len(row) else "" for row in top.body[:count]]

    def without_header() -> Sheet:
        bare = Top(top.line - 1, [""] * len(top.headers), [top.headers, *top.body], False)
        return grid_sheet(source, bare, lines, shortcut)

    def load(positions: Sequence[int], keys: Collection[int]) -> Loaded:
        if shortcut and (loaded := shortcut(top, positions, keys)):
            return loaded
        seen: list[dict[str, int]] = [{} for _ in positions]
        codes: list[list[Ints]] = [[np.empty(0, np.int32)] for _ in positions]
        numbers: list[int] = []
        body = _even_rows(source, top, lines(), numbers)
        while batch := list(islice(body, 500)):
            refuse_past_limit(source, len(numbers), "rows")
            for position, known, parts in zip(positions, seen, codes, strict=True):
                part = [known.setdefault(row[position], len(known)) for row in batch]
                parts.append(np.array(part, np.int32))
        columns = [
            Cells(np.concatenate(parts), [text(cell) for cell in known])
            for known, parts in zip(seen, codes, strict=True)
        ]
        return columns, np.array(numbers, np.int32)

    return Sheet(source, top.headers, head, load, without_header=without_header)


def _even_rows(
    source: str, top: Top, lines: Iterator[Line], numbers: list[int]
) -> Iterator[Sequence[str]]:
    """Yield rows as wide as the header, and note their line numbers."""
    width = len(top.headers)
    for number, cells in lines:
        if number <= top.line or not cells:
            continue
        if len(cells) != width:
            if cells[0].startswith("# "):
                cells = [cells[0]]
            if any(map(str.strip, cells[width:])):
                cause = f"has {len(cells)} cells under {width} headers."
                raise InputError(source, number, f"{cause} Quote text that holds a separator.")
            cells = [*cells, *[""] * (width - len(cells))]
        numbers.append(number)
        yield cells
