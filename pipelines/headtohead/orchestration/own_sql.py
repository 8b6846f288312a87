"""A project's own SQL models and checks, as assets that follow the warehouse."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from headtohead.errors import InputError
from headtohead.orchestration import metadata
from headtohead.orchestration.location import Location
from headtohead.settings.project import slug
from headtohead.warehouse.own_sql import OwnSql, refresh_model, run_check
from headtohead.warehouse.reading import open_warehouse

MOST_FAULTS = 5


def own_assets(location: Location) -> Iterator[dg.AssetsDefinition]:
    published = {
        asset.name: location.key(asset.name) for asset in location.shared if asset.is_published
    }
    models = {own.name: location.own_key(own) for own in location.own_sql if not own.is_check}
    for own in location.own_sql:
        tables = () if own.fault else own.file.tables
        read = [key for name, key in (published | models).items() if name in tables]
        deps = [location.key("warehouse"), *read]
        if own.is_check:
            # It belongs to the last of the project's models that it reads, or else the warehouse.
            subject = [key for key in deps if key not in published.values()][-1]
            yield _check(location, own, subject, [key for key in deps if key != subject])
        else:
            yield _model(location, own, deps)


def _model(location: Location, own: OwnSql, deps: list[dg.AssetKey]) -> dg.AssetsDefinition:
    key = location.own_key(own)
    spec = dg.AssetSpec(
        key,
        description=metadata.description(own.file.description or own.path, own.file.sql),
        deps=deps,
        group_name=location.name("project"),
        kinds={"duckdb", "sql"},
    )

    @dg.multi_asset(
        name=location.step_name(key), specs=[spec], required_resource_keys={location.resource_key}
    )
    def model(context: dg.AssetExecutionContext) -> dg.MaterializeResult[Any]:
        resource = location.resource(context)
        with resource.step(context):
            replaced = refresh_model(resource.project, own)
            with open_warehouse(resource.project.published, as_stored=True) as warehouse:
                shown = metadata.table_metadata(warehouse, own.name)
        return dg.MaterializeResult(metadata=shown | {"replaced": replaced})

    return model


def _check(
    location: Location, own: OwnSql, subject: dg.AssetKey, others: list[dg.AssetKey]
) -> dg.AssetsDefinition:
    name = slug(own.path) if own.fault else own.name.partition(".")[2]
    description = metadata.description(own.file.description or own.path, own.file.sql)
    spec = dg.AssetCheckSpec(name, asset=subject, additional_deps=others, description=description)

    @dg.multi_asset_check(
        name=location.name(f"checks__{name}"),
        specs=[spec],
        required_resource_keys={location.resource_key},
    )
    def check(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        resource = location.resource(context)
        with resource.step(context):
            count, first = run_check(resource.project, own, MOST_FAULTS)
            faults = "\n".join(first)
            yield dg.AssetCheckResult(passed=not count, metadata={"faults": count, "first": faults})
            if count:  # only a failed step fails the run, and no other step waits for this one
                raise InputError(own.path, None, f"faults found: {count:,}.\n{faults}")

    return check
