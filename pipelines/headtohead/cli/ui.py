"""`headtohead ui`."""

import os
import signal
import socket
import sys
from typing import Annotated

import typer

from headtohead.cli.output import say
from headtohead.errors import HeadToHeadError

HOST = "127.0.0.1"


def ui(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to serve on.")] = 3000,
) -> None:
    """Start Dagster's web server and daemon: lineage, checks, the schedule and the sensor."""
    from headtohead.orchestration.automation import check_schedule
    from headtohead.orchestration.home import DEFINITIONS_MODULE, PROJECT_VARIABLE, dagster_home
    from headtohead.orchestration.instance import open_instance
    from headtohead.settings.project import Project

    project = Project.at(context.obj)
    check_schedule(project)
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        raise HeadToHeadError(f"Port {port} is taken. Choose another with --port.") from None
    open_instance(project).dispose()
    home = dagster_home(project)
    say(f"Dagster is starting at http://{HOST}:{port}. Stop it with Ctrl-C.")
    # Started in the background, Dagster would inherit a deaf ear, and ignore `kill` as well.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.chdir(home)
    os.execve(
        sys.executable,
        [
            *(sys.executable, "-W", "ignore", "-m", "dagster", "dev", "-m", DEFINITIONS_MODULE),
            *("--host", HOST, "--port", str(port), "--log-level", "warning"),
        ],
        os.environ | {"DAGSTER_HOME": str(home), PROJECT_VARIABLE: str(project.folder)},
    )
