"""The variance of results relative to the binomial, where some are shares of a win.

A share y with mean p has the variance p(1 − p) − E[y(1 − y)]. Over all games that makes

    dispersion = 1 − Σ y(1 − y) / Σ p(1 − p)

which is the φ of a quasi-likelihood (Wedderburn, 1974). It is 1 where every result is whole.
"""

from headtohead.ratings.data.comparisons import Comparisons, Flags, Floats
from headtohead.ratings.model.estimate import Model
from headtohead.ratings.model.likelihoods import logistic

_LEAST = 0.02


def is_share(games: Comparisons) -> Flags:
    """The rows that split one game between the sides, as against counting several."""
    both = games.first_wins * games.second_wins
    return (both > 0) & (both <= 0.25)


def shortfall(model: Model) -> float:
    """Σ y(1 − y) over the games."""
    options, matchups, games = model.options, model.matchups, model.games
    if model.terms.models_ties or model.problem.orders:
        return 0.0
    total = matchups.ties.sum() / 4 if options.ties == "half" else 0.0
    if matchups.overtime is not None:
        decided = (matchups.first_wins + matchups.second_wins) @ matchups.overtime
        total += decided * options.overtime_win * (1 - options.overtime_win)
    shares = is_share(games)
    return float(total + games.first_wins[shares] @ games.second_wins[shares])


def dispersion(model: Model, log_odds: Floats, free_parameters: int = 0) -> float:
    missing = shortfall(model)
    if not missing:
        return 1.0
    chance = logistic(log_odds)
    binomial = model.played @ (chance * (1 - chance))
    overfit = binomial * free_parameters / model.played.sum()  # fitted chances are too extreme
    ratio = 1.0
    for _ in range(4):  # the 1 stands for four decided games, which steady a small sample
        ratio = max(1 - missing / float(binomial + ratio * overfit + 1), _LEAST)
    return ratio
