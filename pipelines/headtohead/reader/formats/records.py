"""JSON and JSON Lines."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np

from headtohead.errors import InputError
from headtohead.reader.formats.sheets import Loaded, Sheet
from headtohead.reader.values.cells import Cells, text

_NEXT_DOCUMENT = re.compile(r"\}[ \t]*\n\s*\{")  # with no comma between
_NESTING = 4  # objects nested deeper do not become columns

_TABLES = ("games", "matches", "results", "data", "fixtures", "response", "rounds")

Path = tuple[str, ...]


def json_sheet(source: str, document: str) -> Sheet:
    """Make a row of each object. A nested key gives a header such as "home.name"."""
    numbers, records = _documents(source, document)
    unit = "line"
    if len(records) == 1:
        records, unit = _ungrouped(_records(source, records[0])), "record"
        numbers = list(range(1, len(records) + 1))
    for number, record in zip(numbers, records, strict=True):
        if not isinstance(record, dict):
            raise InputError(f"{source}, {unit} {number}", None, "is not a JSON object.")
    columns = {text(".".join(path)): column for path, column in _columns(records, ())}
    return listed_sheet(source, columns, numbers, unit)


def listed_sheet(source: str, columns: dict[str, list[Any]], lines: list[int], unit: str) -> Sheet:
    values = list(columns.values())

    def load(positions: Sequence[int], keys: Collection[int]) -> Loaded:
        spelled = ((v if isinstance(v, str) else text(v) for v in values[i]) for i in positions)
        return [Cells.of(column) for column in spelled], np.array(lines, np.int32)

    return Sheet(
        source, list(columns), lambda position, count: values[position][:count], load, unit
    )


def _documents(source: str, content: str) -> tuple[list[int], list[Any]]:
    """Parse one JSON document, or one on each line. Return their line numbers too."""
    content = content.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not _NEXT_DOCUMENT.search(content):
        return [1], [_parse(source, content)]
    lines = content.split("\n")
    numbers = [number for number, line in enumerate(lines, 1) if line.strip()]
    try:  # one call for all the lines is much the quickest
        parsed = json.loads(f"[{','.join(lines[number - 1] for number in numbers)}]")
    except (RecursionError, ValueError):
        parsed = []
    if len(parsed) != len(numbers):
        parsed = [_parse(source, lines[number - 1], number) for number in numbers]
    return numbers, parsed


def _parse(source: str, document: str, line: int = 1) -> Any:
    try:
        return json.loads(document)
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON: {error.msg}."
        raise InputError(source, line + error.lineno - 1, cause) from None
    except (RecursionError, ValueError):
        raise InputError(source, line, "is nested too deeply, or has too long a number.") from None


def _records(source: str, value: Any) -> list[Any]:
    """Find the rows in the shapes that programs write a table in."""
    if isinstance(value, list):
        if value and all(isinstance(row, list) for row in value):
            return [dict(zip(map(text, value[0]), row, strict=False)) for row in value[1:]]
        return value
    if not isinstance(value, dict) or not value:
        return [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return _records(source, [value["columns"], *value["data"]])
    lists = {key: item for key, item in value.items() if isinstance(item, list) and item}
    tables = [key for key, item in lists.items() if isinstance(item[0], dict)]
    named = [key for key in tables if key.lower() in _TABLES]
    if len(named or tables) == 1:
        return lists[(named or tables)[0]]
    if tables:
        raise InputError(source, None, f"holds several tables: {', '.join(tables)}. Keep one.")
    if len(lists) == len(value) and len(set(map(len, lists.values()))) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if all(isinstance(item, dict) for item in value.values()):
        if all(key.isdigit() for key in value):
            return list(value.values())
        labels = dict.fromkeys(label for item in value.values() for label in item)
        return [{key: item.get(label) for key, item in value.items()} for label in labels]
    return [value]


def _ungrouped(records: list[Any]) -> list[Any]:
    """List the games of each round or day, where a file groups them so."""
    for key in ("games", "matches"):
        if all(isinstance(each, dict) and isinstance(each.get(key), list) for each in records):
            games = [(group, game) for group in records for game in group[key]]
            if all(isinstance(game, dict) for _, game in games):
                return [
                    {"round": group.get("name"), "date": group.get("date"), **game}
                    for group, game in games
                ]
    return records


def _columns(records: list[dict[str, Any]], path: Path) -> Iterator[tuple[Path, list[Any]]]:
    keys = dict.fromkeys(key for shape in dict.fromkeys(map(tuple, records)) for key in shape)
    # Keys that hardly any record has are data, such as ids, and would cost a column each.
    if len(keys) > 1000:
        keys = dict.fromkeys(records[0])
    for key in keys:
        column = [record.get(key) for record in records]
        kinds = set(map(type, column))
        if list in kinds:
            column = [_score(value) for value in column]
        if dict not in kinds:
            yield (*path, key), column
        elif len(path) < _NESTING:
            # Among scores such as {"ht": [0, 0], "ft": [1, 0]}, a bare one is the full-time score.
            inner = [
                value if isinstance(value, dict) else {"ft": value} if list in kinds else {}
                for value in column
            ]
            yield from _columns(inner, (*path, key))


def _score(value: Any) -> Any:
    """Spell [2, 1] as 2-1."""
    if isinstance(value, list) and len(value) == 2 and all(text(n).isdigit() for n in value):
        return "-".join(map(text, value))
    return None if value in ([], [None, None]) else value
