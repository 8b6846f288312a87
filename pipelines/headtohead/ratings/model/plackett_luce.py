"""The likelihood of an order of any length (Luce, 1959; Plackett, 1975).

With w = exp(ability), each place goes to one of those still left, in proportion to w:

    P(order) = Π wᵢ / (wᵢ + R),  R = the sum of w over those behind i

Entrants who are level came in some unknown order, and every such order counts. With R as above,

    P(they are all ahead of the rest) = ∫ Π (1 − exp(−t wᵢ / R)) exp(−t) dt

which is 1 for those who are level last (Kalbfleisch and Prentice, 1973). Only differences of
ability matter, so the slope and the information are sums over the pairs in a contest. They have
the form that games between those pairs would give them, and so the same solver serves.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Comparisons, Floats, Ints
from headtohead.ratings.data.covariates import factorize
from headtohead.ratings.data.graph import members
from headtohead.ratings.data.matchups import groups, totals
from headtohead.ratings.data.placings import Placings

MOST_PAIRS = 60_000_000
_BLOCK = 1 << 17  # pairs at a time, so that temporaries stay small
_FAINTEST = -150.0  # log w, against a contest's strongest; 1 / w² must not overflow


class _Level(NamedTuple):
    """Groups of one size that are level, and ahead of someone."""

    contest: Ints  # a column
    places: Ints  # groups x members


@dataclass(frozen=True)
class _Block:
    """Contests of one size, with the same number of entrants ahead of their last place."""

    size: int
    ranked: int
    rows: Ints  # contests x pairs: the row of the games that counts each
    levels: list[_Level]

    def slopes(self, log_odds: Floats) -> tuple[Floats, Floats, Floats]:
        """Each contest's log-likelihood, and each of its pairs' slope and information."""
        ranked, (ahead, behind) = self.ranked, np.triu_indices(self.size, 1)
        log_w = np.zeros((len(self.rows), self.size))
        log_w[:, 1:] = -log_odds[self.rows[:, : self.size - 1]]  # the first pairs are the winner's
        w = np.exp(np.maximum(log_w - log_w.max(axis=1, keepdims=True), _FAINTEST))
        left = np.cumsum(w[:, ::-1], axis=1)[:, ::-1]
        pull = 1 / left  # a pair's slope, for each unit of the one behind's w
        pull[:, ranked:] = 0
        value, among_rest = np.log((w * pull)[:, :ranked]), pull**2
        with_rest, within = w * among_rest, []
        for contest, places in self.levels:
            rest = left[contest, places[:, -1:] + 1]
            found = _level_ahead(w[contest, places] / rest)
            value[contest, places] = found.value[:, None] / places.shape[1]
            pull[contest, places] = found.slope / rest
            with_rest[contest, places] = found.with_rest / rest
            among_rest[contest, places] = 0
            among_rest[contest, places[:, -1:]] = found.among_rest[:, None] / rest**2
            within.append(found.within)
        earlier = np.zeros_like(pull)
        np.cumsum(among_rest[:, :-1], axis=1, out=earlier[:, 1:])
        earlier *= w
        w_behind = w[:, behind]
        slope, information = pull[:, ahead] * w_behind, (earlier + with_rest)[:, ahead] * w_behind
        for level, own in zip(self.levels, within, strict=True):
            one, other, pair = _pairs_within(level, self.size)
            slope[level.contest, pair] = 0
            information[level.contest, pair] = (
                own + earlier[level.contest, one] * w[level.contest, other]
            )
        return value.sum(axis=1), slope, information


@dataclass(frozen=True)
class PlackettLuce:
    blocks: list[_Block]

    def slopes(self, log_odds: Floats) -> Floats:
        """As a `Likelihood` gives them, for the rows of `as_pairs`."""
        slopes = np.zeros((3, len(log_odds)))
        for block in self.blocks:
            value, slope, information = block.slopes(log_odds)
            np.add.at(slopes[0], block.rows[:, 0], value)
            np.add.at(slopes[1], block.rows.ravel(), slope.ravel())
            np.add.at(slopes[2], block.rows.ravel(), information.ravel())
        return slopes


def as_pairs(placings: Placings, by_contest: bool = False) -> tuple[Comparisons, PlackettLuce]:
    """Count how often each entrant was ahead of another, or level with it.

    Rows are kept apart by judge and, if asked, by contest, which then stands as their prompt.
    """
    shapes, teams = list(_shapes(placings)), len(placings.teams)
    entrant = placings.entrant.astype(np.int64)
    unit = placings.contest if by_contest else None
    if unit is None and placings.judge is not None:
        unit = factorize(placings.judge)[1]
    keys = []
    for _, entries in shapes:
        ahead, behind = np.triu_indices(entries.shape[1], 1)
        key = entrant[entries][:, ahead] * teams + entrant[entries][:, behind]
        keys.append((key if unit is None else key + unit[entries[:, :1]] * teams**2).ravel())
    ends, key = np.cumsum([0, *map(len, keys)]), np.concatenate([entrant[:0], *keys])
    keys.clear()
    example, row = groups(key)
    key, row = key[example], row.astype(np.int32)
    del example
    blocks, ties = [], np.zeros(len(key))
    for (ranked, entries), start, end in zip(shapes, ends, ends[1:], strict=False):
        size, rows = entries.shape[1], row[start:end].reshape(len(entries), -1)
        blocks.append(_Block(size, ranked, rows, _levels(placings.place[entries[:, :ranked]])))
        np.add.at(ties, rows[:, ranked * size - ranked * (ranked + 1) // 2 :].ravel(), 1.0)  # last
        for level in blocks[-1].levels:
            np.add.at(ties, rows[level.contest, _pairs_within(level, size)[2]].ravel(), 1.0)
    judge = prompt = None
    if unit is not None:
        prompt = key // teams**2
        if placings.judge is not None:
            judges = np.empty(unit.max() + 1, object)
            judges[unit] = placings.judge
            judge = judges[prompt]
    games = Comparisons(
        placings.teams,
        first=(key // teams % teams).astype(np.int32),
        second=(key % teams).astype(np.int32),
        first_wins=totals(row, None, len(key)) - ties,
        second_wins=np.zeros(len(key)),
        ties=ties,
        at_home=np.zeros(len(key), bool),
        sides="unordered",
        judge=judge,
        prompt=prompt if by_contest else None,
        team_data=placings.team_data,
    )
    return games, PlackettLuce(blocks)


def _shapes(placings: Placings) -> Iterator[tuple[int, Ints]]:
    """Blocks of like contests: how many are ahead of last place, and their rows, best first."""
    order, starts, sizes = placings.order, placings.starts, placings.sizes
    place = placings.place[order]
    ranked = np.add.reduceat(place < place[starts + sizes - 1].repeat(sizes), starts, dtype=int)
    pairs = sizes * (sizes - 1) // 2 * (ranked > 0)
    if pairs.sum() > MOST_PAIRS:
        raise ModelError(
            f"These contests hold {pairs.sum():,} pairs of entrants, and the limit is "
            f"{MOST_PAIRS:,}. Fit fewer contests, or fewer entrants of each."
        )
    for alike in members(groups(sizes * (sizes.max() + 1) + ranked)[1]):
        if count := int(pairs[alike[0]]):
            for some in np.array_split(alike, min(len(alike) * count // _BLOCK + 1, len(alike))):
                yield int(ranked[some[0]]), order[starts[some, None] + np.arange(sizes[some[0]])]


def _levels(places: Floats) -> list[_Level]:
    opens = np.ones(places.shape, bool)
    opens[:, 1:] = places[:, 1:] != places[:, :-1]
    starts = np.flatnonzero(opens)
    sizes = np.diff(starts, append=places.size)
    levels = []
    for size in np.unique(sizes[sizes > 1]):
        contest, first = np.divmod(starts[sizes == size, None], places.shape[1])
        levels.append(_Level(contest, first + np.arange(size)))
    return levels


def _pairs_within(level: _Level, size: int) -> tuple[Ints, Ints, Ints]:
    """The places of each two in a level group, and their position among all pairs."""
    one, other = (level.places[:, each] for each in np.triu_indices(level.places.shape[1], 1))
    return one, other, one * size - one * (one + 1) // 2 + other - one - 1


class _LevelSlopes(NamedTuple):
    """Of the log of the integral above. The last three are information between two entrants."""

    value: Floats
    slope: Floats
    within: Floats  # both in the group
    with_rest: Floats  # one in the group, for each unit of the other's share of R
    among_rest: Floats  # neither, for each unit of the product of their shares


def _level_ahead(ratios: Floats) -> _LevelSlopes:
    """`ratios` is w / R, as groups x members. The derivatives are moments of the integrand."""
    t, log_weight = _nodes(ratios.shape[1])
    y = np.minimum(ratios[:, :, None] * t, 700)
    log_mass = np.log(-np.expm1(-y)).sum(axis=1) + log_weight
    peak = log_mass.max(axis=1, keepdims=True)
    mass = np.exp(log_mass - peak)
    total = mass.sum(axis=1, keepdims=True)
    mass /= total
    slopes, spread = y / np.expm1(y), t - (mass @ t)[:, None]
    slope = np.einsum("gmt,gt->gm", slopes, mass)
    slopes -= slope[:, :, None]
    one, other = np.triu_indices(ratios.shape[1], 1)
    information = (
        ((slopes * mass[:, None]) @ slopes.transpose(0, 2, 1))[:, one, other],
        -np.einsum("gmt,gt->gm", slopes, mass * spread),
        np.sum(mass * spread**2, axis=1) - 1,
    )
    return _LevelSlopes(
        (peak + np.log(total))[:, 0], slope, *(np.maximum(each, 0) for each in information)
    )


@cache
def _nodes(size: int) -> tuple[Floats, Floats]:
    """The trapezoid rule in log t. With more members the integrand's peak is higher and sharper."""
    step = min(0.35, 0.7 / size**0.5)
    log_t = np.arange(-18, np.log(30 + 3 * size), step)
    return np.exp(log_t), log_t - np.exp(log_t) + np.log(step)
