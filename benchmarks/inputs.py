"""Simulated comparisons, from known abilities."""

import numpy as np
import pandas as pd


def comparisons(
    items: int, rows: int, spread: float = 0.7, seed: int = 0, unevenness: float = 0
) -> pd.DataFrame:
    """Random pairings, in the layout of arena battles, which every peer can read.

    `unevenness` is the sd of the logarithm of how often an item plays.
    """
    chance = np.random.default_rng(seed)
    ability = chance.normal(0, spread, items)
    first = chance.integers(items, size=rows)
    second = (first + chance.integers(1, items, size=rows)) % items
    if unevenness:
        often = chance.lognormal(0, unevenness, items)
        first, second = chance.choice(items, (2, rows), p=often / often.sum())
        second = np.where(first == second, (first + 1) % items, second)
    won = chance.logistic(size=rows) < ability[first] - ability[second]
    names = pd.Index([f"item {number}" for number in range(items)])
    winner = pd.Index(["model_b", "model_a"])[won.astype(int)]
    return pd.DataFrame({"model_a": names[first], "model_b": names[second], "winner": winner})


def league(teams: int, seasons: int, rounds: int = 80, seed: int = 0) -> pd.DataFrame:
    """Dated games with scores and a covariate. The last tenth of a season is to come."""
    chance = np.random.default_rng(seed)
    ability = chance.normal(0, 0.5, teams)
    days = []
    for season in range(2024 - seasons, 2024):
        ability = 0.8 * ability + chance.normal(0, 0.3, teams)
        for turn in range(rounds):
            home, away = chance.permutation(teams).reshape(2, -1)
            rate = np.exp((ability[home] - ability[away] + 0.2) / 4)
            scores = chance.poisson([3 * rate, 3 / rate]).astype(float)
            if season == 2023 and turn >= 0.9 * rounds:
                scores[:] = np.nan
            day = pd.Timestamp(season, 3, 1) + pd.Timedelta(days=2 * turn)
            sides = {"home": [f"T{n}" for n in home], "away": [f"T{n}" for n in away]}
            facts = {"home_score": scores[0], "away_score": scores[1]}
            rest = chance.integers(-2, 3, len(home))
            days.append(
                pd.DataFrame({"season": season, "date": day, **sides, **facts, "rest": rest})
            )
    return pd.concat(days)
