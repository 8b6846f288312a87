"""`headtohead ui`."""

import socket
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
    from headtohead.orchestration.automation import longest_wait
    from headtohead.orchestration.server import serve
    from headtohead.settings.project import Project

    project = Project.at(context.obj)
    longest_wait(project)  # refuses a bad schedule here, where the message is seen
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        raise HeadToHeadError(f"Port {port} is taken. Choose another with --port.") from None
    say(f"Dagster is starting at http://{HOST}:{port}. Stop it with Ctrl-C.")
    raise typer.Exit(serve(project, HOST, port))
