"""A project that the last release made, with a user's own things in it, loses nothing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from headtohead.cli.app import app
from headtohead.errors import HeadToHeadError
from headtohead.settings.project import Project
from headtohead.warehouse.reading import open_warehouse
from projects import publish_directly, query, tables, two_leagues, write_to

FORMAT_1 = "547df30"
REFRESH = """
import sys
from headtohead.settings.project import Project
from headtohead.warehouse.refresh import Request, refresh
assert not list(refresh(Project.at(sys.argv[1]), Request()))[-1].failed
"""
OWN_THINGS = """
    create table marts.mine as select 7 as seven;
    create view counted as select count(*) as games from core.games;
    create index by_home on core.games (home)
"""


@pytest.fixture(scope="module")
def made_by_the_last_release(tmp_path_factory):
    code = tmp_path_factory.mktemp("release")
    archive = ["git", "-C", Path(__file__).parents[2], "archive", "-o", code / "all.tar", FORMAT_1]
    if not shutil.which("git") or subprocess.run(archive, capture_output=True).returncode:
        pytest.skip("this copy of the project has no history")
    shutil.unpack_archive(code / "all.tar", code)
    project = two_leagues(tmp_path_factory.mktemp("old"))
    with project.settings_file.open("a") as settings:
        settings.write("models.form = { dynamic = true, margins = true }\nbacktest = {}\n")
    environment = os.environ | {"PYTHONPATH": str(code / "pipelines")}
    subprocess.run([sys.executable, "-c", REFRESH, project.folder], env=environment, check=True)
    write_to(project, OWN_THINGS)
    return project


@pytest.fixture
def old(made_by_the_last_release, tmp_path):
    return Project.at(shutil.copytree(made_by_the_last_release.folder, tmp_path / "old"))


def columns(project):
    with open_warehouse(project.published) as connection:
        listed = """
            select schema_name, table_name, column_name, data_type from duckdb_columns()
            where database_name = current_database() and not internal
        """
        return set(connection.execute(listed).fetchall())


def test_it_is_read_before_any_run(old, published):
    assert columns(published) - columns(old) == set()
    before = old.published.read_bytes()
    for command in (
        "show ball",
        "predict ball AAA BBB",
        "standings ball",
        "backtest ball",
        "report",
    ):
        arguments = ["-C", str(old.folder), *command.split()]
        assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    assert old.published.read_bytes() == before


def test_it_refreshes_league_by_league_to_the_tables_of_a_new_project(old, tmp_path):
    publish_directly(old, "club")
    assert query(old, "select count(margin) from core.games where league = 'ball'") == [(120,)]
    publish_directly(old)
    assert query(old, "from marts.mine, counted, meta.format") == [(7, 160, 2)]
    assert query(old, "select index_name from duckdb_indexes()") == [("by_home",)]
    assert query(old, "select count(*) from meta.runs") == [(4,)]
    fresh = shutil.copytree(
        old.folder, tmp_path / "new", ignore=shutil.ignore_patterns("warehouse")
    )
    publish_directly(new := Project.at(fresh))
    assert tables(old) == tables(new)


def test_a_users_table_under_a_name_that_is_new_to_us_is_kept(old):
    write_to(
        old, "create table marts.standings as select 7; comment on table marts.standings is 'mine'"
    )
    with pytest.raises(HeadToHeadError, match=r"a table of yours named marts\.standings"):
        publish_directly(old, "club")
    assert query(old, "from headtohead.marts.standings") == [(7,)]
