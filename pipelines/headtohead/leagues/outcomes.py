"""What a regular season can bring a team, and which of those outcomes are already certain.

Two proofs are used, and neither is ever wrong, though a clinch may escape both. Bounds: a rival
whose best finish is below a team's worst is surely behind it. Enumeration: with few games left,
every ending is ranked.
"""

from collections.abc import Mapping

import numpy as np

from headtohead.leagues.ranking import Ranking
from headtohead.leagues.records import Records
from headtohead.leagues.season import LOSS, TIE, WIN, Season
from headtohead.ratings.data.comparisons import Flags, Ints

MOST_ENUMERATED = 200_000  # endings x teams
MOST_ENDINGS = 3**8


def outcomes(ranking: Ranking) -> dict[str, Flags]:
    """Give, for each outcome that the rules have, endings x teams."""
    season, place = ranking.season, ranking.place
    found = {}
    if season.rules.playoff:
        found["playoffs"] = ranking.qualified
    if season.rules.divisions:
        found["division"] = ranking.division_rank == 1
    if season.rules.playoff and season.rules.playoff.byes:
        found["bye"] = ranking.qualified & (ranking.bracket_seed <= season.rules.playoff.byes)
    return found | {name: (low <= place) & (place <= high) for name, (low, high) in _zones(season)}


def settled(season: Season, assumed: Mapping[int, int]) -> dict[str, Flags]:
    """Say for each outcome, and for "place" (teams x places), where nothing can change it.

    `assumed` gives WIN, TIE or LOSS for some of the games to come.
    """
    possible = np.zeros((len(season.to_come), LOSS + 1), dtype=bool)
    possible[:, slice(None) if season.rules.uses_overtime else [WIN, TIE, LOSS]] = True
    for game, result in assumed.items():
        possible[game] &= np.sign(np.arange(LOSS + 1) - TIE) == np.sign(result - TIE)
    proved = _by_bounds(season, possible)
    endings = np.exp2(min(np.log2(possible.sum(axis=1)).sum(), 64)).round()
    if endings <= min(MOST_ENDINGS, MOST_ENUMERATED / len(season.teams)):
        for name, constant in _by_enumeration(season, possible, int(endings)).items():
            proved[name] |= constant
    return proved


def _zones(season: Season) -> list[tuple[str, tuple[int, int]]]:
    zones = [(zone, season.rules.places_in(zone, len(season.teams))) for zone in season.rules.zones]
    return [*zones, ("first", (1, 1))]


def _by_bounds(season: Season, possible: Flags) -> dict[str, Flags]:
    worth, so_far, games = season.worth, season.earned(season.worth), season.to_come
    sides = [np.where(possible, each, np.nan) for each in (worth[: LOSS + 1], worth[LOSS::-1])]
    least, most = (
        season.standing(so_far + season.by_team(games, *(end(side, axis=1) for side in sides)))
        for end in (np.nanmin, np.nanmax)
    )
    best = _finish(season, least > most[:, None])
    worst = _finish(season, (most >= least[:, None]) & ~np.eye(len(most), dtype=bool))

    def either_way(rank: str, low: Ints | int, high: Ints | int) -> Flags:
        inside = (low <= best[rank]) & (worst[rank] <= high)
        return np.asarray(inside | (worst[rank] < low) | (best[rank] > high))

    places = np.arange(1, len(most) + 1)[:, None]
    proved = {name: either_way("place", *span) for name, span in _zones(season)}
    proved |= {"place": either_way("place", places, places).T}
    if season.rules.divisions:
        proved["division"] = either_way("division_rank", 1, 1)
    if playoff := season.rules.playoff:
        proved["playoffs"] = either_way("wild_card_rank", 0, season.wild_cards)
        out = best["wild_card_rank"] > season.wild_cards
        # A seed shows a bye only if every seed that high is sure to qualify.
        ahead = season.wild_cards + playoff.division_winners_first * _divisions(season)
        by_seed = (playoff.byes <= ahead) & (not playoff.lineup)
        if playoff.byes:
            proved["bye"] = out | (by_seed & either_way("seed", 1, playoff.byes))
    return proved


def _divisions(season: Season) -> Ints:
    """The number of divisions in each team's conference."""
    one_of_each = np.unique(season.division, return_index=True)[1]
    return np.asarray((season.conference[:, None] == season.conference[one_of_each]).sum(axis=1))


def _finish(season: Season, ahead: Flags) -> dict[str, Ints]:
    """Give each team's ranks if just the teams marked in its row finish ahead of it."""
    playoff, division = season.rules.playoff, season.division
    rivals = ahead & (season.conference == season.conference[:, None])
    by_division = rivals @ np.eye(division.max() + 1, dtype=int)[division]
    division_rank = 1 + by_division[np.arange(len(division)), division]
    seed, promised = 1 + rivals.sum(axis=1), playoff.per_division if playoff else 0
    if playoff and playoff.division_winners_first:
        winners = (by_division > 0).sum(axis=1)
        seed = np.where(division_rank == 1, 1 + winners, seed - winners + _divisions(season))
    wild_card_rank = 1 + np.maximum(by_division - promised, 0).sum(axis=1)
    return {
        "place": 1 + ahead.sum(axis=1),
        "division_rank": division_rank,
        "seed": seed,
        "wild_card_rank": wild_card_rank * (division_rank > promised),
    }


def _by_enumeration(season: Season, possible: Flags, endings: int) -> dict[str, Flags]:
    results, number = np.zeros((endings, len(possible)), dtype=np.int8), np.arange(endings)
    for game, allowed in enumerate(possible):
        number, choice = np.divmod(number, allowed.sum())
        results[:, game] = np.flatnonzero(allowed)[choice]
    size = len(season.teams)
    records = Records.without_scores(season, results)
    ranking = Ranking(records, np.tile(np.arange(size, dtype=float), (endings, 1)))

    # Lots between two teams can move any other that is level with them.
    ending, team = np.nonzero(ranking.by_luck)
    sure = ~(records.standing[ending] == records.standing[ending, team, None]).any(axis=0)
    proved = {name: sure & (won == won[0]).all(axis=0) for name, won in outcomes(ranking).items()}
    if "bye" in proved and season.rules.playoff and season.rules.playoff.lineup:
        proved["bye"] &= sure.all()
    times = np.zeros((size, size), dtype=int)
    np.add.at(times, (np.arange(size), ranking.place - 1), 1)
    return proved | {"place": sure[:, None] & (times % endings == 0)}
