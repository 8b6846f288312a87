"""Simple forecasts that a model should beat. Each gives the first side's chance in every game."""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit, logit

from headtohead.ratings.data.comparisons import Comparisons, Floats, Ints
from headtohead.ratings.dynamic.timeline import game_days, seasons_of

# Like a model, a baseline is tuned as it goes: each day it uses the value that has done best.
PHANTOM_GAMES = np.array([8.0, 2, 4, 16, 32, 64, 128])  # at .500, added to every record
ELO_K = np.array([20.0, 2, 4, 8, 14, 30, 45, 64])
PHANTOM_HOME_GAMES = 20


def home_wins(games: Comparisons) -> Floats:
    """Back the home side as strongly as home sides have won so far."""
    day, known = game_days(games)
    hosted = _total_before(day, known, games.at_home * (games.first_wins + games.second_wins))
    won = _total_before(day, known, games.at_home * games.first_wins)
    share = (won + PHANTOM_HOME_GAMES / 2) / (hosted + PHANTOM_HOME_GAMES)
    return np.where(games.at_home, share, 0.5)


def tie_share(games: Comparisons) -> Floats:
    """Give the share of games that have been tied so far."""
    day, known = game_days(games)
    played = _total_before(day, known, games.played)
    return _total_before(day, known, games.ties) / (played + PHANTOM_HOME_GAMES)


def win_pct(games: Comparisons) -> Floats:
    """Set the two records of the season against each other (log5), and add the home edge."""
    day, known = game_days(games)
    members = games.members
    row, side, _ = np.nonzero(members >= 0)
    team_season = members[members >= 0] + len(games.teams) * seasons_of(games).astype(np.int64)[row]
    # Lay the team-seasons end to end on one axis of days.
    start = team_season * (known.max() - day.min() + 1)
    asked, told = (start + (days - day.min())[row] for days in (day, known))
    record = np.c_[games.first_wins, games.second_wins] + games.ties[:, None] / 2
    results = np.c_[record[row, side], record[row, 1 - side]]
    wins, losses = (_total_before(asked, told, results) - _total_before(start, told, results)).T
    home_edge = logit(home_wins(games))
    strengths = (np.log((wins + each / 2) / (losses + each / 2)) for each in PHANTOM_GAMES)
    return _best_so_far(
        games, (np.bincount(row, each * (1 - 2 * side)) + home_edge for each in strengths)
    )


def elo(games: Comparisons) -> Floats:
    """Rate franchises by plain Elo, summed over partners: a home edge, but no margins."""
    day, known = game_days(games)
    owners = [games.franchises.get(team, team) for team in games.teams]
    franchise = np.unique(owners, return_inverse=True)[1]
    members, sign = franchise[games.members], (games.members >= 0) * np.array([[1.0], [-1.0]])
    played = games.first_wins + games.second_wins + games.ties
    score = games.first_wins + games.ties / 2

    ratings = np.zeros((len(owners), len(ELO_K)))
    step = ELO_K * np.log(10) / 400
    log_odds = np.tile(logit(home_wins(games))[:, None], len(ELO_K))
    days = np.union1d(day, known)
    for begun, ended in zip(_by_day(day, days), _by_day(known, days), strict=True):
        log_odds[begun] += np.einsum("gsm,gsmk->gk", sign[begun], ratings[members[begun]])
        change = step * (score[ended, None] - played[ended, None] * expit(log_odds[ended]))
        np.add.at(ratings, members[ended], sign[ended, ..., None] * change[:, None, None])
    return _best_so_far(games, log_odds.T)


def _best_so_far(games: Comparisons, candidates: Iterable[Floats]) -> Floats:
    """For each game, take the log-odds of the candidate with the least earlier log loss."""
    day, known = game_days(games)
    best, least = np.zeros(len(day)), np.full(len(day), np.inf)
    for log_odds in candidates:
        loss = games.first_wins * np.logaddexp(0, -log_odds)
        loss = _total_before(day, known, loss + games.second_wins * np.logaddexp(0, log_odds))
        best, least = np.where(loss < least, log_odds, best), np.minimum(loss, least)
    chances: Floats = expit(best)
    return chances


def _total_before(asked: Ints, told: Ints, values: Floats) -> Floats:
    """For each day in `asked`, add up the values known on earlier days."""
    order = np.argsort(told, kind="stable")
    running = np.insert(np.cumsum(values[order], axis=0), 0, 0, axis=0)
    return running[np.searchsorted(told[order], asked)]


def _by_day(day: Ints, days: Ints) -> list[Ints]:
    order = np.argsort(day, kind="stable")
    return np.split(order, np.searchsorted(day[order], days[1:]))
