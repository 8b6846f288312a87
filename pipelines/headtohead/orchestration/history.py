"""Keeping Dagster's history true and bounded."""

import socket
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import dagster as dg
import psutil

RUNS_KEPT = 200
PROCESS_TAG = "headtohead/process"
STARTING_SECONDS = 120
_S = dg.DagsterRunStatus
UNFINISHED = [_S.QUEUED, _S.NOT_STARTED, _S.STARTING, _S.STARTED, _S.CANCELING]


def signature(process: psutil.Process | None = None) -> dict[str, str]:
    process = process or psutil.Process()
    return {PROCESS_TAG: f"{socket.gethostname()} {process.pid} {process.create_time():.0f}"}


def sign(instance: dg.DagsterInstance, run: dg.DagsterRun) -> None:
    """Tag a run with its process, so that others can tell when it has been killed."""
    if run.tags.get(PROCESS_TAG) != signature()[PROCESS_TAG]:
        instance.add_run_tags(run.run_id, signature())


def _was_killed(identity: str) -> bool:
    host, pid, started = identity.rsplit(" ", 2)
    if host != socket.gethostname():
        return False
    try:
        process = psutil.Process(int(pid))
        another = abs(process.create_time() - float(started)) > 5
        return another or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def live_runs(instance: dg.DagsterInstance) -> int:
    """Count the runs under way, and fail those that were killed: Dagster leaves them started."""
    live = 0
    for record in instance.get_run_records(dg.RunsFilter(statuses=UNFINISHED)):
        run = record.dagster_run
        identity = run.tags.get(PROCESS_TAG) if run.status != _S.QUEUED else None
        if identity and _was_killed(identity):
            instance.report_run_failed(run, "Its process was killed.")
        elif identity or time.time() - record.update_timestamp.timestamp() < STARTING_SECONDS:
            live += 1
    return live


def tidy(instance: dg.DagsterInstance) -> None:
    live_runs(instance)
    for run_id in instance.get_run_ids()[RUNS_KEPT:]:
        run = instance.get_run_by_id(run_id)
        if run and run.is_finished and PROCESS_TAG in run.tags:
            instance.delete_run(run_id)
            _delete_leftovers(Path(instance.root_directory) / "history" / "runs", run_id)


def _delete_leftovers(folder: Path, run_id: str) -> None:
    """With SQLite storage, Dagster leaves a deleted run's file and its checks' results behind."""
    for path in folder.glob(f"{run_id}.db*"):
        path.unlink(missing_ok=True)
    if (folder / "index.db").exists():
        with closing(sqlite3.connect(folder / "index.db", timeout=30)) as index, index:
            index.execute("delete from asset_check_executions where run_id = ?", [run_id])
