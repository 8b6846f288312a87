"""Ranks, and how sure they are."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.threads import in_threads

_BLOCK = 1 << 18  # values ranked at a time
_FEW = 300  # teams


class RankUncertainty(NamedTuple):
    low: Ints
    high: Ints
    p_best: Floats


def rank(abilities: Floats, scale: Ints) -> tuple[Ints, Ints]:
    """The teams in order, and each one's rank on its scale. Equal abilities share a rank."""
    order = np.lexsort((-abilities, scale))
    places, ordered = np.arange(len(order)), abilities[order]
    opens = scale[order] != scale[order[places - 1]]
    differs = opens | (ordered - ordered[places - 1] < -1e-8)
    ranks = np.empty_like(places)
    ranks[order] = np.maximum.accumulate(places * differs) - np.maximum.accumulate(places * opens)
    return np.lexsort((ranks, scale)), ranks + 1


def _best_first(draws: Floats, scale: Ints) -> Ints:
    """An argsort of each draw, scale by scale. Sorting packed integers is several times quicker."""
    teams, top = draws.shape[1], draws.max()
    bits, kind = teams.bit_length(), np.int32 if teams < 128 else np.int64
    levels = 2 ** min(np.iinfo(kind).bits - 1 - bits, 50) // (scale.max() + 1)
    packed = ((top - draws) * ((levels - 1) / (top - draws.min() or 1))).astype(kind)
    packed <<= bits
    packed += (scale * levels << bits | np.arange(teams)).astype(kind)
    packed.sort(axis=1)
    packed &= 2**bits - 1
    return np.asarray(packed, np.int32)


def rank_uncertainty(draws: Floats, scale: Ints) -> RankUncertainty:
    """The middle 95% of each team's ranks over the draws, and its share of first places."""
    count, teams = draws.shape
    sizes, step = np.bincount(scale), _BLOCK // teams + 1
    blocks = [draws[start : start + step] for start in range(0, count, step)]
    orders = list(in_threads(lambda block: _best_first(block, scale), blocks))
    above, ends = np.cumsum(sizes) - sizes, (count // 40, count - 1 - count // 40)
    firsts = np.bincount(np.concatenate([order[:, above] for order in orders]).ravel(), None, teams)
    if teams <= _FEW:  # a table of teams by places is small, and needs no sort
        cells = (order * teams + np.arange(teams) for order in orders)
        table = sum(np.bincount(each.ravel(), None, teams**2) for each in cells)
        so_far = np.reshape(table, (teams, teams)).cumsum(axis=1)
        low, high = ((so_far <= end).sum(axis=1) for end in ends)
    else:
        places = np.empty((count, teams), np.int32)
        for row, order in zip(places, chain.from_iterable(orders), strict=True):
            row[order] = np.arange(teams, dtype=np.int32)
        places = np.ascontiguousarray(places.T)
        places.sort(axis=1)
        low, high = (places[:, end] for end in ends)
    return RankUncertainty(low - above[scale] + 1, high - above[scale] + 1, firsts / count)
