"""All assets as one Dagster step, which relays what a refresh does, as dagster-dbt relays dbt.

Any selection brings the whole warehouse up to date, so none can publish a mixture of old and new.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from typing import Any

import dagster as dg

from headtohead.errors import HeadToHeadError
from headtohead.orchestration import history, metadata, specs
from headtohead.settings.project import Project
from headtohead.warehouse import fit_results
from headtohead.warehouse.events import Built, Checked, Event, Finished, Fitted, Started

Result = dg.MaterializeResult[Any] | dg.AssetCheckResult


class RefreshOptions(dg.Config):
    leagues: list[str] = []  # noqa: RUF012 (pydantic copies it)
    force: bool = False
    accept_losses: bool = False


EventSource = Callable[[RefreshOptions, str], Iterable[Event]]


def refresh_assets(
    project: Project, events: EventSource, longest_wait: timedelta = timedelta(days=7)
) -> dg.AssetsDefinition:
    @dg.multi_asset(
        name="refresh",
        specs=specs.asset_specs(longest_wait),
        check_specs=list(specs.check_specs().values()),
        can_subset=True,
    )
    def assets(context: dg.AssetExecutionContext, config: RefreshOptions) -> Iterator[Result]:
        history.sign(context.instance, context.run)
        history.tidy(context.instance)
        try:
            yield from _relay(context, project, events(config, context.run.run_id))
        except HeadToHeadError as error:
            raise dg.Failure(str(error), allow_retries=False) from None

    return assets


def _relay(
    context: dg.AssetExecutionContext, project: Project, events: Iterable[Event]
) -> Iterator[Result]:
    checks = specs.check_specs()
    extras: dict[str, metadata.Metadata] = {}
    outcome, idle = None, False
    for event in events:
        match event:
            case Started():
                idle = not event.leagues
            case Fitted():
                extras[fit_results.ASSET.name] = metadata.fit_metadata(event)
            case Built(asset=name):
                shown = metadata.built_metadata(event) | extras.get(name, {})
                if idle and not event.rows:  # a private table, which holds only a run's new work
                    shown |= _last_metadata(context.instance, specs.key(name))
                yield from _materialized(context, specs.key(name), shown)
            case Checked(check=name) if checks[name].key in context.selected_asset_check_keys:
                yield _check_result(checks[name], event.problems)
            case Finished():
                outcome = event
    if outcome is None:
        raise HeadToHeadError("The refresh was cut short. The last good warehouse stands.")
    yield from _conclude(context, project, outcome)


def _conclude(
    context: dg.AssetExecutionContext, project: Project, outcome: Finished
) -> Iterator[Result]:
    for warning in outcome.warnings:
        context.log.warning(warning)
    if outcome.published or not outcome.failed:
        yield from _materialized(context, specs.WAREHOUSE, metadata.warehouse_metadata(outcome))
        if specs.REPORT in context.selected_asset_keys:
            from headtohead.report.site import write_site

            site = write_site(project.published, project.report)
            shown = metadata.report_metadata(site.written, site.kept, project.report)
            yield from _materialized(context, specs.REPORT, shown)
    if outcome.failed:
        raise HeadToHeadError(outcome.failure)


def _materialized(
    context: dg.AssetExecutionContext, key: dg.AssetKey, shown: metadata.Metadata
) -> Iterator[Result]:
    if key in context.selected_asset_keys:
        yield dg.MaterializeResult(asset_key=key, metadata=shown)
    else:
        context.log_event(dg.AssetMaterialization(key, metadata=shown))


def _last_metadata(instance: dg.DagsterInstance, key: dg.AssetKey) -> metadata.Metadata:
    last = instance.get_latest_materialization_event(key)
    return dict(last.asset_materialization.metadata) if last and last.asset_materialization else {}


def _check_result(check: dg.AssetCheckSpec, problems: list[str]) -> dg.AssetCheckResult:
    return dg.AssetCheckResult(
        asset_key=check.asset_key,
        check_name=check.name,
        passed=not problems,
        severity=dg.AssetCheckSeverity.ERROR if check.blocking else dg.AssetCheckSeverity.WARN,
        metadata={"problems": "\n".join(problems)} if problems else {},
    )
