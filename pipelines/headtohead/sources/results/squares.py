"""Square tables, with the same teams along the top and down the side."""

import numpy as np

from headtohead.sources.results.cells import Cells, Rows, fold, quoted
from headtohead.sources.results.names import name_key
from headtohead.sources.results.numbers import as_number
from headtohead.sources.results.sheets import Sheet, header_key

TOTALS = frozenset(("total", "totals", "total:", "grand total", "subtotal", "sum", "all"))
_EMPTY = frozenset(("", "0"))


def is_square(sheet: Sheet) -> bool:
    """Whether most headers stand again in the first column."""
    across = {header_key(header) for header in sheet.headers[1:]} - {""}
    side = sheet.sample(0) if len(across) > 1 else []
    if across.isdisjoint(map(header_key, side[:5])):
        return False
    down = {header_key(name) for name in side} - {""}
    shared = len(across & down)
    return shared >= 2 and 2 * shared > min(len(across), 1000) and 2 * shared > len(down)


def square_rows(sheet: Sheet) -> Rows:
    """List the cells off the diagonal as rows of `first` (the side), `second` and `value`."""
    across = {
        position: header
        for position, header in enumerate(sheet.headers)
        if position and header and fold(header) not in TOTALS
    }
    table = sheet.read({str(position): position for position in (0, *across)})
    filled = np.any([table[str(i)].where(str.strip) for i in across], axis=0)
    numeric = np.any([table[str(i)].where(_is_number) for i in across], axis=0)
    repeated = np.all([table[str(i)].where(across[i].__eq__) for i in across], axis=0)
    total = table["0"].where(lambda name: fold(name) in TOTALS)
    lettered = table["0"].where(lambda name: any(map(str.isalnum, name)))
    table = table.take(filled & (numeric | lettered) & ~repeated & ~total)
    down = table["0"]
    table.refuse(down.where(lambda name: not name), lambda _: "the row has no name.")

    # R respells headers, so that "New York" heads its column as "New.York".
    by_name = {name_key(name): name for name in down.values}
    by_key = {header_key(name): name for name in down.values}
    names = [by_name.get(name_key(h)) or by_key.get(header_key(h), h) for h in across.values()]
    unmatched = sorted(set(down.values) - set(names))
    if unmatched and (spare := sorted(set(names) - set(down.values))):
        cause = f"the row {quoted(unmatched[0])} and the column {quoted(spare[0])} have no match."
        raise sheet.error(f"{cause} A square table names the same teams both ways.")

    rows, codes = [], []
    values: list[str] = []
    for position, name in zip(across, names, strict=True):
        cells = table[str(position)]
        diagonal = down.where(name.__eq__) & ~cells.where(as_number)
        rows.append(np.flatnonzero(~diagonal & ~cells.where(_EMPTY.__contains__)))
        codes.append(cells.codes[rows[-1]] + len(values))
        values += cells.values
    row = np.concatenate(rows)
    column = np.repeat(np.arange(len(names)), [len(each) for each in rows])
    listed = {
        "first": Cells(down.codes[row], down.values),
        "second": Cells(column, names),
        "value": Cells(np.concatenate(codes), values),
    }
    return Rows(table.source, listed, table.lines[row], table.unit).take(
        np.argsort(row, stable=True)
    )


def _is_number(value: str) -> bool:
    return as_number(value) is not None
