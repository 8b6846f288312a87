"""Keeping Dagster's history true and bounded.

Under the default launcher Dagster leaves a killed run "started" for ever. So each process of a run
holds a lock on a file of its own, and deletes it when done: a file that nobody holds means a kill.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import dagster as dg
from filelock import FileLock, Timeout

from headtohead.orchestration.instance import dagster_home
from headtohead.settings.project import Project
from headtohead.warehouse import attempts

RUNS_KEPT = 200
LEAGUE_TAG = "headtohead/league"
PARTITION_TAG = "dagster/partition"
_S = dg.DagsterRunStatus
UNDER_WAY = [_S.QUEUED, _S.NOT_STARTED, _S.STARTING, _S.STARTED, _S.CANCELING]


@contextmanager
def sign_of_life(project: Project, run_id: str) -> Iterator[None]:
    folder = project.private / "running"
    folder.mkdir(parents=True, exist_ok=True)
    marker = folder / f"{run_id}.{uuid.uuid4().hex}.run"
    lock = marker.with_suffix(".lock")
    with FileLock(lock):
        marker.touch()
        try:
            yield
        finally:
            marker.unlink(missing_ok=True)
    lock.unlink(missing_ok=True)


def close_killed_runs(project: Project, instance: dg.DagsterInstance) -> None:
    for marker in project.private.glob("running/*.run"):
        lock = marker.with_suffix(".lock")
        with suppress(Timeout, FileNotFoundError):
            with FileLock(lock, blocking=False):
                marker.unlink()
            lock.unlink(missing_ok=True)
            run = instance.get_run_by_id(marker.name.partition(".")[0])
            if run and run.status == _S.CANCELING:
                instance.report_run_canceled(run)
            elif run and not run.is_finished:
                instance.report_run_failed(run, "Its process was killed.")
                if (league := run.tags.get(LEAGUE_TAG)) in project.leagues:
                    attempts.ask_for_retry(project, league, run.run_id)


def leagues_under_way(instance: dg.DagsterInstance, job: str) -> set[str | None]:
    records = instance.get_run_records(dg.RunsFilter(job_name=job, statuses=UNDER_WAY))
    return {record.dagster_run.tags.get(PARTITION_TAG) for record in records}


def forget_old_runs(project: Project, instance: dg.DagsterInstance) -> None:
    """Only in the project's own instance: in anyone else's, the history is theirs to keep."""
    home = dagster_home(project)
    if Path(instance.root_directory).resolve() != home.resolve():
        return
    for record in instance.get_run_records()[RUNS_KEPT:]:
        if (run := record.dagster_run).is_finished:
            instance.delete_run(run.run_id)
            for emptied in home.glob(f"history/runs/{run.run_id}.db*"):
                emptied.unlink(missing_ok=True)
