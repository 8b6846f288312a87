"""What happened in each row, from its scores, its result or its counts."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from headtohead.ratings.comparisons import Flags, Floats
from headtohead.sources.results.cells import Rows, fold, quoted
from headtohead.sources.results.headers import WINNER_HEADERS
from headtohead.sources.results.labels import (
    FIRST,
    SECOND,
    TIE,
    UNKNOWN,
    UNPLAYED,
    Outcome,
    is_tie,
    is_unfinished,
    number_codings,
    scoreline,
    word_outcome,
)
from headtohead.sources.results.layout import Layout
from headtohead.sources.results.limits import LIMITS
from headtohead.sources.results.names import Sides, name_key
from headtohead.sources.results.numbers import NOT_PLAYED, as_number, read_counts, read_numbers
from headtohead.sources.results.sheets import header_key

Outcomes = NDArray[np.int8]
Scores = tuple[Floats, Floats]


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
    counts = read_counts(rows, role)
    rows.refuse(counts > most, lambda row: f"{quoted(rows[role][row])} games are over {most:,}.")
    return np.where(np.isnan(counts), 0.0, counts)


def _scores(rows: Rows) -> Scores | None:
    if "score1" not in rows:
        return None
    return read_numbers(rows, "score1"), read_numbers(rows, "score2")


def _scorelines(rows: Rows, layout: Layout) -> Scores | None:
    lines = [scoreline(value) for value in rows["result"].values] if "result" in rows else []
    if not any(lines):
        return None
    order = (1, 0) if _visitor_leads(layout) else (0, 1)
    one, two = ([line[side] if line else np.nan for line in lines] for side in order)
    return rows["result"].spread(one, np.float64), rows["result"].spread(two, np.float64)


def _visitor_leads(layout: Layout) -> bool:
    """A score such as 3-2 follows the order of the columns."""
    return layout.pair.lead == "home" and layout.pair.second < layout.pair.first


def _by_scores(scores: Scores) -> Outcomes:
    one, two = scores
    outcomes = (one > two).astype(np.int8) - (one < two)
    outcomes[np.isnan(one) | np.isnan(two)] = UNPLAYED
    return outcomes


def _reconcile(
    rows: Rows, layout: Layout, stated: Outcomes, scores: Scores
) -> tuple[Outcomes, int]:
    scored, silent = _by_scores(scores), stated == np.int8(UNPLAYED)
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
    column = _ResultColumn(rows, role, layout, labels)
    outcomes = column.read(sides, scores)
    return np.where(np.abs(outcomes) == 1, -outcomes, outcomes) if role == "wins2" else outcomes


def _is_margin(rows: Rows, role: str, scores: Scores) -> bool:
    numbers = [as_number(value) for value in rows[role].values]
    margins = rows[role].spread([np.nan if n is None else n for n in numbers], np.float64)
    return any(numbers) and np.array_equal(margins, scores[0] - scores[1], equal_nan=True)


class _ResultColumn:
    """A column of labels or of winners' names. The whole of it settles which."""

    def __init__(self, rows: Rows, role: str, layout: Layout, labels: Mapping[str, str]) -> None:
        self.rows, self.cells, self.layout = rows, rows[role], layout
        self.given = {
            name_key(label): Outcome[meaning.upper()] for label, meaning in labels.items()
        }
        self.names_the_winner = role == "result" and (
            "winner" in layout.named
            or (layout.keys[role] in WINNER_HEADERS and "result" not in layout.named)
        )

    def read(self, sides: list[Sides], scores: Scores | None) -> Outcomes:
        by_name = min((self._by_name(each) for each in sides), key=_unknown)
        if not _unknown(by_name) and (self.names_the_winner or len(self.cells.values) > 20):
            return by_name
        by_label, sure = self._by_label(scores)
        if not _unknown(by_name):
            if "result" in self.layout.named and not _unknown(by_label):
                return by_label
            if sure and not _unknown(by_label):
                self.rows.refuse(by_name != by_label, self._name_or_label)
            return by_name
        outcomes = min(by_label, by_name, key=_unknown)
        self.rows.refuse(outcomes == np.int8(UNKNOWN), self._unknown_label)
        if not sure:
            numbers = self.cells.where(lambda value: as_number(value) not in (None, 1))
            self.rows.refuse(numbers, self._unclear_numbers)
        return outcomes

    def _by_name(self, sides: Sides) -> Outcomes:
        def other(value: str) -> Outcome:
            unplayed = UNPLAYED if fold(value) in NOT_PLAYED else UNKNOWN
            return self.given.get(name_key(value), TIE if is_tie(value) else unplayed)

        outcomes = self.cells.spread([other(value) for value in self.cells.values], np.int8)
        first, second = sides.named_in(self.cells)
        if first.any() or second.any():
            outcomes = np.where(first | second, first.astype(np.int8) - second, outcomes)
        return outcomes

    def _by_label(self, scores: Scores | None) -> tuple[Outcomes, bool]:
        """Read the labels, and say whether their numbers can mean nothing else."""
        pair, values = self.layout.pair, self.cells.values
        words = {fold(value) for value in values}
        headers = {self.layout.keys["first"]: FIRST, self.layout.keys["second"]: SECOND}
        numbers = {
            value: number
            for value in values
            if name_key(value) not in self.given and (number := as_number(value)) is not None
        }
        meanings = {
            value: self.given.get(name_key(value), headers.get(header_key(value) or "?"))
            for value in values
        }
        for value in values:
            if meanings[value] is None and value not in numbers:
                meanings[value] = word_outcome(value, pair.family, pair.reverse, words)
                if _visitor_leads(self.layout) and (score := scoreline(value)):
                    meanings[value] = Outcome(-score[2])

        def decode(coding: dict[float, Outcome]) -> Outcomes:
            coded = {value: coding.get(number, UNKNOWN) for value, number in numbers.items()}
            return self.cells.spread([coded.get(v, meanings[v]) for v in values], np.int8)

        if not numbers:
            return decode({}), True
        used = set(numbers.values())
        codings = list(number_codings(used, pair.family, self.names_the_winner))
        fitting = [each for each in codings if each[0].keys() >= used]
        if scores and fitting:
            readings = (decode(coding) for coding, _ in fitting)
            return min(readings, key=partial(_disagreements, _by_scores(scores))), True
        if fitting:
            coding, sure = max(fitting, key=lambda each: each[1])
            return decode(coding), sure
        return min((decode(coding) for coding, _ in codings[:3]), key=_unknown), True

    def _unknown_label(self, row: int) -> str:
        return (
            f"the result {quoted(self.cells[row])} is not one I know (home, away, tie, H, A, D, 1, "
            "0, 0.5, or either team's name). If it is meant, give it a meaning with "
            "--label LABEL=first, second, tie or unplayed."
        )

    def _unclear_numbers(self, row: int) -> str:
        numbers = ", ".join(sorted({v for v in self.cells.values if as_number(v) is not None}))
        return (
            f"the result {quoted(self.cells[row])} is unclear, as {numbers} can be read in more "
            "than one way. Say what each means, as in --label 1=first --label 0=second "
            "(or tie, or unplayed)."
        )

    def _name_or_label(self, row: int) -> str:
        return (
            f"the result {quoted(self.cells[row])} could be the winner's name or a label for a "
            "side. Give --column winner=HEADER for names, or --column result=HEADER for labels."
        )


def _unknown(outcomes: Outcomes) -> int:
    return int(np.count_nonzero(outcomes == np.int8(UNKNOWN)))


def _disagreements(scored: Outcomes, stated: Outcomes) -> tuple[int, int]:
    """Count the unequal scores that a reading contradicts, and then all that it changes."""
    differs = stated != scored
    return int((differs & (np.abs(scored) == 1)).sum()), int(differs.sum())
