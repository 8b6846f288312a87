"""Dates as people spell them. The whole column settles whether the day or the month is first."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from headtohead.errors import InputError
from headtohead.reader.values.cells import Cells, Rows, fold, quoted
from headtohead.reader.values.numbers import NOT_PLAYED, full_year
from headtohead.settings.reading import DateOrder as DateOrder

Dates = NDArray[np.datetime64]

_MONTHS = {
    name: number
    for number, names in enumerate(
        (
            *("jan ene gen jän", "feb fév fev", "mar mär mrz", "apr abr avr", "may mai mag mei"),
            *("jun juin giu", "jul juil lug", "aug ago aoû", "sep set", "oct okt ott out", "nov"),
            "dec dez dic déc",
        ),
        1,
    )
    for name in names.split()
}
_TIME = re.compile(r"(?:(?<=\d)t|[ ,]+(?:at )?)(?:\d{1,2}:\d\d|\d{1,2} ?[ap]m|\d{6}z?$).*")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?!\d)")
_ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first", "year-first")
_EXCEL_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)


class AmbiguousDatesError(InputError):
    """Every date of a column reads both day first and month first."""


def read_dates(rows: Rows, name: str, order: DateOrder | None = None) -> Dates:
    """Read a column as days, NaT where it is empty. Times of day are dropped."""
    order, *rivals = [order] if order else _best_orders(rows[name])
    dates = rows.interpret(name, _reader(order), "datetime64[D]")
    if rivals:
        others = rows.interpret(name, _reader(rivals[0]), "datetime64[D]")
        if (differs := (dates != others) & ~np.isnat(dates)).any():
            row = int(differs.argmax())
            raise AmbiguousDatesError(
                rows.source,
                int(rows.lines[row]),
                f"{quoted(rows[name][row])} could be {dates[row]} or {others[row]}, and no other "
                "date settles it. Give --date-order (date_order) as day-first or month-first.",
            )
    return dates


def earliest_dates(cells: Cells, order: DateOrder | None) -> Dates:
    """Read each distinct value without a question: NaT for no date, and the earlier of two."""
    readings = [
        np.array([str(_attempt(value, each) or "NaT") for value in cells.values], "datetime64[D]")
        for each in ([order] if order else _best_orders(cells))
    ]
    return np.asarray(np.fmin(readings[0], readings[-1]))


def _best_orders(cells: Cells) -> list[DateOrder]:
    """The order that reads the most dates, or the two usual ones if each reads them all."""
    loose = [value for value in cells.values if _needs_order(value)]
    failures = {each: sum(not _attempt(value, each) for value in loose) for each in _ORDERS}
    if loose and failures["day-first"] == failures["month-first"] == 0:
        return ["day-first", "month-first"]
    return [min(_ORDERS, key=failures.__getitem__)]


def is_date(value: str) -> bool:
    return bool(_attempt(value, "day-first") or _attempt(value, "month-first"))


def _needs_order(value: str) -> bool:
    return bool(re.match(r"\D*\d{1,2}[-/. ]+\d{1,2}[-/. ]+\d", fold(value)))


@lru_cache(maxsize=2**16)
def _attempt(value: str, order: DateOrder) -> date | None:
    try:
        return _parse(value, order)
    except (ValueError, OverflowError):
        return None


def _reader(order: DateOrder) -> Callable[[str], str]:
    def read(value: str) -> str:
        if fold(value) in NOT_PLAYED:
            return "NaT"
        if day := _attempt(value, order):
            return day.isoformat()
        like_the_rest = f", read {order} like the rest" if _needs_order(value) else ""
        raise ValueError(f"is not a date with a day, month and year{like_the_rest}.")

    return read


def _parse(value: str, order: DateOrder) -> date:
    if _ISO.match(value):
        return date.fromisoformat(value[:10])
    plain = _TIME.sub("", fold(value))
    if re.fullmatch(r"\d+(\.\d+)?(e\+?\d\d?)?", plain):
        return _from_number(str(int(float(plain))))
    numbers = re.findall(r"\d+", plain)
    words = re.findall(r"[^\W\d]{3,}", plain)
    months = [month for word in words if (month := _MONTHS.get(word[:4]) or _MONTHS.get(word[:3]))]
    if months and len(numbers) == 2:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return date(full_year(int(year)), months[-1], int(day))
    first, second, third = map(int, numbers)
    if len(numbers[0]) == 4 or order == "year-first":
        return date(full_year(first), second, third)
    if order == "day-first":
        return date(full_year(third), second, first)
    return date(full_year(third), first, second)


def _from_number(whole: str) -> date:
    """Read 20240131, a spreadsheet's serial day, or Unix time in any of its usual units."""
    if len(whole) == 8:
        return date.fromisoformat(whole)
    if len(whole) == 5:
        return _EXCEL_EPOCH + timedelta(days=int(whole))
    if len(whole) in (9, 10, 12, 13, 15, 16, 18, 19):
        return _UNIX_EPOCH + timedelta(seconds=int(whole) // 1000 ** ((len(whole) - 9) // 3))
    raise ValueError
