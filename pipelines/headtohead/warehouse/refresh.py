"""A refresh: find the files, redo what changed, check it, and publish it whole."""

import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from importlib import import_module
from threading import Thread

import duckdb
from duckdb import DuckDBPyConnection
from filelock import FileLock

from headtohead.errors import HeadToHeadError, WarehouseBusyError
from headtohead.settings.project import Project
from headtohead.warehouse import graph, watching
from headtohead.warehouse.build import Build, failing_alone
from headtohead.warehouse.database import OFFLINE
from headtohead.warehouse.describing import describe, highlights
from headtohead.warehouse.events import Checked, Event, Finished, Started
from headtohead.warehouse.fingerprints import Checksums
from headtohead.warehouse.plan import LeaguePlan, find_files, model_files
from headtohead.warehouse.plan_tables import add_to_plan
from headtohead.warehouse.previous import Previous
from headtohead.warehouse.publishing import publish, utc_now
from headtohead.warehouse.swapping import recover


@dataclass(frozen=True)
class Request:
    leagues: Sequence[str] = ()  # none: all
    force: bool = False
    accept_losses: bool = False
    always_report: bool = False  # go through the assets even when nothing changed
    run_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    started_at: datetime = field(default_factory=utc_now)


def refresh(project: Project, request: Request) -> Iterator[Event]:
    """Do the work, yielding events on the way. The last is `Finished`."""
    project.private.mkdir(parents=True, exist_ok=True)
    with FileLock(project.private / "run.lock"):
        project = Project(project.folder)  # the settings may have changed while we waited
        names = [project.league_name(name) for name in request.leagues] or list(project.leagues)
        if not names:
            raise HeadToHeadError(f"{project.settings_file} has no [leagues.NAME] table yet.")
        seen: dict[str, str | None] = {name: watching.signature(project, name) for name in names}
        watching.note_attempts(project, dict.fromkeys(names))
        recover(project)
        try:
            with duckdb.connect(
                config={**OFFLINE, "temp_directory": str(project.private / "spill")}
            ) as connection:
                yield from _refresh(project, request, names, connection)
        except WarehouseBusyError:
            raise  # left as begun, so that the sensor tries again
        except Exception as error:
            watching.note_attempts(project, seen)
            if isinstance(error, duckdb.Error):
                raise HeadToHeadError(f"Nothing was published: {error}") from None
            raise
        watching.note_attempts(project, seen)


def _refresh(
    project: Project, request: Request, names: list[str], connection: DuckDBPyConnection
) -> Iterator[Event]:
    outcome = Finished()
    plans = _gather(project, names, outcome.failed, force=request.force)
    previous = Previous(connection, project.published)
    published = dict(previous.rows("meta.leagues", "league", "fingerprint"))
    if not request.force and previous.is_intact:
        outcome.unchanged = [n for n, plan in plans.items() if plan.fingerprint == published.get(n)]
        plans = {name: plan for name, plan in plans.items() if name not in outcome.unchanged}
        _recall_fingerprints(previous, plans)
    # Only a run of the whole project drops the leagues that have left the settings.
    leagues = list({**project.leagues, **published} if request.leagues else project.leagues)
    dropped = published.keys() - leagues
    warnings = previous.rows("meta.leagues", "league", "warnings")

    if plans or dropped or request.always_report:
        yield Started(list(plans))
        build = Build(connection, previous, plans, leagues, outcome.failed)
        for plan in plans.values():
            guarded = {} if request.accept_losses else _guarded_seasons(previous, plan)
            add_to_plan(connection, plan, request.run_id, request.started_at, guarded)
        yield from _run_steps(build)
        outcome.refreshed = {name: _what_was_redone(connection, name) for name in build.plans}
        query = f"select league, warnings from ({build.whole('meta.leagues')})"
        warnings = connection.execute(query).fetchall()
        if build.plans or dropped:
            publish(project, build, outcome, request.run_id, request.started_at)
            outcome.published = True
    outcome.warnings = [
        f"{name}: {line}"
        for name, text in warnings
        if text and name in names
        for line in text.splitlines()
    ]
    yield outcome


def _gather(
    project: Project, names: list[str], failed: dict[str, str], *, force: bool
) -> dict[str, LeaguePlan]:
    checksums = Checksums(project.private / "checksums.json", forget=force)
    plans = {}
    for name in names:
        with failing_alone(name, failed):
            league = project.leagues[name]
            files = find_files(project, league)
            paths = [file.path for file in files] + model_files(*league.models.values())
            plans[name] = LeaguePlan(project, name, league, files, checksums.of(paths))
    checksums.save()
    return plans


def _recall_fingerprints(previous: Previous, plans: dict[str, LeaguePlan]) -> None:
    for name, season, known in previous.rows("meta.seasons", "league", "season", "fingerprint"):
        if name in plans:
            plans[name].published_seasons[season] = known
    for name, *fit, known in previous.rows("meta.fits", "league", "season", "model", "fingerprint"):
        if name in plans:
            plans[name].published_fits[fit[0], fit[1]] = known


def _guarded_seasons(previous: Previous, plan: LeaguePlan) -> dict[int, int]:
    """How many results each downloaded season had. People may shrink their own files freely."""
    sources = dict(previous.rows("meta.leagues", "league", "source"))
    if plan.league.path or sources.get(plan.name) != plan.league.source:
        return {}
    return {
        season: played
        for name, season, played in previous.rows("meta.seasons", "league", "season", "played")
        if name == plan.name and plan.league.wants(season)
    }


def _run_steps(build: Build) -> Iterator[Event]:
    # The fit's page in Dagster shows rankings, so events from the fit on wait for the marts.
    waiting: list[Event] = []
    # statsmodels loads while DuckDB works. Python steps wait, since rival imports can deadlock.
    loading = Thread(target=import_module, args=["statsmodels.genmod.generalized_linear_model"])
    for asset in graph.assets():
        if asset.sql and build.plans and not loading.ident:
            loading.start()
        elif asset.fill and loading.ident:
            loading.join()
        build.make(asset)
        waiting.append(describe(build, asset))
        for check in graph.checks():
            if check.asset == asset.name:
                waiting.append(Checked(check.name, build.run_check(check)))
        build.drop_failed_leagues()
        if graph.STAGES.index(asset.schema) < graph.STAGES.index("fits"):
            yield from waiting
            waiting.clear()
    yield highlights(build)
    yield from waiting


def _what_was_redone(connection: DuckDBPyConnection, league: str) -> str:
    query = """
        select
            (select count(outcome) from core.games where league = $1),
            (select count(*) from meta.seasons where league = $1),
            (select count(distinct season) from staging.games where league = $1),
            (select count(*) from fits.results where league = $1)
    """
    games, seasons, read, fits = connection.execute(query, [league]).fetchall()[0]
    if not seasons:
        return "no season is out yet"
    return f"games played: {games:,}, seasons read: {read} of {seasons}, fits made: {fits}"
