"""What each league's last run saw and how it ended, so that the next knows whether it is needed."""

import time
from pathlib import Path

from headtohead.errors import HeadToHeadError
from headtohead.settings.project import Project
from headtohead.sources.registry import SOURCES
from headtohead.warehouse.fingerprints import fingerprint, read_notes, stamp, write_notes
from headtohead.warehouse.plan import model_files

SETTLE_SECONDS = 10  # a file that changed this lately may still be being written


def _notes(project: Project, league: str) -> Path:
    return project.build_folder(league) / "attempt.json"


def _stamps(project: Project, name: str) -> dict[str, list[int]]:
    league = project.leagues[name]
    try:
        local = SOURCES[league.source].find(league.path, league) if league.path else []
        paths = [file.path for file in local] + model_files(*league.models.values())
        return {str(path): stamp(path) for path in paths}
    except (HeadToHeadError, OSError) as error:
        return {str(error): [0]}  # the run will report it, once


def signature(project: Project, league: str) -> str:
    """A digest of the league's settings and local files, made without reading the files."""
    return fingerprint(project.leagues[league].model_dump(), _stamps(project, league))


def has_settled(project: Project, league: str) -> bool:
    ages = (time.time_ns() - times[-1] for times in _stamps(project, league).values())
    return all(abs(age) >= SETTLE_SECONDS * 10**9 for age in ages)


def last_seen(project: Project, league: str) -> str | None:
    """The signature when a run of the whole league last began."""
    return read_notes(_notes(project, league)).get("seen")


def ended_well(project: Project, league: str) -> bool:
    return bool(read_notes(_notes(project, league)).get("well", True))


def note(project: Project, league: str, **facts: object) -> None:
    write_notes(_notes(project, league), read_notes(_notes(project, league)) | facts)


def ask_for_retry(project: Project, league: str, run_id: str) -> None:
    """Make the sensor run the league again, though nothing has changed."""
    note(project, league, seen=f"cut short in {run_id}", well=False)
