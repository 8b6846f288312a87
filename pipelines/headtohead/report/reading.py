"""A league's published tables, gathered into what each page shows."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from duckdb import DuckDBPyConnection

from headtohead.report import queries
from headtohead.warehouse.database import fetch

Record = dict[str, Any]


@dataclass(frozen=True)
class League:
    name: str
    credit: str
    only_season: int | None

    @property
    def title(self) -> str:
        words = self.name.replace("_", " ")
        return words.upper() if len(words) <= 3 else words[:1].upper() + words[1:]

    @property
    def first_page(self) -> str:
        return "index.html" if self.only_season is None else f"{self.only_season}.html"

    @property
    def folder(self) -> str:
        """A name that is safe in any path or address, and that no other league shares."""
        plain = re.sub(r"[^a-z0-9_-]+", "-", self.name.lower())[:60]
        digest = sha256(self.name.encode()).hexdigest()[:6]
        return plain if plain == self.name else f"{plain}-{digest}"


@dataclass(frozen=True)
class Season:
    league: League
    year: int
    fits: dict[str, Record]  # by model; the first is the one that the page ranks by
    rankings: dict[str, list[Record]]
    calendar: Record
    set_aside: list[Record]
    warnings: list[str]
    history: list[Record]
    upcoming: list[Record]
    odds: list[Record]
    brackets: list[Record]
    backtests: list[Record]
    calibration: list[Record]

    @property
    def fit(self) -> Record:
        return next(iter(self.fits.values()))

    @property
    def teams(self) -> list[Record]:
        return self.rankings[self.fit["model"]]

    @property
    def title(self) -> str:
        """A file with no season column is numbered by its first year, however long it runs."""
        last_day = self.calendar["last_day"]
        if last_day and last_day.year > self.year + 1 > 1:
            return f"{self.league.title} {self.year} to {last_day.year}"
        return f"{self.league.title} {self.year}" if self.year else self.league.title

    @property
    def file(self) -> str:
        return f"{self.year}.html"


def grouped(rows: Iterable[Record], column: str) -> dict[Any, list[Record]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


def read_seasons(
    connection: DuckDBPyConnection, league: League
) -> tuple[list[Season], list[Record]]:
    """Return the seasons that have a fit, oldest first, and the backtest pooled over them."""

    def by_season(query: str) -> dict[Any, list[Record]]:
        return grouped(fetch(connection, query, league=league.name), "season")

    fits, teams = by_season(queries.FITS), by_season(queries.TEAMS)
    calendar, set_aside = by_season(queries.CALENDAR), by_season(queries.SET_ASIDE)
    history, upcoming = by_season(queries.HISTORY), by_season(queries.UPCOMING)
    odds, brackets = by_season(queries.SEASON_ODDS), by_season(queries.BRACKETS)
    backtests = by_season(queries.BACKTESTS)
    calibration = _first_model(fetch(connection, queries.CALIBRATION, league=league.name))
    warnings = [row["warning"] for row in fetch(connection, queries.WARNINGS, league=league.name)]
    latest = max(fits)

    def current(forecasts: dict[Any, list[Record]], year: int) -> list[Record]:
        """A season that has not begun has no page, so its forecasts join the latest one."""
        return forecasts[year] or (forecasts[year + 1] if year == latest else [])

    seasons = [
        Season(
            league,
            year,
            fits={fit["model"]: fit for fit in fits[year]},
            rankings=dict(grouped(teams[year], "model")),
            calendar=calendar[year][0],
            set_aside=set_aside[year] + set_aside[None],
            warnings=warnings,
            history=_first_model(history[year]),
            upcoming=current(upcoming, year),
            odds=current(odds, year),
            brackets=current(brackets, year),
            backtests=backtests[year],
            calibration=calibration if year == latest else [],
        )
        for year in fits
    ]
    return seasons, backtests[None]


def _first_model(rows: list[Record]) -> list[Record]:
    return [row for row in rows if row["model"] == rows[0]["model"]]
