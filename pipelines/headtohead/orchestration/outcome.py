"""What `headtohead run` is asked to do, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class RunOptions:
    leagues: Sequence[str] = ()  # none: all
    force: bool = False
    accept_losses: bool = False


@dataclass
class RunSummary:
    refreshed: dict[str, str] = field(default_factory=dict)  # league: what was redone
    unchanged: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)  # league: the cause
    other_faults: list[str] = field(default_factory=list)  # in the project's own SQL
    warnings: list[str] = field(default_factory=list)
    exit_code: int = 0

    @property
    def published(self) -> bool:
        return bool(self.refreshed)

    @property
    def failure(self) -> str:
        causes = [f"{league} was not refreshed. {cause}" for league, cause in self.failed.items()]
        return "\n".join(causes + self.other_faults)
