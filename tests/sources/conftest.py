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
        origin = {"league": "text", "source_file": "text", "source_line": "int"}
        columns = origin | {"file_kind": "text", "file_season": "int"} | source.columns
        database = duckdb.connect(config={"threads": 1})
        declared = ", ".join(f'"{name}" {kind}' for name, kind in columns.items())
        database.execute(f"create schema raw; create table raw.{league.source} ({declared})")
        for file in (file for file in found.files if file.kind != "names"):
            database.register("rows", source.read_games(file, league))
            database.execute(
                f"""insert into raw.{league.source} by name
                select *, 'x' as league, ? as source_file, ? as file_kind, ? as file_season
                from rows""",
                [file.path.name, file.kind, file.season],
            )
        model = (SQL_FOLDER / "staging" / f"{league.source}.sql").read_text()

        def rows(columns, where="set_aside is null"):
            return database.sql(
                f"select {columns} from ({model}) where {where} order by all"
            ).fetchall()

        return SimpleNamespace(found=found, rows=rows)

    return staged
