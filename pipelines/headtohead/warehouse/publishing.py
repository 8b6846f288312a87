"""Writing the build's tables into the next warehouse."""

from datetime import UTC, datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from headtohead.settings.project import Project
from headtohead.warehouse.build import Build
from headtohead.warehouse.database import FORMAT_VERSION, identifier, insert_rows, literal
from headtohead.warehouse.events import Finished
from headtohead.warehouse.glossary import meaning
from headtohead.warehouse.graph import assets
from headtohead.warehouse.previous import content_checksum
from headtohead.warehouse.steps import PUBLISHED_SCHEMAS
from headtohead.warehouse.swapping import next_warehouse

BOOKKEEPING = {
    "meta.runs": "One row per league that a published run refreshed, or failed to.",
    "meta.tables": "One row per table that headtohead writes, with a checksum of its rows.",
    "meta.format": "One row: the version of this file's layout.",
}


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def publish(
    project: Project, build: Build, outcome: Finished, run_id: str, started_at: datetime
) -> None:
    connection = build.connection
    published = [asset for asset in assets() if asset.is_published]
    tables = [asset.name for asset in published if not asset.is_view]
    with next_warehouse(project) as draft:
        _attach_draft(build, draft)
        connection.execute("use draft; begin")
        for schema in PUBLISHED_SCHEMAS:
            connection.execute(f"create schema if not exists {schema}")
        for asset in published:
            kind, rows = (
                ("view", asset.sql) if asset.is_view else ("table", build.whole(asset.name))
            )
            connection.execute(f"create or replace {kind} {asset.name} as {rows}")
        if not build.previous.is_intact:
            _forget_fingerprints(connection, list(build.plans))
        _record_run(connection, outcome, run_id, started_at)
        _record_format(connection, tables)
        _comment(connection, {asset.name: asset.description for asset in published} | BOOKKEEPING)
        # Detaching would hide a checkpoint that failed, as on a full disk.
        connection.execute("commit; use memory; checkpoint draft; detach draft")


def _attach_draft(build: Build, draft: Path) -> None:
    # Half the usual row group, so that two cores share the compressing of a century of games.
    attach = f"attach {literal(draft)} as draft (row_group_size 61440"
    if "meta.format" in build.previous.columns:
        build.connection.execute(f"{attach})")
        return
    # No DuckDB 1.x client opens the default storage format, which a file made by a client has.
    for copy in draft.parent.glob(f"{draft.name}*"):
        copy.unlink()
    build.connection.execute(f"{attach}, storage_version 'v1.0.0')")
    if build.previous.exists:
        build.connection.execute("copy from database previous to draft")


def _forget_fingerprints(connection: DuckDBPyConnection, refreshed: list[str]) -> None:
    """Someone edited our tables, so the leagues that were not redone now will be next time."""
    for table in ("meta.leagues", "meta.seasons", "meta.fits"):
        update = f"update {table} set fingerprint = null where not list_contains(?, league)"
        connection.execute(update, [refreshed])


def _record_run(
    connection: DuckDBPyConnection, outcome: Finished, run_id: str, started_at: datetime
) -> None:
    connection.execute("""
        create table if not exists meta.runs (
            run_id varchar, league varchar, started_at timestamp, finished_at timestamp,
            status varchar, message varchar
        )
    """)
    rows: list[tuple[object, ...]] = [
        (run_id, league, started_at, utc_now(), status, message)
        for status, leagues in (("refreshed", outcome.refreshed), ("failed", outcome.failed))
        for league, message in leagues.items()
    ]
    columns = "run_id, league, started_at, finished_at, status, message"
    insert_rows(connection, f"meta.runs ({columns})", rows)


def _record_format(connection: DuckDBPyConnection, tables: list[str]) -> None:
    checksums = ", ".join(f"('{table}', {content_checksum(table)})" for table in tables)
    connection.execute(f"""
        create or replace table meta.tables as from (values {checksums}) as _(table_name, checksum);
        create or replace table meta.format as select {FORMAT_VERSION} as version
    """)


def _comment(connection: DuckDBPyConnection, descriptions: dict[str, str]) -> None:
    views = {asset.name for asset in assets() if asset.is_view}
    statements = []
    for table, description in descriptions.items():
        kind = "view" if table in views else "table"
        statements.append(f"comment on {kind} {table} is {literal(description)}")
        statements += (
            f"comment on column {table}.{identifier(column)} is {literal(meaning(table, column))}"
            for column in connection.sql(f"from {table}").columns
        )
    connection.execute(";".join(statements))
