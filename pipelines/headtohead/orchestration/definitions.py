"""What `dagster dev` and `headtohead ui` load: the project in HEADTOHEAD_PROJECT, or else here."""

import os
from collections.abc import Iterator
from datetime import timedelta

import dagster as dg

from headtohead.orchestration import automation
from headtohead.orchestration.assets import RefreshOptions, refresh_assets
from headtohead.orchestration.home import PROJECT_VARIABLE
from headtohead.settings.project import Project
from headtohead.warehouse.events import Event
from headtohead.warehouse.refresh import Request, refresh


def definitions_for(project: Project) -> dg.Definitions:
    def events(options: RefreshOptions, run_id: str) -> Iterator[Event]:
        return refresh(project, Request(**options.model_dump(), always_report=True, run_id=run_id))

    automation.check_schedule(project)
    cron, timezone = project.settings.schedule, project.settings.timezone
    schedules = [automation.schedule(cron, timezone)] if cron else []
    wait = automation.longest_wait(cron, timezone) if cron else timedelta(days=7)
    return dg.Definitions(
        assets=[refresh_assets(project, events, wait)],
        jobs=[automation.JOB],
        schedules=schedules,
        sensors=[automation.sensor(project)],
        executor=dg.in_process_executor,
    )


@dg.definitions
def defs() -> dg.Definitions:
    return definitions_for(Project.at(os.environ.get(PROJECT_VARIABLE, ".")))
