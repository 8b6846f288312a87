"""Putting the statistics' arrays into DuckDB's tables."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from headtohead.ratings.data.comparisons import Table
from headtohead.warehouse.database import literal


def insert(
    connection: DuckDBPyConnection, table: str, shared: Mapping[str, Any], rows: Table
) -> None:
    """Add rows by column name, each with the `shared` values too. NaN becomes NULL."""
    columns = {
        name: pa.array(list(values) if values.ndim > 1 else values, from_pandas=True)
        for name, values in rows.items()
    }
    constants = "".join(f", {literal(value)} as {name}" for name, value in shared.items())
    connection.register("new_rows", pa.table(columns))
    connection.execute(f"insert into {table} by name select *{constants} from new_rows")
    connection.unregister("new_rows")
