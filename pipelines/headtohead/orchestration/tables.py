"""The assets that build a league: its own lane of ingest, then the tables that all lanes share."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from headtohead.errors import HeadToHeadError
from headtohead.modelling.assets import graph
from headtohead.modelling.fits import FITS
from headtohead.orchestration import metadata
from headtohead.orchestration.location import Location
from headtohead.settings.project import slug
from headtohead.warehouse import attempts
from headtohead.warehouse.build import Build
from headtohead.warehouse.graph import INGEST
from headtohead.warehouse.steps import Asset, Check

MOST_PROBLEMS = 5
KINDS = {"downloads": {"file"}, "fits": {"python", "statsmodels"}}

Result = dg.MaterializeResult[Any] | dg.AssetCheckResult


def ingest_assets(location: Location, league: str) -> Iterator[dg.AssetsDefinition]:
    """These have no partitions, since each belongs to one league."""
    deps = list(map(dg.AssetKey.from_user_string, location.project.leagues[league].deps))
    group = location.name(f"ingest_{slug(league)}")
    for asset in location.lane(league):
        key = location.ingest_key(league, asset.name)
        yield _step(location, asset, _spec(asset, key, deps, group), league)
        deps = [key]


def shared_assets(location: Location) -> Iterator[dg.AssetsDefinition]:
    declared = {asset.name: [location.key(asset.name)] for asset in location.shared}
    declared[INGEST[-1]] = [
        location.ingest_key(name, INGEST[-1]) for name in location.project.leagues
    ]
    for asset in location.shared:
        deps = [key for name in graph().upstream(asset) for key in declared.get(name, ())]
        key, group = location.key(asset.name), location.name(asset.schema)
        yield _step(location, asset, _spec(asset, key, deps, group, location.partitions))


def _spec(
    asset: Asset,
    key: dg.AssetKey,
    deps: list[dg.AssetKey],
    group: str,
    partitions: dg.StaticPartitionsDefinition | None = None,
) -> dg.AssetSpec:
    return dg.AssetSpec(
        key,
        description=metadata.description(asset.description, asset.sql),
        deps=deps,
        group_name=group,
        kinds=KINDS.get(asset.schema, {"duckdb", "sql" if asset.sql else "python"}),
        partitions_def=partitions,
        skippable=True,
    )


def _step(
    location: Location, asset: Asset, spec: dg.AssetSpec, lane: str | None = None
) -> dg.AssetsDefinition:
    leagues = location.project.leagues
    checks = graph().checks_for(asset.name, [leagues[lane]] if lane else leagues.values())
    check_specs = [
        dg.AssetCheckSpec(
            check.name,
            asset=spec.key,
            description=metadata.description(check.description, check.sql),
            blocking=check.blocking,
            partitions_def=spec.partitions_def,
        )
        for check in checks
    ]

    @dg.multi_asset(
        name=location.step_name(spec.key),
        specs=[spec],
        check_specs=check_specs,
        can_subset=True,  # so that a check can run without its asset, and the reverse
        required_resource_keys={location.resource_key},
    )
    def step(context: dg.AssetExecutionContext) -> Iterator[Result]:
        resource, problems = location.resource(context), []
        with resource.step(context):
            build = resource.build(context, lane or context.partition_key)
            if spec.key in context.selected_asset_keys:
                if lane and asset == location.lane(lane)[0]:
                    _note_attempt(location, context, build)
                yield _materialize(context, build, asset, spec.key)
            selected = {key.name for key in context.selected_asset_check_keys}
            for check in (check for check in checks if check.name in selected):
                found = metadata.first_few(build.check(check), MOST_PROBLEMS)
                problems += found if check.blocking else []
                yield _check_result(check, spec.key, found)
            if problems:
                raise HeadToHeadError("\n".join(problems))

    return step


def _note_attempt(location: Location, context: dg.AssetExecutionContext, build: Build) -> None:
    """Tell the sensor that this run, however it ends, has dealt with the files as they are now."""
    selection, plan = context.run.asset_selection, build.plan
    if not selection or location.key("warehouse") in selection:
        attempts.note(plan.project, plan.name, seen=attempts.signature(plan.project, plan.name))


def _materialize(
    context: dg.AssetExecutionContext, build: Build, asset: Asset, key: dg.AssetKey
) -> Result:
    work = build.make(asset)
    if work:
        build.plan.tell(f"{build.plan.name}: {work}")
    shown = metadata.table_metadata(build.connection, asset.name)
    shown["work"] = "kept: nothing that it reads has changed" if work is None else work or "rebuilt"
    if asset is FITS:
        shown |= metadata.fit_metadata(build.connection, build.plan.name)
    version = dg.DataVersion(build.made[asset.name].version)
    return dg.MaterializeResult(asset_key=key, metadata=shown, data_version=version)


def _check_result(check: Check, key: dg.AssetKey, problems: list[str]) -> Result:
    return dg.AssetCheckResult(
        asset_key=key,
        check_name=check.name,
        passed=not problems,
        severity=dg.AssetCheckSeverity.ERROR if check.blocking else dg.AssetCheckSeverity.WARN,
        metadata={"problems": "\n".join(problems)} if problems else {},
    )
