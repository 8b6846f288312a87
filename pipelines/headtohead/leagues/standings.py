"""The standings: the ranking of the games played so far."""

from dataclasses import replace

import numpy as np

from headtohead.leagues.playoffs import Playoffs, favourites
from headtohead.leagues.ranking import REASONS, Ranking
from headtohead.leagues.records import Records
from headtohead.leagues.season import LOSSES, OVERTIME_LOSSES, TIES, WINS, Season
from headtohead.ratings.data.comparisons import Table


def ranking_so_far(season: Season) -> Ranking:
    """Teams that only lots could separate stay in the order of their ids."""
    so_far = replace(season, regular=season.regular[season.regular.played])
    records = Records.without_scores(so_far, np.zeros((1, 0), dtype=np.int8))
    return Ranking(records, -np.arange(len(season.teams), dtype=float)[None])


def record_so_far(season: Season) -> Table:
    """Give each team's wins, losses and ties, and what else the rules count."""
    counts = {"wins": WINS, "losses": LOSSES, "ties": TIES}
    if season.rules.has_overtime_losses:
        counts |= {"losses": LOSSES - OVERTIME_LOSSES, "overtime_losses": OVERTIME_LOSSES}
    record: Table = {name: season.earned(worth).astype(int) for name, worth in counts.items()}
    if season.rules.points:
        record["points"] = season.standing(season.earned(season.worth))
    return record


def standings(season: Season) -> Table:
    """Give a row per team, in the order of `season.teams`, with the columns that the rules have."""
    ranking, rules = ranking_so_far(season), season.rules
    records, games = ranking.records, ranking.season.games
    table: Table = {
        "games": games,
        **record_so_far(season),
        "win_pct": records.shares[0] / np.where(games > 0, games, np.nan),
        "scored": records.scored[0],
        "allowed": records.allowed[0],
        "place": ranking.place[0],
        "decided_by": np.array(REASONS, dtype=object)[_reasons(ranking)],
    }
    if rules.conferences:
        table["conference"] = np.array(list(rules.conferences), dtype=object)[season.conference]
    if rules.divisions:
        table["division"] = np.array(list(rules.divisions), dtype=object)[season.division]
        table["division_rank"] = ranking.division_rank[0]
    if rules.conferences or rules.playoff:
        table["seed"] = ranking.seed[0]
    if rules.playoff:
        table["playoffs"] = ranking.qualified[0]
    if rules.playoff and rules.playoff.per_division:
        table["wild_card_rank"] = np.array([rank or None for rank in ranking.wild_card_rank[0]])
    if rules.zones:
        table["zones"] = np.array([_zones(season, place) for place in table["place"]], dtype=object)
    if rules.draft_tiebreakers is not None:
        reached = Playoffs(ranking, favourites).reached if rules.playoff else 0 * ranking.place
        table["draft_rank"] = ranking.draft(reached)[0]
    return table


def _reasons(ranking: Ranking) -> list[int]:
    """Name the tiebreaker of the smallest group in which a team needed one."""
    levels = dict(ranking.reasons)
    if ranking.season.rules.conferences and ranking.season.rules.conference_tiebreakers is not None:
        del levels["league"]  # such a league has no overall table
    return [next(filter(None, reasons), 0) for reasons in np.vstack(list(levels.values())).T]


def _zones(season: Season, place: int) -> str | None:
    spans = {zone: season.rules.places_in(zone, len(season.teams)) for zone in season.rules.zones}
    return ", ".join(zone for zone, (low, high) in spans.items() if low <= place <= high) or None
