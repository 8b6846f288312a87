"""Publishing beside real readers, writers, rivals and kills."""

import hashlib
import random
import resource
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from headtohead.errors import HeadToHeadError
from headtohead.orchestration.instance import open_instance
from headtohead.settings.project import Project
from projects import (
    log,
    publish_directly,
    query,
    results,
    run_cleanly,
    sensor_asks_for,
    tables,
    two_leagues,
    write_to,
)

OWN_THINGS = """
    create table mine (id integer primary key, note varchar);
    insert into mine values (1, 'kept');
    create schema analysis;
    create view analysis.counted as select count(*) as games from core.games where league = 'club';
    create macro twice(x) as 2 * x;
    create table marts.also_mine as select 7 as seven
"""
OWN_QUERY = "select note, twice(games), seven from mine, analysis.counted, marts.also_mine"
CLIENT = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read")
for line in sys.stdin:
    print(connection.execute(line).fetchall(), flush=True)
"""


@pytest.fixture
def project(published, tmp_path):
    """Published with 40 club games, and now with 50 in the file."""
    project = Project.at(shutil.copytree(published.folder, tmp_path / "it's here"))
    (project.folder / "club.csv").write_text(results(games=50))
    return project


@contextmanager
def client(project, mode):
    """Someone's open connection, in a process that ends by crashing."""
    arguments = [sys.executable, "-c", CLIENT, project.published, mode]
    with subprocess.Popen(arguments, stdin=-1, stdout=-1, text=True) as process:

        def ask(sql):
            print(" ".join(sql.split()), file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        try:
            assert ask("select 1") == "[(1,)]"
            yield ask
        finally:
            process.kill()


def start_run(project, *arguments, **options):
    command = [sys.executable, "-m", "headtohead", "-C", project.folder, "run", *arguments]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def club_games(project):
    return query(project, "select count(*) from core.games where league = 'club'")[0][0]


def refusal(project):
    with pytest.raises(HeadToHeadError) as refused:
        publish_directly(project, "club")
    return str(refused.value)


def crash_leaving_a_log(project):
    with client(project, "write") as ask:
        ask(OWN_THINGS)
    assert Path(f"{project.published}.wal").exists()


def test_an_open_reader_keeps_the_old_warehouse_and_fails_no_run(project):
    counts = """select count(*), (select sum(games)::int // 2 from marts.fits where league = 'club')
        from core.games where league = 'club'"""
    with client(project, "read") as ask:
        publish_directly(project, "club")
        assert ask(counts) == "[(40, 40)]"
    assert query(project, counts) == [(50, 50)]


def test_users_own_objects_survive(project):
    write_to(project, OWN_THINGS)
    publish_directly(project, "club")
    assert query(project, OWN_QUERY) == [("kept", 100, 7)]


def test_a_file_that_a_client_made_before_the_first_run_is_adopted(tmp_path):
    project = two_leagues(tmp_path)
    project.warehouse.mkdir()
    with client(project, "write") as ask:
        ask("create table mine as select 7 as seven; create macro twice(x) as 2 * x")
    publish_directly(project, "club")
    assert query(project, "select twice(seven) from mine") == [(14,)]
    assert ("v1.0.0+",) in query(project, "select tags['storage_version'] from duckdb_databases()")


def test_they_survive_a_crashed_client_even_with_a_reader_open(project):
    crash_leaving_a_log(project)
    with client(project, "read"):
        publish_directly(project, "club")
    assert not Path(f"{project.published}.wal").exists()
    assert query(project, OWN_QUERY) == [("kept", 100, 7)]


def test_they_survive_a_kill_between_moving_the_log_and_the_file(project):
    crash_leaving_a_log(project)
    die_at_the_swap = f"""
import os, sys
sys.addaudithook(lambda event, args: event == "os.rename" and args[1].endswith(".duckdb") and os._exit(9))
sys.argv[1:] = ["-C", {str(project.folder)!r}, "run", "club"]
import headtohead.__main__
"""  # noqa: E501
    assert subprocess.run([sys.executable, "-c", die_at_the_swap]).returncode == 9
    assert club_games(project) == 40
    publish_directly(project, "club")
    assert query(project, OWN_QUERY) == [("kept", 100, 7)]


def test_a_writer_is_named_and_the_next_run_publishes(project, command, monkeypatch):
    with client(project, "write") as ask:
        ask(OWN_THINGS)
        refused = command("-C", project.folder, "run")
        assert refused.returncode == 75
        assert "is open for writing in" in refused.stderr
        ask("update mine set note = 'later'")
    monkeypatch.setattr("headtohead.warehouse.attempts.SETTLE_SECONDS", 0)
    assert "club" in sensor_asks_for(project)
    run_cleanly(project, "club")
    assert query(project, OWN_QUERY) == [("later", 100, 7)]
    assert "club" not in sensor_asks_for(project)


def test_two_runs_at_once_both_succeed_quietly(project):
    runs = [start_run(project, "club", "--force") for _ in range(2)]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [("", 0), ("", 0)]
    assert query(project, "select count(distinct run_id) from meta.runs") == [(4,)]
    with open_instance(project) as instance:
        assert [run.is_success for run in instance.get_runs()] == [True] * 4


@pytest.mark.parametrize("room", [pytest.param(0.5, marks=pytest.mark.slow), 1.0])
def test_with_no_room_to_write_the_last_warehouse_stays_whole(project, room):
    many = "".join(f"T{n % 3},T{(n + 1) % 3},{n}\n" for n in range(30_000))
    (project.folder / "club.csv").write_text(f"winner,loser,notes\n{many}")
    write_to(project, "create table bulk as select md5(range::text) from range(400000)")
    before = project.published.read_bytes()
    limit = (int(len(before) * room),) * 2
    ran = start_run(
        project, "club", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    message = ran.communicate()[1]
    assert ran.returncode == 1
    assert "too large" in message
    assert "Traceback" not in message
    assert project.published.read_bytes() == before
    assert not list(project.private.glob("*.duckdb*"))
    publish_directly(project, "club")
    assert club_games(project) == 30_000


@pytest.mark.parametrize(
    ("kills", "leagues"),
    [(2, ["club"]), pytest.param(100, ["club", "ball"], marks=pytest.mark.slow)],
)
def test_kills_at_random_moments_lose_nothing(project, kills, leagues, tmp_path):
    def edit(folder, version):
        (folder / "club.csv").write_text(results(seed=version))
        (folder / "logs/gl2024.txt").write_text(log(2024, seed=version))

    whole = []
    for version in (1, 2):
        edit(shutil.copytree(project.folder, tmp_path / str(version)), version)
        publish_directly(finished := Project.at(tmp_path / str(version)), *leagues)
        whole.append({league: tables(finished, league) for league in leagues})
    crash_leaving_a_log(project)
    edit(project.folder, 1)
    began = time.monotonic()
    assert start_run(project, *leagues).communicate()[1] == ""
    duration, chance = time.monotonic() - began, random.Random(0)

    for kill in range(kills):
        edit(project.folder, 2 if tables(project, "club") == whole[0]["club"] else 1)
        with start_run(project, *leagues, start_new_session=True) as run:
            time.sleep(chance.uniform(0, duration))
            subprocess.run(["kill", "-9", "--", f"-{run.pid}" if kill % 2 else str(run.pid)])
        for league in leagues:
            assert tables(project, league) in [version[league] for version in whole]
        assert query(project, OWN_QUERY) == [("kept", 80, 7)]

    last = start_run(project, *leagues, "--force")
    assert (last.communicate()[1], last.returncode) == ("", 0)
    assert not list(project.private.glob("*.duckdb*"))
    with open_instance(project) as instance:
        assert all(run.is_finished for run in instance.get_runs())


def test_the_file_says_what_it_is_and_where_it_came_from(project):
    publish_directly(project, "club")
    assert query(
        project, "select tags['storage_version'] from duckdb_databases() where path is not null"
    ) == [("v1.0.0+",)]
    assert query(project, "from meta.format") == [(2,)]
    checksum = hashlib.sha256((project.folder / "club.csv").read_bytes()).hexdigest()
    sources = "select source_file, sha256 from meta.sources join meta.runs using (league, run_id)"
    assert query(project, f"{sources} where league = 'club'") == [("club.csv", checksum)]


@pytest.mark.parametrize("version", ["1.0.0", "1.4.2"])
def test_duckdb_1_reads_every_table(project, install, version):
    if version == "1.0.0" and sys.version_info >= (3, 13):
        pytest.skip("DuckDB 1.0 has no wheel for this Python")
    read_everything = f"""
import duckdb
assert duckdb.__version__ == "{version}"
connection = duckdb.connect({str(project.published)!r}, read_only=True)
listed = "select table_schema || '.' || table_name from information_schema.tables"
for (table,) in connection.execute(listed).fetchall():
    print(table, len(connection.execute(f"from {{table}}").fetchall()))
"""
    with project.settings_file.open("a") as settings:
        settings.write("models.bayes.prior = 1\n")
    publish_directly(project)
    lines = install(f"duckdb=={version}")("-c", read_everything).splitlines()
    assert {"core.games 170", "marts.head_to_head 96"} <= set(lines)


def test_a_later_format_or_another_file_is_left_alone(project):
    write_to(project, "update meta.format set version = 99")
    assert "has format 99" in refusal(project)
    project.published.write_text("someone's notes")
    assert "left as it is" in refusal(project)
    assert project.published.read_text() == "someone's notes"


def test_what_users_drop_or_replace_of_ours_is_restored(project):
    write_to(
        project,
        """create or replace view marts.head_to_head as select 1 as league;
        alter table core.teams drop listed_as; drop table marts.residuals""",
    )
    publish_directly(project)
    assert query(project, "select count(listed_as) from core.teams") == [(12,)]
    assert query(project, "select count(p_home) from marts.head_to_head") == [(72,)]
    write_to(project, "drop view marts.head_to_head")
    publish_directly(project, "club")
    assert query(project, "select count(p_home) from marts.head_to_head") == [(72,)]


def test_an_index_or_empty_column_on_our_table_is_kept_and_its_values_are_never_lost(project):
    write_to(project, "alter table core.teams add coach text; create index i on core.games (home)")
    publish_directly(project, "club")
    assert query(project, "select index_name from duckdb_indexes()") == [("i",)]
    write_to(project, "update core.teams set coach = 'kept'")
    assert 'You added the column "coach" to core.teams' in refusal(project)
    assert query(project, "select distinct coach from core.teams") == [("kept",)]


@pytest.mark.parametrize(
    ("name", "making"),
    [
        ("marts.judges", "create or replace table marts.Judges as select 7 as seven"),
        ("meta.runs", "drop table meta.runs; create view meta.runs as select 7 as seven"),
        (
            "marts.head_to_head",
            "drop view marts.head_to_head; create table marts.head_to_head as select 7 as seven",
        ),
    ],
)
def test_a_users_table_under_one_of_our_names_is_never_replaced(project, name, making):
    write_to(project, making)
    assert f"of yours named {name}" in refusal(project)
    assert query(project, f"from {name}") == [(7,)]


def test_a_linked_warehouse_stays_a_link_to_the_shared_copy(project, tmp_path):
    shared = project.published.rename(tmp_path / "shared.duckdb")
    project.published.symlink_to(shared)
    with client(project, "write") as ask:
        ask("create table mine as select 7")
    publish_directly(project, "club")
    assert project.published.readlink() == shared
    assert (club_games(project), query(project, "from mine")) == (50, [(7,)])


def test_the_swap_works_where_an_open_file_cannot_be_renamed(project, monkeypatch):
    rename = Path.replace

    def as_on_windows(source, target):
        if {str(source), str(target)} & {file.path for file in psutil.Process().open_files()}:
            raise PermissionError(13, "The file is in use")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    crash_leaving_a_log(project)
    publish_directly(project, "club")
    assert query(project, OWN_QUERY) == [("kept", 100, 7)]
