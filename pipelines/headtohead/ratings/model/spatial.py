"""BSBT's prior, under which neighbouring areas are alike, and the clusters that they form.

    abilities ~ normal(0, σ² E)        E = expm(adjacency), scaled to a unit diagonal

σ² is inverse-gamma(0.1, 0.1), as in Seymour and others (2022).
"""

import heapq
from dataclasses import replace

import numpy as np

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Comparisons, Floats, Ints
from headtohead.ratings.model.priors import InverseGammaVariance

SCALE_PRIOR = InverseGammaVariance(0.1, 0.1)
MOST_AREAS = 2500
_UNEXPLAINED = 0.1  # the share of the abilities' variance that clusters may leave within them


def with_unjudged_areas(games: Comparisons) -> Comparisons:
    """Add the areas that only the map names."""
    if games.neighbours is None:
        raise ModelError('Prior "spatial" needs adjacency: an edge list or a square matrix.')
    mapped = {area for end in games.neighbours for area in end}
    if mapped.isdisjoint(games.teams):
        raise ModelError(
            f'The adjacency names none of the areas compared, such as "{games.teams[0]}".'
        )
    areas = np.array(sorted({*mapped, *games.teams}), object)
    if len(areas) > MOST_AREAS:
        raise ModelError(f"The spatial prior takes up to {MOST_AREAS:,} areas, not {len(areas):,}.")
    moved = np.searchsorted(areas, games.teams)
    first, second = moved[games.first], moved[games.second]
    return replace(games, teams=areas, first=first, second=second)


def adjacency(games: Comparisons) -> Floats:
    assert games.neighbours is not None
    one, other = (np.searchsorted(games.teams, end) for end in games.neighbours)
    matrix = np.zeros((len(games.teams),) * 2)
    matrix[one, other] = matrix[other, one] = one != other
    return matrix


def spatial_precision(adjacent: Floats) -> Floats:
    """The inverse of expm(adjacent) scaled to a unit diagonal."""
    values, vectors = np.linalg.eigh(adjacent)
    if values[-1] - values[0] > 22:  # the prior's variances would span a factor of e to this power
        raise ModelError(
            f"The map is too densely connected for the spatial prior: one area has "
            f"{adjacent.sum(axis=1).max():.0f} neighbours, and the prior would force them to be "
            'equal. List only areas that share a border, or use prior "hierarchical".'
        )
    scaled = vectors * np.sqrt(vectors**2 @ np.exp(values))[:, None]
    precision: Floats = (scaled * np.exp(-values)) @ scaled.T
    return precision


def clusters(adjacent: Floats, abilities: Floats, variances: Floats) -> Ints:
    """Connected areas of like ability, numbered from the ablest, by Ward's method.

    Neighbours merge while the spread within clusters stays small, or within the fit's own noise.
    """
    areas = {area: [area] for area in range(len(abilities))}
    means = dict(enumerate(abilities.tolist()))
    borders = {area: set(np.flatnonzero(row).tolist()) for area, row in enumerate(adjacent)}

    def merger(one: int, other: int) -> tuple[float, int, int]:
        harmonic = 1 / len(areas[one]) + 1 / len(areas[other])
        return (means[one] - means[other]) ** 2 / harmonic, one, other

    queue = sorted(merger(one, other) for one in areas for other in borders[one] if one < other)
    allowance = max(_UNEXPLAINED * len(abilities) * abilities.var(), variances.sum())
    while queue:
        cost, one, other = heapq.heappop(queue)
        if one not in areas or other not in areas:
            continue
        if (allowance := allowance - cost) < 0:
            break
        merged = len(means)
        areas[merged] = areas.pop(one) + areas.pop(other)
        means[merged] = float(abilities[areas[merged]].mean())
        borders[merged] = (borders[one] | borders[other]) & areas.keys()
        for neighbour in borders[merged]:
            borders[neighbour].add(merged)
            heapq.heappush(queue, merger(neighbour, merged))
    labels = np.empty(len(abilities), np.intp)
    for number, cluster in enumerate(sorted(areas, key=lambda each: -means[each]), 1):
        labels[areas[cluster]] = number
    return labels
