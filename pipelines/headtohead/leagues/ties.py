"""Sets of level teams, from many endings of a season, laid end to end."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from headtohead.leagues.records import Records
from headtohead.leagues.season import Results, Season
from headtohead.ratings.data.comparisons import Flags, Floats, Ints
from headtohead.settings.rules import Level


@dataclass(frozen=True)
class Ties:
    """A row for each team in a tie. The rows of one tie are next to each other."""

    records: Records
    ranks: Mapping[Level, Ints]  # those settled so far, each endings x teams
    sign: int  # 1 where the best team comes first, and -1 in a draft
    cell: Ints  # the row's position in a flattened array of endings x teams
    label: Ints  # the same within a tie, and different from the next tie's

    def __len__(self) -> int:
        return len(self.cell)

    def __getitem__(self, rows: Ints) -> Self:
        return replace(self, cell=self.cell.take(rows), label=self.label.take(rows))

    def narrowed(self) -> Self:
        """Where few endings have a tie, keep only their records, and so draw only their scores."""
        if len(self.first_rows) > len(self.records) // 8:
            return self
        size = len(self.season.teams)
        endings, ending = np.unique(self.cell // size, return_inverse=True)
        cell = ending * size + self.team
        return replace(self, records=self.records[endings], ranks={}, cell=cell)

    @property
    def season(self) -> Season:
        return self.records.season

    @cached_property
    def team(self) -> Ints:
        size = len(self.season.teams)
        return self.cell - self.cell // size * size  # several times as fast as %

    @cached_property
    def starts(self) -> Flags:
        """Whether the row is the first of its tie."""
        return np.concatenate([[True], self.label[1:] != self.label[:-1]])[: len(self)]

    @cached_property
    def first_rows(self) -> Ints:
        return np.flatnonzero(self.starts)

    @cached_property
    def tie(self) -> Ints:
        """The number of the row's tie."""
        return np.asarray(self.starts.cumsum() - 1)

    @cached_property
    def size(self) -> Ints:
        return np.bincount(self.tie)[self.tie]

    def highest(self, values: Floats) -> Floats:
        """Give each row the highest value in its tie."""
        highest = values[self.first_rows]
        np.maximum.at(highest, self.tie, values)
        return highest[self.tie]

    def count(self, chosen: Flags) -> Ints:
        """Give each row the number of chosen rows in its tie."""
        return np.bincount(self.tie.compress(chosen), minlength=len(self.first_rows))[self.tie]

    def own(self, values: NDArray[Any]) -> NDArray[Any]:
        """Pick each row's part of an array that begins endings x teams."""
        return values.reshape(-1, *values.shape[2:]).take(self.cell, axis=0)

    @cached_property
    def results(self) -> Results:
        """Rows x the team's games, as are the properties below."""
        return self.own(self.records.result_log)

    @cached_property
    def opponents(self) -> Ints:
        return self.season.opponents.take(self.team, axis=0)

    @cached_property
    def among(self) -> Flags:
        """Whether the opponent is in the same tie."""
        tied = np.zeros((len(self.first_rows), len(self.season.teams) + 1), dtype=bool)
        tied[self.tie, self.team] = True
        return self._of_opponents(tied)

    @cached_property
    def common(self) -> Flags:
        """Whether every team in the tie meets the opponent."""
        size = len(self.season.teams)
        meets = np.zeros((size, size // 64 * 64 + 64), dtype=bool)
        meets[np.arange(size)[:, None], self.season.opponents] = True
        meets[:, size] = False
        words = np.packbits(meets, axis=1).view(np.uint64)  # to combine 64 opponents at a time
        shared = np.bitwise_and.reduceat(words.take(self.team, axis=0), self.first_rows)
        return self._of_opponents(np.unpackbits(shared.view(np.uint8), axis=1).view(bool))

    @property
    def scored(self) -> Floats:
        return self.own(self.records.scored_log)

    @property
    def margins(self) -> Floats:
        return np.asarray(self.scored - self.own(self.records.allowed_log))

    def _of_opponents(self, by_tie: Flags) -> Flags:
        return np.asarray(by_tie.take((self.tie * by_tie.shape[1])[:, None] + self.opponents))
