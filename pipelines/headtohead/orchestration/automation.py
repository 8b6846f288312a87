"""The schedule and the sensor. Each asks for a run of its own for every league."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo, available_timezones

import dagster as dg
from croniter import CroniterError, croniter

from headtohead.errors import HeadToHeadError, InputError, WarehouseBusyError, suggestion
from headtohead.orchestration import history
from headtohead.orchestration.location import Location
from headtohead.settings.project import SETTINGS_FILE, Project
from headtohead.warehouse import attempts
from headtohead.warehouse.reading import open_warehouse


def longest_wait(project: Project) -> timedelta:
    """The most time that the schedule leaves between two runs. A bad schedule is an error."""
    cron, timezone = project.settings.schedule, project.settings.timezone
    if timezone != "UTC" and timezone not in available_timezones():
        hint = suggestion(timezone, available_timezones())
        raise InputError(SETTINGS_FILE, None, f'there is no timezone "{timezone}".{hint}')
    if not cron:
        return timedelta(days=7)
    try:
        dg.ScheduleDefinition(job_name="any", cron_schedule=cron, name="any")
        ticks = croniter(cron, datetime.now(ZoneInfo(timezone)))
        times = [ticks.get_next(float) for _ in range(200)]
    except (CroniterError, dg.DagsterInvalidDefinitionError):
        cause = f'the schedule "{cron}" is not a cron line such as "0 9 * * *".'
        raise InputError(SETTINGS_FILE, None, cause) from None
    return timedelta(seconds=max(later - earlier for earlier, later in pairwise(times)))


def schedule(location: Location, cron: str) -> dg.ScheduleDefinition:
    @dg.schedule(
        cron,
        name=location.name("on_schedule"),
        job_name=location.job,
        execution_timezone=location.project.settings.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description="Refreshes every league, each in a run of its own.",
    )
    def on_schedule(context: dg.ScheduleEvaluationContext) -> Iterator[dg.RunRequest]:
        for league in location.project.leagues:
            request = location.run_request(league, drop_removed=True)
            yield request.with_replaced_attrs(run_key=league)

    return on_schedule


def sensor(location: Location) -> dg.SensorDefinition:
    @dg.sensor(
        name=location.name("on_file_change"),
        job_name=location.job,
        minimum_interval_seconds=10,
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Runs each league whose local files or settings changed, or that was killed.",
    )
    def on_file_change(context: dg.SensorEvaluationContext) -> dg.SensorResult | dg.SkipReason:
        project = Project(location.project.folder)  # with the settings as they are now
        try:
            history.close_killed_runs(project, context.instance)
            loaded = [name for name in project.leagues if name in location.project.leagues]
            _require_no_writer(project)
        except HeadToHeadError as error:
            return dg.SkipReason(str(error))
        # The cursor holds the state for which each league was last asked for, so it is asked once.
        asked = json.loads(context.cursor) if context.cursor else _first_cursor(project)
        under_way, requests = history.leagues_under_way(context.instance, location.job), []
        for league in loaded:
            now, seen = attempts.signature(project, league), attempts.last_seen(project, league)
            is_new = now != seen and asked.get(league) != [now, seen]
            if is_new and league not in under_way and attempts.has_settled(project, league):
                asked[league] = [now, seen]
                requests.append(location.run_request(league))
        waiting = ", ".join(project.leagues.keys() - loaded)
        reason = f"Reload the definitions to add {waiting}." if waiting else "Nothing has changed."
        return dg.SensorResult(requests, None if requests else reason, json.dumps(asked))

    return on_file_change


def _first_cursor(project: Project) -> dict[str, list[str | None]]:
    """Starting the daemon downloads nothing: a league that has never run waits for the schedule."""
    return {
        name: [attempts.signature(project, name), None]
        for name, league in project.leagues.items()
        if not league.path
    }


def _require_no_writer(project: Project) -> None:
    try:
        with open_warehouse(project.published, as_stored=True):
            pass
    except WarehouseBusyError:
        raise
    except HeadToHeadError:
        pass  # there is none yet, or the run will say what is wrong with it
