import sqlite3
import subprocess
import sys

import dagster as dg
import psutil
import pytest

from headtohead.errors import HeadToHeadError
from headtohead.orchestration import history
from headtohead.orchestration.definitions import definitions_for
from headtohead.orchestration.instance import open_instance
from headtohead.warehouse import graph, watching
from projects import log, query, results, run_cleanly, tables, two_leagues

SCHEDULE = 'schedule = "0 9 * * 1"\n'


@pytest.fixture
def project(tmp_path):
    return two_leagues(tmp_path, SCHEDULE)


def materialize(project, *keys, instance=None):
    job = definitions_for(project).resolve_job_def("refresh_warehouse")
    selection = [dg.AssetKey.from_user_string(key) for key in keys] or None
    return job.execute_in_process(
        instance=instance, asset_selection=selection, raise_on_error=False
    )


def metadata_by_asset(result):
    events = result.get_asset_materialization_events()
    return {event.asset_key.to_user_string(): event.materialization.metadata for event in events}


def test_every_asset_is_described_and_every_check_is_run(project):
    specs = definitions_for(project).resolve_all_asset_specs()
    result = materialize(project)
    assert result.success
    shown = metadata_by_asset(result)
    for spec in specs:
        assert spec.description
        assert spec.kinds
        assert ("```sql" in spec.description) == ("sql" in spec.kinds)
        wanted = {"dagster/column_schema", "dagster/row_count", "preview"}
        assert wanted <= shown[spec.key.to_user_string()].keys()
    assert shown["core/games"]["dagster/row_count"].value == 160
    pairs = shown["marts/head_to_head"]["dagster/row_count"].value
    assert [(pairs,)] == query(project, "select count(*) from marts.head_to_head")
    home_effect = "select home_effect from marts.fits where league = 'club' and model = 'home'"
    assert [(shown["fits/results"]["club home effect"].value,)] == query(project, home_effect)
    passed = {check.check_name for check in result.get_asset_check_evaluations() if check.passed}
    assert passed == {check.name for check in graph.checks()}
    assert (project.report / "index.html").exists()
    [warehouse] = [spec for spec in specs if spec.key == dg.AssetKey("warehouse")]
    assert warehouse.freshness_policy.warn_window.days == 7


def test_a_run_with_nothing_to_do_keeps_each_assets_page(project):
    with dg.DagsterInstance.ephemeral() as instance:
        first, second = (metadata_by_asset(materialize(project, instance=instance)) for _ in "12")
    for asset in ("raw/retrosheet", "core/games", "fits/results"):
        assert first[asset]["dagster/row_count"] == second[asset]["dagster/row_count"]
    assert second["warehouse"]["replaced"].value is False


@pytest.mark.parametrize("keys", [["marts/rankings"], ["raw/file", "warehouse"]])
def test_any_selection_publishes_a_whole_warehouse(project, keys):
    run_cleanly(project)
    (project.folder / "club.csv").write_text(results(games=50))
    result = materialize(project, *keys)
    assert result.success
    assert set(keys) <= metadata_by_asset(result).keys()
    after_selection = tables(project)
    run_cleanly(project, force=True)
    assert after_selection == tables(project)


def test_a_failed_check_fails_the_run_and_says_why(project):
    (project.folder / "logs/gl2024.txt").write_text(log(2024) + log(2024, games=1))
    result = materialize(project)
    [failed] = [check for check in result.get_asset_check_evaluations() if not check.passed]
    assert failed.check_name == "game_keys_are_unique"
    cause = result.failure_data_for_node("refresh").error_display_string
    assert "logs/gl2024.txt, line 1 and logs/gl2024.txt, line 61" in cause
    assert query(project, "select league from meta.leagues") == [("club",)]


def test_names_in_a_preview_stay_text(project):
    (project.folder / "club.csv").write_text("winner,loser\n![x](http://localhost/a),<b>|\n")
    preview = metadata_by_asset(materialize(project, "raw/file"))["raw/file"]["preview"].value
    assert r"\!\[x\]\(http" in preview
    assert r"\<b\>\|" in preview


def test_the_sensor_asks_once_for_each_change(project, monkeypatch):
    monkeypatch.setattr(watching, "SETTLE_SECONDS", 0)
    sensor = definitions_for(project).resolve_sensor_def("on_file_change")

    def asked_for():
        with dg.DagsterInstance.ephemeral() as instance:
            tick = sensor(dg.build_sensor_context(instance=instance))
        config = tick.run_config["ops"]["refresh"]["config"] if type(tick) is dg.RunRequest else {}
        return config.get("leagues")

    assert asked_for() == ["club", "ball"]
    run_cleanly(project)
    assert asked_for() is None
    (project.folder / "club.csv").write_text("nonsense")
    assert asked_for() == ["club"]
    assert not materialize(project, "warehouse").success
    assert asked_for() is None
    (project.folder / "logs/gl2023.txt").unlink()
    assert asked_for() == ["ball"]


@pytest.mark.parametrize("line", ['schedule = "daily at nine"', 'timezone = "Europe/Pariss"'])
def test_a_bad_schedule_is_named(tmp_path, line):
    with pytest.raises(HeadToHeadError, match=line.split()[-1]):
        definitions_for(two_leagues(tmp_path, line + "\n"))


def test_history_is_bounded_and_killed_runs_are_closed(project, monkeypatch):
    monkeypatch.setattr(history, "RUNS_KEPT", 1)
    with open_instance(project) as instance:
        first = materialize(project, "core/teams", instance=instance)
        last = materialize(project, "core/teams", instance=instance)
        assert instance.get_run_ids() == [last.run_id]
        runs = project.warehouse / "dagster/history/runs"
        assert not list(runs.glob(f"{first.run_id}*"))
        checked = "select distinct run_id from asset_check_executions"
        assert sqlite3.connect(runs / "index.db").execute(checked).fetchall() == [(last.run_id,)]

        with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
            tags = history.signature(psutil.Process(process.pid))
            started = dg.DagsterRunStatus.STARTED
            doomed = instance.add_run(dg.DagsterRun("refresh_warehouse", status=started, tags=tags))
            assert history.live_runs(instance) == 1
            process.kill()
        assert history.live_runs(instance) == 0
        assert instance.get_run_by_id(doomed.run_id).is_failure
