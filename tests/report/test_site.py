import re
import shutil
from dataclasses import replace

import duckdb
import numpy as np
import pytest
from typer.testing import CliRunner

from headtohead.cli.app import app
from headtohead.errors import HeadToHeadError
from headtohead.report.findings import schedule_effects
from headtohead.report.league_page import ability_spread
from headtohead.report.reading import League, read_seasons
from headtohead.report.site import write_site
from headtohead.settings.project import Project
from headtohead.warehouse.reading import open_warehouse
from report_leagues import SETTINGS, publish


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def page(project, pattern):
    (path,) = project.report.glob(pattern)
    return path.read_text("utf-8")


def latest_season(project, league):
    with open_warehouse(project.published) as connection:
        return read_seasons(connection, League(league, "", None))[0][-1]


def test_every_link_leads_to_a_file_inside_the_site(reported):
    pages = list(reported.report.rglob("*.html"))
    assert len(pages) == 9
    for path in pages:
        for link in re.findall(r'(?:href|src)="([^"#:]+)"', path.read_text("utf-8")):
            target = (path.parent / link).resolve()
            assert target.is_file()
            assert reported.report in target.parents


def test_nothing_is_redrawn_when_nothing_changed(own_project):
    files = list(own_project.report.rglob("*"))
    before = [path.stat().st_mtime_ns for path in files]
    site = write_site(own_project.published, own_project.report)
    assert (site.written, site.kept, site.removed) == (0, 9, 0)
    assert [path.stat().st_mtime_ns for path in files] == before


def test_a_new_result_redraws_its_season_and_gives_the_site_from_scratch(own_project, tmp_path):
    before = contents(own_project.report)
    with (own_project.folder / "clubs.csv").open("a") as file:
        file.write("2023,2023-06-19,Frome,Ashby,home\n")
    publish(own_project)
    write_site(own_project.published, own_project.report)
    after = contents(own_project.report)
    assert after["clubs/2023.html"] != before["clubs/2023.html"]
    assert after["islands/0.html"] == before["islands/0.html"]
    write_site(own_project.published, tmp_path / "fresh")
    assert after == contents(tmp_path / "fresh")


def test_a_later_refresh_keeps_the_seasons_pages(own_project):
    with duckdb.connect(own_project.published) as connection:
        connection.execute("update meta.leagues set refreshed_at = '2031-05-04 03:02'")
    assert write_site(own_project.published, own_project.report).written == 1
    assert "4 May 2031, 03:02 UTC" in page(own_project, "status.js")


def test_a_deleted_page_comes_back(own_project):
    (own_project.report / "clubs/2022.html").unlink()
    assert write_site(own_project.published, own_project.report).written == 1


def test_only_its_own_leftovers_are_removed(own_project):
    out = own_project.report
    (out / "islands/notes.html").write_text("mine")
    shutil.copy(out / "islands/0.html", out / "islands/saved.html")
    own_project.settings_file.write_text(SETTINGS.split("[leagues.islands]")[0], "utf-8")
    publish(own_project)
    assert write_site(own_project.published, out).removed == 4
    assert sorted(contents(out / "islands")) == ["notes.html", "saved.html"]
    assert sorted(path.name for path in out.iterdir() if path.is_dir()) == ["clubs", "islands"]


@pytest.mark.parametrize("name", ["index.html", "report.css", "clubs/2022.html", "clubs"])
def test_someone_elses_file_stops_it_before_anything_is_written(reported, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(HeadToHeadError, match=f"{name} is not part of a report"):
        write_site(reported.published, tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_the_command_prints_where_the_site_is(reported, tmp_path):
    result = CliRunner().invoke(app, ["-C", str(reported.folder), "report", "--out", str(tmp_path)])
    assert result.stdout == f"{tmp_path / 'index.html'}\n"
    assert "Wrote 9 pages, kept 0" in result.stderr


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
        ("No result yet for 10 games", "clubs/2023.html", "clubs/2022.html"),
    ],
)
def test_cautions_appear_where_they_apply(reported, caution, raised_on, absent_from):
    assert caution in page(reported, raised_on)
    assert caution not in page(reported, absent_from)


def test_the_schedule_lists_name_who_had_it_easy_and_hard(reported):
    flattered, hidden = schedule_effects(latest_season(reported, "islands"))
    assert [team["team"] for team in flattered] == ["Soft", "Low"]
    assert hidden[0]["team"] == "Mid"


def test_the_spread_leaves_out_what_luck_adds(reported):
    random = np.random.default_rng(0)
    estimates = random.normal(0, 0.3, 5000) + random.normal(0, 0.4, 5000)
    teams = [{"ability": ability, "se": 0.4} for ability in estimates]
    season = replace(latest_season(reported, "clubs"), rankings={"home": teams})
    assert ability_spread(season) == pytest.approx(0.3, abs=0.02)


def test_real_seasons_carry_their_credit_and_their_oddities(shared, tmp_path):
    (tmp_path / "headtohead.toml").write_text(
        f"[leagues.mlb]\nsource = 'retrosheet'\npath = '{shared}/data/retrosheet'\n"
        "seasons = [2020, 2024]\n[leagues.college]\nsource = 'uscho'\n"
        f"path = '{shared}/data/uscho/wd1hockey_2024_2025.csv'\n"
    )
    project = Project.at(tmp_path)
    publish(project)
    write_site(project.published, project.report)
    for name in ("index.html", "mlb/index.html", "mlb/2024.html"):
        assert "copyrighted by Retrosheet" in page(project, name)
    assert "<b>Los Angeles Dodgers</b>98–64" in page(project, "mlb/2024.html")
    assert "3 groups that never met" in page(project, "mlb/2020.html")
    assert "exhibition (14)" in page(project, "college/2024.html")
