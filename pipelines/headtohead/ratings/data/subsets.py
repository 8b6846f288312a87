"""Some of a set of games."""

from dataclasses import replace

import numpy as np

from headtohead.ratings.data.comparisons import Comparisons, Ints

_BY_ROW = ("first_wins", "second_wins", "ties", "at_home", "judge", "prompt", "overtime")
_BY_GAME = ("date", "known_on", "season", "margin")


def select(games: Comparisons, rows: Ints, teams: Ints | None = None) -> Comparisons:
    """Keep these rows, and the teams at these sorted positions (by default, those who appear)."""
    first, second = games.first[rows], games.second[rows]
    teams = np.union1d(first, second) if teams is None else teams
    given = {name: getattr(games, name) for name in _BY_ROW + _BY_GAME}
    return replace(
        games,
        teams=games.teams[teams],
        first=np.searchsorted(teams, first),
        second=np.searchsorted(teams, second),
        columns={name: values[rows] for name, values in games.columns.items()},
        **{name: values[rows] for name, values in given.items() if values is not None},
    )
