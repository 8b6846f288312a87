import json
import logging
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headtohead.errors import HeadToHeadError
from headtohead.settings.addresses import safe_url
from headtohead.settings.league import League
from headtohead.sources import http, transfers

SECRET = "s3cr3t-word"


@pytest.fixture(autouse=True)
def _file(site):
    site.files["a.json"] = b"[1]"


@pytest.fixture
def publisher(site, tmp_path, told):
    with closing(http.Publisher(site.url, tmp_path / "cache", 1000, tell=told.append)) as client:
        yield client


def fetch(publisher, address="a.json"):
    return publisher.fetch(address, lambda path: json.loads(path.read_bytes()))


def test_a_second_request_is_conditional_and_both_name_us(site, publisher):
    assert fetch(publisher).read_bytes() == fetch(publisher).read_bytes() == b"[1]"
    assert [request.status for request in site.seen] == [200, 304]
    assert all(request.headers["User-Agent"].startswith("headtohead/") for request in site.seen)


def test_a_retry_waits_as_long_as_the_server_asks(site, publisher, waits):
    site.scripted["a.json"] = [(503, {}, b""), (429, {"Retry-After": 100}, b"")]
    assert fetch(publisher).read_bytes() == b"[1]"
    assert waits == [0.5, 100]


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


def test_a_rate_limit_is_waited_out_for_minutes_and_slows_the_pace(site, publisher, waits, told):
    site.scripted["a.json"] = [(429, {}, b"")] * 5
    assert fetch(publisher).read_bytes() == b"[1]"
    assert waits == [15, 30, 60, 120, 240]
    assert f"{site.url}/a.json: the server answered 429 Too Many Requests. Waiting 15 s" in told[0]
    assert site.seen[-1].at - site.seen[-2].at > 0.02


@pytest.mark.parametrize("replies", [[(429, {}, b"")] * 6, [(429, {"Retry-After": 3600}, b"")]])
def test_a_block_that_lasts_says_that_a_rerun_resumes(site, publisher, replies):
    site.scripted["a.json"] = list(replies)
    with pytest.raises(HeadToHeadError, match=r"429 .* running again resumes"):
        fetch(publisher)


@pytest.mark.parametrize(
    "start",
    [b"X-Slow: ", b"\r\n", b"Content-Length: 999999\r\n\r\n" + b" " * 400_000],
    ids=["in the headers", "in the body", "after a burst"],
)
def test_a_reply_that_drips_times_out(site, publisher, monkeypatch, start):
    def drip(stream):
        stream.write(start)
        for _ in range(300):
            stream.write(b" ")
            time.sleep(0.01)

    monkeypatch.setattr(transfers, "STALL_SECONDS", 0.1)
    site.scripted["a.json"] = [(200, {}, drip)] * 2
    with pytest.raises(HeadToHeadError, match="the reply brought under 300 kB"):
        fetch(publisher)


def test_a_slow_reply_that_keeps_coming_is_waited_for(site, publisher, monkeypatch):
    def trickle(stream):
        stream.write(b"Content-Length: 6000002\r\n\r\n")
        for _ in range(15):
            stream.write(b" " * 400_000)
            time.sleep(0.05)
        stream.write(b"[]")

    monkeypatch.setattr(transfers, "STALL_SECONDS", 0.5)
    site.scripted["a.json"] = [(200, {}, trickle)]
    assert fetch(publisher).stat().st_size == 6_000_002


@pytest.mark.parametrize("cuts", [1, 2])
def test_a_reply_cut_with_no_length_is_not_kept(site, publisher, cuts):
    site.files["a.csv"] = b"1\n2\n"
    publisher.fetch("a.csv", str)
    tag = publisher.saved("a.csv").conditions["If-None-Match"]
    publisher.saved("a.csv").path.unlink()
    site.scripted["a.csv"] = [(200, {"Content-Length": None, "ETag": tag}, b"1\n")] * cuts
    for _ in range(cuts):
        copy = publisher.fetch("a.csv", str)
    assert copy.read_bytes() == b"1\n2\n"


def test_force_and_a_damaged_copy_ask_afresh(site, publisher, tmp_path):
    fetch(publisher).write_bytes(b"[")
    assert fetch(publisher).read_bytes() == b"[1]"
    with closing(http.Publisher(site.url, tmp_path / "cache", 1000, force=True)) as forced:
        fetch(forced)
    assert [request.status for request in site.seen] == [200, 200, 200]


def test_clients_that_share_a_cache_never_see_half_a_file(site, tmp_path):
    versions = [json.dumps([number] * 20_000).encode() for number in range(2)]
    site.scripted["a.json"] = [(200, {}, body) for body in versions * 20]

    def download(_):
        with closing(http.Publisher(site.url, tmp_path, 1000)) as client:
            return {fetch(client).read_bytes() for _ in range(10)}

    with ThreadPoolExecutor(4) as pool:
        assert set().union(*pool.map(download, range(4))) <= set(versions)


def test_addresses_that_end_alike_have_their_own_copies(site, publisher):
    site.files |= {"1/E0.csv": b"1", "2/E0.csv": b"2", "2/E0.csv?sheet=3": b"3"}
    copies = [publisher.fetch_url(f"{site.url}/{path}", str) for path in list(site.files)[1:]]
    assert [(copy.name, copy.read_text()) for copy in copies] == [("E0.csv", n) for n in "123"]


@pytest.mark.parametrize(
    "replies",
    [
        [(503, {}, b"")] * 5,
        [(403, {}, b"")],
        [(302, {"Location": f"nowhere://x/?token={SECRET}"}, b"")] * 5,
        [(200, {"Content-Length": 99}, b"[")] * 5,
        [(200, {}, f"There is no page for {SECRET}".encode())],
    ],
    ids=["outage", "forbidden", "bad redirect", "cut", "echo"],
)
def test_a_secret_reaches_the_server_and_nothing_else(site, tmp_path, told, caplog, replies):
    def refuse(path):
        raise ValueError(path.read_text())

    caplog.set_level(logging.DEBUG)
    url = site.url.replace("//", f"//ann:{SECRET}@") + f"/logs?token={SECRET}"
    site.scripted[f"logs/a.json?token={SECRET}"] = list(replies)
    client = http.Publisher(url, tmp_path, 1000, tell=told.append)
    with closing(client), pytest.raises(HeadToHeadError, match="/logs/a") as raised:
        client.fetch("a.json", refuse)
    assert site.seen[0].headers["Authorization"].startswith("Basic ")
    assert raised.value.__context__ is None
    said = [
        traceback.format_exception(raised.value),
        told,
        caplog.text,
        client.origins,
        str(client),
    ]
    assert "GET /logs/a.json" in caplog.text
    assert SECRET not in repr([said, list(tmp_path.rglob("*"))])


@pytest.mark.parametrize(
    ("url", "safe"),
    [
        ("https://ann:p@ss@example.org:8443/logs", "https://example.org:8443/logs"),
        ("https://token@example.org/a.csv?key=1#more", "https://example.org/a.csv?***"),
        ("https://example.org/d/2PACX-1vQx7Lm9TzK4wRb8N/pub", "https://example.org/d/***/pub"),
        ("https://example.org/a@main/premier_league_2023_24.csv", None),
    ],
)
def test_the_safe_form_of_an_address(url, safe):
    assert safe_url(url) == (safe or url)


@given(st.text("1a:/@?#[ %", max_size=4))
def test_a_password_is_hidden_or_its_address_is_refused(odd):
    url = f"https://ann:{odd}{SECRET}@example.org/logs"
    try:
        league = League.parse({"source": "nhl", "url": url})
        shown = repr(league) + safe_url(league.url)
    except HeadToHeadError as error:
        shown = str(error)
    assert SECRET not in shown
