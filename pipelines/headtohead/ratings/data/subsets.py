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
    kept = np.zeros(len(games.teams), bool)
    for positions in (taken["first"], taken["second"]) if teams is None else (teams,):
        kept[positions] = True
    position = np.cumsum(kept) - 1
    taken["first"], taken["second"] = position[taken["first"]], position[taken["second"]]
    columns = {name: cells[rows] for name, cells in games.columns.items()}
    return replace(games, teams=games.teams[kept], columns=columns, **taken)
