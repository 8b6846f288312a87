"""What a user can tell the reader, the same in a project, in `rank` and in `fit`."""

import datetime
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, Literal, get_args

from pydantic import Field, field_validator

from headtohead.errors import suggestion
from headtohead.settings.base import Settings

DateOrder = Literal["day-first", "month-first", "year-first"]
Meaning = Literal[
    "first", "second", "tie", "played", "unplayed",
    "regular", "post", "exhibition", "home", "away", "neutral",
]  # fmt: skip
ROLES = (
    *("home", "away", "first", "second", "winner", "loser", "team", "matchup"),
    *("score1", "score2", "score", "result", "margin", "wins1", "wins2", "ties", "count"),
    *("game_id", "status", "overtime", "neutral", "location", "date", "season", "stage"),
    *("judge", "prompt", "notes", "partner1", "partner2", "contest", "place"),
)


class ReadSettings(Settings):
    columns: dict[str, str] = Field(
        default_factory=dict,
        title="ROLE=HEADER",
        description="Name a role's column, by header or by number, or by nothing to switch it "
        f"off. Roles: {', '.join(ROLES)}.",
    )
    labels: dict[str, Meaning] = Field(
        default_factory=dict,
        title="LABEL=MEANING",
        description="Say what a value means: first, second or tie for a result; played or "
        "unplayed for a status; regular, post or exhibition for a stage; home, away or neutral "
        "for a location.",
    )
    sheet: str | None = Field(None, title="NAME", description="The sheet of a workbook.")
    date_order: DateOrder | None = Field(
        None,
        title="ORDER",
        description="day-first, month-first or year-first, where the dates leave it open.",
    )
    season_starts: str | None = Field(
        None, title="MM-DD", description="Cut a dated file into seasons that start on this day."
    )
    names: Literal["merged", "exact"] = Field(
        "merged",
        title="HOW",
        description="merged (the default) joins the spellings of a name; exact joins none.",
    )
    listed: Literal["once", "twice"] | None = Field(
        None,
        title="TIMES",
        description="Whether each game is listed once or twice, where the rows leave it open.",
    )
    partners: str | None = Field(
        None,
        min_length=1,
        title="MARK",
        description='What stands between two partners in a cell, as "/" does in Ann/Bo, or none.',
    )
    unranked: Literal["last", "absent"] | None = Field(
        None,
        title="WHERE",
        description="Whether those whom a race or ballot does not rank came last or were absent.",
    )

    @field_validator("columns", "labels", mode="before")
    @classmethod
    def _cells_are_text(cls, given: Any) -> Any:
        """A column's number and a numeric label may be given as numbers."""
        if not isinstance(given, Mapping):
            return {} if given is None else given
        return {str(key): "" if value is None else str(value) for key, value in given.items()}

    @field_validator("columns")
    @classmethod
    def _roles_are_known(cls, columns: dict[str, str]) -> dict[str, str]:
        _require_known(columns, ROLES, "a role of a column")
        return columns

    @field_validator("labels", mode="before")
    @classmethod
    def _meanings_are_known(cls, labels: Any) -> Any:
        if isinstance(labels, Mapping):
            _require_known(map(str, labels.values()), get_args(Meaning), "a meaning of a label")
        return labels

    @field_validator("date_order", mode="before")
    @classmethod
    def _order_is_known(cls, order: Any) -> Any:
        _require_known([str(order or "day-first")], get_args(DateOrder), "an order of dates")
        return order

    @field_validator("season_starts", mode="before")
    @classmethod
    def _read_month_and_day(cls, given: Any) -> str | None:
        if given is None:
            return None
        if match := re.fullmatch(r"(\d\d?)-(\d\d?)", str(given).strip()):
            with suppress(ValueError):
                return f"{datetime.date(2001, int(match[1]), int(match[2])):%m-%d}"
        raise ValueError(f'"{given}" is not a month and a day, such as 07-01 for the 1st of July.')


def _require_known(words: Iterable[str], known: tuple[str, ...], what: str) -> None:
    for word in words:
        if word not in known:
            choices = f"Choose from {', '.join(known)}."
            raise ValueError(f'"{word}" is not {what}.{suggestion(word, known)} {choices}')
