"""A project's own SQL: models that become tables of the warehouse, and checks on it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError, InputError, WarehouseBusyError, shortage
from headtohead.settings.project import Project
from headtohead.warehouse.catalog import Catalog, content_checksum
from headtohead.warehouse.database import connect, identifier, literal, quoted
from headtohead.warehouse.reading import open_warehouse
from headtohead.warehouse.sql_files import SqlFile
from headtohead.warehouse.swapping import hold_warehouse

NAME = re.compile(r"[a-z_][a-z0-9_]*\.[a-z_][a-z0-9_]*")
# A schema that is named like a database would be ambiguous.
RESERVED_SCHEMAS = {"headtohead", "build", "draft", "plan", "published", "memory", "system", "temp"}


@dataclass(frozen=True)
class OwnSql:
    name: str  # schema.table, or checks.name
    path: str  # within the project
    file: SqlFile
    fault: str | None = None  # why it cannot run at all

    @property
    def is_check(self) -> bool:
        return self.name.startswith("checks.")


def own_sql_files(project: Project) -> list[Path]:
    if (project.folder / "pipelines" / "headtohead").is_dir():
        return []  # in the checkout, sql/ is the product's own
    found = project.folder.glob("sql/*/*.[sS][qQ][lL]")
    return sorted(p for p in found if p.is_file() and "." not in (p.name[0], p.parent.name[0]))


def read_own_sql(project: Project, taken: set[str]) -> list[OwnSql]:
    """Each model and check. One that cannot run is still listed, so that it fails in plain view."""
    found: dict[str, OwnSql] = {}
    for path in own_sql_files(project):
        name, label = f"{path.parent.name}.{path.stem}".lower(), path.relative_to(project.folder)
        fault = None
        if not NAME.fullmatch(name):
            fault = (
                "its folder and its name may have only letters, digits and _, and no digit first."
            )
        elif name in found:
            fault = f"{found[name].path} has the same name. Rename one."
        elif name in taken or name.partition(".")[0] in RESERVED_SCHEMAS:
            fault = f"headtohead itself uses the name {name}, or its schema. Choose another."
        own = OwnSql(name, label.as_posix(), SqlFile.read(path), fault)
        found[own.path if fault else name] = own
    while True:
        needs = {name: () if own.fault else own.file.tables for name, own in found.items()}
        try:
            return [
                found[name] for name in TopologicalSorter(needs).static_order() if name in found
            ]
        except CycleError as error:
            circle = f"it reads itself: {' → '.join(error.args[1])}."
            found |= {name: replace(found[name], fault=circle) for name in error.args[1]}


def refresh_model(project: Project, model: OwnSql) -> bool:
    """Make the model's table from the warehouse as it stands. Say whether that changed it."""
    comment = f"{model.file.description} Made by {model.path}.".strip()
    table = quoted(model.name)
    with (
        _naming_the_file(model),
        connect(project.private / "spill") as connection,
        hold_warehouse(project, connection) as swap,
    ):
        published = Catalog(connection, "published")
        if not published.is_current_format:
            raise InputError(model.path, None, "no league is published yet. Run one first.")
        published.require_ours(model.name)
        for column in published.added_columns(model.name):
            cause = f'you added the column "{column}" to {model.name}, and a refresh would lose it.'
            raise InputError(model.path, None, f"{cause} Drop it, and add it to the select.")
        connection.execute("use published")
        _require_one_select(connection, project, model)
        connection.execute(f"create temp table own_rows as {model.file.sql}")
        rows = connection.table("temp.own_rows")
        now = dict(zip(rows.columns, map(str, rows.types), strict=True))
        if (was := published.relations.get(model.name)) and (was.columns, was.comment) == (
            now,
            comment,
        ):
            same = f"select {content_checksum('temp.own_rows')} = {content_checksum(table)}"
            if connection.execute(same).fetchall()[0][0]:
                return False
        with swap.draft():
            draft = Catalog(connection, "draft")
            connection.execute(
                f"create schema if not exists {identifier(model.name.split('.')[0])}"
            )
            with draft.keeping_indexes(model.name):
                connection.execute(f"create or replace table {table} as from temp.own_rows")
            connection.execute(f"comment on table {table} is {literal(comment)}")
            draft.save({model.name: rows.columns}, made_by=model.path)
    return True


def run_check(project: Project, check: OwnSql, most: int) -> tuple[int, list[str]]:
    """The number of faults, and the first few in words."""
    with _naming_the_file(check), open_warehouse(project.published, as_stored=True) as connection:
        _require_one_select(connection, project, check)
        faults = connection.sql(check.file.sql)
        count = faults.aggregate("count(*)").fetchall()[0][0]
        rows = faults.limit(most).project("columns(*)::varchar").fetchall()
        pairs = (zip(faults.columns, row, strict=True) for row in rows)
        return count, [", ".join(f"{name} = {value}" for name, value in row) for row in pairs]


def _require_one_select(connection: DuckDBPyConnection, project: Project, own: OwnSql) -> None:
    statements = connection.extract_statements(own.file.sql)
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise InputError(own.path, None, "it must hold one select, and nothing else.")
    connection.execute(f"set file_search_path = {literal(project.folder)}")


@contextmanager
def _naming_the_file(own: OwnSql) -> Iterator[None]:
    if own.fault:
        raise InputError(own.path, None, own.fault)
    try:
        yield
    except (InputError, WarehouseBusyError):
        raise
    except (duckdb.Error, HeadToHeadError) as error:
        line = re.search(r"\nLINE (\d+):", str(error))
        raise InputError(
            own.path, int(line[1]) if line else None, shortage(error) or str(error)
        ) from None
