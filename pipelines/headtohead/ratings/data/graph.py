"""Who is linked to whom by games, and who never lost to the rest."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from headtohead.ratings.data.comparisons import Comparisons, Flags, Ints
from headtohead.ratings.data.doubles import opponents
from headtohead.ratings.model.likelihoods import Results

_FEW = 64


@dataclass(frozen=True)
class Links:
    component: Ints  # of each team, from 0, the largest first
    unbeaten: Flags  # in a group that never lost to the rest of its component
    winless: Flags

    @classmethod
    def of(cls, games: Comparisons, results: Results) -> "Links":
        teams, one, other = len(games.teams), games.first, games.second
        if games.partners is not None:
            one, other, row = opponents(games)
            results = Results(*(count[row] for count in results))

        def victories(rows: slice | Ints) -> tuple[Ints, Ints]:
            first, second, ties = one[rows], other[rows], results.ties[rows]
            won, lost = results.wins[rows] + ties > 0, results.losses[rows] + ties > 0
            return np.append(first[won], second[lost]), np.append(second[won], first[lost])

        # A sample of the games links nearly all teams, which leaves few games to check.
        stride = len(one) // (16 * teams + 1000) + 1
        winner, loser = victories(slice(None, None, stride))
        group = connected(winner, loser, teams, strongly=True)
        if stride > 1 and group.any():
            winner, loser = victories(np.flatnonzero(group[one] != group[other]))
            group = connected(group[winner], group[loser], group.max() + 1, strongly=True)[group]
        if not group.any():
            return cls(group, np.zeros(teams, bool), np.zeros(teams, bool))
        across = group[winner] != group[loser]
        above, below = group[winner[across]], group[loser[across]]
        if not across.any():
            return cls(largest_first(group), np.zeros(teams, bool), np.zeros(teams, bool))
        component = connected(above, below, teams)[group]
        beats, beaten = np.isin(group, above), np.isin(group, below)
        return cls(largest_first(component), beats & ~beaten, beaten & ~beats)


def connected(one: Ints, other: Ints, size: int, strongly: bool = False) -> Ints:
    """A label from 0 for each node, shared by those that the edges connect."""
    if (
        size <= _FEW
    ):  # scipy's checks would take longer than squaring the matrix of who reaches whom
        reaches = np.eye(size)
        reaches[one, other] = 1
        reaches = reaches if strongly else reaches + reaches.T
        for _ in range(int(size).bit_length()):
            reaches = np.sign(reaches @ reaches)
        leader = (reaches * reaches.T).argmax(axis=1)
        return np.asarray((np.cumsum(leader == np.arange(size)) - 1)[leader])
    ends = np.sort(one.astype(np.int64) << 32 | other)  # quicker than scipy's own conversion
    ends = ends[np.diff(ends, prepend=-1) != 0]
    starts = np.searchsorted(ends, np.arange(size + 1) << 32).astype(np.int32)
    edges = sparse.csr_array((np.ones(len(ends)), ends.astype(np.int32), starts), (size, size))
    labels: Ints = connected_components(edges, connection="strong" if strongly else "weak")[1]
    return labels.astype(np.intp)


def largest_first(labels: Ints) -> Ints:
    """Renumber groups by size, and those of one size by their first member."""
    sizes = np.bincount(labels)
    first = np.zeros_like(sizes)
    first[labels[::-1]] = np.arange(len(labels))[::-1]
    return np.lexsort((first, -sizes)).argsort()[labels]


def members(labels: Ints) -> list[Ints]:
    """The positions in each group."""
    order, ends = labels.argsort(kind="stable"), np.bincount(labels).cumsum().tolist()
    return [order[start:end] for start, end in pairwise([0, *ends])]
