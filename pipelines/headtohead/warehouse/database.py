"""Opening DuckDB, and the format of the published file."""

import re
import signal
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from types import FrameType
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError, WarehouseBusyError

FORMAT_VERSION = 2
BUILD_MEMORY = "1GB"
# Half the usual size, so that two cores share the compressing of a century of games.
ROW_GROUPS = "row_group_size 61440"
OFFLINE: dict[str, str | bool | int | float | list[str]] = {"autoinstall_known_extensions": False}


def connect(spill: Path | None = None) -> DuckDBPyConnection:
    """An empty database in memory. Given a folder, it spills there what passes a memory limit."""
    limits = {"temp_directory": str(spill), "memory_limit": BUILD_MEMORY} if spill else {}
    return duckdb.connect(config={**OFFLINE, **limits})


@contextmanager
def interruptible(connection: DuckDBPyConnection) -> Iterator[None]:
    """On Ctrl-C, DuckDB waits for its other threads to finish the query, unless told to stop."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    before = {n: handler for n, handler in handlers.items() if callable(handler) and on_main_thread}

    def stop(number: int, frame: FrameType | None) -> None:
        connection.interrupt()
        before[signal.Signals(number)](number, frame)

    for number in before:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def transaction(connection: DuckDBPyConnection) -> Iterator[None]:
    connection.begin()
    try:
        with interruptible(connection):
            yield
    except BaseException:
        with suppress(duckdb.Error):  # DuckDB has already undone it after a fatal error
            connection.rollback()
        raise
    connection.commit()


def literal(value: object) -> str:
    """Write text, a number or a list of them as SQL, for the places that take no parameters."""
    if value is None:
        return "null"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    return str(value) if isinstance(value, int) else "'" + str(value).replace("'", "''") + "'"


def seasons_outside(kept: Collection[int], column: str = "season") -> str:
    """A condition written as ranges, which lets DuckDB skip the blocks of the seasons kept."""
    ends = [-1, *sorted(kept), 10_000]
    gaps = [f"{column} between {a + 1} and {b - 1}" for a, b in pairwise(ends) if b - a > 1]
    return f"({' or '.join(gaps)} or {column} is null)" if kept else "true"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quoted(table: str) -> str:
    return ".".join(map(identifier, table.split(".", 1)))


def fetch(connection: DuckDBPyConnection, query: str, **parameters: Any) -> list[dict[str, Any]]:
    result = connection.execute(query, parameters)
    columns = [column[0] for column in result.description]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def streamed(connection: DuckDBPyConnection) -> Iterator[tuple[Any, ...]]:
    while rows := connection.fetchmany(10_000):
        yield from rows


def insert_rows(connection: DuckDBPyConnection, table: str, rows: list[tuple[object, ...]]) -> None:
    """Insert a few rows in one statement, which is far quicker than `executemany`."""
    if rows:
        values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
        connection.execute(f"insert into {table} values {values}")


def explain_failure_to_open(path: Path, error: duckdb.Error) -> HeadToHeadError:
    if "lock" in str(error).replace(str(path), "").split():
        holder = re.search(r"held in (.*?\(PID \d+\))", str(error))
        return WarehouseBusyError(
            f"{path} is open for writing in {holder[1] if holder else 'another program'}. "
            "Nothing was changed. Close it there, or open it read-only, and try again."
        )
    return HeadToHeadError(f"{path} cannot be opened, and was left as it is: {error}")


def require_known_format(connection: DuckDBPyConnection, catalog: str, path: Path) -> int | None:
    try:
        found = connection.execute(f"select max(version) from {catalog}.meta.format").fetchall()
    except duckdb.CatalogException:
        return None
    if (found[0][0] or 0) > FORMAT_VERSION:
        raise HeadToHeadError(
            f"{path} has format {found[0][0]}, from a later headtohead than this one, "
            f"which knows format {FORMAT_VERSION}. Upgrade headtohead."
        )
    return int(found[0][0] or 0)
