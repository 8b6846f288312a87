"""What each column means. A name means the same in every table, unless the table says otherwise."""

import tomllib
from fnmatch import fnmatchcase
from functools import cache

from headtohead.locations import SQL_FOLDER


@cache
def _entries() -> dict[str, str]:
    files = sorted((SQL_FOLDER / "columns").glob("*.toml"))
    return {k: v for file in files for k, v in tomllib.loads(file.read_text("utf-8")).items()}


def meaning(table: str, column: str) -> str | None:
    entries = _entries()
    by_pattern = (text for key, text in entries.items() if "*" in key and fnmatchcase(column, key))
    return entries.get(f"{table}.{column}") or entries.get(column) or next(by_pattern, None)
