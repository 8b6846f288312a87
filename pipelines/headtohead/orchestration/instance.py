"""Opening a project's Dagster instance."""

import shutil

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
