"""Ranks, and how sure they are."""

from typing import NamedTuple

import numpy as np

from headtohead.ratings.data.comparisons import Floats, Ints


class RankUncertainty(NamedTuple):
    low: Ints
    high: Ints
    p_best: Floats


def rank(abilities: Floats, scale: Ints) -> tuple[Ints, Ints]:
    """The teams in order, and each one's rank on its scale. Equal abilities share a rank."""
    order = np.lexsort((-abilities, scale))
    places, ordered = np.arange(len(order)), abilities[order]
    opens = np.diff(scale[order], prepend=-1) != 0
    differs = opens | (np.diff(ordered, prepend=np.inf) < -1e-8)
    ranks = np.empty_like(places)
    ranks[order] = np.maximum.accumulate(places * differs) - np.maximum.accumulate(places * opens)
    return np.lexsort((ranks, scale)), ranks + 1


def rank_uncertainty(draws: Floats, scale: Ints) -> RankUncertainty:
    """The middle 95% of each team's ranks over the draws, and its share of first places."""
    count, teams = draws.shape
    sizes = np.bincount(scale)
    apart = scale * (1 + np.ptp(draws)) if scale.any() else 0  # one sort then serves all scales
    order = np.argsort(apart - draws, axis=1)
    ranks = np.empty((teams, count), np.int32)
    ranks[order, np.arange(count)[:, None]] = np.arange(teams, dtype=np.int32)
    ranks.sort(axis=1)
    above, tail = (np.cumsum(sizes) - sizes), count // 40
    firsts = np.bincount(order[:, above].ravel(), minlength=teams)
    low, high = (ranks[:, end] - above[scale] + 1 for end in (tail, -1 - tail))
    return RankUncertainty(low, high, firsts / count)
