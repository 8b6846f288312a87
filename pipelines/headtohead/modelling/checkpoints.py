"""A dynamic model's checkpoints as rows, so that later runs and forecasts need not redo history."""

from collections.abc import Sequence
from dataclasses import astuple, fields

import numpy as np
from duckdb import DuckDBPyConnection

from headtohead.ratings.data.comparisons import Table
from headtohead.ratings.dynamic import Checkpoint
from headtohead.warehouse.fingerprints import fingerprint

_FIELDS = [each.name for each in fields(Checkpoint)]


def checkpoint_rows(checkpoints: Sequence[Checkpoint]) -> Table:
    rows = np.array([astuple(each) for each in checkpoints], object).reshape(-1, len(_FIELDS))
    return dict(zip(_FIELDS, rows.T, strict=True)) | {"code": np.full(len(rows), _code(), object)}


def read_checkpoints(
    connection: DuckDBPyConnection, table: str, league: str, model: str
) -> list[Checkpoint]:
    """Give those that this version of the code made. An older warehouse has no such table."""
    tables = "select schema_name || '.' || table_name from duckdb_tables()"
    if (table,) not in connection.execute(tables).fetchall():
        return []
    query = f"select {', '.join(_FIELDS)} from {table} where (league, model, code) = (?, ?, ?)"
    return [
        Checkpoint(*row) for row in connection.execute(query, [league, model, _code()]).fetchall()
    ]


def _code() -> str:
    return fingerprint()
