"""What a user can tell the reader, where a file does not speak for itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import get_args

from headtohead.errors import HeadToHeadError, suggestion
from headtohead.reader.values.dates import DateOrder

ROLES = (
    *("home", "away", "first", "second", "winner", "loser"),
    *("score1", "score2", "result", "wins1", "wins2", "ties", "count"),
    *("neutral", "location", "status", "date", "season", "stage", "judge", "notes"),
)
MEANINGS = ("first", "second", "tie", "unplayed")


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)  # role: header, or "" for none
    labels: Mapping[str, str] = field(default_factory=dict)  # a result's label: its meaning
    sheet: str | None = None
    date_order: DateOrder | None = None

    def __post_init__(self) -> None:
        _check("a role of a column", list(self.columns), ROLES)
        _check("a meaning of a result", list(self.labels.values()), MEANINGS)
        _check("an order of dates", [self.date_order or "day-first"], get_args(DateOrder))


def _check(what: str, given: list[str], known: tuple[str, ...]) -> None:
    for word in given:
        if word not in known:
            choices = f"Choose from {', '.join(known)}."
            raise HeadToHeadError(f'"{word}" is not {what}.{suggestion(word, known)} {choices}')
