"""Telling, without a run, that a run would change nothing."""

from contextlib import suppress
from typing import NamedTuple

from headtohead.errors import HeadToHeadError
from headtohead.settings.project import Project
from headtohead.warehouse import attempts
from headtohead.warehouse.catalog import Catalog
from headtohead.warehouse.fingerprints import fingerprint, read_notes, stamp, write_notes
from headtohead.warehouse.own_sql import own_sql_files
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.reading import open_warehouse
from headtohead.warehouse.staging import DOWNLOADS, find, found_fingerprint


class Published(NamedTuple):
    fingerprint: str | None
    warnings: list[str]


def published_leagues(project: Project) -> dict[str, Published]:
    with suppress(HeadToHeadError), open_warehouse(project.published, as_stored=True) as connection:
        catalog = Catalog(connection, "headtohead")
        rows = catalog.rows("meta.leagues", "league", "fingerprint", "warnings")
        return {
            league: Published(digest, (warnings or "").splitlines())
            for league, digest, warnings in rows
        }
    return {}  # there is no warehouse yet, or the run will say what is wrong with it


def up_to_date(project: Project, leagues: list[str], published: dict[str, Published]) -> list[str]:
    """Only a run can ask a publisher for news, or turn a failed asset green again."""
    current = []
    for name in (name for name in leagues if name in published):
        plan = LeaguePlan(project, name)
        if attempts.ended_well(project, name) and not DOWNLOADS.used_by(plan.league):
            with suppress(HeadToHeadError, OSError):
                now = plan.league_fingerprint(found_fingerprint(plan, find(plan)))
                current += [name] if now == published[name].fingerprint else []
    return current if current and _is_intact(project) else []


def _is_intact(project: Project) -> bool:
    with open_warehouse(project.published, as_stored=True) as connection:
        return Catalog(connection, "headtohead").is_intact()


def _own_sql_state(project: Project) -> str:
    files = [(str(path), path.read_bytes()) for path in own_sql_files(project)]
    return fingerprint(files, project.published.exists() and stamp(project.published))


def own_sql_is_current(project: Project) -> bool:
    noted = read_notes(project.private / "own_sql.json").get("state")
    return not own_sql_files(project) or noted == _own_sql_state(project)


def note_own_sql(project: Project, *, is_current: bool) -> None:
    write_notes(project.private / "own_sql.json", {"state": is_current and _own_sql_state(project)})
