"""What starts a run, what stops one, and the history that they leave."""

import signal
import subprocess
import sys
import time

import dagster as dg
import pytest

from headtohead.errors import HeadToHeadError
from headtohead.orchestration import history
from headtohead.orchestration.definitions import definitions
from headtohead.orchestration.instance import open_instance
from headtohead.warehouse import attempts
from projects import CLUB, make_project, results, run, run_cleanly, sensor_asks_for, two_leagues

ENDLESS = "select count(*) from range(100000000000) where hash(range) = 1"


@pytest.fixture
def settled(monkeypatch):
    monkeypatch.setattr(attempts, "SETTLE_SECONDS", 0)


def test_the_sensor_waits_for_a_file_to_stop_changing(tmp_path):
    assert sensor_asks_for(two_leagues(tmp_path)) == []


@pytest.mark.usefixtures("settled")
def test_the_sensor_asks_once_for_each_change(tmp_path):
    download = '[leagues.nfl]\nsource = "nflverse"\nurl = "http://127.0.0.1:9"\n'
    project = make_project(tmp_path, CLUB + download, {"club.csv": results()})
    sensor = definitions(tmp_path).resolve_sensor_def("on_file_change")
    tick = sensor(dg.build_sensor_context(dg.DagsterInstance.ephemeral()))
    [request] = tick.run_requests
    assert request.partition_key == "club"
    assert dg.AssetKey(["ingest", "nfl", "downloads"]) not in request.asset_selection
    assert sensor_asks_for(project, cursor=tick.cursor) == []  # even if that run never starts

    make_project(tmp_path, CLUB + download + download.replace("nfl]", "added]"))
    assert sensor_asks_for(project, cursor=tick.cursor) == ["added"]
    (tmp_path / "club.csv").write_text("nonsense")
    assert sensor_asks_for(project) == ["club"]
    assert run(project, "club").failed
    assert sensor_asks_for(project) == []


def test_the_schedule_asks_for_a_run_of_each_league(tmp_path):
    two_leagues(tmp_path, 'schedule = "@daily"\n')
    schedule = definitions(tmp_path).resolve_schedule_def("on_schedule")
    requests = schedule(dg.build_schedule_context())
    assert [request.partition_key for request in requests] == ["club", "ball"]


@pytest.mark.parametrize("line", ['schedule = "daily at nine"', 'timezone = "Europe/Pariss"'])
def test_a_bad_schedule_is_named(tmp_path, line):
    with pytest.raises(HeadToHeadError, match=line.split()[-1]):
        definitions(two_leagues(tmp_path, line + "\n").folder)


def test_a_failed_run_shows_with_its_league_and_the_next_turns_it_green(project, monkeypatch):
    monkeypatch.setattr(history, "RUNS_KEPT", 2)
    (project.folder / "club.csv").write_text("nonsense")
    assert run(project).exit_code == 1
    (project.folder / "club.csv").write_text(results())
    assert run_cleanly(project).unchanged == ["ball", "club"]
    run_cleanly(project)
    with open_instance(project) as instance:
        runs = [(r.tags["dagster/partition"], r.status.value) for r in instance.get_runs()]
    assert runs == [("club", "SUCCESS"), ("club", "FAILURE")]
    assert len(list(project.warehouse.glob("dagster/history/runs/*-*.db"))) == 2


@pytest.mark.usefixtures("settled")
@pytest.mark.parametrize(
    ("stop", "status", "again"),
    [
        (signal.SIGINT, "CANCELED", []),
        (signal.SIGTERM, "CANCELED", []),
        (signal.SIGKILL, "FAILURE", ["club"]),
    ],
)
def test_only_a_killed_run_is_started_again(tmp_path, stop, status, again):
    project = make_project(tmp_path, CLUB, {"club.csv": results(), "sql/my/endless.sql": ENDLESS})
    arguments = [sys.executable, "-m", "headtohead", "-C", tmp_path, "run"]
    with open_instance(project) as instance, subprocess.Popen(arguments, stderr=-1) as process:

        def has_reached_the_query():
            stats = (
                step
                for run in instance.get_runs()
                for step in instance.get_run_step_stats(run.run_id)
            )
            return any(step.step_key == "my__endless" for step in stats)

        try:
            while process.poll() is None and not has_reached_the_query():
                time.sleep(0.3)
            time.sleep(0.5)
            process.send_signal(stop)
            said = process.communicate(timeout=60)[1]
        finally:
            process.kill()
        assert (process.returncode, said.strip()) == (-9 if again else 130, b"")
        assert sensor_asks_for(project, instance) == again
        assert [run.status.value for run in instance.get_runs()] == [status]
