"""The named tiebreakers. Each gives a number to every tied team, and more is better."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from headtohead.leagues.season import OVERTIME_WIN, SHARES, TIE, UNPLAYED, WIN
from headtohead.leagues.ties import Ties
from headtohead.ratings.data.comparisons import Flags, Floats, Ints
from headtohead.settings.rules import Level


def head_to_head(ties: Ties) -> Floats:
    """Points in the games among the tied teams, or win percentage where there are no points."""
    if ties.season.rules.points:
        return _sum(ties.season.worth[ties.results], ties.among).round(6)
    return _record(ties, ties.among)


def head_to_head_balanced(ties: Ties) -> Floats:
    """Points per game among them, less the first home game of a team that hosted more."""
    season = ties.season
    games, size = season.regular, len(season.teams)
    pairing = games.home * size + games.away
    hosted = np.bincount(pairing, minlength=size * size)
    first = np.unique(pairing, return_index=True)[1]
    counts = np.ones(len(games), dtype=bool)
    counts[first] = (hosted[pairing] <= hosted[games.away * size + games.home])[first]
    counted = ties.among & season.log(counts, counts, False)[ties.team]
    return _ratio(_sum(season.worth[ties.results], counted).round(6), counted.sum(axis=1))


def head_to_head_sweep(ties: Ties) -> Floats:
    """Between two, their record. Among more, only winning or losing every game against all."""
    record, size = _record(ties, ties.among), ties.size
    value = np.where(size == 2, record, 0.5)
    extreme = (size > 2) & ((record == 0) | (record == 1)) & (_count(ties.among) >= size - 1)
    rows = np.flatnonzero(extreme)
    met = np.count_nonzero(_by_opponent(ties, rows, ties.among[rows]), axis=1)
    value[rows] = np.where(met == size[rows] - 1, record[rows], 0.5)
    return value


def beat_all_others(ties: Ties) -> Floats:
    """Whether a team won its season series with each of the others."""
    leads = _by_opponent(ties, np.arange(len(ties)), (SHARES[ties.results] - 0.5) * ties.among)
    return np.where(_count(leads > 0) == ties.size - 1, 1.0, 0.0)


def wins(ties: Ties) -> Floats:
    return _count(ties.results < TIE)


def regulation_wins(ties: Ties) -> Floats:
    return _count(ties.results == WIN)


def regulation_and_overtime_wins(ties: Ties) -> Floats:
    return _count(ties.results <= OVERTIME_WIN)


def away_wins(ties: Ties) -> Floats:
    return _count((ties.results < TIE) & ~ties.season.hosts[ties.team])


def fewer_games(ties: Ties) -> Floats:
    return -ties.season.games[ties.team].astype(float)


def division_record(ties: Ties) -> Floats:
    return _record(ties, ties.season.within(ties.season.division)[ties.team])


def conference_record(ties: Ties) -> Floats:
    return _record(ties, _in_conference(ties))


def record_outside_division(ties: Ties) -> Floats:
    """Against the rest of the team's own conference."""
    in_division = ties.season.within(ties.season.division)[ties.team]
    return _record(ties, _in_conference(ties) & ~in_division)


def late_conference_record(ties: Ties) -> Floats:
    """The record in the last half of conference games, then in those and one more, and so on."""
    counted = _in_conference(ties)[:, ::-1]
    latest_first = np.argsort(~counted, axis=1, kind="stable")
    won = np.take_along_axis(SHARES[ties.results[:, ::-1]] * counted, latest_first, 1).cumsum(1)
    games = counted.sum(axis=1, keepdims=True)
    spans = np.minimum(games // 2 + np.arange(counted.shape[1]), games).clip(1)
    records = np.take_along_axis(won, spans - 1, 1) / spans
    return np.unique(records, axis=0, return_inverse=True)[1].astype(float)


def common_games(ties: Ties) -> Floats:
    """The record against opponents whom all the tied teams meet."""
    return _record(ties, ties.common)


def four_common_games(ties: Ties) -> Floats:
    """The same, but only if each team has at least four such games."""
    enough = ties.count(_count(ties.common) < 4) == 0
    return np.where(enough, common_games(ties), 0.0)


def strength_of_victory(ties: Ties) -> Floats:
    return _opponents_record(ties, ties.results < TIE)


def strength_of_schedule(ties: Ties) -> Floats:
    return _opponents_record(ties, ties.results != UNPLAYED)


def division_rank(ties: Ties) -> Floats:
    """Keep only the best placed of each division."""
    return _first_of_each(ties, ties.season.division, "division")


def conference_rank(ties: Ties) -> Floats:
    """Keep only the best seeded of each conference."""
    return _first_of_each(ties, ties.season.conference, "conference")


def goal_difference(ties: Ties) -> Floats:
    return goals_for(ties) + goals_against(ties)


def goals_for(ties: Ties) -> Floats:
    return ties.own(ties.records.scored)


def goals_against(ties: Ties) -> Floats:
    return -ties.own(ties.records.allowed)


def away_goals(ties: Ties) -> Floats:
    return _sum(ties.scored, ~ties.season.hosts[ties.team])


def head_to_head_goal_difference(ties: Ties) -> Floats:
    return _sum(ties.margins, ties.among)


def head_to_head_goals_for(ties: Ties) -> Floats:
    return _sum(ties.scored, ties.among)


def head_to_head_away_goals(ties: Ties) -> Floats:
    return _sum(ties.scored, ties.among & ~ties.season.hosts[ties.team])


def common_goal_difference(ties: Ties) -> Floats:
    return _sum(ties.margins, ties.common)


def conference_goal_difference(ties: Ties) -> Floats:
    return _sum(ties.margins, _in_conference(ties))


def conference_scoring_rank(ties: Ties) -> Floats:
    """The rank in goals for plus the rank in goals against, within the conference."""
    conference = ties.season.conference
    return _scoring_rank(ties, conference == conference[ties.team, None])


def league_scoring_rank(ties: Ties) -> Floats:
    return _scoring_rank(ties, np.ones((1, 1), dtype=bool))


def _sum(values: NDArray[Any], counted: Flags) -> Floats:
    totals: Floats = np.einsum("ij,ij->i", values, counted, dtype=float)
    return totals


def _count(games: Flags) -> Floats:
    # Adding bytes is much the fastest, where the count cannot overflow one.
    small = games.view(np.uint8) if games.shape[1] < 256 else games.astype(int)
    return np.asarray(np.einsum("ij->i", small), dtype=float)


def _ratio(part: Floats, whole: NDArray[Any]) -> Floats:
    return np.asarray(part / np.maximum(whole, 1))


def _record(ties: Ties, counted: Flags) -> Floats:
    """Win percentage in some of the games, and 0 if there are none."""
    won, tied = counted & (ties.results < TIE), counted & (ties.results == TIE)
    return _ratio(_count(won) + _count(tied) / 2, _count(counted))


def _in_conference(ties: Ties) -> Flags:
    return ties.season.within(ties.season.conference).take(ties.team, axis=0)


def _by_opponent(ties: Ties, rows: Ints, values: NDArray[Any]) -> Floats:
    width = len(ties.season.teams) + 1
    cells = np.arange(len(rows))[:, None] * width + ties.opponents[rows]
    totals = np.bincount(cells.ravel(), values.ravel(), len(rows) * width)
    return totals.reshape(-1, width).astype(float)


def _opponents_record(ties: Ties, counted: Flags) -> Floats:
    opponents = np.where(counted, ties.opponents, 0)
    won = ties.records.shares.take((ties.cell - ties.team)[:, None] + opponents)
    return _ratio(_sum(won, counted), _sum(ties.season.games[opponents], counted))


def _first_of_each(ties: Ties, groups: Ints, level: Level) -> Floats:
    if level not in ties.ranks:  # this is the rank now being computed
        return np.zeros(len(ties))
    own = ties.sign * ties.own(ties.ranks[level])
    group = ties.tie * (groups.max() + 1) + groups[ties.team]
    best = np.full(group.max() + 1, len(groups))
    np.minimum.at(best, group, own)
    return np.where(own == best[group], float(ties.sign), 0.0)


def _scoring_rank(ties: Ties, rivals: Flags) -> Floats:
    ending = ties.cell // len(ties.season.teams)
    scored, allowed = ties.records.scored, ties.records.allowed
    score_more = scored[ending] > ties.own(scored)[:, None]
    allow_fewer = allowed[ending] < ties.own(allowed)[:, None]
    return -_count(score_more & rivals) - _count(allow_fewer & rivals)
