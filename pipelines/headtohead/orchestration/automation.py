"""The job, and the schedule and sensor that start it."""

import time
from datetime import timedelta
from itertools import islice, pairwise
from zoneinfo import available_timezones

import dagster as dg
from dagster._utils.schedules import cron_string_iterator, is_valid_cron_string

from headtohead.errors import HeadToHeadError, InputError, WarehouseBusyError, suggestion
from headtohead.orchestration.assets import RefreshOptions
from headtohead.orchestration.history import live_runs
from headtohead.settings.project import SETTINGS_FILE, Project
from headtohead.warehouse.reading import open_warehouse
from headtohead.warehouse.watching import leagues_wanting_a_run

JOB = dg.define_asset_job(
    "refresh_warehouse",
    description="Redo what has changed, check it, publish it and redraw the report.",
    executor_def=dg.in_process_executor,
)


def check_schedule(project: Project) -> None:
    cron, timezone = project.settings.schedule, project.settings.timezone
    if cron and not is_valid_cron_string(cron):
        cause = f'the schedule "{cron}" is not a cron line such as "0 9 * * *".'
        raise InputError(SETTINGS_FILE, None, cause)
    if timezone not in available_timezones():
        hint = suggestion(timezone, available_timezones())
        raise InputError(SETTINGS_FILE, None, f'there is no timezone "{timezone}".{hint}')


def schedule(cron: str, timezone: str) -> dg.ScheduleDefinition:
    return dg.ScheduleDefinition(
        name="on_schedule",
        job=JOB,
        cron_schedule=cron,
        execution_timezone=timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )


def longest_wait(cron: str, timezone: str) -> timedelta:
    ticks = islice(cron_string_iterator(time.time(), cron, timezone), 200)
    return max(later - earlier for earlier, later in pairwise(ticks))


def sensor(project: Project) -> dg.SensorDefinition:
    @dg.sensor(
        job=JOB,
        minimum_interval_seconds=15,
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Runs the leagues whose local files changed, or whose last run was cut short.",
    )
    def on_file_change(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        if live_runs(context.instance):
            return dg.SkipReason("A run is under way.")
        try:
            leagues = leagues_wanting_a_run(Project(project.folder))
        except HeadToHeadError as error:
            return dg.SkipReason(str(error))
        if not leagues:
            return dg.SkipReason("No local file has changed.")
        try:
            with open_warehouse(project.published):
                pass
        except WarehouseBusyError as error:
            return dg.SkipReason(str(error))
        except HeadToHeadError:
            pass  # there is none yet, or the run will say what is wrong with it
        return dg.RunRequest(run_config=dg.RunConfig({"refresh": RefreshOptions(leagues=leagues)}))

    return on_file_change
