"""Replacing the published file in one step, with all that users keep in it.

The next warehouse starts as a byte-for-byte copy of the last, so nothing of theirs can be missed.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from headtohead.settings.project import Project


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _draft(project: Project) -> Path:
    return project.private / "next.duckdb"


def _log_set_aside(project: Project) -> Path:
    return project.private / "replaced.wal"


def recover(project: Project) -> None:
    """Undo what an interrupted swap left. Call it with the project's lock held."""
    draft, aside, log = _draft(project), _log_set_aside(project), _log_of(project.published)
    if aside.exists() and draft.exists():
        # The log was moved but the file was not, so the old file lacks what the log holds.
        written_since = log.exists() or project.published.stat().st_mtime > draft.stat().st_mtime
        if written_since:
            draft.replace(project.warehouse / f"recovered-{draft.stat().st_mtime_ns}.duckdb")
        else:
            aside.replace(log)
    for leftover in (aside, draft, _log_of(draft)):
        leftover.unlink(missing_ok=True)
    shutil.rmtree(project.private / "spill", ignore_errors=True)


@contextmanager
def next_warehouse(project: Project) -> Iterator[Path]:
    """Yield a copy to change and close; then put it in the published file's place."""
    published, draft = project.published, _draft(project)
    try:
        # Closing any descriptor of a file drops the process's lock on it, so ours stay open.
        with ExitStack() as open_files:
            for old, new in ((published, draft), (_log_of(published), _log_of(draft))):
                if published.exists() and old.exists():
                    with new.open("wb") as copy:
                        shutil.copyfileobj(open_files.enter_context(old.open("rb")), copy, 2**22)
                    shutil.copymode(old, new)
            yield draft
            # A log left by a crashed client is in the draft now, and must not be replayed on it.
            if _log_of(published).exists():
                _log_of(published).replace(_log_set_aside(project))
            draft.replace(published)
            _flush(published.parent)
    finally:
        recover(project)


def _flush(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)
