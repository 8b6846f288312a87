"""Reusing the connections to Dagster's SQLite files, through SQLAlchemy's `do_connect` event.

Dagster connects anew for each of a run's 600 statements. SQLite then reads the schema again, and
whenever the last connection closes, it syncs and deletes its write-ahead log.
"""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlalchemy


class _Reusable(sqlite3.Connection):
    idle: list["_Reusable"] | None = None  # where it waits for its next use

    def close(self) -> None:
        if self.idle is None:
            super().close()
        else:
            self.idle.append(self)


@contextmanager
def reused_connections(home: Path) -> Iterator[None]:
    """Only for the files under `home`: other people's databases are left alone."""
    folder = f"{home.absolute()}{os.sep}"
    idle: dict[str, list[_Reusable]] = defaultdict(list)
    opened: list[_Reusable] = []

    def connect(
        dialect: sqlalchemy.Dialect, _record: object, arguments: list[str], options: dict[str, Any]
    ) -> _Reusable | None:
        if dialect.name != "sqlite" or not (path := arguments[0]).startswith(folder):
            return None
        with suppress(IndexError):
            return idle[path].pop()
        shared: dict[str, Any] = options | {"check_same_thread": False}
        connection = sqlite3.connect(path, **shared, factory=_Reusable)
        # With a write-ahead log this cannot damage the file. A power cut may lose the last events.
        connection.execute("pragma synchronous = normal")
        connection.idle = idle[path]
        opened.append(connection)
        return connection

    sqlalchemy.event.listen(sqlalchemy.Engine, "do_connect", connect)
    try:
        yield
    finally:
        sqlalchemy.event.remove(sqlalchemy.Engine, "do_connect", connect)
        for connection in opened:
            connection.idle = None  # one still in use is closed by its user
        for waiting in idle.values():
            for connection in waiting:
                connection.close()
