"""Who is linked to whom by games, and who never lost to the rest."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from headtohead.ratings.comparisons import Comparisons, Flags, Ints
from headtohead.ratings.likelihoods import Results


@dataclass(frozen=True)
class Links:
    component: Ints  # of each team, from 0, the largest first
    unbeaten: Flags  # in a group that never dropped a game to the rest of its component
    winless: Flags

    @classmethod
    def of(cls, games: Comparisons, results: Results) -> "Links":
        teams = len(games.teams)
        won, lost = results.wins + results.ties > 0, results.losses + results.ties > 0
        winner = np.concatenate([games.first[won], games.second[lost]])
        loser = np.concatenate([games.second[won], games.first[lost]])
        group = connected(winner, loser, teams, strongly=True)
        if not group.any():
            return cls(group, np.zeros(teams, bool), np.zeros(teams, bool))
        across = group[winner] != group[loser]
        above, below = group[winner[across]], group[loser[across]]
        component = connected(above, below, teams)[group] if across.any() else group
        beats, beaten = np.isin(group, above), np.isin(group, below)
        return cls(largest_first(component), beats & ~beaten, beaten & ~beats)


def connected(one: Ints, other: Ints, size: int, strongly: bool = False) -> Ints:
    edges = sparse.csr_array((np.ones(len(one)), (one, other)), (size, size))
    labels: Ints = connected_components(edges, connection="strong" if strongly else "weak")[1]
    return labels.astype(np.intp)


def largest_first(labels: Ints) -> Ints:
    """Renumber groups by size, and those of one size by their first member."""
    _, first, inverse, sizes = np.unique_all(labels)
    return np.argsort(np.lexsort((first, -sizes)))[inverse]


def members(labels: Ints) -> list[Ints]:
    """The positions in each group."""
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
