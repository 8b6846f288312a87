"""What the rows of any results file may have: dates, seasons, stages and judges."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from headtohead.errors import InputError
from headtohead.ratings.data.comparisons import Flags, Ints, Names
from headtohead.reader.account import Account
from headtohead.reader.values.cells import Rows
from headtohead.reader.values.dates import Dates, earliest_dates, read_dates
from headtohead.reader.values.names import unify
from headtohead.reader.values.seasons import read_seasons, seasons_by_date
from headtohead.reader.values.statuses import read_stages
from headtohead.settings.reading import ReadSettings

ALL = slice(None)


@dataclass(frozen=True)
class FileRows(ABC):
    rows: Rows  # the text, by role
    settings: ReadSettings
    account: Account

    @property
    @abstractmethod
    def played(self) -> Flags:
        """The rows that have a result."""

    @abstractmethod
    def key(self, role: str) -> str:
        """The key of the header of a role's column."""

    def error(self, cause: str) -> InputError:
        return InputError(self.rows.source, None, cause)

    @cached_property
    def distinct_days(self) -> Dates:
        return earliest_dates(self.rows["date"], self.settings.date_order)

    def days(self, rows: Flags | slice = ALL) -> Dates | None:
        """The dates, as far as they can be read without a question."""
        return self.distinct_days[self.rows["date"].codes[rows]] if "date" in self.rows else None

    def dates(self) -> Dates | None:
        return (
            read_dates(self.rows, "date", self.settings.date_order) if "date" in self.rows else None
        )

    def seasons(self) -> Ints:
        """With no season column or start there is one season, numbered by its first date or 0."""
        if "season" in self.rows:
            return read_seasons(self.rows, self.account)
        if self.settings.season_starts and (dates := self.dates()) is not None:
            self.rows.refuse(np.isnat(dates) & self.played, lambda _: "the result has no date.")
            return seasons_by_date(dates, self.settings.season_starts)
        days = self.distinct_days[~np.isnat(self.distinct_days)] if "date" in self.rows else ()
        return np.full(len(self.rows), int(str(np.min(days))[:4]) if len(days) else 0, np.int32)

    @cached_property
    def stages(self) -> dict[str, Flags]:
        """Which rows are regular, which post and which exhibition."""
        stages = ("regular", "post", "exhibition")
        if "stage" not in self.rows:
            return {stage: np.full(len(self.rows), stage == "regular") for stage in stages}
        meaning = read_stages(self.rows, self.key("stage"), self.settings.labels, self.account)
        cells = self.rows["stage"]
        return {s: cells.spread([meaning[v] == s for v in cells.values], bool) for s in stages}

    def people(self, *columns: str) -> list[Names]:
        """Read columns of judges or players, with one spelling for each and None for nobody."""
        exact = self.settings.names == "exact"
        names, positions, _ = unify([self.rows[column] for column in columns], exact)
        names[names == ""] = None
        return [names[each] for each in positions]
