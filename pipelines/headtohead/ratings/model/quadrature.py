"""Averages over each game's uncertain log-odds, by quadrature."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from headtohead.ratings.data.comparisons import Floats

_MOST_HERMITE = 24
_BLOCK = 1 << 14  # values handled at a time, so that temporaries stay in the processor's cache


@cache
def normal_rule(nodes: int) -> tuple[Floats, Floats]:
    """Points, as a column, and weights that average over a standard normal."""
    if nodes <= _MOST_HERMITE:
        points, weights = np.polynomial.hermite_e.hermegauss(nodes)
    else:  # under a wide normal the curve is nearly a step, and even spacing needs fewer nodes
        points = np.linspace(-5.5, 5.5, nodes)
        weights = np.exp(-(points**2) / 2)
    return points[:, None], weights / weights.sum()


def average(
    function: Callable[..., Sequence[Floats]],
    mean: Floats,
    sd: Floats | None,
    *columns: Floats,
    rough: bool = False,
) -> Floats:
    """Average each output of `function(x, *columns)` over x ~ normal(mean, sd), row by row.

    `rough` suits the number of nodes to the typical row, and not to the least certain.
    """
    nodes = 1
    if sd is not None:
        nodes = _nodes_for(float(sd.mean() / 2 if rough else sd.max(initial=0)))
    points, weights = normal_rule(nodes)
    averages: Floats = np.empty((0, 0))
    for start in range(0, max(len(mean), 1), _BLOCK // nodes):
        rows = slice(start, start + _BLOCK // nodes)
        at = mean[rows] if sd is None else mean[rows] + points * sd[rows]
        outputs = function(at, *(column[rows] for column in columns))
        if start == 0:
            averages = np.empty((len(outputs), len(mean)))
        for place, output in enumerate(outputs):
            averages[place, rows] = output if sd is None else weights @ output
    return averages


def _nodes_for(sd: float) -> int:
    """Enough nodes to average a logistic curve to about five digits."""
    return int(min(3 + 4 * sd + 2 * sd**2, 6 + 8 * sd, 4000))
