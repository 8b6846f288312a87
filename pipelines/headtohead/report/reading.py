"""A league's published tables, gathered by season."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from duckdb import DuckDBPyConnection

from headtohead.report import limits, queries
from headtohead.report.text import slug
from headtohead.report.words import Vocabulary, heading
from headtohead.warehouse.database import fetch

Record = dict[str, Any]


def grouped(rows: Iterable[Record], column: str) -> dict[Any, list[Record]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[column]].append(row)
    return groups


class PublishedLeague:
    """One league of an open warehouse. Nothing is queried until it is asked for."""

    def __init__(self, connection: DuckDBPyConnection, row: Record) -> None:
        self.connection = connection
        self.row = row  # of meta.leagues, which changes whenever the league is published
        self.name: str = row["league"]
        self.credit: str = row["credit"]
        self.title = (
            self.name.upper()
            if len(self.name) <= 3
            else " ".join(map(heading, self.name.split("_")))
        )
        self.folder = slug(self.name, 6)

    def rows(self, query: str, **parameters: Any) -> list[Record]:
        return fetch(self.connection, query, league=self.name, **parameters)

    @cached_property
    def kind(self) -> Record:
        return self.rows(queries.KIND)[0]

    @cached_property
    def words(self) -> Vocabulary:
        return Vocabulary.of(self.row["source"], self.kind)

    @cached_property
    def backtests(self) -> dict[int | None, list[Record]]:
        """By season. None has them pooled."""
        return grouped(self.rows(queries.BACKTESTS), "season")

    @cached_property
    def calibration(self) -> list[Record]:
        bins = self.rows(queries.CALIBRATION)
        return [row for row in bins if row["model"] == bins[0]["model"]]

    @cached_property
    def seasons(self) -> list["PublishedSeason"]:
        """Those that have a fit, oldest first."""
        fits = grouped(self.rows(queries.FITS), "season")
        ranked = self.rows(queries.TEAMS, most=limits.TEAMS_LISTED, compared=limits.TEAMS_PICKED)
        teams = grouped(ranked, "season")
        calendars = {row["season"]: row for row in self.rows(queries.CALENDAR)}
        set_aside = grouped(self.rows(queries.SET_ASIDE), "season")
        misfits = (
            self.rows(queries.JUDGES, most=limits.MISFITS_LISTED) if self.kind["judged"] else []
        )
        judges = grouped(misfits, "season")
        return [
            PublishedSeason(
                self.title,
                year,
                self.words,
                fits=_distinct(fits[year]),
                rankings={fit["model"]: [] for fit in fits[year]} | grouped(teams[year], "model"),
                calendar=calendars[year],
                set_aside=set_aside[year] + set_aside[None],
                judges=[row for row in judges[year] if row["model"] == fits[year][0]["model"]],
                warnings=(self.row["warnings"] or "").splitlines(),
                backtests=self.backtests[year],
                calibration=self.calibration if year == max(fits) else [],
            )
            for year in fits
        ]

    @cached_property
    def franchises(self) -> dict[str, list[Record]]:
        """The seasons of each franchise that gets a page: the latest to play, and best, first."""
        newest_first = (team for season in reversed(self.seasons) for team in season.teams)
        paths = list(grouped(newest_first, "franchise").items())[: limits.TEAM_PAGES]
        return {franchise: path[::-1] for franchise, path in paths}

    @cached_property
    def team_pages(self) -> dict[str, str]:
        """By franchise, within the league's folder."""
        return {franchise: f"teams/{slug(franchise, 10)}.html" for franchise in self.franchises}

    @cached_property
    def form_model(self) -> str | None:
        fits = (fit for season in self.seasons for fit in season.fits.values())
        dynamic = {fit["model"] for fit in fits if fit["method"] == "dynamic"}
        return min(dynamic, key=lambda model: (model != "form", model), default=None)

    @cached_property
    def form(self) -> dict[tuple[int, str], list[list[float]]]:
        """By season and team, the daily abilities that some page draws."""
        if self.form_model is None:
            return {}
        teams = [path[-1] for path in self.franchises.values()]
        for season in self.seasons:
            teams += season.rankings.get(self.form_model, [])[: limits.TEAMS_COMPARED]
        rows = self.rows(
            queries.HISTORY,
            model=self.form_model,
            seasons=[team["season"] for team in teams],
            teams=[team["team"] for team in teams],
        )
        return {(row["season"], row["team"]): row["path"] for row in rows}


def _distinct(fits: list[Record]) -> dict[str, Record]:
    """Without venues, `plain` only repeats `home`."""
    by_model = {fit["model"]: fit for fit in fits}
    main = fits[0]
    plain = by_model.get("plain", main)
    if plain is not main and main["home_effect"] is None and plain["deviance"] == main["deviance"]:
        del by_model["plain"]
    return by_model


@dataclass(frozen=True)
class PublishedSeason:
    league_title: str
    year: int
    words: Vocabulary
    fits: dict[str, Record]  # by model; the first is the one that the page ranks by
    rankings: dict[str, list[Record]]
    calendar: Record
    set_aside: list[Record]
    judges: list[Record]  # the least consistent
    warnings: list[str]
    backtests: list[Record]
    calibration: list[Record]

    @property
    def fit(self) -> Record:
        return next(iter(self.fits.values()))

    @property
    def teams(self) -> list[Record]:
        return self.rankings[self.fit["model"]]

    def halves_ties(self, model: str) -> bool:
        """Whether a model's chance of winning includes half the chance of a tie."""
        fit = self.fits.get(model)
        return bool((fit or self.fit)["has_ties"] and (fit is None or fit["tie_rule"] == "half"))

    @property
    def title(self) -> str:
        """A file with no season column is numbered by its first year, however long it runs."""
        last_day = self.calendar["last_day"]
        if last_day and last_day.year > self.year + 1 > 1:
            return f"{self.league_title} {self.year} to {last_day.year}"
        return f"{self.league_title} {self.year}" if self.year else self.league_title

    @property
    def file(self) -> str:
        return f"{self.year}.html"
