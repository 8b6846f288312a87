"""Rows go to standard output as a table, CSV or JSON; messages go to standard error."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Annotated, Any, Literal

import typer

Format = Annotated[
    Literal["table", "csv", "json"], typer.Option("--format", help="How to print the rows.")
]
Row = Sequence[Any]

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_rows(columns: Sequence[str], rows: Iterable[Row], output: Format) -> None:
    if output == "json":
        print_json([dict(zip(columns, row, strict=True)) for row in rows])
    elif output == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(_spreadsheet_cell, columns))
        writer.writerows(map(_spreadsheet_cell, row) for row in rows)
    else:
        _print_table(columns, list(rows))


def print_json(value: Any) -> None:
    print(json.dumps(_json_value(value), ensure_ascii=False, default=str))


def _print_table(columns: Sequence[str], rows: list[Row]) -> None:
    """Pad by hand: a table that is wider than the terminal must not lose digits."""
    from rich.cells import cell_len

    padded = []
    for index, column in enumerate(columns):
        values = [row[index] for row in rows]
        cells = [_table_cell(value) for value in (column, *values)]
        width = max(map(cell_len, cells))
        numeric = any(isinstance(value, int | float | Decimal) for value in values)
        gaps = ((cell, " " * (width - cell_len(cell))) for cell in cells)
        heading, *body = (gap + cell if numeric else cell + gap for cell, gap in gaps)
        padded.append([heading, "─" * width, *body])
    print("\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True)))


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def printable(text: str) -> str:
    """Keep a name from sending escape codes to the terminal."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def _table_cell(value: Any) -> str:
    if _is_missing(value):
        return ""
    if isinstance(value, float):
        return f"{value:z.3f}"
    return printable(str(value)).replace("\n", " ")


def _spreadsheet_cell(value: Any) -> Any:
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    return None if _is_missing(value) else value


def _json_value(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value
