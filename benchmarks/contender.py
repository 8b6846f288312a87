"""One library's fit of one file, in whichever Python has that library.

Usage: contender.py LIBRARY FILE REPEATS [OPTIONS_AS_JSON]. Prints its time and abilities as JSON.
The time is from a DataFrame to an answer, with imports done and after a first call to warm up.
"""

import json
import statistics
import sys
import time
from typing import Any

import numpy as np
import pandas as pd


def headtohead(games: pd.DataFrame, **options: Any) -> tuple[Any, Any]:
    from headtohead import fit

    rankings = fit(games, **options).rankings
    return rankings.team, rankings.ability


def evalica(games: pd.DataFrame) -> tuple[Any, Any]:
    from evalica import Winner, bradley_terry

    winners = games.winner.map({"model_a": Winner.X, "model_b": Winner.Y})
    scores = bradley_terry(games.model_a, games.model_b, winners).scores
    return scores.index, np.log(scores)


def choix(games: pd.DataFrame) -> tuple[Any, Any]:
    from choix import ilsr_pairwise

    codes, names = pd.factorize(pd.concat([games.model_a, games.model_b]))
    pairs = codes.reshape(2, -1)
    winner_first = np.where(games.winner == "model_a", pairs, pairs[::-1]).T
    return names, ilsr_pairwise(len(names), winner_first.tolist())


def choix_orders(contests: pd.DataFrame) -> tuple[Any, Any]:
    from choix import ilsr_rankings

    if "place" in contests:
        codes, names = pd.factorize(contests.driver)
        ordered = contests.assign(code=codes).sort_values("place")
        orders = ordered.groupby("race").code.agg(list).tolist()
    else:
        codes, names = pd.factorize(contests.to_numpy().ravel())
        orders = codes.reshape(contests.shape).tolist()
    return names, ilsr_rankings(len(names), orders)


def arena_rank(games: pd.DataFrame) -> tuple[Any, Any]:
    from arena_rank.models.bradley_terry import BradleyTerry
    from arena_rank.utils.data_utils import PairDataset

    dataset = PairDataset.from_pandas(games)
    found = BradleyTerry(len(dataset.competitors)).compute_ratings_and_cis(dataset)
    return found["competitors"], np.asarray(found["ratings"]) * np.log(10) / 400


if __name__ == "__main__":
    library, path, repeats, *rest = sys.argv[1:]
    fit = {f.__name__: f for f in (headtohead, evalica, choix, choix_orders, arena_rank)}[library]
    games, options = pd.read_csv(path), json.loads(rest[0]) if rest else {}
    times = []
    for _ in range(1 + int(repeats)):
        began = time.perf_counter()
        teams, abilities = fit(games, **options)
        times.append(time.perf_counter() - began)
    answer = dict(zip(map(str, teams), map(float, abilities), strict=True))
    print(json.dumps({"seconds": statistics.median(times[1:] or times), "abilities": answer}))
