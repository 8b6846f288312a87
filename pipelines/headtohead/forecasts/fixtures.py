"""Games to come: a fit's chances for them, and their place after a history."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headtohead.ratings.data.comparisons import Comparisons, Flags, Floats, Ints
from headtohead.ratings.fit import Fit
from headtohead.settings.model import ModelOptions

_RECORD = ("first_wins", "second_wins", "ties")
_OF_RESULTS = ("known_on", "margin", "judge", "prompt", "overtime")


def fixture_chances(fit: Fit, games: Comparisons) -> Floats:
    """Give (win, tie, loss) x games, with NaN where the fit lacks a team or cannot compare two."""
    first, second, at_home = pairings_in(fit, games)
    scale = fit.model.scale(fit.one_scale)
    able = (first >= 0) & (second >= 0) & (scale[first] == scale[second])
    columns = {name: values[able] for name, values in games.columns.items()}
    chances = np.full((3, len(able)), np.nan)
    if able.any():
        chances[:, able] = fit.chances(first[able], second[able], at_home[able], columns)
    return chances


def has_prior(options: ModelOptions) -> bool:
    """Tell whether a model always rates teams that have not played."""
    return options.prior not in ("auto", "none", "firth")


def pairings_in(fit: Fit, games: Comparisons) -> tuple[Ints, Ints, Flags]:
    """Give each side's position among the fit's teams, or -1, and whether the first is favoured."""
    known = {team: position for position, team in enumerate(fit.teams)}
    position = np.array([known.get(team, -1) for team in games.teams], dtype=int)
    return position[games.first], position[games.second], games.at_home | (games.sides == "listed")


def with_fixtures(results: Comparisons, fixtures: Comparisons, season: int) -> Comparisons:
    """Put a season's games to come after some results. They may lack dates and columns."""
    count = len(fixtures.first)
    teams = np.union1d(results.teams, fixtures.teams)
    old, new = teams.searchsorted(results.teams), teams.searchsorted(fixtures.teams)

    def padded(values: NDArray[Any] | None, more: NDArray[Any] | None = None) -> Any:
        if values is None:
            return None
        blank = {"b": False, "f": np.nan}.get(values.dtype.kind)
        return np.r_[values, np.full(count, blank, values.dtype) if more is None else more]

    return replace(
        results,
        teams=teams,
        first=np.r_[old[results.first], new[fixtures.first]],
        second=np.r_[old[results.second], new[fixtures.second]],
        at_home=np.r_[results.at_home, fixtures.at_home],
        columns={n: padded(v, fixtures.columns.get(n)) for n, v in results.columns.items()},
        date=padded(results.date, fixtures.date),
        season=padded(results.season, np.full(count, season)),
        **{n: padded(getattr(results, n), np.zeros(count)) for n in _RECORD},
        **{n: padded(getattr(results, n)) for n in _OF_RESULTS},
    )
