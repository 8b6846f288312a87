"""Square tables, with the same teams along the top and down the side."""

import numpy as np

from headtohead.names import name_key
from headtohead.reader.formats.sheets import SAMPLE_ROWS, Sheet, header_key
from headtohead.reader.layouts.headers import SINGLES
from headtohead.reader.layouts.layout import TwoSides
from headtohead.reader.layouts.pairs import Pair, indexed
from headtohead.reader.layouts.roles import Roles
from headtohead.reader.layouts.sniffing import holds_text
from headtohead.reader.values.cells import Cells, Rows, fold, quoted
from headtohead.reader.values.numbers import as_number

TOTALS = frozenset(("total", "totals", "total:", "grand total", "subtotal", "sum", "all"))
_MARGINS = TOTALS | {"#", "no.", "rank"}
_BOTH_WAYS = "A square table names the same teams along the top and down the side."
_EMPTY = frozenset(("", "0"))


class Square(TwoSides):
    description = "a square table of wins, row over column"

    def fits(self) -> bool:
        self.names_at = None if self.columns else names_column(self.sheet)
        return self.names_at is not None

    def roles(self) -> Roles:
        rows = square_rows(self.sheet, self.names_at or 0)
        columns = list(rows.columns.values())
        sheet = Sheet(
            rows.source,
            ["row", "column", "cell"],
            lambda position, count: columns[position].values[:count],
            lambda positions, keys: ([columns[at] for at in positions], rows.lines),
            rows.unit,
        )
        return Roles(sheet, Pair("winner", "winner", 0, 1), {"count": 2}, ())


def names_column(sheet: Sheet) -> int | None:
    """Find the column that repeats most of the headers, and so makes the table a square."""
    keys = list(map(header_key, sheet.headers))
    # It is the first, unless a spreadsheet has a margin or ranks before it, or has it last.
    edges = (0, 1, 2, len(keys) - 1) if sheet.unit == "line" else (0,)
    for position in edges if len(keys) > 2 else ():
        across = {*keys[:position], *keys[position + 1 :]} - {""}
        if across.isdisjoint(map(header_key, sheet.sample(position, 5))):
            continue
        down = [key for key in map(header_key, sheet.sample(position)) if key]
        shared = len(across.intersection(down))
        most = 2 * shared > max(min(len(across), SAMPLE_ROWS), len(down))
        if shared >= 2 and most and not _picks_sides(sheet, position):
            return position
    return None


def _picks_sides(sheet: Sheet, position: int) -> bool:
    """A column of winners, such as "model_a" and "model_b", repeats headers too."""
    headers = indexed(tuple(sheet.headers))
    return headers.keys[position] in SINGLES["result"] and any(
        len(headers.keys[pair.first]) > 1 or holds_text(sheet, pair.first)
        for pair in headers.pairs
        if position not in (pair.first, pair.second)
    )


def square_rows(sheet: Sheet, names_at: int) -> Rows:
    """List the cells off the diagonal as rows of `first` (the side), `second` and `value`."""
    table, headers = _body(sheet, names_at)
    down = table["names"]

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


def _body(sheet: Sheet, names_at: int) -> tuple[Rows, dict[str, str]]:
    """Read the table and its headers by position, without totals, notes and repeated headers."""
    headers = {
        str(position): header
        for position, header in enumerate(sheet.headers)
        if position != names_at and header and fold(header) not in _MARGINS
    }
    table = sheet.read({"names": names_at, **{position: int(position) for position in headers}})
    teams = set(map(header_key, headers.values()))
    listed = table["names"].where(lambda name: name and header_key(name) in teams)
    others = table.take(~listed)
    numeric = np.any([others[i].where(_is_number) for i in headers], axis=0)
    repeated = np.all([others[i].where(header.__eq__) for i, header in headers.items()], axis=0)
    listed[~listed] = (
        numeric & ~repeated & ~others["names"].where(lambda name: fold(name) in TOTALS)
    )
    return table.take(listed), headers


def _is_number(value: str) -> bool:
    return as_number(value) is not None
