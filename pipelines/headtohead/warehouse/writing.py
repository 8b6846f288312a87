"""Writing a build's tables into the next warehouse, around whatever users have added to it."""

from collections.abc import Iterable, Mapping

from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError
from headtohead.warehouse.build import BY_SEASON
from headtohead.warehouse.catalog import LEDGER, Catalog, Relation
from headtohead.warehouse.database import FORMAT_VERSION, identifier, literal, seasons_outside
from headtohead.warehouse.glossary import meaning
from headtohead.warehouse.migrations import derive_new_columns
from headtohead.warehouse.steps import Asset, typed_columns

RUNS = Asset(
    "meta.runs",
    "One row per league that was refreshed or dropped, or that failed in the same command.",
    columns={
        **typed_columns(varchar="run_id league", timestamp="started_at finished_at"),
        **typed_columns(varchar="status message"),
    },
)
BOOKKEEPING = (
    RUNS,
    Asset(
        LEDGER,
        "One row per table or view that headtohead writes, with a checksum of it.",
        columns=typed_columns(varchar="table_name checksum columns made_by"),
    ),
    Asset(
        "meta.format", "One row: the version of this file's layout.", columns={"version": "integer"}
    ),
)


def write_tables(
    connection: DuckDBPyConnection,
    draft: Catalog,
    assets: list[Asset],
    league: str,
    kept_seasons: list[int],
    removed: list[str],
) -> dict[str, list[str]]:
    """Replace one league's rows and delete those removed. Give our columns of each table."""
    built = Catalog(connection, "build").relations
    written, was_format_1 = {}, draft.rows("meta.format", "version") == [(1,)]
    for asset in (*BOOKKEEPING, *assets):
        table, columns = (
            asset.name,
            asset.columns if asset in BOOKKEEPING else built[asset.name].columns,
        )
        draft.require_ours(table, is_view=asset.is_view)
        written[table] = list(columns)
        changed = seasons_outside(kept_seasons if table == BY_SEASON else ())
        connection.execute(f"create schema if not exists {asset.schema}")
        if asset.is_view:
            connection.execute(f"create or replace view {table} as {asset.sql}")
        elif table not in draft.relations:
            declared = ", ".join(f"{identifier(name)} {kind}" for name, kind in columns.items())
            connection.execute(f"create table {table} ({declared})")
        else:
            replaced = f"(league = {literal(league)} and {changed} or league in {literal(removed)})"
            replaced = "false" if asset in BOOKKEEPING else replaced
            written[table] = _make_room(connection, draft, table, columns, replaced)
        before = None if asset.is_view else draft.relations.get(table)
        _comment(connection, asset, written[table], before)
        if not (asset.is_view or asset in BOOKKEEPING):
            connection.execute(f"insert into {table} by name from build.{table} where {changed}")
    if was_format_1:
        derive_new_columns(connection)
    for table in draft.retired(written):
        connection.execute(f"drop table {table}")
    connection.execute(f"""
        insert into meta.format (version) select 0 where not exists (from meta.format);
        update meta.format set version = {FORMAT_VERSION}
    """)
    return written


def _make_room(
    connection: DuckDBPyConnection,
    draft: Catalog,
    table: str,
    columns: Mapping[str, str],
    replaced: str,
) -> list[str]:
    """Give a published table these columns, and remove the rows that `replaced` selects."""
    found, added = draft.relations[table].columns, draft.added_columns(table)

    def holds_values(column: str, rows: str) -> bool:
        query = f"from {table} where {rows} and {identifier(column)} is not null limit 1"
        return bool(connection.execute(query).fetchall())

    for column in added:
        if column.lower() in columns or holds_values(column, replaced):
            raise HeadToHeadError(
                f'You added the column "{column}" to {table}, and a refresh would lose its values. '
                "Nothing was changed. Copy them to a table of your own, drop the column, and run "
                "again."
            )
    # A column that this build lacks stays while another league has values in it.
    ours = [name for name in found if name not in added]
    empty = [n for n in ours if n not in columns and not holds_values(n, f"not {replaced}")]
    changes = [f"drop {identifier(name)}" for name in empty] + [
        f"alter {identifier(name)} type {kind}"
        if name in found
        else f"add {identifier(name)} {kind}"
        for name, kind in columns.items()
        if found.get(name, "").lower() != kind.lower()
    ]
    if changes:
        with draft.keeping_indexes(table):
            connection.execute(";".join(f"alter table {table} {change}" for change in changes))
    connection.execute(f"delete from {table} where {replaced}")
    return list(dict.fromkeys([*(name for name in ours if name not in empty), *columns]))


def _comment(
    connection: DuckDBPyConnection, asset: Asset, columns: Iterable[str], before: Relation | None
) -> None:
    """Each comment costs DuckDB a new version of the table, so those that stand are left alone."""
    table, kind = asset.name, "view" if asset.is_view else "table"
    changes = [
        f"comment on column {table}.{identifier(column)} is {literal(text)}"
        for column in columns
        if (text := meaning(table, column)) != (before and before.meanings.get(column))
    ]
    if not before or before.comment != asset.description:
        changes.append(f"comment on {kind} {table} is {literal(asset.description)}")
    if changes:
        connection.execute(";".join(changes))
