"""Swapping a league's tables into the warehouse, and out again once it has left the settings."""

import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from headtohead.locations import SQL_FOLDER
from headtohead.settings.project import Project
from headtohead.warehouse import attempts
from headtohead.warehouse.build import Build
from headtohead.warehouse.catalog import Catalog
from headtohead.warehouse.database import connect, insert_rows, literal
from headtohead.warehouse.plan import LeaguePlan, model_files, utc_now
from headtohead.warehouse.sql_files import SqlFile
from headtohead.warehouse.steps import Asset
from headtohead.warehouse.swapping import hold_warehouse
from headtohead.warehouse.writing import RUNS, write_tables

_ABSOLUTE_PATH = re.compile(r"(?<![\w.:/])(?:[A-Za-z]:)?(?:[/\\](?! )[^/\\:,\n\"]+)+[/\\]")


@dataclass
class Publication:
    version: str
    work: str | None = None  # what was redone; None where the warehouse was up to date
    warnings: list[str] = field(default_factory=list)


def publish(build: Build, *, drop_removed: bool = False) -> Publication:
    """Replace the league's rows in every table at once. Other leagues stay as they are."""
    plan, connection = build.plan, build.connection
    problems = build.audit()
    credit, notices, found = connection.execute("from staging.found").fetchall()[0]
    warnings = [without_paths(line) for line in (*notices, *problems)]
    fingerprint = plan.league_fingerprint(found)
    with hold_warehouse(plan.project, connection) as swap:
        before = Catalog(connection, "published")
        published = dict(before.rows("meta.leagues", "league", "fingerprint"))
        is_intact = before.is_intact()
        removed = _removable(plan, published) if drop_removed else []
        if is_intact and published.get(plan.name) == fingerprint and not (plan.force or removed):
            return Publication(fingerprint, None, warnings)
        work, losses = _work_done(build), _losses(connection, before, plan)
        assets = [asset for asset in build.graph.assets.values() if asset.is_published]
        assets += _make_records(build, (credit, "\n".join(warnings) or None, fingerprint))
        its_seasons = f"(from published.meta.seasons where league = {literal(plan.name)})"
        is_trusted = is_intact and published.get(plan.name) and not plan.force
        kept = build.seasons_kept_since(its_seasons) if is_trusted else []
        with swap.draft():
            draft = Catalog(connection, "draft")
            written = write_tables(connection, draft, assets, plan.name, kept, removed)
            if not is_intact:  # someone edited our tables, so the others are published again too
                others = f"league != {literal(plan.name)}"
                connection.execute(f"update meta.leagues set fingerprint = null where {others}")
            runs = [(plan.name, "refreshed", " ".join([f"{work}.", *losses]) if losses else work)]
            runs += [(league, "dropped", "It has left the settings.") for league in removed]
            _record_runs(connection, plan, runs)
            draft.save(written)
    for league in removed:
        shutil.rmtree(plan.project.build_folder(league), ignore_errors=True)
    dropped = [f'Dropped the league "{name}", which has left the settings.' for name in removed]
    return Publication(fingerprint, work, [*warnings, *losses, *dropped])


def record_failures(project: Project, failures: Iterable[tuple[LeaguePlan, str]]) -> None:
    with connect() as connection, hold_warehouse(project, connection) as swap, swap.draft():
        for plan, cause in failures:
            _record_runs(connection, plan, [(plan.name, "failed", without_paths(cause))])
        Catalog(connection, "draft").save({RUNS.name: list(RUNS.columns)})


def without_paths(message: str) -> str:
    """The warehouse is shared, so it names files without the folders that they lie in."""
    return _ABSOLUTE_PATH.sub("", message)


def _removable(plan: LeaguePlan, published: Mapping[str, object]) -> list[str]:
    """A league that seems to have left may have been renamed by mistake, to one that fails."""
    others = plan.project.leagues.keys() - {plan.name}
    if all(name in published and attempts.ended_well(plan.project, name) for name in others):
        return sorted(published.keys() - plan.project.leagues.keys())
    return []


def _work_done(build: Build) -> str:
    played = sum(_results_by_season(build.connection).values())
    made = (build.made[name] for name in build.used)
    redone = [each.work for each in made if each.work and each.run_id == build.plan.run_id]
    return ", ".join([f"games played: {played:,}", *redone])


def _results_by_season(connection: DuckDBPyConnection) -> dict[int, int]:
    query = """
        select season, count(outcome) from core.games group by season
        union all
        select season, count(distinct contest_id) from core.placings group by season
    """
    return dict(connection.execute(query).fetchall())


def _losses(connection: DuckDBPyConnection, before: Catalog, plan: LeaguePlan) -> list[str]:
    now = _results_by_season(connection)
    return [
        f"The season {season} has {now[season]:,} results, down from {played:,}."
        if season in now
        else f"The season {season} is gone, with its {played:,} results."
        for league, season, played in before.rows("meta.seasons", "league", "season", "played")
        if league == plan.name and now.get(season, 0) < played and plan.league.wants(season)
    ]


def _make_records(build: Build, publication: tuple[object, ...]) -> list[Asset]:
    """Make the league's rows of `meta`, which say where this publication came from."""
    plan, connection = build.plan, build.connection
    named = plan.checksums.of(model_files(*plan.league.models.values()))
    connection.execute("""
        create or replace table plan.publication (credit text, warnings text, fingerprint text);
        create or replace table plan.model_files (source_file text, bytes bigint, sha256 text);
        create schema if not exists meta
    """)
    insert_rows(connection, "plan.publication", [publication])
    insert_rows(
        connection, "plan.model_files", [(plan.label(p), p.stat().st_size, named[p]) for p in named]
    )
    records = []
    for path in sorted(SQL_FOLDER.glob("meta/*.sql")):
        file = SqlFile.read(path)
        connection.execute(f"create or replace table meta.{path.stem} as {file.sql}")
        records.append(Asset(f"meta.{path.stem}", file.description))
    return records


def _record_runs(
    connection: DuckDBPyConnection, plan: LeaguePlan, runs: list[tuple[str, str, str]]
) -> None:
    rows: list[tuple[object, ...]] = [
        (plan.run_id, league, plan.started_at, utc_now(), status, message)
        for league, status, message in runs
    ]
    insert_rows(connection, f"{RUNS.name} ({', '.join(RUNS.columns)})", rows)
