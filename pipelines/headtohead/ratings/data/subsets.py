"""Some of a set of games."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from headtohead.ratings.data.comparisons import Comparisons, Flags, Ints


def select(games: Comparisons, rows: Ints | Flags, teams: Ints | None = None) -> Comparisons:
    """Keep these rows, and the teams at these sorted positions (by default, those who appear)."""
    given = {field.name: getattr(games, field.name) for field in fields(games)}
    del given["teams"]  # every other array has a value for each row
    taken: dict[str, Any] = {
        name: cells[rows] for name, cells in given.items() if isinstance(cells, np.ndarray)
    }
    if "partners" in taken and not (taken["partners"] >= 0).any():  # only singles are left
        taken["partners"] = None
    columns = {name: cells[rows] for name, cells in games.columns.items()}
    games, kept = replace(games, columns=columns, **taken), np.zeros(len(games.teams) + 1, bool)
    kept[games.members if teams is None else teams] = True
    kept = kept[:-1]  # the last stood for no partner
    return games.renumbered(games.teams[kept], np.cumsum(kept) - 1)
