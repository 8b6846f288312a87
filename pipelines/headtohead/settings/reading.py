"""What a user can tell the reader, where a file does not speak for itself."""

from typing import Literal

from pydantic import Field

from headtohead.settings.base import Settings


class ReadSettings(Settings):
    columns: dict[str, str] = Field(default_factory=dict)
    labels: dict[str, str] = Field(default_factory=dict)
    sheet: str | None = None
    date_order: Literal["day-first", "month-first", "year-first"] | None = None
