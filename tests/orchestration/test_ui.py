"""`headtohead ui`, with Dagster's real web server and daemon."""

import socket
import subprocess
import sys
import time

import psutil
import requests

from headtohead.orchestration.instance import open_instance
from projects import CLUB, make_project, query, results

SCHEDULE = 'schedule = "* * * * *"\n'


def eventually(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(1)


def test_the_daemon_runs_on_the_schedule_and_picks_up_a_new_league(tmp_path):
    project = make_project(tmp_path, SCHEDULE + CLUB, {"club.csv": results()})
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [sys.executable, "-m", "headtohead", "-C", tmp_path, "ui", "--port", str(port)]
    with open_instance(project) as instance, subprocess.Popen(arguments) as ui:

        def succeeded(tag):
            return any(run.is_success and tag in run.tags for run in instance.get_runs())

        try:
            eventually(project.published.exists)
            make_project(tmp_path, SCHEDULE + CLUB + CLUB.replace("club]", "added]"))
            eventually(lambda: len(query(project, "from meta.leagues")) == 2)
            eventually(lambda: succeeded("dagster/schedule_name"))
            eventually(lambda: succeeded("dagster/sensor_name"))
            eventually((project.report / "index.html").exists)
            groups = {"query": "{ assetNodes { groupName } }"}
            reply = requests.post(f"http://127.0.0.1:{port}/graphql", json=groups, timeout=60)
            assert {"groupName": "ingest_added"} in reply.json()["data"]["assetNodes"]
        finally:
            family = [psutil.Process(ui.pid), *psutil.Process(ui.pid).children(recursive=True)]
            ui.terminate()
            for straggler in psutil.wait_procs(family, timeout=10)[1]:
                straggler.kill()
