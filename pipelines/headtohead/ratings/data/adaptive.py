"""Whether pairs were chosen by earlier results, as in Swiss and adaptive pairing.

Such a schedule pairs lucky winners together. Maximum likelihood takes that for a strong schedule
and stretches the scale (Bramley and Vitello, 2019), while a posterior stays right. The mark that
it leaves, whatever the order of the rows, is that opponents have like records in their other games.
"""

import numpy as np

from headtohead.ratings.data.comparisons import Floats
from headtohead.ratings.data.matchups import Pairs

_ENOUGH_GAMES = 100  # for the median team; luck is then too small a part of a record to matter
_LEAST_CORRELATION = 0.1  # shared opponents alone give a little


def looks_adaptive(pairs: Pairs, played_by_team: Floats, hosted: bool) -> bool:
    games, teams = pairs.games, len(played_by_team)
    lead = 2 * pairs.points - games
    leads = np.bincount(pairs.one, lead, teams) - np.bincount(pairs.other, lead, teams)
    # Each side's wins less its losses against everyone else, in standard deviations.
    records = np.array([leads[pairs.one] - lead, leads[pairs.other] + lead])
    records /= np.sqrt(np.maximum(played_by_team[[pairs.one, pairs.other]] - games, 1))
    records -= (records @ games).mean() / games.sum()
    variance = (records**2 @ games).mean()
    if variance < 1e-9:
        return False
    correlation = records[0] * records[1] @ games / variance
    z = correlation * games.sum() / np.linalg.norm(games)
    # Ask for more evidence with more games (less bias) or with hosts (a fixed schedule).
    needed = 1.5 + np.median(played_by_team) / 10 + hosted
    return bool(correlation > _LEAST_CORRELATION and z > needed)


def could_matter(played_by_team: Floats) -> bool:
    return bool(played_by_team.any() and (played_by_team < _ENOUGH_GAMES).mean() > 0.5)
