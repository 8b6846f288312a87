"""What happened in each row, from its scores, its result or its counts."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from headtohead.ratings.data.comparisons import Flags, Floats
from headtohead.reader.layouts.layout import Layout
from headtohead.reader.limits import LIMITS
from headtohead.reader.values.cells import Rows, quoted
from headtohead.reader.values.labels import (
    FIRST,
    SECOND,
    TIE,
    UNPLAYED,
    is_tie,
    is_unfinished,
    scoreline,
)
from headtohead.reader.values.names import Sides
from headtohead.reader.values.numbers import (
    as_number,
    read_counts,
    read_numbers,
    refuse_unclear_points,
)
from headtohead.reader.values.result_column import (
    Outcomes,
    ResultColumn,
    Scores,
    by_scores,
    visitor_leads,
)


@dataclass(frozen=True)
class Tally:
    """Each row's games. All three counts are zero for a game to come."""

    first_wins: Floats | Flags
    second_wins: Floats | Flags
    ties: Floats | Flags
    scores: Scores | None = None
    level_but_decided: int = 0


def read_tally(rows: Rows, layout: Layout, sides: list[Sides], labels: Mapping[str, str]) -> Tally:
    if "wins1" in rows and "wins2" in rows:
        ties = _counts(rows, "ties") if "ties" in rows else np.zeros(len(rows), bool)
        return Tally(_counts(rows, "wins1"), _counts(rows, "wins2"), ties)
    scores = _scores(rows)
    outcomes = _stated(rows, layout, sides, labels, scores)
    if "ties" in rows:
        outcomes = np.where(_counts(rows, "ties", most=1) > 0, np.int8(TIE), outcomes)
    if "status" in rows:
        # Feeds give a game to come the score 0-0, and one in progress its score so far.
        unfinished = rows["status"].where(is_unfinished)
        outcomes = np.where(unfinished, np.int8(UNPLAYED), outcomes)
        for score in scores or ():
            score[unfinished] = np.nan
    decided = 0
    if scores:
        outcomes, decided = _reconcile(rows, layout, outcomes, scores)
    games = [outcomes == np.int8(each) for each in (FIRST, SECOND, TIE)]
    if "count" in rows:
        counts = _counts(rows, "count")
        games = [each * counts for each in games]
    return Tally(games[0], games[1], games[2], scores or _scorelines(rows, layout), decided)


def _counts(rows: Rows, role: str, most: int = LIMITS["games in one row"]) -> Floats:
    refuse_unclear_points(rows, role)
    counts = read_counts(rows, role)
    rows.refuse(counts > most, lambda row: f"{quoted(rows[role][row])} games are over {most:,}.")
    return np.where(np.isnan(counts), 0.0, counts)


def _scores(rows: Rows) -> Scores | None:
    if "score1" not in rows:
        return None
    for role in ("score1", "score2"):
        refuse_unclear_points(rows, role)
    return read_numbers(rows, "score1"), read_numbers(rows, "score2")


def _scorelines(rows: Rows, layout: Layout) -> Scores | None:
    lines = [scoreline(value) for value in rows["result"].values] if "result" in rows else []
    if not any(lines):
        return None
    order = (1, 0) if visitor_leads(layout) else (0, 1)
    one, two = ([line[side] if line else np.nan for line in lines] for side in order)
    return rows["result"].spread(one, np.float64), rows["result"].spread(two, np.float64)


def _reconcile(
    rows: Rows, layout: Layout, stated: Outcomes, scores: Scores
) -> tuple[Outcomes, int]:
    scored, silent = by_scores(scores), stated == np.int8(UNPLAYED)
    # Under "Winner/tie" also stand one side of each tie and of each game to come.
    by_scores_alone = layout.pair.lead == "winner" and layout.keys["first"].endswith("tie")

    def score(row: int) -> str:
        return "-".join(rows[role][row] or "nothing" for role in ("score1", "score2"))

    rows.refuse(
        (silent | by_scores_alone) & (np.isnan(scores[0]) != np.isnan(scores[1])),
        lambda row: f"the score {score(row)} lacks one side.",
    )
    rows.refuse(
        ~silent & (np.abs(scored) == 1) & (stated != scored),
        lambda row: (
            f"the result {quoted(rows['result'][row])} contradicts the score {score(row)}. "
            "If those columns are not the score, give --column score1= with no header."
            if "result" in rows
            else f"the winner has the lower score, {score(row)}."
        ),
    )
    level = scored == np.int8(TIE)
    if by_scores_alone:
        return scored, 0
    return np.where(silent, scored, stated), int((level & (np.abs(stated) == 1)).sum())


def _stated(
    rows: Rows, layout: Layout, sides: list[Sides], labels: Mapping[str, str], scores: Scores | None
) -> Outcomes:
    """What the file says in so many words, apart from the scores."""
    if layout.pair.lead == "winner":
        tied = rows["result"].where(is_tie) if "result" in rows else np.zeros(len(rows), bool)
        return np.where(tied, np.int8(TIE), np.int8(FIRST))
    role = next((role for role in ("result", "wins1", "wins2") if role in rows), None)
    if role is None or (scores and _is_margin(rows, role, scores)):
        return np.full(len(rows), UNPLAYED, np.int8)
    column = ResultColumn(rows, role, layout, labels)
    outcomes = column.read(sides, scores)
    return np.where(np.abs(outcomes) == 1, -outcomes, outcomes) if role == "wins2" else outcomes


def _is_margin(rows: Rows, role: str, scores: Scores) -> bool:
    numbers = [as_number(value) for value in rows[role].values]
    margins = rows[role].spread([np.nan if n is None else n for n in numbers], np.float64)
    return any(numbers) and np.array_equal(margins, scores[0] - scores[1], equal_nan=True)
