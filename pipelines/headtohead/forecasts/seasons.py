"""Play out the rest of a season many times."""

import numpy as np
from scipy.sparse import csr_array

from headtohead.errors import ModelError
from headtohead.forecasts.fixtures import pairings_in
from headtohead.forecasts.posterior_draws import random_worlds
from headtohead.ratings.data.comparisons import Comparisons, Floats, Ints, Table
from headtohead.ratings.fit import Fit

MOST_TEAMS = 1_000  # each has a chance for every place


def simulate_season(fit: Fit, games: Comparisons, count: int, seed: int) -> Table:
    """Give a row per team of `games`, in which a row with no result is a game to come.

    Places go by win percentage across the whole league, and level teams draw lots.
    """
    size, left = len(games.teams), games.played == 0
    if size > MOST_TEAMS:
        raise ModelError(f"A simulated season has at most {MOST_TEAMS:,} teams, not {size:,}.")
    first, second, at_home = (values[left] for values in pairings_in(fit, games))
    columns = {name: values[left] for name, values in games.columns.items()}
    as_first, as_second = adding(games.first[left], size), adding(games.second[left], size)

    wins = games.by_team(games.first_wins, games.second_wins)
    losses = games.by_team(games.second_wins, games.first_wins)
    ties = games.by_team(games.ties, games.ties)
    remaining = games.by_team(left * 1.0, left * 1.0)
    more_wins = np.zeros((size, int(remaining.max()) + 1))  # how often each number came up
    places = np.zeros((size, size))

    luck = np.random.default_rng(seed)
    for worlds in random_worlds(fit, count, luck, len(first)):
        win, tie, _ = worlds.chances(first, second, at_home, columns)
        roll = luck.random(win.shape)
        won, lost = roll < win, roll >= win + tie
        gained, dropped = won @ as_first + lost @ as_second, lost @ as_first + won @ as_second
        lead = (wins + gained - losses - dropped) / (wins + losses + ties + remaining)
        order = np.lexsort((luck.random(lead.shape), -lead))
        more_wins += _tally(gained.astype(int), more_wins.shape[1])
        places += _tally(order, size).T

    more_wins, places = more_wins / count, places / count
    at_most = more_wins.cumsum(axis=1)
    table = {
        "team": games.teams,
        "wins": wins.astype(int),
        "losses": losses.astype(int),
        "ties": ties.astype(int),
        "remaining": remaining.astype(int),
        "expected_wins": wins + more_wins @ np.arange(more_wins.shape[1]),
        "wins_low": (wins + (at_most < 0.025).sum(axis=1)).astype(int),
        "wins_high": (wins + (at_most < 0.975).sum(axis=1)).astype(int),
        "p_first": places[:, 0],
        "expected_place": places @ np.arange(1, size + 1),
        "place_chances": places,
    }
    best_first = np.argsort(table["expected_place"], kind="stable")
    return {name: values[best_first] for name, values in table.items()}


def adding(teams: Ints, size: int) -> csr_array:
    """Make the matrix that adds up columns by team."""
    return csr_array((np.ones(len(teams)), (np.arange(len(teams)), teams)), (len(teams), size))


def _tally(values: Ints, kinds: int) -> Floats:
    """Count, for each column, the rows that hold each value."""
    columns = values.shape[1]
    cells = (values + kinds * np.arange(columns)).ravel()
    return np.bincount(cells, minlength=columns * kinds).reshape(columns, kinds).astype(float)
