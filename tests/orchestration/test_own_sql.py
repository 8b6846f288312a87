"""A project's own SQL models and checks."""

import dagster as dg
import pytest

from headtohead.orchestration.definitions import definitions
from headtohead.orchestration.instance import open_instance
from headtohead.warehouse.sql_files import SqlFile
from projects import make_project, query, results, run, run_cleanly, write_to

OWN = {
    "sql/my/played.sql": '-- Games.\nSELECT league, count(*) AS n FROM Core."games" GROUP BY 1;',
    "sql/marts/total.sql": "select sum(n)::int as games from my.played",
    "sql/checks/enough.sql": "from my.played where n < 35",
}


def add(project, files):
    make_project(project.folder, project.settings_file.read_text(), files)


def test_models_follow_each_publish_and_show_in_the_lineage(project):
    add(project, OWN)
    assert not run_cleanly(project).published
    assert query(project, "from marts.total") == [(160,)]
    specs = definitions(project.folder).resolve_all_asset_specs()
    deps = {s.key.to_user_string(): {d.asset_key.to_user_string() for d in s.deps} for s in specs}
    assert deps["my/played"] == {"warehouse", "core/games"}
    assert deps["marts/total"] == {"warehouse", "my/played"}

    write_to(project, "create index i on my.played (league)")
    (project.folder / "club.csv").write_text(results(games=50))
    run_cleanly(project)
    assert query(project, "from marts.total") == [(170,)]
    assert query(project, "select index_name from duckdb_indexes()") == [("i",)]
    with open_instance(project) as instance:
        runs = instance.get_runs_count()
        run_cleanly(project)
        assert instance.get_runs_count() == runs


def test_a_failing_model_or_check_keeps_its_rows_and_holds_nothing_back(project):
    add(project, OWN)
    run_cleanly(project, "club")
    add(
        project,
        {"sql/marts/total.sql": "select\nsum(typo) from my.played", "club.csv": results(games=30)},
    )
    for _ in range(2):
        outcome = run(project)
        assert (outcome.exit_code, outcome.failed) == (1, {})
        assert "sql/marts/total.sql, line 2" in outcome.failure
        assert "sql/checks/enough.sql: faults found: 1.\nleague = club, n = 30" in outcome.failure
    assert query(project, "from marts.total") == [(160,)]
    assert query(project, "select n from my.played where league = 'club'") == [(30,)]


def test_each_file_that_cannot_be_a_model_says_why(project):
    write_to(project, "create schema my; create table my.kept as select 7")
    faulty = {
        "sql/marts/rankings.sql": ("select 1", "headtohead itself uses the name"),
        "sql/my/kept.sql": ("select 1", "a table of yours named my.kept"),
        "sql/my/two words.sql": ("select 1", "only letters, digits and _"),
        "sql/my/egg.sql": ("from my.hen", "it reads itself"),
        "sql/my/hen.sql": ("from my.egg", "it reads itself"),
        "sql/my/deleting.sql": ("select 1; delete from core.games", "one select"),
        "sql/my/torn.sql": ("selec 1", "syntax error"),
        "sql/checks/a b.sql": ("select 1", "only letters, digits and _"),
    }
    add(project, {path: sql for path, (sql, _) in faulty.items()} | {"sql/my/fine.sql": "select 1"})
    faults = run(project).other_faults
    for path, (_, cause) in faulty.items():
        assert any(fault.startswith(path) and cause in fault for fault in faults), path
    assert query(project, "from my.kept, my.fine") == [(7, 1)]
    dg.Definitions.validate_loadable(definitions(project.folder))


@pytest.mark.parametrize(
    "sql",
    [
        'SELECT * FROM A.x, "b"."Y" -- from c.z',
        "with w as (from a.x) select (select 'from c.z' from b.y limit 1) from w",
    ],
)
def test_dependencies_are_the_tables_that_duckdb_parses(sql, tmp_path):
    (tmp_path / "model.sql").write_text(sql)
    assert set(SqlFile.read(tmp_path / "model.sql").tables) - {"main.w"} == {"a.x", "b.y"}
