"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib

from headtohead.errors import InputError, suggestion
from headtohead.reader.formats.sheets import HeaderTest, Line, Sheet, find_top, grid_sheet
from headtohead.reader.limits import refuse_past_limit
from headtohead.reader.values.cells import fold, quoted, text

_LAST_CELL = re.compile(rb'<dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]{1,9})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*>')
_SMALL = 2_000_000  # cells, which load in about a second
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, UnicodeError)


def workbook_sheet(
    source: str, data: bytes, is_header: HeaderTest | None, chosen: str | None
) -> Sheet:
    """Take the chosen sheet, or the only one with a known header, or else the first in use."""
    grids = _grids(source, data, chosen)
    tops = {name: top for name, grid in grids.items() if (top := find_top(grid, is_header))}
    known = [name for name, top in tops.items() if top.recognised]
    if len(known) > 1:
        cause = f"the sheets {', '.join(map(quoted, known))} all hold results."
        raise InputError(source, None, f"{cause} Choose one with --sheet NAME.")
    if not tops:
        raise InputError(source, None, "is empty.")
    name = known[0] if known else max(tops, key=lambda name: len(tops[name].headers) > 1)
    label = f"{source} (sheet {name})" if len(grids) > 1 else source
    return grid_sheet(label, tops[name], lambda: iter(grids[name]))


def _grids(source: str, data: bytes, chosen: str | None) -> dict[str, list[Line]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(b"PK"):
            _refuse_vast(source, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [name for name in book.sheet_names if chosen is None or fold(name) == fold(chosen)]
        if chosen is not None and not names:
            hint = suggestion(chosen, book.sheet_names)
            raise InputError(source, None, f"has no sheet {quoted(chosen)}.{hint}")
        grids: dict[str, list[Line]] = {}
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
            grids[name] = [(i, [text(cell) for cell in row]) for i, row in enumerate(rows, 1)]
    except (CalamineError, *_ZIP_FAULTS) as error:
        raise InputError(source, None, f"is not a readable workbook: {error}.") from None
    return grids


def _refuse_vast(source: str, data: bytes) -> None:
    """A sheet is loaded as a full rectangle, which one stray cell in a far corner makes vast."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        refuse_past_limit(source, sum(part.file_size for part in archive.infolist()), "bytes")
        for part in archive.infolist():
            if part.filename.startswith("xl/worksheets/") and part.header_offset >= 0:
                with archive.open(part) as sheet:
                    last = _LAST_CELL.search(sheet.read(4096))
                if not last or _column(last[1]) * int(last[2]) > _SMALL:
                    _refuse_stray_cell(source, archive.read(part))


def _refuse_stray_cell(source: str, xml: bytes) -> None:
    filled, letters, row = 0, {b"A"}, b"0"
    for cell in _FILLED_CELL.finditer(xml):
        filled, row = filled + 1, cell[2]
        letters.add(cell[1])
    widest = max(letters, key=_column)
    area = _column(widest) * int(row)
    if area > max(_SMALL, 50 * filled):
        reach = f"reaches to column {widest.decode()} and row {int(row):,}"
        cause = f"a sheet {reach}, but fills only {filled:,} cells. Delete the stray ones."
        raise InputError(source, None, cause)
    refuse_past_limit(source, area, "cells in a sheet")


def _column(letters: bytes) -> int:
    return sum((letter - 64) * int(26**i) for i, letter in enumerate(letters[::-1]))
