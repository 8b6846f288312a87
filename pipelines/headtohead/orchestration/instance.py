"""A project's Dagster instance, in `warehouse/dagster/`."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
import sqlalchemy
from filelock import FileLock

from headtohead.locations import DAGSTER_SETTINGS
from headtohead.settings.project import Project


def dagster_home(project: Project) -> Path:
    return project.warehouse / "dagster"


def open_instance(project: Project) -> dg.DagsterInstance:
    """Open the instance, with the project's own dagster.yaml if it has one, or else ours."""
    home = dagster_home(project)
    home.mkdir(parents=True, exist_ok=True)
    own, copy = project.folder / "dagster.yaml", home / "dagster.yaml"
    settings = (own if own.exists() else DAGSTER_SETTINGS).read_bytes()
    # Dagster creates its tables one by one, which survives neither a second process nor a kill.
    unfinished = home / "being-created"
    with FileLock(home / "creation.lock"):
        if not copy.exists() or copy.read_bytes() != settings:
            copy.write_bytes(settings)
        if unfinished.exists():
            for storage in ("history", "schedules"):
                shutil.rmtree(home / storage, ignore_errors=True)
        if not (home / "history").exists():
            unfinished.touch()
        instance = dg.DagsterInstance.from_config(str(home))
        unfinished.unlink(missing_ok=True)
    return instance


@contextmanager
def fewer_disk_syncs() -> Iterator[None]:
    """Spare SQLite two disk syncs for each of a run's hundreds of events.

    Dagster connects anew for every event, and SQLite syncs and deletes its write-ahead log whenever
    the last connection closes. So one idle connection to each file stays open. With that log,
    `synchronous = normal` cannot damage the file, though a power cut may lose the last events.
    """
    idle: dict[str, sqlite3.Connection] = {}

    def on_connect(connection: object, _record: object) -> None:
        if isinstance(connection, sqlite3.Connection):
            connection.execute("pragma synchronous = normal")
            path = connection.execute("pragma database_list").fetchall()[0][2]
            if path not in idle and connection.execute("pragma journal_mode").fetchall() == [
                ("wal",)
            ]:
                idle[path] = sqlite3.connect(path, check_same_thread=False)
                idle[path].execute("pragma schema_version")

    sqlalchemy.event.listen(sqlalchemy.pool.Pool, "connect", on_connect)
    try:
        yield
    finally:
        sqlalchemy.event.remove(sqlalchemy.pool.Pool, "connect", on_connect)
        for connection in idle.values():
            connection.close()
