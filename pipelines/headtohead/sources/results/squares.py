"""Square tables, with the same teams along the top and down the side."""

import numpy as np

from headtohead.sources.results.cells import Cells, Rows, fold, quoted
from headtohead.sources.results.names import name_key
from headtohead.sources.results.numbers import as_number
from headtohead.sources.results.sheets import Sheet, header_key

TOTALS = frozenset(("total", "totals", "total:", "grand total", "subtotal", "sum", "all"))
_BOTH_WAYS = "A square table names the same teams along the top and down the side."
_EMPTY = frozenset(("", "0"))


def is_square(sheet: Sheet) -> bool:
    """Whether most headers stand again in the first column."""
    across = {header_key(header) for header in sheet.headers[1:]} - {""}
    if len(across) < 2 or across.isdisjoint(map(header_key, sheet.sample(0, 5))):
        return False
    down = {header_key(name) for name in sheet.sample(0)} - {""}
    shared = len(across & down)
    return shared >= 2 and 2 * shared > min(len(across), 1000) and 2 * shared > len(down)


def square_rows(sheet: Sheet) -> Rows:
    """List the cells off the diagonal as rows of `first` (the side), `second` and `value`."""
    table, headers = _body(sheet)
    down = table["0"]

    # R respells headers, so that "New York" heads its column as "New.York".
    by_name = {name_key(name): name for name in down.values}
    by_key = {header_key(name): name for name in down.values}
    across = {}
    for position, header in headers.items():
        if name := by_name.get(name_key(header)) or by_key.get(header_key(header)):
            across[position] = name
        elif any(map(_is_number, table[position].values)):
            raise sheet.error(f"the column {quoted(header)} has no row. {_BOTH_WAYS}")
    names = list(across.values())
    known = set(map(name_key, names))
    table.refuse(
        down.where(lambda name: name_key(name) not in known),
        lambda row: f"the row {quoted(down[row])} has no column. {_BOTH_WAYS}",
    )

    rows, codes = [], []
    values: list[str] = []
    for position, name in across.items():
        cells = table[position]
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


def _body(sheet: Sheet) -> tuple[Rows, dict[str, str]]:
    """Read the table and its headers by position, without totals, notes and repeated headers."""
    headers = {
        str(position): header
        for position, header in enumerate(sheet.headers)
        if position and header and fold(header) not in TOTALS
    }
    table = sheet.read({position: int(position) for position in ("0", *headers)})
    teams = set(map(header_key, headers.values()))
    listed = table["0"].where(lambda name: name and header_key(name) in teams)
    others = table.take(~listed)
    numeric = np.any([others[i].where(_is_number) for i in headers], axis=0)
    repeated = np.all([others[i].where(header.__eq__) for i, header in headers.items()], axis=0)
    listed[~listed] = numeric & ~repeated & ~others["0"].where(lambda name: fold(name) in TOTALS)
    return table.take(listed), headers


def _is_number(value: str) -> bool:
    return as_number(value) is not None
