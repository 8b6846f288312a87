"""CSV and its relatives."""

import csv
import io
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from headtohead.errors import InputError
from headtohead.reader.formats.columnar import arrow_cells
from headtohead.reader.formats.sheets import (
    HeaderTest,
    Line,
    Loaded,
    Sheet,
    Top,
    find_top,
    grid_sheet,
)

SEPARATORS = ",;\t| "
_BULK_BYTES = 1_000_000  # above this, Arrow repays the time that it takes to import
_LONGEST_CELL = 100_000_000
_END = "\uffff"  # appended to the text, to detect a quotation that is never closed


def delimited_sheet(
    source: str, data: bytes, encoding: str, is_header: HeaderTest | None, separators: str
) -> Sheet:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    separator, top = _find_separator(source, data, encoding, is_header, separators)
    bulk = partial(_load_regular, data, encoding, separator) if len(data) > _BULK_BYTES else None
    return grid_sheet(source, top, partial(_lines, source, data, encoding, separator), bulk)


def _find_separator(
    source: str, data: bytes, encoding: str, is_header: HeaderTest | None, separators: str
) -> tuple[str, Top]:
    """Take the separator that gives a known header, or else the most rows that fit theirs."""
    tops, errors = dict[str, Top](), []
    for separator in separators:
        try:
            top = find_top(_lines(source, data, encoding, separator), is_header)
        except InputError as error:
            errors.append(error)
            continue
        # Any sentence in a cell may look like a header when it is split at its spaces.
        in_a_cell = separator == " " and any(len(each.headers) > 2 for each in tops.values())
        if top and top.recognised and len(top.headers) > 1 and not in_a_cell:
            return separator, top
        if top:
            tops[separator] = top

    def merit(separator: str) -> tuple[bool, int, int]:
        width = len(tops[separator].headers)
        fitting = sum(len(row) == width for row in tops[separator].body)
        return (separator != " ", fitting, width) if width > 1 else (False, 0, 0)

    best = max(tops, key=merit, default=None)
    if errors and (best is None or not merit(best)[0]):
        raise errors[0]
    if best is None:
        raise InputError(source, None, "is empty.")
    return best, tops[best]


def _lines(source: str, data: bytes, encoding: str, separator: str) -> Iterator[Line]:
    stream = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    reader = csv.reader(chain(stream, [_END]), delimiter=separator, skipinitialspace=True)
    number, width = 1, 0
    try:
        for cells in reader:
            if reader.line_num > number and _swallowed_rows(
                separator.join(cells), separator, width
            ):
                raise InputError(source, number, "has a quotation mark that is never closed.")
            if cells != [_END]:
                yield number, cells
            number, width = reader.line_num + 1, len(cells) or width
    except (csv.Error, UnicodeError) as error:
        raise InputError(source, number, f"cannot be read: {error}.") from None


def _swallowed_rows(record: str, separator: str, width: int) -> bool:
    """Tell a stray quotation mark, which takes in whole rows, from a note of several lines."""
    widths = {line.count(separator) + 1 for line in record.splitlines() if line}
    return record.endswith(_END) or (width > 1 and widths == {width} and "\n" in record.strip())


def _load_regular(
    data: bytes,
    encoding: str,
    separator: str,
    top: Top,
    positions: Sequence[int],
    keys: Collection[int],
) -> Loaded | None:
    """Split a file at Arrow's speed, provided that each of its lines is one full row."""
    import pyarrow as pa
    import pyarrow.csv

    if not top.body or separator == " ":
        return None
    width = len(top.body[0])
    if width < len(top.headers):
        return None
    names = [str(position) for position in range(width)]
    spare = names[len(top.headers) :]
    wanted = [names[position] for position in positions] + spare
    utf8 = data if encoding.startswith("utf_8") else data.decode(encoding).encode()
    types = dict.fromkeys(wanted, pa.dictionary(pa.int32(), pa.string()))
    types |= {names[position]: pa.string() for position in keys}
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(utf8),
            pyarrow.csv.ReadOptions(skip_rows=top.line, column_names=names, block_size=1 << 22),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(include_columns=wanted, column_types=types),
        )
    except pa.ArrowInvalid:
        return None
    last_line = top.line + table.num_rows
    if b'"' in utf8 and (
        last_line != utf8.count(b"\n") + (not utf8.endswith(b"\n"))
        or f'{separator} "'.encode() in utf8
    ):
        return None
    if any(any(arrow_cells(table[name]).values) for name in spare):
        return None
    columns = [arrow_cells(table[names[at]], at in keys) for at in positions]
    del table
    pa.default_memory_pool().release_unused()
    return columns, np.arange(top.line + 1, last_line + 1, dtype=np.int32)
