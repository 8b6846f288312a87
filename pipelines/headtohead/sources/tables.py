"""A publisher's CSV as raw rows, however a spreadsheet has saved it since."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from headtohead.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

    from headtohead.reader import Rows
    from headtohead.settings.reading import DateOrder


def _is_score(header: str) -> bool:
    return header.lower().endswith("score")


def raw_columns(headers: Sequence[str], date: str) -> dict[str, str]:
    kinds = {header.lower(): "double" if _is_score(header) else "varchar" for header in headers}
    return kinds | {date.lower(): "date"}


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str],
    date: str,
    usual: DateOrder,
    by_content: Mapping[str, Callable[[list[str]], bool]] | None = None,
) -> pa.Table:
    """Cells stay text, but for the date and scores. `usual` settles dates that read two ways."""
    import pyarrow as pa

    from headtohead.reader import read_dates, read_rows
    from headtohead.reader.values.dates import AmbiguousDatesError

    rows = read_rows(path, required, optional, by_content)
    if not len(rows):
        raise InputError(path, None, "it holds no games.")
    try:
        dates = read_dates(rows, date)
    except AmbiguousDatesError:
        dates = read_dates(rows, date, usual)
    columns = {header.lower(): _column(rows, header) for header in rows.columns}
    columns[date.lower()] = pa.array(dates, from_pandas=True)
    return pa.table(columns | {"source_line": pa.array(rows.lines, pa.int32())})


def _column(rows: Rows, header: str) -> pa.Array:
    import pyarrow as pa

    from headtohead.reader import read_numbers

    if _is_score(header):
        scores = read_numbers(rows, header)
        faulty = (scores < 0) | (scores % 1 > 0)
        rows.refuse(faulty, lambda row: f'"{rows[header][row]}" is not a possible {header}.')
        return pa.array(scores, from_pandas=True)
    cells = rows[header].texts()
    cells[rows[header].where(lambda value: value.upper() == "NA")] = None  # as R writes them
    return pa.array(cells, pa.string())
