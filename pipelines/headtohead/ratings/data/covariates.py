"""Numeric and categorical columns, coded as R codes them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headtohead.errors import ModelError, suggestion
from headtohead.ratings.data.comparisons import Floats, Ints, Names, Table

MISSING = "(missing)"
MOST_LEVELS = 500
_SMALLEST, _LARGEST = 1e-18, 1e18  # of a column's largest value; its square must be finite


def column_named(table: Table, name: str, kind: str) -> NDArray[Any]:
    if name not in table:
        hint = suggestion(name, table) or (f" There are: {', '.join(table)}." if table else "")
        raise ModelError(f'There is no column "{name}" to use as a {kind} covariate.{hint}')
    return table[name]


def is_numeric(values: NDArray[Any]) -> bool:
    return values.dtype.kind in "biuf"


def factorize(values: NDArray[Any]) -> tuple[list[str], Ints]:
    """The distinct labels in order, with any missing one last, and each value's place in them."""
    cells = values.tolist()
    labels = {
        cell: MISSING if cell in (None, "") or cell != cell else str(cell) for cell in set(cells)
    }
    levels = sorted(set(labels.values()), key=lambda level: (level == MISSING, level))
    places = {level: place for place, level in enumerate(levels)}
    codes = {cell: places[label] for cell, label in labels.items()}
    return levels, np.fromiter(map(codes.__getitem__, cells), np.intp, len(cells))


@dataclass(frozen=True, eq=False)
class Covariate:
    """A number, or an indicator for each level after the first."""

    name: str
    levels: list[str] | None
    means: Floats  # of each coded column
    sds: Floats

    @classmethod
    def of(cls, name: str, values: NDArray[Any], weights: Floats) -> "Covariate":
        if is_numeric(values):
            size = np.fmax.reduce(np.abs(values, dtype=float), initial=0)
            if np.isinf(size):
                raise ModelError(f'The covariate "{name}" has an infinite value.')
            if size and not _SMALLEST <= size <= _LARGEST:
                raise ModelError(
                    f'The largest value of the covariate "{name}" is {size:g} in size, and must be '
                    f"from {_SMALLEST:g} to {_LARGEST:g}. Give it in other units."
                )
            known = ~np.isnan(values) & (weights > 0)
            if not known.any():
                return cls(name, None, np.zeros(1), np.zeros(1))
            values, weights = values[known], weights[known]
            mean = np.average(values, weights=weights) if values.min() < values.max() else values[0]
            sd = np.sqrt(np.average((values - mean) ** 2, weights=weights))
            return cls(name, None, np.array([mean], float), np.array([sd]))
        levels, codes = factorize(values)
        if len(levels) > MOST_LEVELS:
            raise ModelError(
                f'The covariate "{name}" is text with {len(levels):,} different values, such as '
                f'"{levels[-1]}"; the limit is {MOST_LEVELS}. If it is a number, remove the text.'
            )
        shares = np.bincount(codes, weights, len(levels))[1:] / (weights.sum() or 1)
        return cls(name, levels, shares, np.sqrt(shares * (1 - shares)))

    @property
    def labels(self) -> list[str]:
        if self.levels is None:
            return [self.name]
        return [f"{self.name}={level}" for level in self.levels[1:]]

    def code(self, values: NDArray[Any], centred: bool = False) -> tuple[Ints, Floats]:
        """Each value's coded column and its entry there. An unseen level counts as the first."""
        if self.levels is None:
            numbers = values.astype(float)
            numbers = np.where(np.isnan(numbers), self.means, numbers) - centred * self.means
            return np.zeros(len(values), np.intp), numbers
        seen, codes = factorize(values)
        places = {level: place for place, level in enumerate(self.levels)}
        level = np.array([places.get(label, 0) for label in seen], np.intp)[codes]
        return np.maximum(level - 1, 0), (level > 0).astype(float)


def team_traits(
    teams: Names, team_data: Table | None, names: tuple[str, ...]
) -> tuple[list[str], Floats]:
    """The labels and centred values, a row per team, of the x in ability = xβ + u."""
    if not names:
        return [], np.zeros((len(teams), 0))
    if team_data is None:
        raise ModelError("team_covariates needs team_data: a table whose first column is the team.")
    rows = _rows_of(teams, next(iter(team_data.values())))
    labels, blocks = [], []
    for name in names:
        values = column_named(team_data, name, "team")[rows]
        known = rows >= 0
        if not is_numeric(values):
            levels, codes = factorize(values)
            known &= np.array(levels)[codes] != MISSING
        covariate = Covariate.of(name, values[known], np.ones(known.sum()))
        if not covariate.sds.any():
            raise ModelError(
                f'The team covariate "{name}" is the same for every team that has it, '
                "so it cancels out of every comparison. Leave it out."
            )
        block = np.zeros((len(teams), len(covariate.labels)))
        column, value = covariate.code(values[known])
        block[known, column] = value
        block[known] -= covariate.means
        labels += covariate.labels
        blocks.append(block)
    return labels, np.hstack(blocks)


def _rows_of(teams: Names, listed: NDArray[Any]) -> Ints:
    """Each team's row in its table, or -1. The reader has spelled its names as the games do."""
    rows: dict[str, int] = {}
    for row, team in enumerate(listed):
        if rows.setdefault(team, row) != row:
            raise ModelError(f'team_data lists "{team}" twice.')
    found = np.array([rows.get(team, -1) for team in teams], np.intp)
    if (found < 0).all():
        raise ModelError(
            f'The first column of team_data must name the teams, such as "{teams[0]}", '
            "but it names none of them."
        )
    return found
