"""Which layout a sheet has."""

from collections.abc import Mapping

from headtohead.reader.account import Account
from headtohead.reader.formats.sheets import Sheet
from headtohead.reader.layouts.contests import NAME_THE_PLACES, ContestLayout
from headtohead.reader.layouts.doubles import Doubles
from headtohead.reader.layouts.layout import NAME_THE_SIDES, TwoSides
from headtohead.reader.layouts.matchups import SidesInOneCell
from headtohead.reader.layouts.row_per_contest import (
    ColumnPerEntrant,
    FieldColumns,
    RankColumns,
    Unordered,
)
from headtohead.reader.layouts.row_per_entrant import RowPerEntrant
from headtohead.reader.layouts.row_per_side import RowPerSide
from headtohead.reader.layouts.squares import Square
from headtohead.reader.layouts.two_columns import TwoColumns

Layout = TwoSides | ContestLayout

# The first that fits is taken.
LAYOUTS: tuple[type[Layout], ...] = (
    Square,
    RowPerEntrant,
    RowPerSide,
    SidesInOneCell,
    RankColumns,
    FieldColumns,
    Doubles,
    Unordered,
    TwoColumns,
    ColumnPerEntrant,
)


def find_layout(sheet: Sheet, columns: Mapping[str, str], account: Account) -> Layout:
    for kind in LAYOUTS:
        if (layout := kind(sheet, columns, account)).fits():
            return layout
    cells = {word for position in range(len(sheet.headers)) for word in sheet.words(position)}
    if sheet.without_header and any(h in cells or h.isdigit() for h in sheet.headers):
        raise sheet.error(
            "seems to have no header, as its first row is like the others. Give the columns by "
            "number, as in --column first=2 --column second=3 --column result=4."
        )
    raise sheet.error(
        f"no two columns look like the sides. {sheet.listing()} {NAME_THE_SIDES} " + NAME_THE_PLACES
    )
