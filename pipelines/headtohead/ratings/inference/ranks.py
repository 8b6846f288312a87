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
    return np.asarray(packed)


def rank_uncertainty(draws: Floats, scale: Ints) -> RankUncertainty:
    """The middle 95% of each team's ranks over the draws, and its share of first places."""
    count, teams = draws.shape
    sizes = np.bincount(scale)
    order = _best_first(draws, scale)
    ranks = np.empty((teams, count), np.int32)
    ranks[order, np.arange(count)[:, None]] = np.arange(teams, dtype=np.int32)
    ranks.sort(axis=1)
    above, tail = (np.cumsum(sizes) - sizes), count // 40
    firsts = np.bincount(order[:, above].ravel(), minlength=teams)
    low, high = (ranks[:, end] - above[scale] + 1 for end in (tail, -1 - tail))
    return RankUncertainty(low, high, firsts / count)
