"""A fit's chances for a list of games."""

import numpy as np

from headtohead.ratings.data.comparisons import Comparisons, Flags, Floats, Ints
from headtohead.ratings.fit import Fit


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


def pairings_in(fit: Fit, games: Comparisons) -> tuple[Ints, Ints, Flags]:
    """Give each side's position among the fit's teams, or -1, and whether the first is favoured."""
    known = {team: position for position, team in enumerate(fit.teams)}
    position = np.array([known.get(team, -1) for team in games.teams], dtype=int)
    return position[games.first], position[games.second], games.at_home | (games.sides == "listed")
