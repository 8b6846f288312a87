"""Which leagues want a run: their local files changed, or their last run was cut short."""

import time
from pathlib import Path

from headtohead.errors import HeadToHeadError
from headtohead.settings.project import Project
from headtohead.warehouse.fingerprints import fingerprint, read_notes, stamp, write_notes
from headtohead.warehouse.plan import find_files, model_files

SETTLE_SECONDS = 2  # a file this fresh may still be being written


def _notes(project: Project) -> Path:
    return project.private / "attempts.json"


def _stamps(project: Project, name: str) -> dict[str, list[int]]:
    league = project.leagues[name]
    try:
        local = [file.path for file in find_files(project, league)] if league.path else []
        paths = local + model_files(*league.models.values())
        return {str(path): stamp(path) for path in paths}
    except (HeadToHeadError, OSError) as error:
        return {str(error): [0]}  # the run will report it, once


def signature(project: Project, name: str) -> str:
    return fingerprint(project.leagues[name].model_dump(), _stamps(project, name))


def note_attempts(project: Project, signatures: dict[str, str | None]) -> None:
    """None marks a run that has begun. A run that ends, however badly, notes what it saw."""
    write_notes(_notes(project), read_notes(_notes(project)) | signatures)


def leagues_wanting_a_run(project: Project) -> list[str]:
    attempts = read_notes(_notes(project))
    settled = time.time_ns() - SETTLE_SECONDS * 10**9
    return [
        name
        for name, league in project.leagues.items()
        if league.path or name in attempts
        if signature(project, name) != attempts.get(name)
        if all(times[-1] < settled for times in _stamps(project, name).values())
    ]
