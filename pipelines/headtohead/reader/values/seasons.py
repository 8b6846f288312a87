"""Seasons, each known by the year in which it starts."""

import re

import numpy as np

from headtohead.ratings.data.comparisons import Ints
from headtohead.reader.account import Account
from headtohead.reader.values.cells import Rows, fold, listed
from headtohead.reader.values.dates import Dates
from headtohead.reader.values.numbers import full_year

_SPAN = re.compile(r"\d\d ?[-/_] ?\d\d|\d{6}")


def season_of(value: str) -> int:
    """Read 2024, 2024-25, 2024/2025, 24/25 or 20242025 as the year in which it starts."""
    plain = fold(value)
    if year := re.search(r"(?<!\d)(1[6-9]\d\d|2\d\d\d)(\d{4}|\d\d)?(?!\d)", plain):
        return int(year[1])
    if (short := re.fullmatch(r"(\d\d)[-/](\d\d)", plain)) and (
        (int(short[1]) + 1) % 100 == int(short[2])
    ):
        return full_year(int(short[1]))
    if counted := re.fullmatch(r"(?:s|season ?)?(\d{1,6})(\.0)?", plain):
        return int(counted[1])
    raise ValueError("is not a season, such as 2024 or 2024-25.")


def season_among(value: str, column: list[str]) -> int:
    """Beside a season 2009, the season 2009/10 is another, and takes the year in which it ends."""
    year = season_of(value)
    has_span = any(_SPAN.search(fold(each)) and str(year) in each for each in column)
    if not (_SPAN.search(fold(value)) and has_span and str(year) in column):
        return year
    if any(other.startswith(str(year + 1)) for other in column):
        raise ValueError(
            f"is not the season {year}, and {year + 1} is taken. Renumber one of them."
        )
    return year + 1


def read_seasons(rows: Rows, account: Account) -> Ints:
    values = rows["season"].values
    seasons = rows.interpret("season", lambda value: season_among(value, values), np.int32)
    year = {value: season_among(value, values) for value in values}
    account.took({v: f"the season {year[v]}" for v in values if year[v] != season_of(v)})
    worded = {value: year[value] for value in values if any(map(str.isalpha, value))}
    for shared in sorted(set(worded.values())):
        if len(alike := [value for value in worded if worded[value] == shared]) > 1:
            account.notes.append(f"Took {listed(alike)} as one season, {shared}.")
            break
    return seasons


def seasons_by_date(dates: Dates, starts: str) -> Ints:
    """Cut dates into seasons that start on a month and day. No date means the latest season."""
    month, day = map(int, starts.split("-"))
    months = (dates - np.timedelta64(day - 1, "D")).astype("datetime64[M]").astype(np.int64)
    seasons = 1970 + (months - (month - 1)) // 12
    return np.where(np.isnat(dates), seasons[~np.isnat(dates)].max(initial=0), seasons).astype(
        np.int32
    )
