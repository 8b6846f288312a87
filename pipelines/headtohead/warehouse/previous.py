"""The warehouse as last published. It is the only state that one run hands to the next."""

from functools import cached_property
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from headtohead.warehouse.database import identifier
from headtohead.warehouse.reading import attach_published


def content_checksum(table: str) -> str:
    return f"(select coalesce(sum(hash(whole_row)), 0)::varchar from {table} as whole_row)"


class Previous:
    """Attached read-only as `previous`, which also keeps writers out until the swap."""

    def __init__(self, connection: DuckDBPyConnection, path: Path) -> None:
        self._connection = connection
        self.exists = path.exists()
        self.columns: dict[str, list[str]] = {}
        if self.exists:
            attach_published(connection, path, "previous")
            query = """
                select schema_name || '.' || table_name, list(column_name order by column_index)
                from duckdb_columns() where database_name = 'previous' group by all
            """
            self.columns = dict(connection.execute(query).fetchall())

    def rows(self, table: str, *columns: str) -> list[Any]:
        if not set(columns) <= set(self.columns.get(table, ())):
            return []
        query = f"select {', '.join(columns)} from previous.{table}"
        return self._connection.execute(query).fetchall()

    def select_like(self, table: str, columns: list[str]) -> str | None:
        """A query for the published rows in today's columns, which an upgrade may have changed."""
        known = self.columns.get(table, ())
        if "league" not in known:
            return None
        picked = (
            identifier(name) if name in known else f"null as {identifier(name)}" for name in columns
        )
        return f"select {', '.join(picked)} from previous.{table}"

    @cached_property
    def is_intact(self) -> bool:
        """Whether our own tables are as we left them, and so can be built upon."""
        recorded = self.rows("meta.tables", "table_name", "checksum")
        if not recorded or any(table not in self.columns for table, _ in recorded):
            return False
        quoted = (".".join(map(identifier, table.split("."))) for table, _ in recorded)
        query = ", ".join(content_checksum(f"previous.{table}") for table in quoted)
        found = self._connection.execute(f"select {query}").fetchall()[0]
        return list(found) == [checksum for _, checksum in recorded]
