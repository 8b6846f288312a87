"""The two kinds of step in a refresh: an asset makes a table, and a check looks for faults."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from headtohead.warehouse.plan import LeaguePlan

PUBLISHED_SCHEMAS = ("core", "marts", "meta")


@dataclass(frozen=True)
class Asset:
    name: str  # schema.table
    description: str
    inputs: tuple[str, ...] = ()
    sql: str | None = None
    # Without SQL, the table starts empty with these columns, and `fill` adds each league's rows.
    columns: Mapping[str, str] = field(default_factory=dict)
    fill: Callable[[DuckDBPyConnection, LeaguePlan], None] | None = None

    @property
    def schema(self) -> str:
        return self.name.partition(".")[0]

    @property
    def is_published(self) -> bool:
        return self.schema in PUBLISHED_SCHEMAS

    @property
    def is_view(self) -> bool:
        return self.description.startswith("A view")


@dataclass(frozen=True)
class Check:
    """A query that returns `league` and `problem` for each fault."""

    name: str
    description: str
    asset: str  # the last of its inputs to be built
    sql: str
    blocking: bool
