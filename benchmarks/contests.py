"""Races and ballots against choix, and what `next` saves over random pairs."""

from pathlib import Path

import numpy as np
import pandas as pd

import headtohead
from fits import race, saved
from inputs import comparisons
from measuring import HEADTOHEAD, RACE, SHARED, print_heading, print_row, time_process


def races(scratch: Path) -> None:
    print_heading(*RACE)
    race(
        "`fit`, 5,000 sushi ballots",
        SHARED / "data/contests/sushi_rankings.csv",
        ["choix_orders"],
        5,
    )
    nascar = pd.read_csv(SHARED / "data/contests/nascar_2002.csv")
    always_last = nascar.groupby("driver").place.transform("min") == 43  # choix has no answer
    race("`fit`, NASCAR 2002", saved(nascar[~always_last], scratch), ["choix_orders"], 5)
    path = saved(simulated_races(5000, 100_000, 20), scratch)
    ours = time_process(HEADTOHEAD, "rank", path, "--format", "csv", repeats=1)
    print_row("`rank`, 100,000 races of 20 among 5,000, whole process", ours, "", "", "")


def simulated_races(entrants: int, count: int, size: int) -> pd.DataFrame:
    chance = np.random.default_rng(0)
    ability = chance.normal(0, 0.7, entrants)
    field = np.array([chance.choice(entrants, size, replace=False) for _ in range(count)])
    place = (-ability[field] - chance.gumbel(size=field.shape)).argsort().argsort() + 1
    names = pd.Index([f"driver {number}" for number in range(entrants)])
    race = np.arange(count).repeat(size)
    return pd.DataFrame({"race": race, "driver": names[field.ravel()], "place": place.ravel()})


def studies(scratch: Path) -> None:
    print_heading("work", "headtohead")
    path = saved(comparisons(10_000, 100_000, spread=1), scratch)
    for count in (10, 5000):
        ours = time_process(HEADTOHEAD, "next", path, "--count", count, repeats=1)
        print_row(f"`next --count {count}`, 10,000 items, whole process", ours)

    print_heading("sd of abilities", "error after 20 each by `next`", "random pairs need", "saved")
    for sd in (0.5, 1.0, 2.0):
        error = np.mean([_errors(sd, seed, 10, adaptive=True)[-1] for seed in range(20)])
        at_random = np.mean([_errors(sd, seed, 20, adaptive=False) for seed in range(20)], axis=0)
        rounds = np.interp(-error, -at_random, np.arange(1, 21))
        print_row(sd, f"{error**0.5:.3f}", f"{2 * rounds:.1f} each", f"{1 - 10 / rounds:.0%}")


def _errors(sd: float, seed: int, rounds: int, adaptive: bool, items: int = 60) -> list[float]:
    """The mean squared error of a simulated study, after each round of as many pairs as items."""
    chance = np.random.default_rng(seed)
    truth = pd.Series(chance.normal(0, sd, items), [f"item {number}" for number in range(items)])
    rows, errors, result = [], [], None
    for _ in range(rounds):
        if adaptive and result:
            pairs = result.next_pairs(items, truth.index)
        else:
            drawn = [chance.choice(truth.index, 2, replace=False) for _ in range(items)]
            pairs = pd.DataFrame(drawn, columns=["first", "second"])
        gap = pairs["first"].map(truth) - pairs["second"].map(truth)
        rows.append(
            pairs.assign(result=np.where(chance.logistic(size=items) < gap, "first", "second"))
        )
        result = headtohead.fit(pd.concat(rows), prior="hierarchical", standard_errors=False)
        found = result.rankings.set_index("team").ability.reindex(truth.index, fill_value=0)
        errors.append(float((found - truth).var(ddof=0)))
    return errors
