"""What the published file holds, and which of it is ours. `meta.tables` records the latter."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError
from headtohead.warehouse.database import FORMAT_VERSION, identifier, insert_rows, literal, quoted
from headtohead.warehouse.migrations import FORMAT_1_COLUMNS

LEDGER = "meta.tables"


@dataclass(frozen=True)
class Relation:
    columns: dict[str, str]  # name: type
    comment: str | None
    is_view: bool
    meanings: dict[str, str | None]  # each column's comment


@dataclass(frozen=True)
class LedgerEntry:
    """A table or view as headtohead last wrote it."""

    checksum: str | None
    columns: list[str]
    made_by: str | None = None  # the project's own SQL file; None for the product's tables


class Catalog:
    def __init__(self, connection: DuckDBPyConnection, database: str) -> None:
        self._connection = connection
        self._database = database
        self.relations = self._read_relations()
        self.entries = self._read_entries()

    def rows(self, table: str, *columns: str) -> list[Any]:
        if table not in self.relations or not set(columns) <= set(self.relations[table].columns):
            return []
        query = f"select {', '.join(columns)} from {self._database}.{table}"
        return self._connection.execute(query).fetchall()

    @property
    def is_current_format(self) -> bool:
        return self.rows("meta.format", "version") == [(FORMAT_VERSION,)]

    def is_intact(self) -> bool:
        """Whether the product's tables and views are all as it left them."""
        ours = {name: entry.checksum for name, entry in self.entries.items() if not entry.made_by}
        if not ours or not ours.keys() <= self.relations.keys():
            return False
        return self.checksums([name for name in ours if ours[name]]).items() <= ours.items()

    def checksums(self, names: list[str]) -> dict[str, str]:
        def checksum(name: str) -> str:
            if (found := self.relations[name]).is_view:
                # DuckDB rewords a view's SQL as it stores it. Replacing a view drops its comment.
                return f"md5({literal(f'{found.comment} {list(found.columns)}')})"
            return content_checksum(f"{self._database}.{quoted(name)}")

        found = self._connection.execute(f"select 1, {', '.join(map(checksum, names))}").fetchall()
        return dict(zip(names, found[0][1:], strict=True))

    def require_ours(self, name: str, *, is_view: bool = False) -> None:
        """Refuse to write over what a user made. Each table that we make has a comment."""
        found = self.relations.get(name)
        if found is None:
            return
        as_we_made_it = is_view if found.is_view else found.comment and not is_view
        if not (name in self.entries and as_we_made_it):
            kind = "view" if found.is_view else "table"
            raise HeadToHeadError(
                f"The warehouse has a {kind} of yours named {name}, and headtohead needs that "
                f"name. Nothing was changed. Drop yours, or rename it with `alter {kind} {name} "
                f"rename to my_{name.partition('.')[2]}`, and run again."
            )

    def added_columns(self, name: str) -> list[str]:
        """The columns that a user added to one of our tables."""
        found = self.relations[name].columns if name in self.relations else ()
        return [column for column in found if column not in self.entries[name].columns]

    def retired(self, still_made: Collection[str]) -> list[str]:
        """Forget the tables that only an earlier release made. Give those that hold only ours."""
        names = [n for n, e in self.entries.items() if not e.made_by and n not in still_made]
        ours = [name for name in names if name in self.relations and self.relations[name].comment]
        ours = [name for name in ours if not self.added_columns(name)]
        self.entries = {name: entry for name, entry in self.entries.items() if name not in names}
        return ours

    @contextmanager
    def keeping_indexes(self, name: str) -> Iterator[None]:
        """DuckDB alters no table that has an index, and drops those of a table that it replaces."""
        query = f"""
            select schema_name, index_name, sql from duckdb_indexes()
            where database_name = {literal(self._database)}
                and lower(schema_name || '.' || table_name) = {literal(name)}
        """
        indexes = self._connection.execute(query).fetchall()
        for schema, index, _ in indexes:
            self._connection.execute(f"drop index {identifier(schema)}.{identifier(index)}")
        yield
        for *_, sql in indexes:
            self._connection.execute(sql)

    def save(self, written: dict[str, list[str]], made_by: str | None = None) -> None:
        """Record these tables, with the columns that are ours, as they now stand."""
        self.relations = self._read_relations()
        checksums = self.checksums([name for name in written if name != LEDGER])
        for name, columns in written.items():
            self.entries[name] = LedgerEntry(checksums.get(name), columns, made_by)
        rows: list[tuple[object, ...]] = [
            (name, entry.checksum, json.dumps(entry.columns), entry.made_by)
            for name, entry in self.entries.items()
        ]
        self._connection.execute(f"delete from {LEDGER}")
        insert_rows(self._connection, f"{LEDGER} (table_name, checksum, columns, made_by)", rows)

    def _read_relations(self) -> dict[str, Relation]:
        query = f"""
            with relations as (
                select table_oid, comment, false as is_view from duckdb_tables()
                union all
                select view_oid, comment, true from duckdb_views() where not internal
            )
            select
                lower(schema_name || '.' || table_name), relations.comment, is_view,
                list([column_name, data_type, columns.comment] order by column_index)
            from duckdb_columns() as columns inner join relations using (table_oid)
            where database_name = {literal(self._database)}
            group by all
        """
        found = self._connection.execute(query).fetchall()
        return {
            name: Relation(
                {c[0]: c[1] for c in columns}, comment, is_view, {c[0]: c[2] for c in columns}
            )
            for name, comment, is_view, columns in found
        }

    def _read_entries(self) -> dict[str, LedgerEntry]:
        if self.rows("meta.format", "version") == [
            (1,)
        ]:  # its checksum matches nothing, so that each league is published again
            return {
                name: LedgerEntry("1", columns.split())
                for name, columns in FORMAT_1_COLUMNS.items()
            }
        rows = self.rows(LEDGER, "table_name", "checksum", "columns", "made_by")
        return {
            name: LedgerEntry(digest, json.loads(columns), by) for name, digest, columns, by in rows
        }


def content_checksum(table: str) -> str:
    return f"(select coalesce(sum(hash(whole_row)), 0)::varchar from {table} as whole_row)"
