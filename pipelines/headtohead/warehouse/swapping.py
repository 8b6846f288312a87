"""Replacing the published file in one step, with all that users keep in it.

The next warehouse starts as a byte-for-byte copy of the last, so nothing of theirs can be missed.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection
from filelock import FileLock

from headtohead.settings.project import Project
from headtohead.warehouse.database import ROW_GROUPS, interruptible, literal, transaction
from headtohead.warehouse.reading import attach_published


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


@contextmanager
def hold_warehouse(project: Project, connection: DuckDBPyConnection) -> Iterator["Swap"]:
    """Take turns with other runs, and attach the file as `published`, which keeps writers out."""
    swap = Swap(project, connection)
    swap.workspace.mkdir(parents=True, exist_ok=True)
    home = connection.execute("select current_database()").fetchall()[0][0]
    with FileLock(swap.workspace / "publish.lock"):
        swap.recover()
        try:
            if swap.target.exists():
                attach_published(connection, swap.target, "published")
            else:
                connection.execute("attach ':memory:' as published")
            with interruptible(connection):
                yield swap
        finally:
            connection.execute(f"use {home}; detach database if exists published")


class Swap:
    def __init__(self, project: Project, connection: DuckDBPyConnection) -> None:
        self._connection = connection
        # A link is followed, and since a rename cannot cross disks, the draft lies by its target.
        self.target = project.published.resolve()
        linked = project.published.is_symlink()
        beside = self.target.with_name(f".{self.target.name}.private")
        self.workspace = beside if linked else project.private
        self._draft = self.workspace / "next.duckdb"
        self._log_set_aside = self.workspace / "replaced.wal"

    def recover(self) -> None:
        """Undo what an interrupted swap left."""
        draft, aside, log = self._draft, self._log_set_aside, _log_of(self.target)
        if aside.exists() and draft.exists():
            # The log was moved but the file was not, so the old file lacks what the log holds.
            written_since = log.exists() or self.target.stat().st_mtime > draft.stat().st_mtime
            if written_since:
                draft.replace(self.target.with_name(f"recovered-{draft.stat().st_mtime_ns}.duckdb"))
            else:
                aside.replace(log)
        for leftover in (aside, draft, _log_of(draft)):
            leftover.unlink(missing_ok=True)

    @contextmanager
    def draft(self) -> Iterator[None]:
        """Make a copy the current database; once it is changed, put it in the file's place."""
        execute = self._connection.execute
        try:
            # Closing any descriptor of a file drops the process's lock on it, so ours stay open.
            with ExitStack() as open_files:
                self._attach_draft(open_files)
                try:
                    execute("use draft")
                    with transaction(self._connection):
                        yield
                    execute("checkpoint draft")  # detaching would hide one that failed
                finally:
                    execute("use memory; detach draft")
                self._put_in_place(open_files)
        finally:
            self.recover()

    def _attach_draft(self, open_files: ExitStack) -> None:
        execute = self._connection.execute
        attach = f"attach {literal(self._draft)} as draft ({ROW_GROUPS}"
        ours = """
            from duckdb_tables()
            where (database_name, schema_name, table_name) = ('published', 'meta', 'format')
        """
        if not execute(ours).fetchall():
            # No DuckDB 1.x client opens the default storage format, which a client's file has.
            execute(f"{attach}, storage_version 'v1.0.0'); copy from database published to draft")
            if self.target.exists():
                shutil.copymode(self.target, self._draft)
            return
        for old, new in ((self.target, self._draft), (_log_of(self.target), _log_of(self._draft))):
            if old.exists():
                with new.open("wb") as copy:
                    shutil.copyfileobj(open_files.enter_context(old.open("rb")), copy, 2**22)
                shutil.copymode(old, new)
        execute(f"{attach})")

    def _put_in_place(self, open_files: ExitStack) -> None:
        try:
            self._rename()
        except PermissionError:
            # Windows renames nothing that is open, so there a writer makes the rename fail instead.
            self._connection.execute("detach published")
            open_files.close()
            self._rename()
        if os.name == "posix":
            folder = os.open(self.target.parent, os.O_RDONLY)
            os.fsync(folder)
            os.close(folder)

    def _rename(self) -> None:
        # A log left by a crashed client is in the draft now, and must not be replayed on it.
        if _log_of(self.target).exists():
            _log_of(self.target).replace(self._log_set_aside)
        self._draft.replace(self.target)
