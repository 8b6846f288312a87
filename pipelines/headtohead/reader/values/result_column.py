"""A column that says who won: by a label, a number, a score or a name."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from numpy.typing import NDArray

from headtohead.names import name_key
from headtohead.ratings.data.comparisons import Floats
from headtohead.reader.account import Account
from headtohead.reader.formats.sheets import header_key
from headtohead.reader.layouts.headers import WINNER_HEADERS
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.values.cells import Rows, fold, quoted
from headtohead.reader.values.labels import (
    FIRST,
    SECOND,
    TIE,
    UNKNOWN,
    UNPLAYED,
    Outcome,
    is_tie,
    number_codings,
    scoreline,
    word_outcome,
)
from headtohead.reader.values.names import Sides
from headtohead.reader.values.numbers import NOT_PLAYED, as_number

Outcomes = NDArray[np.int8]
Scores = tuple[Floats, Floats]


def by_scores(scores: Scores) -> Outcomes:
    one, two = scores
    outcomes = (one > two).astype(np.int8) - (one < two)
    outcomes[np.isnan(one) | np.isnan(two)] = UNPLAYED
    return outcomes


class ResultColumn:
    """A column of labels or of winners' names. The whole of it settles which."""

    def __init__(self, rows: Rows, role: str, roles: Roles, labels: Mapping[str, str]) -> None:
        self.rows, self.role, self.cells, self.roles = rows, role, rows[role], roles
        self.given = {
            name_key(label): Outcome[meaning.upper()]
            for label, meaning in labels.items()
            if meaning.upper() in Outcome.__members__
        }
        self.names_the_winner = role == "result" and (
            "winner" in roles.named
            or (roles.key(role) in WINNER_HEADERS and "result" not in roles.named)
        )

    def shares(self) -> Floats | None:
        """Read the first side's share of each win, if the column holds fractions such as 0.8."""
        if self.names_the_winner or self.given:
            return None
        numbers = []
        for value in self.cells.values:
            number = np.nan if fold(value) in NOT_PLAYED else as_number(value)
            if number is None or number < 0 or number > 1:
                return None
            numbers.append(number)
        if not any(0 < number < 1 and number != 0.5 for number in numbers):
            return None
        return self.cells.spread(numbers, np.float64)

    def read(self, sides: list[Sides], scores: Scores | None, account: Account) -> Outcomes:
        by_name = min((self._by_name(each) for each in sides), key=_unknown)
        if not _unknown(by_name) and (self.names_the_winner or len(self.cells.values) > 20):
            return by_name
        by_label, sure = self._by_label(scores)
        if not _unknown(by_name) and ("result" not in self.roles.named or _unknown(by_label)):
            if sure and not _unknown(by_label):
                self.rows.refuse(by_name != by_label, self._name_or_label)
            return by_name
        outcomes = min(by_label, by_name, key=_unknown)
        self.rows.refuse(outcomes == np.int8(UNKNOWN), self._unknown_label)
        if not sure and _unknown(by_name):
            numbers = self.cells.where(lambda value: as_number(value) not in (None, 1))
            self.rows.refuse(numbers, self._unclear_numbers)
        if not scores and self.role == "result":
            account.took(self._meanings(outcomes))
        return outcomes

    def _meanings(self, outcomes: Outcomes) -> dict[str, str]:
        """What each label was taken for, where it does not say so itself."""
        first, second = self.roles.title("first"), self.roles.title("second")
        words = {FIRST: f"a win for {first}", SECOND: f"a win for {second}", TIE: "a tie"}
        plain = {header_key(first), header_key(second), "tie", "draw"}
        plain |= {key[:1] for key in plain if key.isalpha()}
        of_value = np.empty(len(self.cells.values), np.int8)
        of_value[self.cells.codes] = outcomes
        return {
            value: meaning
            for outcome, meaning in words.items()
            for value, found in zip(self.cells.values, of_value, strict=True)
            if found == outcome
            and not (
                header_key(value) in plain or name_key(value) in self.given or scoreline(value)
            )
        }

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
        pair, values = self.roles.pair, self.cells.values
        words = {fold(value) for value in values}
        headers = {self.roles.key("first"): FIRST, self.roles.key("second"): SECOND}
        headers |= zip(self.roles.side_words, (FIRST, SECOND), strict=False)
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
                if self.roles.visitor_leads and (score := scoreline(value)):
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
            return min(readings, key=partial(_disagreements, by_scores(scores))), True
        if fitting:
            coding, sure = max(fitting, key=lambda each: each[1])
            return decode(coding), sure
        return min((decode(coding) for coding, _ in codings[:3]), key=_unknown), True

    def _unknown_label(self, row: int) -> str:
        margin = ""
        if as_number(self.cells[row]) is not None:
            margin = f' If it is a margin, give --column "margin={self.roles.title(self.role)}".'
        return (
            f"the result {quoted(self.cells[row])} is not one I know (home, away, tie, H, A, D, 1, "
            "0, 0.5, or either team's name). If it is meant, give it a meaning with "
            "--label LABEL=first, second, tie or unplayed." + margin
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
