"""The assets in which every league's run ends: the warehouse, and the report drawn from it."""

from datetime import timedelta
from typing import Any

import dagster as dg

from headtohead.modelling.assets import graph
from headtohead.orchestration import metadata
from headtohead.orchestration.location import Location
from headtohead.warehouse import attempts
from headtohead.warehouse.publishing import publish


def warehouse_asset(location: Location, longest_wait: timedelta) -> dg.AssetsDefinition:
    """`longest_wait` is the most time that the schedule leaves between two runs."""
    feed_others = {name for asset in location.shared for name in graph().upstream(asset)}
    key = location.key("warehouse")
    spec = dg.AssetSpec(
        key,
        description="`warehouse/headtohead.duckdb`. A league's tables are swapped in together, and "
        "only when all of them are current and have passed their checks.",
        deps=[location.key(a.name) for a in location.shared if a.name not in feed_others],
        group_name=location.name("published"),
        kinds={"duckdb"},
        partitions_def=location.partitions,
        freshness_policy=dg.FreshnessPolicy.time_window(
            warn_window=longest_wait + timedelta(hours=1),
            fail_window=2 * longest_wait + timedelta(hours=1),
        ),
    )

    @dg.multi_asset(
        name=location.step_name(key), specs=[spec], required_resource_keys={location.resource_key}
    )
    def warehouse(context: dg.AssetExecutionContext) -> dg.MaterializeResult[Any]:
        resource, league = location.resource(context), context.partition_key
        with resource.step(context):
            build = resource.build(context, league)
            publication = publish(build, drop_removed=resource.drop_removed)
            attempts.note(resource.project, league, well=True)
            context.log.info(f"{league}: {publication.work or 'the warehouse was up to date'}")
            for warning in publication.warnings:
                context.log.warning(f"{league}: {warning}")
            shown: metadata.Metadata = metadata.table_metadata(build.connection, "meta.seasons") | {
                "replaced": publication.work is not None,
                "work": publication.work or "kept: it already holds these tables",
                "warnings": "\n".join(publication.warnings),
            }
        return dg.MaterializeResult(
            metadata=shown, data_version=dg.DataVersion(publication.version)
        )

    return warehouse


def report_asset(location: Location) -> dg.AssetsDefinition:
    key = location.key("report")
    spec = dg.AssetSpec(
        key,
        description="`warehouse/report/`: a static site, redrawn where the warehouse changed.",
        deps=[location.key("warehouse")],
        group_name=location.name("published"),
        kinds={"python", "html"},
    )

    @dg.multi_asset(
        name=location.step_name(key), specs=[spec], required_resource_keys={location.resource_key}
    )
    def report(context: dg.AssetExecutionContext) -> dg.MaterializeResult[Any]:
        from headtohead.report.site import write_site

        resource = location.resource(context)
        with resource.step(context):
            site = write_site(resource.project.published, resource.project.report)
        return dg.MaterializeResult(metadata=metadata.report_metadata(site))

    return report
