"""A publisher's CSV as raw rows, however a spreadsheet has saved it since."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa

    from headtohead.sources.results.dates import DateOrder


def raw_columns(headers: Sequence[str], date: str) -> dict[str, str]:
    return {header.lower(): "date" if header == date else "varchar" for header in headers}


def read_table(
    path: Path, required: Sequence[str], optional: Sequence[str], date: str, usual: DateOrder
) -> pa.Table:
    """Cells stay text, but for the date. `usual` settles dates that could be read two ways."""
    import pyarrow as pa

    from headtohead.sources.results import read_dates, read_rows
    from headtohead.sources.results.dates import AmbiguousDatesError

    rows = read_rows(path, required, optional)
    try:
        dates = read_dates(rows, date)
    except AmbiguousDatesError:
        dates = read_dates(rows, date, usual)
    columns = {}
    for header in rows.columns:
        cells = rows[header].texts()
        cells[rows[header].where(lambda value: value.upper() == "NA")] = None  # as R writes them
        columns[header.lower()] = pa.array(cells, pa.string())
    lines = pa.array(rows.lines, pa.int32())
    return pa.table(
        columns | {date.lower(): pa.array(dates, from_pandas=True), "source_line": lines}
    )
