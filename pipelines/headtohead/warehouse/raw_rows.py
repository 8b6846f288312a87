"""Each file's rows as they were read, kept so that an unchanged file is not read again.

A file is one compressed Arrow table in `staging.raw`, which is far quicker to store than
its rows would be. The staging SQL sees the files that it needs as `raw.SOURCE`.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from headtohead.sources.base import SourceFile
from headtohead.warehouse.database import identifier
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.steps import Columns, typed_columns

if TYPE_CHECKING:
    import pyarrow as pa

RAW = {"fingerprint": "varchar", "file_season": "integer", "arrow": "blob"}
ORIGIN = typed_columns(varchar="league source_file file_kind", integer="source_line file_season")


def read_and_keep(
    connection: DuckDBPyConnection, plan: LeaguePlan, files: Mapping[str, SourceFile]
) -> list[pa.Table]:
    """Read these files, given by fingerprint."""
    import pyarrow as pa

    def read(file: SourceFile) -> tuple[pa.Table, pa.Buffer]:
        rows = plan.source.read_games(file, plan.league)
        rows = with_origin(rows, plan.name, plan.label(file.path), file)
        packed = pa.BufferOutputStream()
        options = pa.ipc.IpcWriteOptions(compression="zstd", unify_dictionaries=True)
        with pa.ipc.new_stream(packed, rows.schema, options=options) as writer:
            writer.write_table(rows)
        return rows, packed.getvalue()

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        found = list(pool.map(read, files.values()))
    for rows, _ in found:
        if reading := (rows.schema.metadata or {}).get(b"reading"):
            plan.tell(reading.decode())
    columns = [
        pa.array(list(files), pa.string()),
        pa.array([file.season for file in files.values()], pa.int32()),
        pa.array([memoryview(packed) for _, packed in found], pa.large_binary()),
    ]
    connection.register("new_files", pa.table(columns, list(RAW)))
    connection.execute("insert into staging.raw from new_files")
    connection.unregister("new_files")
    return [rows for rows, _ in found]


def read_kept(connection: DuckDBPyConnection, condition: str) -> list[pa.Table]:
    import pyarrow as pa

    found = connection.execute(f"select arrow from staging.raw where {condition}").fetchall()
    return [pa.ipc.open_stream(packed).read_all() for (packed,) in found]


def with_origin(rows: pa.Table, league: str, label: str, file: SourceFile) -> pa.Table:
    import numpy as np
    import pyarrow as pa

    first = pa.array(np.zeros(len(rows), np.int8))
    for name, text in {"league": league, "source_file": label, "file_kind": file.kind}.items():
        rows = rows.append_column(name, pa.DictionaryArray.from_arrays(first, [text]))
    season = pa.scalar(file.season, pa.int32())
    return rows.append_column("file_season", pa.repeat(season, len(rows)))


@contextmanager
def raw_view(
    connection: DuckDBPyConnection, source: str, columns: Columns, tables: Sequence[pa.Table]
) -> Iterator[None]:
    """Offer these rows as `raw.SOURCE`, with NULL in any of its columns that no file has."""
    import pyarrow as pa

    nothing = pa.table({"league": pa.array([], pa.string())})
    rows = pa.concat_tables(tables, promote_options="default") if tables else nothing
    typed = ", ".join(
        f"{identifier(name) if name in rows.column_names else 'null'}::{kind} as {identifier(name)}"
        for name, kind in {**ORIGIN, **columns}.items()
    )
    connection.register("file_rows", rows)
    connection.execute("create schema if not exists raw")
    connection.execute(f"create view raw.{source} as select {typed} from file_rows")
    yield
    connection.execute(f"drop view raw.{source}")
    connection.unregister("file_rows")
