"""Excel and OpenDocument workbooks."""

import io

from headtohead.errors import InputError, suggestion
from headtohead.sources.results.cells import fold, quoted, text
from headtohead.sources.results.sheets import HeaderTest, Line, Sheet, find_top, grid_sheet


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
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [name for name in book.sheet_names if chosen is None or fold(name) == fold(chosen)]
        if chosen is not None and not names:
            hint = suggestion(chosen, book.sheet_names)
            raise InputError(source, None, f"has no sheet {quoted(chosen)}.{hint}")
        grids: dict[str, list[Line]] = {}
        for name in names:
            rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
            grids[name] = [(i, [text(cell) for cell in row]) for i, row in enumerate(rows, 1)]
    except CalamineError as error:
        raise InputError(source, None, f"is not a readable workbook: {error}.") from None
    return grids
