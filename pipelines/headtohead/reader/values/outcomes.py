"""What happened in each row, from its scores, its result or its counts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headtohead.ratings.data.comparisons import Flags, Floats
from headtohead.reader.account import Account
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.limits import LIMITS
from headtohead.reader.values.cells import Cells, Rows, fold, quoted
from headtohead.reader.values.labels import FIRST, SECOND, TIE, UNPLAYED, is_tie, scoreline
from headtohead.reader.values.names import Sides
from headtohead.reader.values.numbers import (
    MISSING,
    NOT_PLAYED,
    as_number,
    read_counts,
    read_numbers,
    refuse_unclear_points,
)
from headtohead.reader.values.result_column import Outcomes, ResultColumn, Scores, by_scores
from headtohead.reader.values.statuses import read_stopped, read_unplayed


def turn(swapped: Flags, one: NDArray[Any], other: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """Exchange two sides' values in the rows that are `swapped`."""
    return np.where(swapped, other, one), np.where(swapped, one, other)


@dataclass(frozen=True)
class Tally:
    """Each row's games. All three counts are zero for a game to come."""

    first_wins: Floats | Flags
    second_wins: Floats | Flags
    ties: Floats | Flags
    scores: Scores | None = None
    margin: Floats | None = None  # the first side's lead, where the file has no scores
    in_shares: bool = False  # each row is one game, whose win the sides share

    @property
    def played(self) -> Flags:
        return np.logical_or(np.logical_or(self.first_wins, self.second_wins), self.ties)

    @property
    def lead(self) -> Floats | None:
        return self.scores[0] - self.scores[1] if self.scores else self.margin

    def take(self, rows: Flags) -> "Tally":
        counts = (self.first_wins[rows], self.second_wins[rows], self.ties[rows])
        scores = self.scores and (self.scores[0][rows], self.scores[1][rows])
        margin = None if self.margin is None else self.margin[rows]
        return Tally(*counts, scores, margin, self.in_shares)

    def turned(self, swapped: Flags) -> "Tally":
        first_wins, second_wins = turn(swapped, self.first_wins, self.second_wins)
        scores: Any = self.scores and turn(swapped, *self.scores)
        margin = None if self.margin is None else np.where(swapped, -self.margin, self.margin)
        return Tally(first_wins, second_wins, self.ties, scores, margin, self.in_shares)

    def cleared(self, unplayed: Flags) -> "Tally":
        """Make some rows games to come."""
        if not unplayed.any():
            return self
        one, other, ties = (n * ~unplayed for n in (self.first_wins, self.second_wins, self.ties))
        scores = self.scores and _blanked(self.scores, unplayed)
        return Tally(one, other, ties, scores, self.margin, self.in_shares)


def _blanked(scores: Scores, rows: Flags) -> Scores:
    return np.where(rows, np.nan, scores[0]), np.where(rows, np.nan, scores[1])


def read_tally(
    rows: Rows, roles: Roles, sides: list[Sides], labels: Mapping[str, str], account: Account
) -> Tally:
    if "wins1" in rows and "wins2" in rows:
        ties = _counts(rows, "ties") if "ties" in rows else np.zeros(len(rows), bool)
        return Tally(_counts(rows, "wins1"), _counts(rows, "wins2"), ties)
    rows = _split_shootouts(rows)
    scores = _scores(rows, "score1", "score2") if "score1" in rows else None
    told = scores or _scorelines(rows, "result", roles)
    header = roles.key("status") if "status" in rows else ""
    unplayed = read_unplayed(rows, header, told, labels, account)
    role = next((role for role in ("result", "wins1", "wins2") if role in rows), None)
    column = ResultColumn(rows, role, roles, labels) if role else None
    if (
        column
        and not told
        and roles.pair.lead != "winner"
        and (share := column.shares()) is not None
    ):
        account.notes.append(f"Took {roles.title(column.role)} as a side's share of each win.")
        wins = np.nan_to_num([share, 1 - share])[:: -1 if role == "wins2" else 1]
        tally = Tally(wins[0], wins[1], np.zeros(len(rows), bool), in_shares=True)
    else:
        margin = read_numbers(rows, "margin") if "margin" in rows else None
        outcomes = _stated(rows, roles, column, sides, scores, account)
        if margin is not None and not column and roles.pair.lead != "winner":
            outcomes = by_scores((margin, np.zeros(len(rows))))
        if scores:
            told = _blanked(scores, unplayed) if unplayed.any() else scores
            outcomes, told = _reconcile(rows, roles, outcomes, told, account)
        outcomes = _after_extra_time(rows, roles, outcomes, account)
        first, second, tie = (outcomes == np.int8(each) for each in (FIRST, SECOND, TIE))
        tally = Tally(first, second, tie, told, None if told else margin)
    if "count" in rows:
        counts = _counts(rows, "count")
        one, other, ties = (n * counts for n in (tally.first_wins, tally.second_wins, tally.ties))
        tally = replace(tally, first_wins=one, second_wins=other, ties=ties, in_shares=False)
    return tally.cleared(unplayed)


def _split_shootouts(rows: Rows) -> Rows:
    """A side's score such as "2 (4)" holds its shootout's too."""
    columns = dict(rows.columns)
    both = [rows[role] for role in ("score1", "score2") if role in rows]
    if all(any("(" in value for value in cells.values) for cells in both):
        for side, cells in enumerate(both, 1):
            parts = [value.removesuffix(")").partition("(") for value in cells.values]
            columns[f"score{side}"] = Cells(cells.codes, [part[0].strip() for part in parts])
            columns[f"shootout{side}"] = Cells(cells.codes, [part[2] for part in parts])
    return replace(rows, columns=columns)


def _counts(rows: Rows, role: str, most: int = LIMITS["games in one row"]) -> Floats:
    refuse_unclear_points(rows, role)
    counts = read_counts(rows, role)
    rows.refuse(counts > most, lambda row: f"{quoted(rows[role][row])} games are over {most:,}.")
    return np.where(np.isnan(counts), 0.0, counts)


def _scores(rows: Rows, one: str, other: str) -> Scores:
    for role in (one, other):
        refuse_unclear_points(rows, role)
    return read_numbers(rows, one), read_numbers(rows, other)


def _scorelines(rows: Rows, role: str, roles: Roles) -> Scores | None:
    lines = [scoreline(value) for value in rows[role].values] if role in rows else []
    if not any(lines):
        return None
    order = (1, 0) if roles.visitor_leads else (0, 1)
    one, two = ([line[side] if line else np.nan for line in lines] for side in order)
    return rows[role].spread(one, np.float64), rows[role].spread(two, np.float64)


def _stated(
    rows: Rows,
    roles: Roles,
    column: ResultColumn | None,
    sides: list[Sides],
    scores: Scores | None,
    account: Account,
) -> Outcomes:
    """The results that the file states outright, apart from the scores."""
    outcomes = np.full(len(rows), FIRST if roles.pair.lead == "winner" else UNPLAYED, np.int8)
    if column and roles.pair.lead == "winner":
        outcomes[column.cells.where(is_tie)] = TIE
        outcomes[column.cells.where(lambda value: fold(value) in NOT_PLAYED - MISSING)] = UNPLAYED
    elif column and not (scores and _is_margin(rows, column.role, scores)):
        outcomes = column.read(sides, scores, account)
        if column.role == "wins2":
            outcomes = np.where(np.abs(outcomes) == 1, -outcomes, outcomes)
    elif "won1" in rows:
        one, other = (_counts(rows, role, most=1) > 0 for role in ("won1", "won2"))
        outcomes[one & ~other], outcomes[other & ~one] = FIRST, SECOND
    if "ties" in rows:
        outcomes[_counts(rows, "ties", most=1) > 0] = TIE
    return outcomes


def _is_margin(rows: Rows, role: str, scores: Scores) -> bool:
    numbers = [as_number(value) for value in rows[role].values]
    margins = rows[role].spread([np.nan if n is None else n for n in numbers], np.float64)
    return any(numbers) and np.array_equal(margins, scores[0] - scores[1], equal_nan=True)


def _reconcile(
    rows: Rows, roles: Roles, stated: Outcomes, scores: Scores, account: Account
) -> tuple[Outcomes, Scores]:
    """Join the stated results to the scores, which must agree unless the game was stopped."""
    scored, silent = by_scores(scores), stated == np.int8(UNPLAYED)
    # A "Winner/tie" column also lists one side of each tie and of each game to come.
    by_scores_alone = roles.pair.lead == "winner" and roles.key("first").endswith("tie")

    def score(row: int) -> str:
        return "-".join(rows[role][row] or "nothing" for role in ("score1", "score2"))

    def contradiction(row: int) -> str:
        cause = f"the winner has the lower score, {score(row)}."
        if "result" in rows:
            cause = f"the result {quoted(rows['result'][row])} contradicts the score {score(row)}."
        return f"{cause} If those columns are not the score, give --column score1= with no header."

    rows.refuse(
        (silent | by_scores_alone) & (np.isnan(scores[0]) != np.isnan(scores[1])),
        lambda row: f"the score {score(row)} lacks one side.",
    )
    overruled = ~silent & (np.abs(scored) == 1) & (stated != scored)
    if overruled.any():
        rows.refuse(overruled & ~read_stopped(rows), contradiction)
        _note_decided(account, overruled, "stopped game")
        scores = _blanked(scores, overruled)  # which say nothing of the winner's margin
    if by_scores_alone:
        return np.where(overruled, stated, scored), scores
    _note_decided(account, (scored == np.int8(TIE)) & (np.abs(stated) == 1), "level score")
    return np.where(silent, scored, stated), scores


def _after_extra_time(rows: Rows, roles: Roles, outcomes: Outcomes, account: Account) -> Outcomes:
    """Let the score after extra time, and then that of a shootout, decide level games."""
    for role in ("extra_time", "shootout"):
        sided = f"{role}1" in rows
        scores = _scores(rows, f"{role}1", f"{role}2") if sided else _scorelines(rows, role, roles)
        if scores:
            later, level = by_scores(scores), outcomes == np.int8(TIE)
            decided = np.abs(later) == 1
            # Penalties in most of the games that had a winner are fouls, not a shootout.
            if (decided & ~level).sum() <= (np.abs(outcomes) == 1).sum() / 2:
                outcomes = np.where(level & decided, later, outcomes)
                by = "extra time" if role == "extra_time" else "the shootout"
                _note_decided(account, level & decided, "level score", f"the winner of {by}")
    return outcomes


def _note_decided(account: Account, rows: Flags, what: str, to: str = "the stated winner") -> None:
    if count := int(rows.sum()):
        account.notes.append(f"{count:,} {what}{'s' * (count > 1)} went to {to}.")
