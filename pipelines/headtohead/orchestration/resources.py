"""The resource through which every step reaches the project and its league's build."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Event

import dagster as dg
import duckdb

from headtohead.errors import HeadToHeadError, WarehouseBusyError, is_interrupt, plain_cause
from headtohead.modelling.assets import graph
from headtohead.orchestration import history
from headtohead.orchestration.connections import reused_connections
from headtohead.settings.project import Project
from headtohead.warehouse import attempts
from headtohead.warehouse.build import Build, open_build
from headtohead.warehouse.plan import LeaguePlan

Context = dg.AssetExecutionContext | dg.AssetCheckExecutionContext

TERMINAL_TAG = "headtohead/terminal"
STOP_ASKED = Event()  # set by Ctrl-C in a terminal while Dagster is between two steps


OPTIONS = {
    "force": "Redo even what has not changed.",
    "accept_losses": "Take a download that has lost many games.",
    "drop_removed": "If all leagues are well, drop those that have left the settings.",
}


def project_resource(folder: Path) -> dg.ResourceDefinition:
    schema = {name: dg.Field(bool, False, description=text) for name, text in OPTIONS.items()}

    @dg.resource(schema, description="A headtohead project, and its leagues' builds.")
    def resource(context: dg.InitResourceContext) -> Iterator[OpenProject]:
        assert context.run
        assert context.instance
        project = Project(folder)  # with the settings as they are now
        with history.sign_of_life(project, context.run.run_id), ExitStack() as held:
            held.enter_context(reused_connections(Path(context.instance.root_directory)))
            history.close_killed_runs(project, context.instance)
            history.forget_old_runs(project, context.instance)
            yield OpenProject(project, held, **context.resource_config)

    return resource


@dataclass
class OpenProject:
    """A league's build stays open, and locked, from its first step until the process is done."""

    project: Project
    held: ExitStack
    force: bool
    accept_losses: bool
    drop_removed: bool
    builds: dict[str, Build] = field(default_factory=dict)
    asked_at: float = field(default_factory=time.monotonic)

    def build(self, context: dg.AssetExecutionContext, league: str) -> Build:
        if league not in self.builds:
            name, run_id = self.project.league_name(league), context.run.run_id
            plan = LeaguePlan(self.project, name, self.force, self.accept_losses, run_id)
            self.builds[league] = self.held.enter_context(open_build(plan, graph()))
            attempts.note(self.project, league, well=False)
        self.builds[league].plan.tell = partial(_tell, context)
        return self.builds[league]

    @contextmanager
    def step(self, context: Context) -> Iterator[None]:
        """Turn what goes wrong in a step into a failure, or a cancellation, that says why."""
        instance, run = context.instance, context.run
        try:
            if TERMINAL_TAG in run.tags and (STOP_ASKED.is_set() or self._is_canceling(context)):
                raise KeyboardInterrupt
            yield
            return
        except BaseException as error:
            if is_interrupt(error, dg.DagsterExecutionInterruptedError):
                if TERMINAL_TAG in run.tags:
                    instance.report_run_canceling(run, "It was stopped.")
                raise dg.DagsterExecutionInterruptedError from None
            cause = plain_cause(error)
            if not (cause or isinstance(error, HeadToHeadError | duckdb.Error)):
                raise
            fault = error
        if isinstance(fault, WarehouseBusyError) and history.LEAGUE_TAG in run.tags:
            attempts.ask_for_retry(self.project, run.tags[history.LEAGUE_TAG], run.run_id)
        code = {"exit_code": getattr(fault, "exit_code", 1)}
        raise dg.Failure(cause or str(fault), code, allow_retries=False)

    def _is_canceling(self, context: Context) -> bool:
        """The UI cannot signal a run in a terminal, and only marks it. Look once a second."""
        if time.monotonic() - self.asked_at < 1:
            return False
        self.asked_at = time.monotonic()
        run = context.instance.get_run_by_id(context.run.run_id)
        return run is not None and run.status == dg.DagsterRunStatus.CANCELING


def _tell(context: dg.AssetExecutionContext, message: str, *, urgent: bool = False) -> None:
    level = logging.WARNING if urgent else logging.INFO
    context.log.log(level, message)
    if TERMINAL_TAG in context.run.tags:
        logging.getLogger("headtohead").log(level, message)
