import json
from contextlib import closing
from datetime import date

import pytest

from headtohead.demo import logs
from headtohead.demo.simulation import SPORTS, simulate_league
from headtohead.errors import HeadToHeadError
from headtohead.sources import http, transfers
from mirror import files_of, league_at, serving, zipped
from projects import CLUB, log, make_project, query, results, run, run_cleanly, tables

LOG = "gamelogs/gl2024.zip"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(transfers, "OUTAGE_WAITS", (0.01,) * 4)
    with serving({LOG: zipped("GL2024.TXT", log(2024)), "a.json": b"[1]"}) as server:
        yield server


@pytest.fixture
def publisher(site, tmp_path):
    with closing(http.Publisher(site.url, tmp_path / "cache", 1000)) as client:
        yield client


def fetch(publisher, address="a.json"):
    return publisher.fetch(address, lambda path: json.loads(path.read_bytes()))


def test_a_second_request_is_conditional_and_both_name_us(site, publisher):
    assert fetch(publisher).read_bytes() == fetch(publisher).read_bytes() == b"[1]"
    assert [request.status for request in site.seen] == [200, 304]
    assert all(request.headers["User-Agent"].startswith("headtohead/") for request in site.seen)


def test_a_retry_waits_as_long_as_the_server_asks(site, publisher):
    site.scripted["a.json"] = [(503, {}, b""), (429, {"Retry-After": 1}, b"")]
    assert fetch(publisher).read_bytes() == b"[1]"
    assert site.seen[2].at - site.seen[1].at >= 1


def test_requests_keep_to_the_rate(site, tmp_path):
    with closing(http.Publisher(site.url, tmp_path, 10)) as slow:
        for _ in range(5):
            fetch(slow)
    assert site.seen[-1].at - site.seen[0].at >= 0.3


@pytest.mark.parametrize(
    "replies",
    [
        [(200, {}, b"<html>Down for maintenance</html>")],
        [(200, {}, b"")],
        [(200, {"Content-Length": 100}, b"[2]")] * 5,
        [(500, {}, b"[2]")] * 5,
        [(404, {}, b"[2]")],
    ],
    ids=["a page", "empty", "cut short", "an outage", "withdrawn"],
)
def test_a_bad_reply_never_replaces_the_cached_copy(site, publisher, replies):
    copy = fetch(publisher)
    site.scripted["a.json"] = list(replies)
    with pytest.raises(HeadToHeadError, match=f"Could not download {site.url}/a.json"):
        fetch(publisher)
    assert copy.read_bytes() == b"[1]"
    assert not list(copy.parent.glob(".arriving*"))


def test_a_reply_past_the_limit_is_refused(site, publisher, monkeypatch):
    monkeypatch.setattr(transfers, "MOST_BYTES", 2**20)
    site.files["a.json"] = b" " * 2**21 + b"[]"
    with pytest.raises(HeadToHeadError, match="over the limit of 1 MB"):
        fetch(publisher)


def test_a_season_that_is_not_out_is_no_error_but_a_gap_is(site, tmp_path):
    project = make_project(tmp_path, league_at(site, "retrosheet", "2024-"))
    run_cleanly(project)
    assert query(project, "select season, played from meta.seasons") == [(2024, 60)]
    project = make_project(tmp_path, league_at(site, "retrosheet", "2023-"))
    assert "lacks the season 2023" in run(project).failure
    project = make_project(tmp_path, league_at(site, "retrosheet", date.today().year))
    assert run_cleanly(project).refreshed == {"league": "no season is out yet"}


def test_an_outage_keeps_that_league_and_refreshes_the_others(site, tmp_path):
    settings = CLUB + league_at(site, "retrosheet", 2024)
    project = make_project(tmp_path, settings, {"club.csv": results()})
    run_cleanly(project)
    before = tables(project, "league")
    site.scripted[LOG] = [(503, {}, b"")] * 5
    (tmp_path / "club.csv").write_text(results(games=50))
    assert "503" in run(project).failed["league"]
    assert tables(project, "league") == before
    assert query(project, "select played from meta.seasons where league = 'club'") == [(50,)]


def test_a_download_that_lost_its_games_is_held_back_until_accepted(site, tmp_path):
    project = make_project(tmp_path, league_at(site, "retrosheet", 2024))
    run_cleanly(project)
    site.files[LOG] = zipped("gl2024.txt", log(2024, games=30))
    for force in (False, True):
        assert "has 30 results, down from 60" in run(project, force=force).failure
    assert query(project, "select played from meta.seasons") == [(60,)]
    run_cleanly(project, accept_losses=True)
    assert query(project, "select played from meta.seasons") == [(30,)]


def test_finished_nhl_weeks_are_not_asked_for_again(site, tmp_path):
    logs.write_nhl(simulate_league(SPORTS["hockey"], 0), tmp_path / "site")
    site.files.update(files_of(tmp_path / "site"))
    site.files["v1/schedule/2024-11-01"] = site.files["v1/schedule/2024-10-29"]
    project = make_project(tmp_path, league_at(site, "nhl", 2024))
    run_cleanly(project)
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
    run_cleanly(project)
    assert query(project, "select season, games from meta.seasons") == [(2023, 144), (2024, 144)]
    assert ("Alderport Admirals",) in query(project, "select name from core.teams")
