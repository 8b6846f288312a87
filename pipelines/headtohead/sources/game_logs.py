"""The format of Retrosheet's game logs and schedules, as its `glfields.txt` gives it."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from headtohead.errors import InputError
from headtohead.sources.base import SourceFile

if TYPE_CHECKING:
    import pyarrow as pa
    from numpy.typing import ArrayLike

MOST_BYTES = 100 * 2**20  # a season is under 3 MB
PADDING = b" \t\r\n\x1a"  # old logs end with DOS's end-of-file mark

# The number of fields in a row, and the ones we use, counted from 1 as Retrosheet does.
LOG = 161, {
    "date": 1, "number": 2, "away": 4, "home": 7, "away_score": 10, "home_score": 11,
    "completion": 14, "forfeit": 15, "park": 17,
}  # fmt: skip
FIXTURES = 13, {"date": 1, "number": 2, "away": 4, "home": 7, "park": 11}

# The visitor's figures. The home side's come 28 fields later.
BOX_SCORE = {
    "at_bats": 22, "hits": 23, "doubles": 24, "triples": 25, "home_runs": 26, "hit_by_pitch": 30,
    "walks": 31, "strikeouts": 33, "stolen_bases": 34, "left_on_base": 38, "errors": 46,
}  # fmt: skip
BASES = {"hits": 1, "doubles": 1, "triples": 2, "home_runs": 3}  # a hit counts the first base
DETAILS = {
    "away_pitcher": 102, "away_pitcher_name": 103, "home_pitcher": 104, "home_pitcher_name": 105,
    **{f"away_{name}": field for name, field in BOX_SCORE.items()},
    **{f"home_{name}": field + 28 for name, field in BOX_SCORE.items()},
}  # fmt: skip

# Every other season since 1871 ran to 25 September, and since 1998 had 2,426 games or more.
THIRTY_CLUBS = 1998
EARLY_ENDS = {1918: "0902", 1994: "0811"}
SHORT_SEASONS = {2020: 898}
MAJOR_LEAGUE = re.compile(rb',"?(?:NL|AL|NA|AA|UA|PL|FL)"?,')
DATE = re.compile(rb'"?\d{4}(\d{4})')


def text_of(path: Path) -> bytes:
    if path.suffix.lower() != ".zip":
        return path.read_bytes().rstrip(PADDING)
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                member
                for member in archive.infolist()
                if not member.is_dir() and not Path(member.filename).name.startswith(".")
            ]
            if len(members) != 1:
                raise InputError(path, None, f"it holds {len(members)} files, not one log.")
            if members[0].file_size > MOST_BYTES:
                raise InputError(path, None, f"it unpacks to over {MOST_BYTES >> 20} MB.")
            return archive.read(members[0]).rstrip(PADDING)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(path, None, f"it is not a whole zip file: {error}.") from None


def is_partial(season: int, last_day: str, games: int) -> bool:
    """Whether a regular season that ends on `last_day` (mmdd) lacks some of its games."""
    too_few = season >= THIRTY_CLUBS and games < SHORT_SEASONS.get(season, 2425)
    return too_few or last_day < EARLY_ENDS.get(season, "0925")


def stops_short(season: int, text: bytes) -> bool:
    """Whether a log is incomplete. Only the major leagues' calendar is known."""
    last_day = DATE.match(text, text.rfind(b"\n") + 1)
    if not last_day or not MAJOR_LEAGUE.search(text[:40]):
        return False
    games = text.count(b"\n") + 1 if season >= THIRTY_CLUBS else 0  # counting takes time
    return is_partial(season, last_day[1].decode(), games)


def read_rows(file: SourceFile, details: Sequence[str] = ()) -> pa.Table:
    """The rows of a log or a schedule, with a map of the `details` asked for."""
    import numpy as np
    import pyarrow as pa

    text = text_of(file.path)
    width, fields = FIXTURES if file.kind == "fixtures" else LOG
    extra = {} if file.kind == "fixtures" else _fields_of(details)
    whole = read_fields(file.path, text, width, fields | extra)
    rows = whole.select(list(fields))
    rows = rows.append_column("source_line", _integers(np.arange(1, len(rows) + 1)))
    if file.kind == "regular" and file.season and stops_short(file.season, text):
        rows = rows.append_column("partial", pa.repeat(True, len(rows)))
    if details:
        known = {name: _detail(whole, name) for name in details} if extra else {}
        rows = with_details(rows, details, known)
    return rows


def read_fields(path: Path, text: bytes, width: int, fields: Mapping[str, int]) -> pa.Table:
    """Arrow skips the unused fields three times as fast as DuckDB, and counts lines."""
    import pyarrow as pa
    from pyarrow import csv

    if not text:
        raise InputError(path, None, "it is empty.")
    names = {position: name for name, position in fields.items()}
    if any(name.endswith("_name") for name in fields):
        text = text.decode(errors="replace").encode()  # a name need not be in UTF-8
    try:
        return csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(
                column_names=[names.get(n, str(n)) for n in range(1, width + 1)],
                use_threads=False,
                block_size=2**22,
            ),
            csv.ParseOptions(ignore_empty_lines=False),
            csv.ConvertOptions(
                include_columns=list(fields), column_types=dict.fromkeys(fields, pa.string())
            ),
        )
    except pa.ArrowInvalid as error:
        fault = re.search(r"Row #(\d+): (?:Expected \d+ columns, got (\d+))?", str(error))
        cause = f"it has {fault[2]} fields, not {width}." if fault and fault[2] else str(error)
        raise InputError(path, int(fault[1]) if fault else None, cause) from None


def with_details(rows: pa.Table, names: Sequence[str], known: Mapping[str, pa.Array]) -> pa.Table:
    """Add the map `details`. Every row has every name, with NULL for those not `known`."""
    import numpy as np
    import pyarrow as pa

    count, width = len(rows), len(names)
    by_name = pa.concat_arrays([known.get(name, pa.nulls(count, pa.string())) for name in names])
    details = pa.MapArray.from_arrays(
        _integers(np.arange(count + 1) * width),
        pa.array(names).take(np.tile(np.arange(width), count)),
        by_name.take(np.arange(count * width).reshape(width, count).T.ravel()),
    )
    return rows.append_column("details", details)


def _parts_of(detail: str) -> dict[str, int]:
    """The fields that add up to a figure, with their weights."""
    side, _, name = detail.partition("_")
    if name == "total_bases":
        return {f"{side}_{part}": weight for part, weight in BASES.items()}
    return {detail: 1}


def _fields_of(details: Sequence[str]) -> dict[str, int]:
    return {part: DETAILS[part] for name in details for part in _parts_of(name) if part in DETAILS}


def _detail(rows: pa.Table, name: str) -> pa.Array:
    """Old logs mark what is not known with a blank, -1 or "(none)"."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if "pitcher" in name:
        cells = rows[name].combine_chunks()
        return pc.if_else(pc.is_in(cells, pa.array(["", "(none)", "(unknown)"])), None, cells)
    total = pa.scalar(0)
    for part, weight in _parts_of(name).items():
        cells = rows[part].combine_chunks()
        figures = pc.if_else(pc.ascii_is_decimal(cells), cells, None).cast(pa.int64())
        total = pc.add(total, pc.multiply(figures, weight))
    return total.cast(pa.string())


def _integers(values: ArrayLike) -> pa.Array:
    """Built from a buffer, because `pa.array` would import pandas."""
    import numpy as np
    import pyarrow as pa

    numbers = np.asarray(values, np.int32)
    return pa.Array.from_buffers(pa.int32(), len(numbers), [None, pa.py_buffer(numbers)])
