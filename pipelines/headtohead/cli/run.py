"""`headtohead run`."""

from __future__ import annotations

import gc
import logging
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from headtohead.cli.output import say

if TYPE_CHECKING:
    from headtohead.orchestration.outcome import RunOptions
    from headtohead.settings.project import Project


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
    from headtohead.orchestration.outcome import RunOptions
    from headtohead.settings.project import Project

    run_project(Project.at(context.obj), RunOptions(leagues or (), force, accept_losses))


class _Saying(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def run_project(project: Project, request: RunOptions) -> None:
    from headtohead.orchestration.terminal import run_leagues

    gc.set_threshold(2_000_000)  # imports make a million objects, none of them garbage
    # Away from a terminal, as under cron, only warnings and errors are printed.
    log = logging.getLogger("headtohead")
    log.handlers, log.propagate = [_Saying()], False
    log.setLevel(logging.INFO if sys.stderr.isatty() else logging.WARNING)
    outcome = run_leagues(project, request)
    if sys.stderr.isatty():
        for league, work in (
            dict.fromkeys(outcome.unchanged, "up to date") | outcome.refreshed
        ).items():
            say(f"{league}: {work}")
        if outcome.published:
            say(f"Published {project.published}")
    for warning in outcome.warnings:
        say(f"Warning: {warning}")
    if outcome.exit_code:
        say(outcome.failure)
        raise typer.Exit(outcome.exit_code)
