"""The two kinds of step in a league's build: an asset makes tables, and a check finds faults."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from headtohead.settings.league import League
from headtohead.warehouse.plan import LeaguePlan

PUBLISHED_SCHEMAS = ("core", "marts", "meta")

Columns = Mapping[str, str]  # name: DuckDB type


@dataclass(frozen=True)
class Asset:
    name: str  # schema.table
    description: str
    inputs: tuple[str, ...] = ()  # the tables that it reads
    sql: str | None = None

    # Without SQL, the table starts empty with these columns, and `fill` adds the league's rows.
    # `fill` may return a few words on what it redid.
    columns: Columns = field(default_factory=dict)
    fill: Callable[[DuckDBPyConnection, LeaguePlan], str | None] | None = None
    side_tables: Mapping[str, Columns] = field(default_factory=dict)  # private; `fill` fills them
    incremental: bool = False  # `fill` finds the tables as its last run left them
    used_by: Callable[[League], object] = lambda league: True  # for other leagues it stays empty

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
    """A query that returns a `problem` for each fault."""

    name: str
    description: str
    inputs: tuple[str, ...]
    sql: str
    blocking: bool


def typed_columns(**names_by_type: str) -> dict[str, str]:
    """Declare columns briefly, as in `typed_columns(varchar="home away", double="p_home")`."""
    return {name: kind for kind, names in names_by_type.items() for name in names.split()}
