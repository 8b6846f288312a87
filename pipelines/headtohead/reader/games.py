"""The games of a file."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from headtohead.ratings.data import comparisons
from headtohead.ratings.data.comparisons import Flags, Ints, Names
from headtohead.reader.account import Account
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.values.cells import Rows
from headtohead.reader.values.dates import Dates, earliest_dates, read_dates
from headtohead.reader.values.names import Sides, unify
from headtohead.reader.values.outcomes import Tally, turn
from headtohead.reader.values.seasons import read_seasons, seasons_by_date
from headtohead.reader.values.statuses import overtime_of, read_overtime, read_stages
from headtohead.settings.reading import ReadSettings

ALL = slice(None)


@dataclass(frozen=True)
class FileGames:
    """A row for each game, or count of games."""

    rows: Rows  # the text behind them, by role
    sides: Sides
    tally: Tally
    hosts: NDArray[np.int8]  # 1 where the file's first side is at home, -1 the second, 0 neither
    order: comparisons.Sides
    roles: Roles
    settings: ReadSettings
    account: Account

    @property
    def swapped(self) -> Flags:
        return self.hosts < 0

    @cached_property
    def distinct_days(self) -> Dates:
        return earliest_dates(self.rows["date"], self.settings.date_order)

    def days(self, rows: Flags | slice = ALL) -> Dates | None:
        """The dates, as far as they can be read without a question."""
        return self.distinct_days[self.rows["date"].codes[rows]] if "date" in self.rows else None

    def without(self, faulty: Flags, reason: str) -> "FileGames":
        if not faulty.any():
            return self
        self.account.leave_out(reason, self.rows.lines[faulty])
        kept, sides = ~faulty, self.sides
        return replace(
            self,
            rows=self.rows.take(kept),
            sides=Sides(sides.teams, sides.first[kept], sides.second[kept]),
            tally=self.tally.take(kept),
            hosts=self.hosts[kept],
        )

    def hosts_first(self) -> "FileGames":
        if not (swapped := self.swapped).any():
            return self
        sides = Sides(self.sides.teams, *turn(swapped, self.sides.first, self.sides.second))
        return replace(self, sides=sides, tally=self.tally.turned(swapped))

    def dates(self) -> Dates | None:
        return (
            read_dates(self.rows, "date", self.settings.date_order) if "date" in self.rows else None
        )

    def seasons(self) -> Ints:
        """With no season column or start there is one season, numbered by its first date or 0."""
        if "season" in self.rows:
            return read_seasons(self.rows, self.account)
        if self.settings.season_starts and (dates := self.dates()) is not None:
            self.rows.refuse(
                np.isnat(dates) & self.tally.played, lambda _: "the result has no date."
            )
            return seasons_by_date(dates, self.settings.season_starts)
        days = self.distinct_days[~np.isnat(self.distinct_days)] if "date" in self.rows else ()
        return np.full(len(self.rows), int(str(np.min(days))[:4]) if len(days) else 0, np.int32)

    def in_stages(self) -> dict[str, Flags]:
        """Which rows are regular, which post and which exhibition."""
        stages = ("regular", "post", "exhibition")
        if "stage" not in self.rows:
            return {stage: np.full(len(self.rows), stage == "regular") for stage in stages}
        meaning = read_stages(
            self.rows, self.roles.key("stage"), self.settings.labels, self.account
        )
        cells = self.rows["stage"]
        return {s: cells.spread([meaning[v] == s for v in cells.values], bool) for s in stages}

    def overtime(self) -> NDArray[np.int8] | None:
        """Positions in OVERTIMES, or None if the file does not tell."""
        rows = self.rows
        if "overtime" in rows:
            return read_overtime(rows)
        found = np.zeros(len(rows), np.int8)
        for role in {"status", "result"} & rows.columns.keys():
            codes = rows[role].spread([overtime_of(value) for value in rows[role].values], np.int8)
            if codes.any():  # but a winner may be called Pens
                found = np.maximum(found, codes * ~np.logical_or(*self.sides.named_in(rows[role])))
        level = self.tally.lead == 0
        for code, role in enumerate(("extra_time", "shootout"), 1):
            for name in {role, f"{role}1"} & rows.columns.keys():
                found[rows[name].where(lambda value: any(map(str.isdigit, value))) & level] = code
        return found if found.any() else None

    def people(self, *columns: str) -> list[Names]:
        """Read columns of judges or players, with one spelling for each and None for nobody."""
        exact = self.settings.names == "exact"
        names, positions, _ = unify([self.rows[column] for column in columns], exact)
        names[names == ""] = None
        return [names[each] for each in positions]
