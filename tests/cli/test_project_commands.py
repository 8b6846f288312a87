import csv
import io
import json
import os
import subprocess
import sys

import pandas as pd
import pytest

import headtohead
from headtohead.cli.app import main
from headtohead.demo.project import TRUTH, make_demo
from headtohead.demo.simulation import SPORTS, simulate_league
from headtohead.settings.project import Project
from projects import CLUB, make_project, publish_directly, query


@pytest.fixture(scope="module")
def demo(demo_run):
    printed = [(demo_run / stream).read_text("utf-8") for stream in ("stdout", "stderr")]
    return Project(demo_run / "demo"), subprocess.CompletedProcess("demo", 0, *printed)


@pytest.fixture
def cli(monkeypatch, capsys):
    def call(folder, *arguments):
        monkeypatch.setattr(sys, "argv", ["headtohead", "-C", str(folder), *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return call


def test_the_demo_prints_three_leagues_and_what_to_try(demo):
    _, ran = demo
    assert ran.stdout.count("win_pct_rank") == 3
    assert "Simulated games" in ran.stderr
    assert "Next, try" in ran.stderr
    assert "Warning" not in ran.stderr


def test_the_demo_recovers_the_abilities_behind_its_logs(demo):
    project, _ = demo
    fitted = query(
        project,
        f"""
        select corr(truth.ability, rankings.ability), count(*),
            avg((truth.ability between ability_low and ability_high)::int)
        from '{project.folder / TRUTH}' as truth join marts.rankings using (league, season, team)
        where model = 'home'
        """,
    )
    [(correlation, teams, covered)] = fitted
    assert teams == 3 * (12 + 16 + 10)
    assert correlation > 0.75
    assert covered > 0.9


def test_intervals_cover_the_truth_about_95_times_in_100():
    covered = []
    for seed in range(20):
        for sport in SPORTS.values():
            league = simulate_league(sport, seed)
            games = [
                (g.home, g.away, g.neutral, *g.scores) for g in league.games if g.season == 2022
            ]
            columns = ["home", "away", "neutral", "home_score", "away_score"]
            for team in headtohead.fit(pd.DataFrame(games, columns=columns)).rankings.itertuples():
                truth = league.abilities[2022, team.team]
                covered.append(team.ability_low <= truth <= team.ability_high)
    assert 0.93 <= sum(covered) / len(covered) <= 0.97


def test_the_demo_never_overwrites_a_folder(tmp_path, cli):
    (tmp_path / "headtohead.toml").write_text(CLUB)
    code, _, message = cli(tmp_path, "demo", ".")
    assert (code, "is not empty" in message) == (1, True)
    edited = make_demo(tmp_path / "demo").settings_file
    edited.write_text(CLUB)
    make_demo(tmp_path / "demo")
    assert edited.read_text() == CLUB


def test_show_in_each_format(demo, cli):
    folder = demo[0].folder
    _, table, notes = cli(folder, "show", "Hockey")
    assert table.count("●") == 10
    assert "hockey 2024, model home (mle)" in notes
    assert "Moved in the last week" in notes
    arguments = ("show", "hockey", "--season", "2022", "--model", "PLAIN", "--format")
    rows = json.loads(cli(folder, *arguments, "json")[1])
    assert {(row["season"], row["model"]) for row in rows} == {(2022, "plain")}
    assert [row["ability"] for row in rows] == sorted((r["ability"] for r in rows), reverse=True)
    as_csv = csv.DictReader(io.StringIO(cli(folder, *arguments, "csv")[1]))
    assert [float(row["win_pct"]) for row in as_csv] == [row["win_pct"] for row in rows]


def test_a_table_prints_under_an_ascii_locale(demo, command):
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert "●" in command("-C", demo[0].folder, "show", "hockey", env=ascii_only).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "hocky"], 'Did you mean "hockey"?'),
        (["show", "hockey", "--season", "1999"], "its results run from 2022 to 2024"),
        (["show", "hockey", "--model", "baye"], 'Did you mean "bayes"?'),
        (["run", "cricket"], 'has no league "cricket"'),
        (["sql", "selec 1"], "syntax error"),
        (["sql", "delete from core.games"], "read-only"),
        (["init"], "already exists"),
    ],
)
def test_a_mistake_gets_one_message(demo, cli, arguments, message):
    code, printed, said = cli(demo[0].folder, *arguments)
    assert (code, printed) == (1, "")
    assert message in said


def test_sql_keeps_names_as_text(tmp_path, cli):
    project = make_project(tmp_path, CLUB, {"club.csv": "winner,loser\n=1+1,O'Neil\n"})
    assert "Run `headtohead run` first" in cli(tmp_path, "sql", "select 1")[2]
    publish_directly(project)
    teams = "select team, -1.5 as n, chr(27) as c from core.teams order by 1"
    assert cli(tmp_path, "sql", teams, "--format", "csv")[1].splitlines()[1] == "'=1+1,-1.5,\x1b"
    assert "\x1b" not in cli(tmp_path, "sql", teams)[1]


def test_init_writes_a_project_that_loads(tmp_path, cli):
    assert "There is no headtohead.toml" in cli(tmp_path, "run")[2]
    assert cli(tmp_path / "new", "init")[0] == 0
    leagues = Project.at(tmp_path / "new").leagues
    assert [league.models["form"].dynamic for league in leagues.values()] == [True] * 3
