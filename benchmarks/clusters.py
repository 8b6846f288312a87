"""`fit` on votes that share prompts and judges."""

from pathlib import Path

import numpy as np

from fits import race, saved
from inputs import comparisons
from measuring import RACE, print_heading


def clusters(scratch: Path) -> None:
    print_heading(*RACE)
    chance, rows = np.random.default_rng(1), 10**6
    for items, counts in (
        (200, {"prompt": 1000}),
        (200, {"prompt": 50_000, "judge": 5000}),
        (5000, {"prompt": 1000}),
    ):
        labels = {
            role: np.char.add(role, chance.integers(count, size=rows).astype(str))
            for role, count in counts.items()
        }
        kinds = " and ".join(f"{count:,} {role}s" for role, count in counts.items())
        path = saved(comparisons(items, rows).assign(**labels), scratch)
        race(f"`fit`, {items:,} items, 1M rows, {kinds}", path, ["evalica"], 3)
