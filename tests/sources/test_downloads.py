import gzip
import re
from datetime import date

import pytest

from headtohead.demo import logs
from headtohead.demo.simulation import SPORTS, simulate_league
from headtohead.errors import HeadToHeadError
from headtohead.sources.nflverse import GAMES, TEAMS
from headtohead.sources.retrosheet import POSTSEASON
from mirror import files_of, league_at, refusal, zipped
from projects import (
    CLUB,
    log,
    log_row,
    make_project,
    publish_directly,
    query,
    results,
    run,
    run_cleanly,
    tables,
)

LOG, NAMES = "gamelogs/gl2024.zip", "CurrentNames.csv"
ODD_ANSWERS = [
    (404, {}, b""),
    (403, {}, b""),
    (429, {}, b""),
    (500, {}, b""),
    (200, {}, b"<html>Sorry</html>"),
    (200, {}, b'{"gameWeek": [], "regularSeasonStartDate": 7}'),
]


@pytest.fixture(autouse=True)
def _log(site):
    site.files[LOG] = zipped("GL2024.TXT", log(2024))


@pytest.fixture
def hockey(site, tmp_path):
    logs.write_nhl(simulate_league(SPORTS["hockey"], 0), tmp_path / "site")
    site.files.update(files_of(tmp_path / "site"))
    site.files["v1/schedule/2024-11-01"] = site.files["v1/schedule/2024-10-29"]


@pytest.fixture
def football(site, tmp_path):
    logs.write_nflverse(simulate_league(SPORTS["football"], 0), tmp_path / "site")
    site.files.update(files_of(tmp_path / "site"))


def test_a_season_that_is_not_out_is_no_error_but_a_gap_is(site, tmp_path):
    project = make_project(tmp_path, league_at(site, "retrosheet", "2024-"))
    publish_directly(project)
    assert query(project, "select season, played from meta.seasons") == [(2024, 60)]
    project = make_project(tmp_path, league_at(site, "retrosheet", "2023-"))
    assert "lacks the season 2023" in refusal(project)
    project = make_project(tmp_path, league_at(site, "retrosheet", date.today().year))
    assert "no games" in publish_directly(project)[-1]


def test_an_outage_keeps_that_league_and_refreshes_the_others(site, tmp_path):
    settings = CLUB + league_at(site, "retrosheet", 2024)
    project = make_project(tmp_path, settings, {"club.csv": results()})
    publish_directly(project)
    before = tables(project, "league")
    site.scripted[LOG] = [(503, {}, b"")] * 5
    (tmp_path / "club.csv").write_text(results(games=50))
    assert "503" in run(project).failed["league"]
    assert tables(project, "league") == before
    assert query(project, "select played from meta.seasons where league = 'club'") == [(50,)]


def test_a_download_that_lost_its_games_is_held_back_until_accepted(site, tmp_path):
    project = make_project(tmp_path, league_at(site, "retrosheet", 2024))
    publish_directly(project)
    site.files[LOG] = zipped("gl2024.txt", log(2024, games=30))
    assert re.search("has 30 results.*, down from 60", refusal(project))
    assert "down from 60" in run(project, force=True).failure
    assert "If-None-Match" not in [seen for seen in site.seen if seen.path == LOG][-1].headers
    assert query(project, "select played from meta.seasons") == [(60,)]
    run_cleanly(project, accept_losses=True)
    assert query(project, "select played from meta.seasons") == [(30,)]


def test_finished_nhl_weeks_are_not_asked_for_again(site, hockey, tmp_path):
    project = make_project(tmp_path, league_at(site, "nhl", 2024))
    publish_directly(project)
    assert query(project, "select games, played from meta.seasons") == [(350, 275)]
    site.seen.clear()
    assert run_cleanly(project).unchanged == ["league"]
    assert [request.path for request in site.seen] == [
        path for path, body in sorted(site.files.items()) if b'"FUT"' in body
    ]


def test_nflverse_is_followed_through_its_redirect(site, tmp_path):
    logs.write_nflverse(simulate_league(SPORTS["football"], 0), tmp_path / "site")
    site.files.update({f"cdn/{path}": body for path, body in files_of(tmp_path / "site").items()})
    for path in files_of(tmp_path / "site"):
        site.scripted[path] = [(302, {"Location": f"/cdn/{path}"}, b"")]
    project = make_project(tmp_path, league_at(site, "nflverse", "2023-"))
    publish_directly(project)
    assert query(project, "select season, games from meta.seasons") == [(2023, 144), (2024, 144)]
    assert ("Alderport Admirals",) in query(project, "select name from core.teams")


def test_nflverse_takes_whichever_form_of_its_file_is_there(site, football, stage):
    def games():
        return stage(source="nflverse", url=site.url).rows("game_id, home_score, overtime")

    before, text = games(), site.files.pop(GAMES)
    with pytest.raises(HeadToHeadError, match=r"games\.csv: the server answered 404"):
        games()
    site.files[f"{GAMES}.gz"] = gzip.compress(text)
    assert games() == before
    site.files = {GAMES: text}
    assert games() == before


@pytest.mark.parametrize("answer", ODD_ANSWERS)
@pytest.mark.parametrize(("source", "names"), [("nflverse", TEAMS), ("retrosheet", NAMES)])
def test_a_league_outlasts_its_file_of_names(site, football, stage, source, names, answer):
    def found():
        return stage(source=source, url=site.url, seasons=2024).found

    site.files[NAMES] = b"AAA,AAA,AL,,New,Town,,4/1/2000,,,\n"
    site.scripted[names] = [answer] * 6
    assert "names" not in [file.kind for file in found().files]
    site.scripted.clear()
    whole = found()
    site.scripted[names] = [answer] * 6
    after = found()
    assert (after.files, whole.warnings) == (whole.files, [])
    assert "The earlier copy is used" in after.warnings[0]


@pytest.mark.parametrize("answer", ODD_ANSWERS)
def test_no_answer_about_a_future_season_fails_a_league(site, hockey, stage, today, waits, answer):
    today(2025, 7, 15)
    site.files |= {f"gamelogs/{name}.zip": site.files[LOG] for name in POSTSEASON}
    site.files[NAMES] = b"AAA,AAA,AL,,New,Town,,4/1/2000,,,\n"
    site.scripted["schedule/2025SKED.zip"] = [(404, {}, b"")]
    site.otherwise = answer
    for source in ("nhl", "retrosheet"):
        files = stage(source=source, url=site.url, seasons="2024-").found.files
        assert {file.season for file in files} - {None} == {2024}
    assert "v1/schedule/2025-11-01" in [request.path for request in site.seen]
    assert not waits


def test_an_nhl_season_that_is_announced_but_not_served_is_left_out(site, hockey, stage, today):
    today(2025, 7, 15)
    site.files["v1/schedule/2025-11-01"] = b'{"gameWeek":[],"regularSeasonStartDate":"2025-10-07"}'
    assert stage(source="nhl", url=site.url, seasons="2024-").rows("distinct season") == [(2024,)]
    today(2025, 12, 1)
    with pytest.raises(HeadToHeadError, match="lacks the week from 2025-10-07"):
        stage(source="nhl", url=site.url, seasons="2024-")


def test_an_nhl_season_that_has_begun_is_missed_aloud(site, hockey, stage, today):
    today(2026, 3, 1)
    site.otherwise = 400, {}, b""
    found = stage(source="nhl", url=site.url, seasons="2024-").found
    assert found.warnings == ["The NHL gave no schedule for 2025."]
    site.otherwise = 503, {}, b""
    with pytest.raises(HeadToHeadError, match="503"):
        stage(source="nhl", url=site.url, seasons="2024-")


def test_a_blocked_nhl_download_resumes_and_force_starts_again(site, hockey, stage):
    def asked(**options):
        site.seen.clear()
        stage(source="nhl", url=site.url, seasons=2024, **options)
        return [request.path for request in site.seen]

    site.scripted["v1/schedule/2024-12-03"] = [(429, {}, b"")] * 6
    with pytest.raises(HeadToHeadError, match="running again resumes"):
        asked()
    assert asked()[0] == "v1/schedule/2024-12-03"
    assert "v1/schedule/2024-10-08" in asked(force=True)


def test_a_postseason_may_lose_no_game(site, tmp_path):
    series = [log_row(f"202410{day}", "AAA", "BBB", 2, 1) for day in range(10, 30)]
    site.files["gamelogs/gldv.zip"] = zipped("gldv.txt", "".join(series[:18]))
    site.files["gamelogs/glws.zip"] = zipped("glws.txt", "".join(series[18:]))
    project = make_project(tmp_path, league_at(site, "retrosheet", 2024))
    publish_directly(project)
    site.files["gamelogs/glws.zip"] = zipped("glws.txt", series[18])
    assert "19 results in the postseason, down from 20" in refusal(project)
