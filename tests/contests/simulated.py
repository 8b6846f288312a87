"""Simulated doubles, races and studies, as the tables that users bring, with the truth."""

import numpy as np
import pandas as pd

import headtohead
from headtohead.ratings.next_pairs import next_pairs


def abilities(rng, count, sd):
    truth = pd.Series(rng.normal(0, sd, count), [f"P{n:03}" for n in range(count)])
    return truth - truth.mean()


def doubles(rng, players=20, games=300, sd=0.5, singles=0.0):
    truth = abilities(rng, players, sd)
    four = rng.random((games, players)).argsort(axis=1)[:, :4]
    present = np.ones((games, 4))
    present[rng.random(games) < singles, 1::2] = 0
    won = rng.logistic(size=games) < truth.to_numpy()[four] * present @ [1, 1, -1, -1]
    names = np.where(present, truth.index.to_numpy()[four], "")
    table = pd.DataFrame(names, columns=["player1", "partner1", "player2", "partner2"])
    return table.assign(result=np.where(won, "first", "second")), truth


def races(rng, entrants=20, races=60, size=8, sd=0.7, places=None):
    """`places` is what the file says of each true place: None for unplaced, and alike for level."""
    truth = abilities(rng, entrants, sd)
    field = rng.random((races, entrants)).argsort(axis=1)[:, :size]
    form = truth.to_numpy()[field] + rng.gumbel(size=field.shape)
    order = np.take_along_axis(field, np.argsort(-form), axis=1)
    columns = {
        "race": np.arange(races).repeat(size),
        "driver": truth.index[order.ravel()],
        "place": (places or list(range(1, size + 1))) * races,
    }
    return pd.DataFrame(columns).sample(frac=1, random_state=0), truth


def judged(rng, truth, pairs, judges=0):
    gap = truth[pairs["first"]].to_numpy() - truth[pairs["second"]].to_numpy()
    table = pairs.assign(result=np.where(rng.logistic(size=len(gap)) < gap, "first", "second"))
    return table.assign(judge=rng.integers(judges, size=len(gap))) if judges else table


def random_pairs(rng, truth, count):
    first = rng.integers(len(truth), size=count)
    second = (first + rng.integers(1, len(truth), size=count)) % len(truth)
    return pd.DataFrame({"first": truth.index[first], "second": truth.index[second]})


def study(rng, truth, rounds):
    """Each round asks `next` for as many pairs as there are items."""
    pairs = pd.DataFrame(next_pairs(None, len(truth), truth.index))
    table = judged(rng, truth, pairs)
    for _ in range(rounds - 1):
        pairs = headtohead.fit(table, standard_errors=False).next_pairs(len(truth))
        table = pd.concat([table, judged(rng, truth, pairs)], ignore_index=True)
    return table


def covered(result, truth):
    table = result.rankings.set_index("team")
    truth = truth[table.index] - truth[table.index].mean()
    return ((table.ability_low < truth) & (truth < table.ability_high)).mean()


def coverage(count, simulate, **options):
    runs = (simulate(np.random.default_rng(seed)) for seed in range(count))
    mean = np.mean([covered(headtohead.fit(table, **options), truth) for table, truth in runs])
    print(round(mean, 3))
    return mean
