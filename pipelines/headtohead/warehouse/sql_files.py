"""A SQL file is one `select`. Its opening comment describes it, and its tables are its inputs."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import duckdb

from headtohead.warehouse.database import literal


@dataclass(frozen=True)
class SqlFile:
    sql: str
    description: str
    tables: tuple[str, ...]  # as schema.table; none if the SQL does not parse

    @classmethod
    def read(cls, path: Path) -> "SqlFile":
        sql = path.read_text(encoding="utf-8-sig", errors="replace")
        comment = re.findall(r"--\s*(.*)", re.split(r"\n(?!--)", f"\n{sql}")[0])
        parsed = _parser().execute(f"select json_serialize_sql({literal(sql)})").fetchall()[0][0]
        nodes: list[dict[str, Any]] = []
        json.loads(parsed, object_hook=nodes.append)
        tables = (
            f"{node['schema_name'] or 'main'}.{node['table_name']}".lower()
            for node in nodes
            if node.get("type") == "BASE_TABLE"
        )
        return cls(sql, " ".join(comment), tuple(dict.fromkeys(tables)))


@cache
def _parser() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config={"threads": 1})
