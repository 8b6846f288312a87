"""A project's Dagster instance, in `warehouse/dagster/`."""

import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
import sqlalchemy
from filelock import FileLock
from sqlalchemy import Dialect, Engine, Pool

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
    if sqlalchemy.event.contains(Pool, "connect", _relax_sync):
        yield
        return
    idle: dict[str, sqlite3.Connection] = {}

    def keep_open(
        dialect: Dialect, _record: object, arguments: list[str], _options: object
    ) -> None:
        if dialect.name == "sqlite" and (path := arguments[0]) not in idle and Path(path).is_file():
            idle[path] = sqlite3.connect(path, check_same_thread=False, timeout=60)
            idle[path].execute("pragma schema_version").fetchall()

    listeners: list[tuple[type, str, Callable[..., None]]] = [
        (Pool, "connect", _relax_sync),
        (Engine, "do_connect", keep_open),
    ]
    for listener in listeners:
        sqlalchemy.event.listen(*listener)
    try:
        yield
    finally:
        for listener in listeners:
            sqlalchemy.event.remove(*listener)
        for connection in idle.values():
            connection.close()


def _relax_sync(connection: object, _record: object) -> None:
    if isinstance(connection, sqlite3.Connection):
        connection.execute("pragma synchronous = normal")
