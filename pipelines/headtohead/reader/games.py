"""The games of a file."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from headtohead.ratings.data import comparisons
from headtohead.ratings.data.comparisons import Flags
from headtohead.reader.file_rows import FileRows
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.values.names import Sides
from headtohead.reader.values.outcomes import Tally, turn
from headtohead.reader.values.statuses import overtime_of, read_overtime


@dataclass(frozen=True)
class FileGames(FileRows):
    """A row for each game, or count of games."""

    sides: Sides
    tally: Tally
    hosts: NDArray[np.int8]  # 1 where the file's first side is at home, -1 the second, 0 neither
    order: comparisons.Sides
    roles: Roles

    @property
    def swapped(self) -> Flags:
        return self.hosts < 0

    @property
    def played(self) -> Flags:
        return self.tally.played

    def key(self, role: str) -> str:
        return self.roles.key(role)

    def without(self, faulty: Flags, reason: str) -> "FileGames":
        if not faulty.any():
            return self
        self.account.leave_out(reason, self.rows.lines[faulty])
        kept, sides = ~faulty, self.sides
        return replace(
            self,
            rows=self.rows.take(kept),
            sides=replace(sides, first=sides.first[kept], second=sides.second[kept]),
            tally=self.tally.take(kept),
            hosts=self.hosts[kept],
        )

    def hosts_first(self) -> "FileGames":
        if not (swapped := self.swapped).any():
            return self
        first, second = turn(swapped, self.sides.first, self.sides.second)
        sides = replace(self.sides, first=first, second=second)
        return replace(self, sides=sides, tally=self.tally.turned(swapped))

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
