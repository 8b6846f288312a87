"""Running Dagster's web server and daemon, and keeping their definitions up to date."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import requests

from headtohead.errors import HeadToHeadError
from headtohead.orchestration.automation import longest_wait
from headtohead.orchestration.instance import dagster_home, open_instance
from headtohead.settings.project import PROJECT_VARIABLE, Project
from headtohead.warehouse.fingerprints import stamp
from headtohead.warehouse.own_sql import own_sql_files

MODULE = "headtohead.orchestration.definitions"
RELOAD = (
    f'mutation {{ reloadRepositoryLocation(repositoryLocationName: "{MODULE}") {{ __typename }} }}'
)
POLL_SECONDS = 2


def serve(project: Project, host: str, port: int) -> int:
    """Serve until Ctrl-C, reloading whenever the settings or the project's own SQL change."""
    loaded = _definition_files(project)
    open_instance(project).dispose()
    home = dagster_home(project)
    # A background job ignores Ctrl-C, and so would Dagster. `kill` should stop it as cleanly.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    dagster = subprocess.Popen(
        [
            *(sys.executable, "-W", "ignore", "-m", "dagster", "dev", "-m", MODULE),
            *("--host", host, "--port", str(port), "--log-level", "warning"),
        ],
        cwd=home,
        env=os.environ | {"DAGSTER_HOME": str(home), PROJECT_VARIABLE: str(project.folder)},
    )
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                return dagster.wait(POLL_SECONDS)
            # Settings that do not load leave the last good definitions in place.
            with suppress(HeadToHeadError, OSError):
                if (now := _definition_files(project)) != loaded:
                    _reload(Project(project.folder), f"http://{host}:{port}/graphql")
                    loaded = now
    finally:
        dagster.terminate()
        dagster.wait()


def _definition_files(project: Project) -> dict[str, list[int]]:
    return {str(path): stamp(path) for path in (project.settings_file, *own_sql_files(project))}


def _reload(project: Project, address: str) -> None:
    longest_wait(project)
    if project.leagues:
        with requests.Session() as session:
            session.trust_env = False  # no proxy stands between us and our own server
            session.post(address, json={"query": RELOAD}, timeout=120).raise_for_status()
