import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import duckdb
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from headtohead.cli.app import app
from headtohead.errors import HeadToHeadError
from headtohead.report import limits, queries
from headtohead.report.findings import schedule_effects
from headtohead.report.folder import LOCK_FILE, locked
from headtohead.report.league_page import ability_spread
from headtohead.report.outlook import week_of
from headtohead.report.reading import PublishedLeague
from headtohead.report.site import write_site
from headtohead.report.team_page import former_names
from headtohead.report.text import slug
from headtohead.settings.project import Project
from headtohead.warehouse.database import fetch
from headtohead.warehouse.reading import open_warehouse
from projects import CLUB, make_project, publish_directly, results, write_to

PAGES = 31


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != LOCK_FILE)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def page(project, pattern):
    (path,) = project.report.glob(pattern)
    return path.read_text("utf-8")


def latest_season(project, league):
    with open_warehouse(project.published) as connection:
        (row,) = (row for row in fetch(connection, queries.LEAGUES) if row["league"] == league)
        return PublishedLeague(connection, row).seasons[-1]


def assert_links_hold(site):
    for path in site.rglob("*.html"):
        for link in re.findall(r'(?:href|src)="([^"#:]+)["#]', path.read_text("utf-8")):
            target = (path.parent / link).resolve()
            assert target.is_file()
            assert site in target.parents


def test_every_page_and_link_is_inside_the_site(reported):
    assert len(list(reported.folder.rglob("*.html"))) == PAGES
    assert len(list(reported.report.rglob("*.html"))) == PAGES
    assert_links_hold(reported.report)


def test_an_unchanged_league_is_neither_read_nor_redrawn(own_project, monkeypatch):
    monkeypatch.delattr(PublishedLeague, "rows")
    files = [own_project.report / name for name in contents(own_project.report)]
    before = [path.stat().st_mtime_ns for path in files]
    site = write_site(own_project.published, own_project.report)
    assert (site.written, site.kept, site.removed) == (0, PAGES, 0)
    assert [path.stat().st_mtime_ns for path in files] == before


def test_a_new_result_redraws_its_season_and_gives_the_site_from_scratch(own_project, tmp_path):
    before = contents(own_project.report)
    with (own_project.folder / "clubs.csv").open("a") as file:
        file.write("2023,2023-06-19,Frome,Ashby,2,0\n")
    publish_directly(own_project, "pub")
    write_site(own_project.published, own_project.report)
    after = contents(own_project.report)
    assert after["pub/2023.html"] != before["pub/2023.html"]
    assert after["islands/0.html"] == before["islands/0.html"]
    write_site(own_project.published, tmp_path / "fresh")
    assert after == contents(tmp_path / "fresh")


def test_a_later_refresh_keeps_the_seasons_pages(own_project):
    write_to(own_project, "update meta.leagues set refreshed_at = '2031-05-04 03:02'")
    assert write_site(own_project.published, own_project.report).written == 1
    assert "4 May 2031, 03:02 UTC" in page(own_project, "status.js")


def test_a_deleted_page_comes_back(own_project):
    (own_project.report / "clubs/2022.html").unlink()
    assert write_site(own_project.published, own_project.report).written == 1


def test_only_its_own_leftovers_are_removed(own_project):
    out = own_project.report
    (out / "islands/notes.html").write_text("mine")
    shutil.copy(out / "islands/0.html", out / "islands/saved.html")
    write_to(own_project, "delete from meta.leagues where league not in ('clubs', 'pub')")
    assert write_site(own_project.published, out).removed == 12
    assert sorted(contents(out / "islands")) == ["notes.html", "saved.html"]
    assert sorted(path.name for path in out.iterdir() if path.is_dir()) == [
        "clubs",
        "islands",
        "pub",
    ]


@pytest.mark.parametrize(
    "name", ["index.html", "report.css", "clubs/2022.html", "clubs", "clubs/teams"]
)
def test_someone_elses_file_stops_it_before_anything_is_written(reported, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(HeadToHeadError, match=f"{name} is not part of a report"):
        write_site(reported.published, tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_the_command_prints_where_the_site_is(reported, tmp_path):
    result = CliRunner().invoke(app, ["-C", str(reported.folder), "report", "--out", str(tmp_path)])
    assert result.stdout == f"{tmp_path / 'index.html'}\n"
    assert f"Wrote {PAGES} pages, kept 0" in result.stderr


def test_without_a_warehouse_it_says_what_to_run(tmp_path):
    with pytest.raises(HeadToHeadError, match="headtohead run"):
        write_site(tmp_path / "none.duckdb", tmp_path / "site")
    assert not contents(tmp_path)


@pytest.mark.parametrize(
    ("caution", "raised_on", "absent_from"),
    [
        ("2 groups that never met", "islands/0.html", "clubs/2022.html"),
        ("Atlantis&#34; matches no team", "islands/0.html", "clubs/2022.html"),
        ("Maximum likelihood has no answer", "*one-game*/0.html", "clubs/2022.html"),
        ("No result yet for 13 games", "clubs/2023.html", "clubs/2022.html"),
    ],
)
def test_cautions_appear_where_they_apply(reported, caution, raised_on, absent_from):
    assert caution in page(reported, raised_on)
    assert caution not in page(reported, absent_from)


def test_the_schedule_lists_name_who_had_it_easy_and_hard(reported):
    flattered, hidden = schedule_effects(latest_season(reported, "islands"))
    assert [team["team"] for team in flattered] == ["Soft", "Low"]
    assert hidden[0]["team"] == "Mid"


def test_the_spread_leaves_out_what_luck_adds():
    estimates = np.random.default_rng(0).normal(0, [[0.3], [0.4]], (2, 5000)).sum(axis=0)
    fit = {"teams": 5000, "components": 1, "one_scale": True, "bayesian": False}
    fit |= {"mean_square": np.mean(estimates**2), "mean_variance": 0.4**2}
    assert ability_spread(fit) == pytest.approx(0.3, abs=0.02)


@given(st.text() | st.sampled_from(["", ".", "..", "con", "COM1", "a/../..", "index.html"]))
def test_any_name_makes_a_plain_file_name(name):
    assert re.fullmatch(r"[a-z0-9_-]{1,70}", slug(name, 6))
    assert slug(name, 6) not in ("con", "com1")
    assert slug(name, 6) != slug(name + "/", 6)


def test_a_writer_waits_for_another_and_then_reads_the_newest_warehouse(own_project):
    with ThreadPoolExecutor() as pool:
        with locked(own_project.report):
            waiting = pool.submit(write_site, own_project.published, own_project.report)
            with pytest.raises(TimeoutError):
                waiting.result(0.3)
            write_to(own_project, "update meta.leagues set refreshed_at = '2031-05-04'")
        waiting.result()
    assert "4 May 2031" in page(own_project, "index.html")


def test_a_league_with_only_fixtures_says_why_it_has_no_page(reported):
    assert "No results yet, only 2 fixtures from 1 Mar 2024" in page(reported, "index.html")


def test_a_large_field_is_cut_and_says_so(reported, tmp_path, monkeypatch):
    small = {"TEAMS_LISTED": 4, "TEAMS_PICKED": 3, "TEAM_PAGES": 2, "GAMES_OF_A_TEAM": 5}
    for name, most in small.items():
        monkeypatch.setattr(limits, name, most)
    write_site(reported.published, tmp_path)
    assert "Only the first 4 teams are listed" in (tmp_path / "clubs/2023.html").read_text("utf-8")
    first, _ = tmp_path.glob("clubs/teams/*.html")
    assert "The last 5 of" in first.read_text("utf-8")
    assert_links_hold(tmp_path)


@pytest.mark.parametrize(
    ("days", "week"),
    [
        ([0, 3, 4, 7, 10, 11], [0, 3, 4]),  # Thursday, Sunday and Monday
        ([0, 3, 6, 7, 10], [0, 3, 6, 7]),  # last round's Monday, and all of the next round
        (range(30), range(7)),
        ([], []),
    ],
)
def test_a_week_of_games_does_not_cut_a_round(days, week):
    def dates(offsets):
        return [date(2025, 12, 1) + timedelta(offset) for offset in offsets]

    assert week_of(dates(days)) == dates(week)


def test_a_season_that_has_not_begun_shows_its_odds_but_no_places(tmp_path):
    fixtures = "2025,2025-04-01,AAA,New,,\n2025,2025-04-02,BBB,AAA,,\n"
    settings = CLUB + "simulate = { season = 2025, draws = 100 }\n"
    project = make_project(tmp_path, settings, {"club.csv": results() + fixtures})
    publish_directly(project)
    write_site(project.published, project.report)
    assert "The 2025 season" in page(project, "club/2024.html")
    assert "It has not begun" in page(project, "club/2024.html")
    assert "in the table" not in page(project, "club/teams/aaa*")
    assert "Top place, 2025" in page(project, "club/teams/aaa*")
    assert_links_hold(project.report)


def test_former_names_run_from_the_latest():
    path = [{"season": 1900 + n, "name": name} for n, name in enumerate("AABAACC")]
    assert former_names(path) == [("A", 1904), ("B", 1902), ("A", 1901)]


def test_real_seasons_carry_their_credit_and_their_oddities(shared, tmp_path):
    (tmp_path / "headtohead.toml").write_text(
        f"[leagues.mlb]\nsource = 'retrosheet'\npath = '{shared}/data/retrosheet'\n"
        "seasons = [2020, 2024]\n[leagues.college]\nsource = 'uscho'\n"
        f"path = '{shared}/data/uscho/wd1hockey_2024_2025.csv'\n"
    )
    project = Project.at(tmp_path)
    publish_directly(project)
    write_site(project.published, project.report)
    for name in ("index.html", "mlb/index.html", "mlb/2024.html"):
        assert "copyrighted by Retrosheet" in page(project, name)
    assert "<b>Los Angeles Dodgers</b>98 won, 64 lost" in page(project, "mlb/2024.html")
    assert "3 groups that never met" in page(project, "mlb/2020.html")
    assert "exhibition (14)" in page(project, "college/2024.html")


def test_a_baseline_scored_on_other_games_is_listed_apart(own_project, tmp_path):
    assert "not comparable" not in page(own_project, "clubs/2023.html")
    with duckdb.connect(own_project.published) as connection:
        connection.execute("""
            insert into marts.backtests
            select * replace ('market' as model, 7 as games, 0.1 as log_loss)
            from marts.backtests where model = 'elo'
        """)
    write_site(own_project.published, tmp_path / "site")
    text = (tmp_path / "site/clubs/2023.html").read_text("utf-8")
    assert text.index("classic chess") < text.index("only 7 of them") < text.index("Betting odds")
