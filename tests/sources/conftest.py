import time
from datetime import date
from types import SimpleNamespace

import duckdb
import pytest

from headtohead.locations import SQL_FOLDER
from headtohead.settings.league import League
from headtohead.sources import base, nhl, retrosheet, stats_api, transfers
from headtohead.sources.finding import find_files
from headtohead.sources.registry import SOURCES
from headtohead.warehouse.raw_rows import raw_view, with_origin
from mirror import serving


@pytest.fixture
def waits(monkeypatch):
    """The seconds that retries would have waited. Pauses between requests really pass."""
    skipped = []

    def sleep(seconds):
        (skipped.append if seconds >= 0.5 else time.sleep)(seconds)

    monkeypatch.setattr(transfers, "time", SimpleNamespace(sleep=sleep, monotonic=time.monotonic))
    return skipped


@pytest.fixture
def site(waits):
    with serving({}) as server:
        yield server


@pytest.fixture
def told():
    return []


@pytest.fixture
def today(monkeypatch):
    def set_to(*day):
        fixed = type("date", (date,), {"today": staticmethod(lambda: date(*day))})
        for module in (base, nhl, retrosheet, stats_api):
            monkeypatch.setattr(module, "date", fixed)

    return set_to


@pytest.fixture
def stage(tmp_path, told):
    """Take a league as far as its source's staging model, which is quicker than a whole run."""

    def staged(force=False, **settings):
        league = League.parse({"requests_per_second": 1000, **settings}, tmp_path)
        source = SOURCES[league.source]
        found = find_files(league, tmp_path / "downloads", force=force, tell=told.append)
        database = duckdb.connect(config={"threads": 1})
        tables = [
            with_origin(source.read_games(file, league), "x", file.path.name, file)
            for file in found.files
            if file.kind != "names"
        ]
        with raw_view(database, league.source, source.columns, tables):
            database.execute(f"create table kept as from raw.{league.source}")
        database.execute(f"create view raw.{league.source} as from kept")
        model = (SQL_FOLDER / "staging" / f"{league.source}.sql").read_text()

        def rows(columns, where="set_aside is null"):
            return database.sql(
                f"select {columns} from ({model}) where {where} order by all"
            ).fetchall()

        return SimpleNamespace(found=found, rows=rows)

    return staged
