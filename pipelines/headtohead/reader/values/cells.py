"""Columns of text, held as distinct values so that each is interpreted once, however long."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from headtohead.errors import InputError
from headtohead.names import fold as fold
from headtohead.ratings.data.comparisons import Flags, Ints

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad"))


def text(value: object) -> str:
    """Spell any cell as tidy text, which is empty where the value is missing."""
    if isinstance(value, str):
        if not value.isascii():
            encodable = value.encode(errors="replace").decode()
            value = unicodedata.normalize("NFC", encodable.translate(_INVISIBLE))
        return " ".join(value.replace("\0", "").split())
    if isinstance(value, float):
        return "" if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, bytes):
        return text(value.decode(errors="replace"))
    return "" if value is None else str(value)


def quoted(value: str) -> str:
    return f'"{value}"' if len(value) <= 60 else f'"{value[:60]}…"'


def listed(values: Iterable[str], most: int = 6) -> str:
    """Quote values as in a sentence: "a", "b" and "c"."""
    every = list(values)
    *some, last = [
        *map(quoted, every[:most]),
        *[f"{len(every) - most:,} more"] * (len(every) > most),
    ]
    return f"{', '.join(some)} and {last}" if some else last


def row_groups(*columns: NDArray[Any]) -> tuple[Ints, Ints]:
    """Number the distinct rows of some columns. Return each row's group, and each group's first."""
    code, size = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        whole = column.dtype.kind in "bi"
        part = column.astype(np.int64) if whole else np.unique(column, return_inverse=True)[1]
        part -= part.min(initial=0)
        width = int(part.max(initial=0)) + 1
        if size * width > 2**62:
            code, size = np.unique(code, return_inverse=True)[1], len(code)
        code, size = code * width + part, size * width
    _, firsts, groups = np.unique(code, return_index=True, return_inverse=True)
    return groups, firsts


@dataclass(frozen=True)
class Cells:
    """Row i holds `values[codes[i]]`. Every value is in use, but two may be equal."""

    codes: Ints
    values: list[str]

    @classmethod
    def of(cls, column: Iterable[str]) -> Self:
        seen: dict[str, int] = {}
        codes = np.fromiter((seen.setdefault(cell, len(seen)) for cell in column), np.int32)
        return cls(codes, [text(cell) for cell in seen])

    def __getitem__(self, row: int) -> str:
        return self.values[int(self.codes[row])]

    def spread(self, per_value: Sequence[Any] | NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
        """Give each row the item that stands for its value."""
        return np.asarray(per_value, dtype)[self.codes]

    def where(self, test: Callable[[str], object]) -> Flags:
        passed = [bool(test(value)) for value in self.values]
        return self.spread(passed, bool) if any(passed) else np.zeros(len(self.codes), bool)

    def texts(self) -> NDArray[np.object_]:
        """Each row's text, or None where it is empty."""
        return self.spread([value or None for value in self.values], object)

    def take(self, rows: Flags | Ints) -> "Cells":
        codes = self.codes[rows]
        used = np.zeros(len(self.values), bool)
        used[codes] = True
        values = [self.values[code] for code in np.flatnonzero(used).tolist()]
        return Cells((np.cumsum(used, dtype=np.int32) - 1)[codes], values)


@dataclass(frozen=True)
class Rows:
    """Named columns of one length, which know the line that each row came from."""

    source: str
    columns: dict[str, Cells]
    lines: Ints
    unit: str = "line"

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> Cells:
        return self.columns[name]

    def take(self, rows: Flags | Ints) -> Self:
        columns = {name: cells.take(rows) for name, cells in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[rows])

    def error(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.source}, {self.unit} {self.lines[row]}", None, cause)

    def refuse(self, faulty: Flags, cause: Callable[[int], str]) -> None:
        """Raise an error about the first faulty row, if there is one."""
        if faulty.any():
            row = int(faulty.argmax())
            raise self.error(row, cause(row))

    def interpret(self, name: str, meaning: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        """Apply `meaning` to a column. A ValueError from it says what is wrong with the value."""
        cells, meanings = self[name], []
        for code, value in enumerate(cells.values):
            try:
                meanings.append(meaning(value))
            except ValueError as error:
                row = int((cells.codes == code).argmax())
                raise self.error(row, f"{quoted(value)} {error}") from None
        return cells.spread(meanings, dtype)
