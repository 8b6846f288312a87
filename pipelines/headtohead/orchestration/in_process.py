"""Executing the job in this process, on the project's own instance, so that the UI shows it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from headtohead.errors import WarehouseBusyError
from headtohead.orchestration import history
from headtohead.orchestration.connections import reused_connections
from headtohead.orchestration.definitions import definitions_of
from headtohead.orchestration.instance import dagster_home, open_instance
from headtohead.orchestration.location import Location
from headtohead.orchestration.outcome import RunOptions, RunSummary
from headtohead.orchestration.resources import STOP_ASKED, TERMINAL_TAG
from headtohead.settings.project import Project
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.publishing import record_failures


def execute(
    project: Project,
    request: RunOptions,
    leagues: list[str],
    outcome: RunSummary,
) -> None:
    location = Location(project)
    job = definitions_of(location).resolve_job_def(location.job)
    failures = []
    reusing = reused_connections(dagster_home(project))
    with _stopping_cleanly(), reusing, open_instance(project) as instance:
        for league in leagues:
            plan = LeaguePlan(project, league)
            drop_removed = not (request.leagues or outcome.failed) and league == leagues[-1]
            config = location.run_config(
                force=request.force, accept_losses=request.accept_losses, drop_removed=drop_removed
            )
            with history.sign_of_life(project, plan.run_id):
                result = job.execute_in_process(
                    config | {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
                    instance,
                    partition_key=league,
                    asset_selection=location.selection(league),
                    run_id=plan.run_id,
                    tags={TERMINAL_TAG: "true", history.LEAGUE_TAG: league},
                    raise_on_error=False,
                )
            if STOP_ASKED.is_set() or result.dagster_run.status == dg.DagsterRunStatus.CANCELED:
                raise KeyboardInterrupt
            _read_result(location, league, result, outcome)
            if league in outcome.failed:
                failures.append((plan, outcome.failed[league]))
            if outcome.exit_code == WarehouseBusyError.exit_code:
                return
    if failures and outcome.published:
        record_failures(project, failures)


def _read_result(
    location: Location, league: str, result: dg.ExecuteInProcessResult, outcome: RunSummary
) -> None:
    causes = []
    for event in result.get_step_failure_events():
        failure = event.step_failure_data
        if reported := failure.user_failure_data:
            causes.append(reported.description or "")
            code = reported.metadata["exit_code"].value
            outcome.exit_code = max(outcome.exit_code, code if isinstance(code, int) else 1)
        else:
            causes.append(f"This is a fault in headtohead:\n{failure.error_display_string}")
    if not result.success:
        outcome.exit_code = outcome.exit_code or 1
        causes = causes or [event.message or "" for event in result.all_events if event.is_failure]
    made = {
        each.asset_key: each.materialization for each in result.get_asset_materialization_events()
    }
    warehouse = made.get(location.key("warehouse"))
    if not warehouse:
        outcome.failed[league] = "\n".join(causes)
        return
    outcome.other_faults = causes  # each league's run repeats the project's own SQL
    shown = {name: value.value for name, value in warehouse.metadata.items()}
    outcome.warnings += [f"{league}: {line}" for line in str(shown["warnings"]).splitlines()]
    if shown["replaced"]:
        outcome.refreshed[league] = str(shown["work"])
    else:
        outcome.unchanged.append(league)


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """Between two steps, hold Ctrl-C until the next, which then records the run as canceled."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    STOP_ASKED.clear()
    before = {
        signal.SIGINT: signal.signal(signal.SIGINT, lambda *_: STOP_ASKED.set()),
        signal.SIGTERM: signal.signal(
            signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT)
        ),
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        STOP_ASKED.clear()
