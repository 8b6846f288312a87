"""From a path, a stream or a DataFrame to a Sheet. The content shows the format."""

import gzip
import io
import math
import os
import re
import sys
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Protocol, TypeAlias

from headtohead.errors import HeadToHeadError, InputError
from headtohead.reader.formats.columnar import arrow_sheet, frame_sheet, parquet_sheet
from headtohead.reader.formats.delimited import SEPARATORS, delimited_sheet
from headtohead.reader.formats.pgn import pgn_sheet
from headtohead.reader.formats.records import json_sheet
from headtohead.reader.formats.sheets import HeaderTest, Sheet
from headtohead.reader.formats.workbooks import workbook_sheet
from headtohead.reader.limits import refuse_past_limit

if TYPE_CHECKING:
    import pandas as pd


class ArrowTable(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Source: TypeAlias = (
    "str | os.PathLike[str] | IO[Any] | pd.DataFrame | ArrowTable"
    " | Mapping[str, Any] | Sequence[Any]"
)

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]])')
_PGN_START = re.compile(r'^\[\w+\s+"', re.MULTILINE)


def open_sheet(
    source: Source,
    is_header: HeaderTest | None = None,
    sheet: str | None = None,
    separators: str = SEPARATORS,
) -> Sheet:
    if isinstance(source, str | os.PathLike):
        if source == "-":
            name = "standard input"
            return _file_sheet(
                name, _read_all(name, sys.stdin.buffer), is_header, sheet, separators
            )
        path = Path(source).expanduser()
        size = path.stat().st_size
        refuse_past_limit(str(path), size, "bytes")
        with path.open("rb") as stream:
            return _file_sheet(
                str(path), _read_all(str(path), stream, size), is_header, sheet, separators
            )
    if hasattr(type(source), "read"):
        name = str(getattr(source, "name", "the stream"))
        return _file_sheet(name, _read_all(name, source), is_header, sheet, separators)

    import pandas as pd

    if isinstance(source, pd.DataFrame):
        return frame_sheet("the DataFrame", source)
    if hasattr(source, "__arrow_c_stream__"):
        return arrow_sheet("the table", source)
    try:
        return frame_sheet("the data", pd.DataFrame(source))
    except (ValueError, TypeError) as error:
        raise HeadToHeadError(f"Give a path, an open file or a table: {error}") from None


def _file_sheet(
    name: str, data: bytes, is_header: HeaderTest | None, sheet: str | None, separators: str
) -> Sheet:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = _read_all(name, gzip.GzipFile(fileobj=io.BytesIO(data)))
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(name, None, f"is not a readable gzip file: {error}.") from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbook_sheet(name, data, is_header, sheet)
    if sheet is not None:
        raise InputError(name, None, "is not a workbook, so it has no sheet to choose.")
    if data.startswith(b"PAR1"):
        return parquet_sheet(name, data)
    encoding = _encoding(name, data)
    start = data[:1000].decode(encoding, "ignore")
    is_json, tag = _JSON_START.match(start), _PGN_START.search(start)
    if is_json or (tag and "," not in start[: tag.start()]):
        refuse_past_limit(name, len(data), "bytes of JSON or PGN")
        if is_json:
            return json_sheet(name, data.decode(encoding, "replace"))
        return pgn_sheet(name, io.TextIOWrapper(io.BytesIO(data), encoding, "replace"))
    return delimited_sheet(name, data, encoding, is_header, separators)


def _read_all(name: str, stream: Any, expected: int = 0) -> bytes:
    blocks, size = [], 0
    while block := stream.read(max(expected - size, 1 << 22)):
        blocks.append(block.encode(errors="replace") if isinstance(block, str) else block)
        size += len(blocks[-1])
        refuse_past_limit(name, size, "bytes")
    return b"".join(blocks)


def _encoding(name: str, data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Take the first that decodes. By its own ranking, a short file's "Köln" can become "KÃ¶ln".
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    possible = {encoding for match in matches for encoding in match.could_be_from_charset}
    if not possible:
        raise InputError(name, None, "is not text in UTF-8, UTF-16 or Windows-1252.")
    return min(possible, key=_ENCODINGS.index).replace("utf_8", "utf_8_sig")
