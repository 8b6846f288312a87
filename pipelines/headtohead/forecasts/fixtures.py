"""Games to come: a fit's chances for them, and their place after a history."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headtohead.ratings.data.comparisons import Comparisons, Flags, Floats, Ints, Table
from headtohead.ratings.data.subsets import select
from headtohead.ratings.fit import Fit
from headtohead.settings.model import ModelOptions

_RECORD = ("first_wins", "second_wins", "ties")
_OF_RESULTS = ("known_on", "margin", "judge", "prompt", "overtime")


def fixture_chances(fit: Fit, games: Comparisons) -> Floats:
    """Give (win, tie, loss) x games, with NaN where the fit lacks a team or cannot compare two."""
    members, scale = _positions(fit, games)[games.members], fit.model.scale(fit.one_scale)
    comparable = (members >= 0) & (scale[members] == scale[members[:, :1, :1]])
    able = np.all(comparable | (games.members < 0), axis=(1, 2))
    chances = np.full((3, len(able)), np.nan)
    if able.any():
        chances[:, able] = fit.chances(*pairings_in(fit, select(games, able)))
    return chances


def has_prior(options: ModelOptions) -> bool:
    """Tell whether a model always rates teams that have not played."""
    return options.prior not in ("auto", "none", "firth")


def pairings_in(fit: Fit, games: Comparisons) -> tuple[Ints, Ints, Flags, Table, Ints | None]:
    """Give the games as `Fit.chances` takes them."""
    games = games.renumbered(fit.teams, _positions(fit, games))
    favoured = games.at_home | (games.sides == "listed")
    return games.first, games.second, favoured, games.columns, games.partners


def _positions(fit: Fit, games: Comparisons) -> Ints:
    """Give each team's position among the fit's teams, or -1."""
    known = {team: position for position, team in enumerate(fit.teams)}
    return np.array([known.get(team, -1) for team in games.teams], dtype=int)


def with_fixtures(results: Comparisons, fixtures: Comparisons, season: int) -> Comparisons:
    """Put a season's games to come after some results. They may lack dates and columns."""
    count = len(fixtures.first)
    teams = np.array(sorted(dict.fromkeys([*results.teams, *fixtures.teams])), object)
    both = [each.renumbered(teams, teams.searchsorted(each.teams)) for each in (results, fixtures)]
    results, fixtures = both
    partners = [
        np.full((len(each.first), 2), -1) if each.partners is None else each.partners
        for each in both
    ]

    def padded(values: NDArray[Any] | None, more: NDArray[Any] | None = None) -> Any:
        if values is None:
            return None
        blank = {"b": False, "f": np.nan}.get(values.dtype.kind)
        return np.r_[values, np.full(count, blank, values.dtype) if more is None else more]

    return replace(
        results,
        first=np.r_[results.first, fixtures.first],
        second=np.r_[results.second, fixtures.second],
        partners=None if results.partners is fixtures.partners is None else np.vstack(partners),
        at_home=np.r_[results.at_home, fixtures.at_home],
        columns={n: padded(v, fixtures.columns.get(n)) for n, v in results.columns.items()},
        date=padded(results.date, fixtures.date),
        season=padded(results.season, np.full(count, season)),
        **{n: padded(getattr(results, n), np.zeros(count)) for n in _RECORD},
        **{n: padded(getattr(results, n)) for n in _OF_RESULTS},
    )
