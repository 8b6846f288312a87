"""Running out of memory or disk ends in one plain sentence, whichever library noticed."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from headtohead.errors import InputError, plain_cause
from headtohead.warehouse import staging
from projects import results, run, tables


def fill_duckdb():
    with duckdb.connect(config={"memory_limit": "10MB", "temp_directory": ""}) as connection:
        connection.execute("select list(range) from range(50000000)").fetchall()


def fill_sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("pragma max_page_count = 2")
        connection.execute("create table big as select zeroblob(100000)")


@pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full")
@pytest.mark.parametrize(
    ("exhaust", "raised", "cause"),
    [
        (lambda: np.empty(2**58, np.int8), MemoryError, "not enough memory"),
        (lambda: pa.allocate_buffer(2**58), MemoryError, "not enough memory"),
        (fill_duckdb, duckdb.Error, "not enough memory"),
        (fill_sqlite, sqlite3.Error, "disk is full"),
        (lambda: Path("/dev/full").write_text("x"), OSError, "disk is full"),
    ],
)
def test_each_librarys_error_is_recognised(exhaust, raised, cause):
    with pytest.raises(raised) as caught:
        exhaust()
    assert cause in plain_cause(caught.value)


def test_users_own_words_are_not_taken_for_a_shortage():
    with pytest.raises(duckdb.Error) as caught:
        duckdb.sql("select 'out of memory' from nowhere")
    assert plain_cause(caught.value) is None
    assert plain_cause(InputError("games.csv", 2, '"Out of Memory" is no result.')) is None


def test_a_step_that_runs_out_of_memory_says_so_and_publishes_nothing(project, monkeypatch):
    before = tables(project)
    (project.folder / "club.csv").write_text(results(games=50))
    monkeypatch.setattr(staging, "read_and_keep", lambda *_: np.empty(2**58, np.int8))
    assert run(project, "club").failed == {"club": "There is not enough memory for this."}
    assert tables(project) == before
