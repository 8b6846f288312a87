"""`headtohead run`."""

from __future__ import annotations

import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

import typer

from headtohead.cli.output import say

if TYPE_CHECKING:
    from headtohead.settings.project import Project
    from headtohead.warehouse.refresh import Request


def run(
    context: typer.Context,
    leagues: Annotated[
        list[str] | None, typer.Argument(metavar="[LEAGUE]...", help="Default: all.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Redo even what has not changed.")] = False,
    accept_losses: Annotated[
        bool, typer.Option("--accept-losses", help="Publish a download that has lost many games.")
    ] = False,
) -> None:
    """Read the sources, fit the models and publish the warehouse.

    Exit codes: 0 all is up to date; 1 a league or the run failed; 2 bad arguments;
    75 the warehouse is open for writing elsewhere.
    """
    from headtohead.settings.project import Project
    from headtohead.warehouse.refresh import Request

    run_project(Project.at(context.obj), Request(leagues or (), force, accept_losses))


def run_project(project: Project, request: Request) -> None:
    from headtohead.errors import HeadToHeadError
    from headtohead.orchestration.companion import through_dagster
    from headtohead.warehouse.events import Finished, Started
    from headtohead.warehouse.refresh import refresh

    watched = sys.stderr.isatty()
    outcome = Finished()
    with ExitStack() as spinner:
        for event in through_dagster(project, request.run_id, refresh(project, request)):
            if isinstance(event, Started) and watched:
                from rich.console import Console

                spinner.enter_context(Console(stderr=True).status("Refreshing"))
            elif isinstance(event, Finished):
                outcome = event
    if watched:
        for league, work in (
            dict.fromkeys(outcome.unchanged, "up to date") | outcome.refreshed
        ).items():
            say(f"{league}: {work}")
        if outcome.published:
            say(f"Published {project.published}")
    for warning in outcome.warnings:
        say(f"Warning: {warning}")
    if outcome.failed:
        raise HeadToHeadError(outcome.failure)
