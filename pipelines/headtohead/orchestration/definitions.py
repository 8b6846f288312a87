"""What `dagster dev` and `headtohead ui` load: the project in HEADTOHEAD_PROJECT, or else here."""

import os
import warnings
from collections.abc import Sequence

import dagster as dg

from headtohead.errors import HeadToHeadError
from headtohead.orchestration import automation, publish, tables
from headtohead.orchestration.location import Location
from headtohead.orchestration.own_sql import own_assets
from headtohead.orchestration.resources import project_resource
from headtohead.settings.project import PROJECT_VARIABLE, Project


def definitions(
    project: str | os.PathLike[str] = ".", key_prefix: str | Sequence[str] | None = None
) -> dg.Definitions:
    """A project's assets, checks, job, schedule and sensor, to merge into any code location.

    `key_prefix` goes before every asset key, and before the names of the rest.
    """
    prefix = key_prefix.split("/") if isinstance(key_prefix, str) else list(key_prefix or ())
    return definitions_of(Location(Project.at(os.fspath(project)), prefix))


def definitions_of(location: Location) -> dg.Definitions:
    project = location.project
    if not project.leagues:
        raise HeadToHeadError(f"{project.settings_file} has no [leagues.NAME] table yet.")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", dg.PreviewWarning)  # checks with partitions
        assets = [
            *(
                step
                for league in project.leagues
                for step in tables.ingest_assets(location, league)
            ),
            *tables.shared_assets(location),
            publish.warehouse_asset(location, automation.longest_wait(project)),
            publish.report_asset(location),
            *own_assets(location),
        ]
    job = dg.define_asset_job(
        location.job,
        dg.AssetSelection.assets(*(key for asset in assets for key in asset.keys)),
        description="Read a league's games, fit its models, check the tables and publish them.",
        executor_def=dg.in_process_executor,  # a process for each step would take a second each
    )
    cron = project.settings.schedule
    return dg.Definitions(
        assets=assets,
        jobs=[job],
        schedules=[automation.schedule(location, cron)] if cron else [],
        sensors=[automation.sensor(location)],
        resources={location.resource_key: project_resource(project.folder)},
    )


@dg.definitions
def defs() -> dg.Definitions:
    own = definitions(os.environ.get(PROJECT_VARIABLE, "."))
    return dg.Definitions.merge(own, dg.Definitions(executor=dg.in_process_executor))
