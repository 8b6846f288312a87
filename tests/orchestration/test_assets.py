"""What Dagster runs, and what it shows of it."""

import shutil
from pathlib import Path

import dagster as dg
import pytest

import headtohead
from headtohead.modelling.assets import graph
from headtohead.orchestration.definitions import definitions
from headtohead.orchestration.location import Location
from mirror import league_at, serving
from projects import CLUB, log, make_project, materialize, query, results, run, shown_by, tables

NOT_NEEDED = {"aliases_match", "sites_rules_match", "downloads_keep_their_games"}


def failures(result):
    events = result.get_step_failure_events()
    return {event.step_key: event.step_failure_data.error.message for event in events}


def test_each_asset_is_a_step_that_describes_its_own_table(project):
    project.settings_file.write_text('schedule = "0 9 * * 1"\n' + project.settings_file.read_text())
    specs = {spec.key: spec for spec in definitions(project.folder).resolve_all_asset_specs()}
    result = materialize(project, "ball")
    shown = shown_by(result)
    assert result.success
    assert {key.to_user_string() for key in specs} - shown.keys() == {"ingest/club/staging"}
    assert len({e.step_key for e in result.get_asset_materialization_events()}) == len(shown)
    for key, metadata in shown.items():
        spec = specs[dg.AssetKey.from_user_string(key)]
        assert ("```sql" in spec.description) == ("sql" in spec.kinds)
        assert {"dagster/column_schema", "dagster/row_count", "preview"} <= metadata.keys()
        if key.startswith(("core", "marts")):
            count = f"select count(*) from {key.replace('/', '.')} where league = 'ball'"
            assert [(metadata["dagster/row_count"],)] == query(project, count)
    latest = "from marts.fits where (league, season, model) = ('ball', 2024, 'home')"
    assert [(shown["fits/results"]["home effect"],)] == query(
        project, f"select home_effect {latest}"
    )
    assert shown["core/games"]["work"].startswith("kept")
    assert shown["warehouse"]["replaced"] is False
    passed = {check.check_name for check in result.get_asset_check_evaluations() if check.passed}
    assert (
        passed
        == {check.name for checks in graph().checks.values() for check in checks} - NOT_NEEDED
    )
    assert (project.report / "index.html").exists()
    assert specs[dg.AssetKey("warehouse")].freshness_policy.warn_window.days == 7
    assert dg.AssetKey(["marts", "backtests"]) not in specs


def test_a_selection_runs_just_that_and_no_mixture_is_published(project):
    before = project.published.read_bytes()
    for name, text in {"club.csv": results(games=50), "logs/gl2024.txt": log(2024, 1)}.items():
        (project.folder / name).write_text(text)
    assert shown_by(materialize(project, "club", "fits/results")).keys() == {"fits/results"}

    read = shown_by(materialize(project, "club", "ingest/club/staging", "core/games"))
    assert read["core/games"]["dagster/row_count"] == 50
    refused = failures(materialize(project, "club", "warehouse"))
    assert "out of date" in refused["warehouse"]
    assert "core.matchups" in refused["warehouse"]
    assert project.published.read_bytes() == before

    shared = [key.to_user_string() for key in Location(project).selection("club")[1:]]
    assert materialize(project, "club", *shared).success
    played = "select league, played from meta.seasons where season = 2024 order by 1"
    assert query(project, played) == [("ball", 60), ("club", 50)]
    assert query(project, "select count(*) from meta.runs where league = 'ball'") == [(1,)]


def test_tables_whose_checks_were_left_out_are_not_published(project):
    (project.folder / "club.csv").write_text(results(games=50))
    keys = dg.AssetSelection.assets(*Location(project).selection("club"))
    unchecked = dg.Definitions(jobs=[dg.define_asset_job("unchecked", keys.without_checks())])
    job = dg.Definitions.merge(definitions(project.folder), unchecked).resolve_job_def("unchecked")
    result = job.execute_in_process(partition_key="club", raise_on_error=False)
    assert "has not run on these tables" in failures(result)["warehouse"]


def test_a_bad_row_fails_its_leagues_check_and_stops_only_that_league(project):
    before = tables(project, "ball")
    (project.folder / "logs/gl2024.txt").write_text(log(2024) + log(2024, games=1))
    result = materialize(project, "ball")
    [failed] = [check for check in result.get_asset_check_evaluations() if not check.passed]
    assert failed.asset_key.to_user_string() == "ingest/ball/staging"
    assert (
        "logs/gl2024.txt, line 1 and logs/gl2024.txt, line 61" in failed.metadata["problems"].value
    )
    assert shown_by(result).keys() == {"ingest/ball/staging"}
    other = materialize(project, "club")
    assert other.success
    assert failed.asset_check_key not in {
        c.asset_check_key for c in other.get_asset_check_evaluations()
    }
    assert tables(project, "ball") == before


def test_once_the_file_is_mended_a_run_goes_on_from_its_failure(project, tmp_path):
    job = dg.build_reconstructable_job("projects", "job_of", (str(project.folder),))
    (project.folder / "logs/gl2024.txt").write_text(log(2024) + log(2024, games=1))
    with dg.instance_for_test() as instance:
        failed = dg.execute_job(
            job,
            instance,
            tags={"dagster/partition": "ball"},
            asset_selection=Location(project).selection("ball"),
        )
        assert not failed.success
        (project.folder / "logs/gl2024.txt").write_text(log(2024, games=70))
        again = dg.ReexecutionOptions.from_failure(failed.run_id, instance)
        tags = {"dagster/partition": "ball"}
        assert dg.execute_job(job, instance, tags=tags, reexecution_options=again).success
    assert query(project, "select max(played) from meta.seasons") == [(70,)]


def test_an_outage_fails_the_download_and_leaks_no_password(tmp_path, command):
    with serving({}) as server:
        settings = league_at(server, "nflverse", 2024).replace("//", "//ann:s3cret@")
        project = make_project(tmp_path, settings + CLUB, {"club.csv": results()})
        server.scripted["schedules/games.csv"] = [(403, {}, b"")] * 2
        assert list(failures(materialize(project, "league"))) == ["ingest__league__downloads"]
        ran = command("-C", tmp_path, "run")
    assert (ran.returncode, "403" in ran.stderr, "s3cret" in ran.stderr) == (1, True, False)
    assert query(project, "select league from meta.runs where status = 'failed'") == [("league",)]
    for file in (path for path in project.warehouse.rglob("*") if path.is_file()):
        assert b"s3cret" not in file.read_bytes(), file


def test_no_folder_of_this_machine_reaches_the_warehouse(tmp_path):
    outside = make_project(tmp_path / "secret place", "", {"data/club.csv": results()}).folder
    settings = CLUB.replace("club.csv", f"{outside}/data/club.csv")
    settings += f'[leagues.lost]\nsource = "file"\npath = "{outside}/data/lost.csv"\n'
    project = make_project(tmp_path / "project", settings)
    assert list(run(project).failed) == ["lost"]
    names = query(project, "select schema_name || '.' || table_name from duckdb_tables()")
    everything = repr([query(project, f"from {name}") for (name,) in names])
    assert "lost.csv" in everything
    assert "secret" not in everything


def test_names_in_a_preview_stay_text(project):
    (project.folder / "club.csv").write_text("winner,loser\n![x](http://localhost/a),<b>|\n")
    [shown] = shown_by(materialize(project, "club", "ingest/club/staging")).values()
    assert r"\!\[x\]\(http" in shown["preview"]
    assert r"\<b\>\|" in shown["preview"]


def test_two_projects_merge_into_a_location_where_an_asset_feeds_a_league(tmp_path):
    @dg.asset(key=["scrapers", "results"])
    def scraper():
        (tmp_path / "a/club.csv").write_text(results())

    fed = make_project(tmp_path / "a", CLUB + 'deps = ["scrapers/results"]')
    other = make_project(tmp_path / "b", CLUB.replace("club]", '"Süper Lig"]'))
    theirs = dg.Definitions([scraper], executor=dg.multiprocess_executor)
    ours = (headtohead.definitions(fed.folder, "a"), headtohead.definitions(other.folder, "b"))
    merged = dg.Definitions.merge(theirs, *ours)
    dg.Definitions.validate_loadable(merged)
    upstream = dg.AssetSelection.assets(["a", "warehouse"]).upstream()
    merged = dg.Definitions.merge(merged, dg.Definitions(jobs=[dg.define_asset_job("j", upstream)]))
    assert merged.resolve_job_def("j").execute_in_process(partition_key="club").success
    assert query(fed, "select played from meta.seasons") == [(40,)]


@pytest.mark.slow
def test_steps_in_processes_of_their_own_publish_the_same_tables(project):
    before = tables(project, "club")
    project.published.unlink()
    shutil.rmtree(project.build_folder("club"))
    job = dg.build_reconstructable_job(
        "projects",
        "job_of",
        (str(project.folder), True),
        reconstructor_working_directory=str(Path(__file__).parents[1]),
    )
    with dg.instance_for_test() as instance:
        tags, keys = {"dagster/partition": "club"}, Location(project).selection("club")
        assert dg.execute_job(job, instance, tags=tags, asset_selection=keys).success
    assert tables(project, "club") == before
