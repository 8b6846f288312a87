"""A project's Dagster instance, in `warehouse/dagster/`."""

import shutil
from pathlib import Path

import dagster as dg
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
        instance = dg.DagsterInstance.local_temp(str(home))  # which lasts, given a folder
        unfinished.unlink(missing_ok=True)
    return instance
