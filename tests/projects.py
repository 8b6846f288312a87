"""Small projects to test on, and ways to look at what they publish."""

import csv
import io
import random
from contextlib import contextmanager
from datetime import date, timedelta

import dagster as dg
import duckdb

from headtohead.errors import HeadToHeadError
from headtohead.modelling.assets import graph
from headtohead.orchestration.definitions import definitions
from headtohead.orchestration.location import Location
from headtohead.orchestration.outcome import RunOptions
from headtohead.orchestration.terminal import run_leagues
from headtohead.settings.project import Project
from headtohead.warehouse.build import open_build
from headtohead.warehouse.database import fetch
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.publishing import publish
from headtohead.warehouse.reading import open_warehouse

CLUB = '[leagues.club]\nsource = "file"\npath = "club.csv"\n'
BALL = '[leagues.ball]\nsource = "retrosheet"\npath = "logs"\n'


def make_project(folder, settings, files=None):
    for name, text in {"headtohead.toml": settings, **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return Project.at(folder)


def two_leagues(folder, more=""):
    files = {"club.csv": results(), "logs/gl2023.txt": log(2023), "logs/gl2024.txt": log(2024)}
    return make_project(folder, more + CLUB + BALL, files)


def run(project, *leagues, **options):
    return run_leagues(project, RunOptions(leagues, **options))


def run_cleanly(project, *leagues, **options):
    outcome = run(project, *leagues, **options)
    assert not outcome.exit_code, outcome.failure
    return outcome


@contextmanager
def _building(project, league):
    with open_build(LeaguePlan(Project(project.folder), league), graph()) as build:
        for name in build.used:
            build.make(graph().assets[name])
            found = [(check, build.check(check)) for check in graph().checks[name]]
            if problems := [line for check, lines in found if check.blocking for line in lines]:
                raise HeadToHeadError("\n".join(problems))
        yield build


@contextmanager
def built(project, league):
    """Make and check a league's tables, for tests that are not about Dagster or publishing."""
    with _building(project, league) as build:
        yield build.connection


def publish_directly(project, *leagues):
    """Publish without Dagster, which is quicker. Give the warnings."""
    warnings = []
    for league in leagues or Project(project.folder).leagues:
        with _building(project, league) as build:
            warnings += publish(build, drop_removed=not leagues).warnings
    return warnings


def query(project, sql):
    with open_warehouse(project.published) as connection:
        return connection.execute(sql).fetchall()


def tables(project, league=None):
    """Every row of core and marts, in a form that can be compared."""
    names = [asset.name for asset in graph().assets.values() if asset.schema in ("core", "marts")]
    where = f"where league = '{league}'" if league else ""
    with open_warehouse(project.published) as connection:
        return {
            name: sorted(
                repr(sorted(row.items())) for row in fetch(connection, f"from {name} {where}")
            )
            for name in names
        }


def job_of(folder, multiprocess=False):
    ours = definitions(folder)
    if multiprocess:
        theirs = dg.define_asset_job("theirs", executor_def=dg.multiprocess_executor)
        return dg.Definitions.merge(ours, dg.Definitions(jobs=[theirs])).resolve_job_def("theirs")
    return ours.resolve_job_def("refresh_warehouse")


def materialize(project, league, *keys):
    """Run these assets as the UI would; by default, what the schedule runs for the league."""
    whole = Location(Project(project.folder)).run_request(league).asset_selection
    return job_of(project.folder).execute_in_process(
        partition_key=league,
        asset_selection=[dg.AssetKey.from_user_string(key) for key in keys] or whole,
        raise_on_error=False,
    )


def shown_by(result):
    made = (event.materialization for event in result.get_asset_materialization_events())
    return {
        each.asset_key.to_user_string(): {name: v.value for name, v in each.metadata.items()}
        for each in made
    }


def sensor_asks_for(project, instance=None, cursor=None):
    sensor = definitions(project.folder).resolve_sensor_def("on_file_change")
    tick = sensor(dg.build_sensor_context(instance or dg.DagsterInstance.ephemeral(), cursor))
    return [request.partition_key for request in getattr(tick, "run_requests", [])]


def write_to(project, sql):
    with duckdb.connect(project.published) as connection:
        connection.execute(sql)


def simulated_games(season, seed, games):
    chance = random.Random(f"{season} {seed}")
    for number in range(games):
        home, away = chance.sample(["AAA", "BBB", "CCC", "DDD"], 2)
        yield date(season, 4, 1) + timedelta(number), home, away, *chance.sample(range(9), 2)


def results(seed=0, games=40, seasons=(2024,)):
    rows = [(year, *game) for year in seasons for game in simulated_games(year, seed, games)]
    lines = (",".join(map(str, row)) + "\n" for row in rows)
    return "season,date,home,away,home_score,away_score\n" + "".join(lines)


def log_row(day, home, away, home_score, away_score, park=None, forfeit="", completion=""):
    fields = [""] * 161
    fields[0], fields[1], fields[3], fields[6] = str(day).replace("-", ""), 0, away, home
    fields[9], fields[10], fields[13], fields[14] = away_score, home_score, completion, forfeit
    fields[16] = park or f"{home}01"
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(fields)
    return text.getvalue()


def log(season, seed=0, games=60):
    return "".join(log_row(*game) for game in simulated_games(season, seed, games))
