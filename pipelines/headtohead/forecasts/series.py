"""The chances of a game, and of a best-of-N series, found game by game from its score."""

from collections.abc import Sequence

import numpy as np

from headtohead.forecasts.posterior_draws import matched_draws
from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.fit import Fit
from headtohead.ratings.inference.draws import Draws


def chances_by_game(
    draws: Draws, first: Ints, second: Ints, site: Ints, hosted_games: Sequence[bool]
) -> list[Floats]:
    """Give the first side's chances in each game of a series, in which a tie is played again."""
    by_host = {}
    for hosted in set(hosted_games):
        win, _, loss = draws.chances(first, second, site if hosted else -site)
        by_host[hosted] = win / (win + loss)
    return [by_host[hosted] for hosted in hosted_games]


def series_chances(games: Sequence[Floats]) -> Floats:
    """Give the chance of winning a majority, as if every game of the series were played."""
    needed = len(games) // 2 + 1
    short = np.zeros((needed, *games[0].shape))  # the chance of each total below a majority
    short[0] = 1
    won = np.zeros_like(games[0])
    for chance in games:
        gained = short * chance
        won += gained[-1]
        short -= gained
        short[1:] += gained[:-1]
    return won


def match_chances(
    fit: Fit, first: int, second: int, site: int, hosted_games: Sequence[bool]
) -> tuple[float, float, float]:
    """Give the first side's (win, tie, loss) in one game, or in a series."""
    if len(hosted_games) == 1:
        win, tie, loss = fit.chances(first, second, site if hosted_games[0] else -site)
        return float(win), float(tie), float(loss)
    one, other, at = np.array([[first], [second], [site]])
    won = np.mean(
        [
            series_chances(chances_by_game(draws, one, other, at, hosted_games))
            for draws in matched_draws(fit, np.array([first, second]), len(hosted_games))
        ]
    )
    return float(won), 0.0, float(1 - won)
