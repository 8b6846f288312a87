"""Rows go to standard output as a table, CSV or JSON; messages go to standard error."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import Annotated, Any, Literal

import typer

from headtohead.text_tables import MEASURED_ROWS, aligned

Format = Annotated[
    Literal["table", "csv", "json"], typer.Option("--format", help="How to print the rows.")
]
Row = Sequence[Any]

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_BATCH = 2000  # rows


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_rows(columns: Sequence[str], rows: Iterable[Row], output: Format) -> None:
    """Print rows as they come, so that any number of them takes little memory."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # containers often ask for a write for each line
        sys.stdout.reconfigure(write_through=False)
    {"table": _print_table, "csv": _print_csv, "json": _print_records}[output](columns, iter(rows))
    sys.stdout.flush()


def print_json(value: Any) -> None:
    print(_json(_json_value(value)))


def _formatted(rows: Iterator[Row], cell: Callable[[Any], Any]) -> Iterator[Row]:
    """Names and counts repeat down a column, so each is formatted once in a batch."""

    def of_column(values: tuple[Any, ...]) -> Iterator[Any]:
        if set(map(type, values)) <= {str, int, type(None)}:
            return map({value: cell(value) for value in set(values)}.__getitem__, values)
        return map(cell, values)

    while batch := list(islice(rows, _BATCH)):
        yield from zip(*map(of_column, zip(*batch, strict=True)), strict=True)


def _print_table(columns: Sequence[str], rows: Iterator[Row]) -> None:
    first = list(islice(rows, MEASURED_ROWS))
    numeric = [
        any(isinstance(row[index], int | float | Decimal) for row in first)
        for index in range(len(columns))
    ]
    cells = _formatted(chain([columns], first, rows), _table_cell)
    sys.stdout.writelines(f"{line}\n" for line in aligned(cells, numeric, gap="  ", rule="─"))


def _print_csv(columns: Sequence[str], rows: Iterator[Row]) -> None:
    """A file or pipe gets names exactly as they are, and a terminal gets no control characters."""
    cell = _terminal_cell if sys.stdout.isatty() else _spreadsheet_cell
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerows(_formatted(chain([columns], rows), cell))


def _print_records(columns: Sequence[str], rows: Iterator[Row]) -> None:
    opening = "["
    rows = _formatted(rows, _json_value)
    while batch := list(islice(rows, _BATCH)):
        records = _json([dict(zip(columns, row, strict=True)) for row in batch])
        sys.stdout.write(opening + records[1:-1])
        opening = ", "
    print("[]" if opening == "[" else "]")


def _json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    # json escapes only the control characters below the space, and terminals obey others too.
    return _CONTROL_CHARACTERS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def printable(text: str) -> str:
    """Keep a name from sending escape codes to the terminal."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def _table_cell(value: Any) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:z.3f}"
    return "" if value is None else printable(str(value)).replace("\n", " ")


def _spreadsheet_cell(value: Any) -> Any:
    if isinstance(value, float):
        return None if math.isnan(value) else value
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def _terminal_cell(value: Any) -> str:
    cell = _spreadsheet_cell(value)
    return "" if cell is None else printable(str(cell))


def _json_value(value: Any) -> Any:
    if isinstance(value, (float, Decimal)):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(item) for item in value]
    return value
