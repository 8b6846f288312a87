"""The warehouse's steps, described to Dagster."""

from datetime import timedelta

import dagster as dg

from headtohead.warehouse import graph
from headtohead.warehouse.steps import Asset

WAREHOUSE = dg.AssetKey("warehouse")
REPORT = dg.AssetKey("report")
KINDS = {"downloads": {"file"}, "fits": {"python", "statsmodels"}}


def key(table: str) -> dg.AssetKey:
    return dg.AssetKey(table.split("."))


def _spec(asset: Asset) -> dg.AssetSpec:
    return dg.AssetSpec(
        key(asset.name),
        description=asset.description + (f"\n\n```sql\n{asset.sql}```" if asset.sql else ""),
        deps=[key(name) for name in asset.inputs],
        group_name=asset.schema,
        kinds=KINDS.get(asset.schema, {"duckdb", "sql" if asset.sql else "python"}),
        skippable=True,
    )


def asset_specs(longest_wait: timedelta) -> list[dg.AssetSpec]:
    """`longest_wait` is the most time that the schedule leaves between two runs."""
    published = [asset for asset in graph.assets() if asset.is_published]
    feed_others = {name for asset in published for name in asset.inputs}
    warehouse = dg.AssetSpec(
        WAREHOUSE,
        description="`warehouse/headtohead.duckdb`: all of core, marts and meta, swapped in whole.",
        deps=[key(asset.name) for asset in published if asset.name not in feed_others],
        group_name="published",
        kinds={"duckdb"},
        freshness_policy=dg.FreshnessPolicy.time_window(
            warn_window=longest_wait + timedelta(hours=1),
            fail_window=2 * longest_wait + timedelta(hours=1),
        ),
        skippable=True,
    )
    report = dg.AssetSpec(
        REPORT,
        description="`warehouse/report/`: a static site, redrawn where the warehouse changed.",
        deps=[WAREHOUSE],
        group_name="published",
        kinds={"python", "html"},
        skippable=True,
    )
    return [*map(_spec, graph.assets()), warehouse, report]


def check_specs() -> dict[str, dg.AssetCheckSpec]:
    return {
        check.name: dg.AssetCheckSpec(
            check.name,
            asset=key(check.asset),
            description=f"{check.description}\n\n```sql\n{check.sql}```",
            blocking=check.blocking,
        )
        for check in graph.checks()
    }
