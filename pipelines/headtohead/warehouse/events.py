"""What a refresh reports as it goes, to the terminal and to Dagster."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Column(NamedTuple):
    name: str
    type: str
    meaning: str | None

    @property
    def is_flat(self) -> bool:
        return not self.type.endswith("]") and not self.type.startswith(("STRUCT", "MAP"))


@dataclass(frozen=True)
class Started:
    leagues: list[str]  # those with something to redo


@dataclass(frozen=True)
class Built:
    asset: str
    columns: list[Column]
    rows: int
    preview: list[dict[str, Any]]


@dataclass(frozen=True)
class Checked:
    check: str
    problems: list[str]


@dataclass(frozen=True)
class Highlight:
    """The `home` model of a league's latest season."""

    league: str
    season: int
    method: str
    home_effect: float | None
    ability_spread: float
    top_teams: dict[str, list[Any]]


@dataclass(frozen=True)
class Fitted:
    highlights: list[Highlight]


@dataclass
class Finished:
    published: bool = False
    refreshed: dict[str, str] = field(default_factory=dict)  # league: what was redone
    unchanged: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)  # league: the cause
    warnings: list[str] = field(default_factory=list)

    @property
    def failure(self) -> str:
        causes = (f"{league} was not refreshed. {cause}" for league, cause in self.failed.items())
        return "\n".join(causes)


Event = Started | Built | Checked | Fitted | Finished
