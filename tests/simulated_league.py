"""Simulated histories, in which the true abilities and rates are known."""

from dataclasses import replace

import numpy as np

from headtohead.ratings.data.comparisons import Comparisons


def simulated_league(teams=12, seasons=3, days=40, drift=0.04, carry=0.7, seed=0, shift=None):
    """Return the games and each one's true log-odds."""
    return simulated_history(teams, seasons, days, drift, carry, seed, shift)[:2]


def simulated_history(teams, seasons, days, drift, carry=0.7, seed=0, shift=None):
    """Also return the true abilities on the last day, centred. Every team plays every day."""
    luck = np.random.default_rng(seed)
    ability = luck.normal(0, 0.7, teams)
    rows = []
    for season in range(seasons):
        for day in range(days):
            ability = ability + luck.normal(0, drift, teams)
            for home, away in luck.permutation(teams).reshape(-1, 2):
                rows.append((season, day, home, away, ability[home] - ability[away] + 0.3))
        final = ability - ability.mean()
        ability = carry * ability + luck.normal(0, 0.4, teams)
    season, day, first, second = np.array(rows)[:, :4].astype(int).T
    log_odds = np.array(rows)[:, 4] + (0 if shift is None else shift(first, second))
    performance = log_odds + luck.logistic(size=len(rows))
    date = np.datetime64("2001-03-01") + 365 * season + day
    games = Comparisons(
        np.array([f"T{team:0{max(2, len(str(teams)))}}" for team in range(teams)], dtype=object),
        first,
        second,
        *np.zeros((3, len(rows))),
        at_home=np.ones(len(rows), dtype=bool),
        date=date,
        known_on=date,
        season=2001 + season,
    )
    margin = np.sign(performance) * np.ceil(4 * np.abs(performance) ** 1.6)
    return with_margins(games, margin), log_odds, final


def with_margins(games, margin):
    """Set the results from the margins; NaN makes a game unplayed."""
    wins, losses, ties = (1.0 * each for each in (margin > 0, margin < 0, margin == 0))
    return replace(games, margin=margin, first_wins=wins, second_wins=losses, ties=ties)


def with_shots(games, log_odds, noise=1.0):
    """Add a signal that is nearer the true log-odds than the margin is."""
    lead = 5 * (log_odds + np.random.default_rng(7).normal(0, noise, len(log_odds)))
    return replace(
        games, columns=games.columns | {"home_shots": 12 + lead, "away_shots": 12 - lead}
    )


def with_keepers(games, starter):
    """Name each side's keeper: the team's id and that game's number in `starter`, or nobody."""
    sides = {"home_keeper": (games.first, starter[0]), "away_keeper": (games.second, starter[1])}
    named = {
        name: np.where(numbers < 0, None, games.teams[side] + "-" + numbers.astype(str))
        for name, (side, numbers) in sides.items()
    }
    return replace(games, columns=games.columns | named)


def log_loss(games, chance):
    return -np.log(np.where(games.first_wins > 0, chance, 1 - chance))[games.ties == 0].mean()
