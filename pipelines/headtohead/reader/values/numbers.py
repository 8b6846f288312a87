"""Numbers and flags as people type them."""

import math
import re
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headtohead.ratings.data.comparisons import Floats
from headtohead.reader.values.cells import Rows, fold
from headtohead.reader.values.names import unify

MISSING = frozenset(
    ("", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", "-", "--", "?", ".")
)
NOT_PLAYED = MISSING | {
    *("*", "tbd", "tba", "v", "vs", "vs.", "ppd", "p-p", "postponed", "cancelled", "canceled"),
    *("abandoned", "scheduled", "upcoming", "unplayed", "not played", "pending", "void"),
    *("no result", "nr", "no contest", "nc", "skip", "skipped"),
}
YES = frozenset(("1", "1.0", "true", "t", "yes", "y", "wahr", "vrai", "verdadero", "ja"))
NO = frozenset(("0", "0.0", "false", "f", "no", "n", "falsch", "faux", "falso", "nein"))

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9][0-9]{{0,2}}([{mark} '][0-9]{{3}})+([.,][0-9]*)?")
    for mark in ",."
}


def number_reader(column: Iterable[str]) -> Callable[[str], float]:
    """Return a reader of this column's numbers. The whole column tells what a comma means."""
    decimal_comma = any(
        ("," in value and not _GROUPED[","].fullmatch(value)) or value.count(".") > 1
        for value in column
        if not value.strip("0123456789+-., '")
    )
    grouping = "." if decimal_comma else ","

    def read(value: str) -> float:
        plain = fold(value.replace("½", ".5"))
        if plain in NOT_PLAYED:
            return math.nan
        if _GROUPED[grouping].fullmatch(plain):
            plain = re.sub(f"[{grouping} ']", "", plain)
        plain = plain.replace(",", ".")
        if not _NUMBER.fullmatch(plain) or math.isinf(number := float(plain)):
            raise ValueError("is not a number.")
        return number

    return read


def as_number(value: str) -> float | None:
    try:
        number = number_reader([value])(value)
    except ValueError:
        return None
    return None if math.isnan(number) else number


def read_numbers(rows: Rows, name: str) -> Floats:
    return rows.interpret(name, number_reader(rows[name].values), np.float64)


def refuse_unclear_points(rows: Rows, name: str) -> None:
    """Among whole scores or counts, 1.204 is as likely to be 1204."""
    values = rows[name].values
    pointed = [value for value in values if "." in value]
    grouped = pointed and all(re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", value) for value in pointed)
    if grouped and rows.unit == "line" and any(map(str.isdigit, values)):
        rows.refuse(
            rows[name].where(pointed[0].__eq__),
            lambda _: (
                f'"{pointed[0]}" could be {pointed[0].replace(".", "")} or a fraction. '
                "Write it without the point, or with a fourth decimal."
            ),
        )


def read_counts(rows: Rows, name: str) -> Floats:
    """Read how often something happened, where true is once and false is never."""
    number = number_reader(rows[name].values)

    def count(value: str) -> float:
        if fold(value) in YES or fold(value) in NO:
            return fold(value) in YES
        if number(value) < 0:
            raise ValueError("is negative, so it cannot be a count of games.")
        return number(value)

    return rows.interpret(name, count, np.float64)


def full_year(year: int) -> int:
    """Expand a two-digit year to the latest that is at most ten years in the future."""
    return year if year >= 100 else year + (2000 if year + 1990 <= date.today().year else 1900)


def read_covariate(rows: Rows, name: str) -> NDArray[Any]:
    """Read floats where the column is numeric, and otherwise categories."""
    cells = rows[name]
    present = [value for value in cells.values if fold(value) not in MISSING]
    number, numeric = number_reader(present), 0
    for value in present:
        try:
            number(value)
        except ValueError:
            continue
        numeric += 1
    # One slip among many numbers is an error, and must not turn them all into categories.
    if numeric == len(present) or numeric > 0.8 * len(present):
        return read_numbers(rows, name)
    if all(fold(value) in ("true", "false") for value in present):
        return read_counts(rows, name)
    levels, (codes,), _ = unify([cells])
    levels[[fold(level) in MISSING - {"none"} for level in levels]] = None
    return levels[codes]
