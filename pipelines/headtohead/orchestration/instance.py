"""Opening a project's Dagster instance."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dagster as dg
from filelock import FileLock

from headtohead.orchestration.home import dagster_home
from headtohead.settings.project import Project


def open_instance(project: Project) -> dg.DagsterInstance:
    """Dagster creates its tables one by one, which survives neither a rival nor a kill."""
    home = dagster_home(project)
    unfinished = home / "being-created"
    with FileLock(home / "creation.lock"):
        if unfinished.exists():
            for storage in ("history", "schedules"):
                shutil.rmtree(home / storage, ignore_errors=True)
        if not (home / "history").exists():
            unfinished.touch()
        instance = dg.DagsterInstance.from_config(str(home))
        unfinished.unlink(missing_ok=True)
    return instance


@contextmanager
def lasting_connections() -> Iterator[None]:
    """Halve the cost of recording a run.

    Dagster's SQLite event log makes a new engine for every statement, and so compiles the statement
    again and syncs the file. It has no setting for that, so its engines are replaced here.
    """
    import sqlalchemy
    from dagster._core.storage.event_log.sqlite import sqlite_event_log

    engines: dict[str, sqlalchemy.Engine] = {}

    def engine_for(address: str, **options: Any) -> sqlalchemy.Engine:
        if address not in engines:
            engine = sqlalchemy.create_engine(address, **options | {"poolclass": None})
            relax = "pragma synchronous = normal"  # safe with a write-ahead log
            sqlalchemy.event.listen(engine, "connect", lambda database, _: database.execute(relax))
            vars(engine)["dispose"] = lambda: None
            engines[address] = engine
        return engines[address]

    module = vars(sqlite_event_log)
    original, module["create_engine"] = module.get("create_engine"), engine_for
    try:
        yield
    finally:
        module["create_engine"] = original
        for engine in engines.values():
            engine.pool.dispose()
