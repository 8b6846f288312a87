"""Which row of a results file is its header, if any is."""

from collections.abc import Callable, Mapping, Sequence

from headtohead.names import name_key
from headtohead.reader.formats.sheets import Sheet, header_key
from headtohead.reader.layouts.headers import SINGLES
from headtohead.reader.layouts.pairs import SIDE_ROLES, indexed


def is_results_header(columns: Mapping[str, str]) -> Callable[[Sequence[str]], bool]:
    wanted = {header_key(header) for header in columns.values() if not header.isdigit()} - {""}
    sides_given = len(SIDE_ROLES & set(columns)) > 1 or bool({"team", "matchup"} & set(columns))

    def has_sides(cells: Sequence[str]) -> bool:
        headers = indexed(tuple(cells))
        by_side = headers.best("own", 0, "name") and headers.singles(SINGLES["game_id"])
        return bool(headers.pairs or by_side)

    def test(cells: Sequence[str]) -> bool:
        if wanted and wanted <= {header_key(cell) for cell in cells}:
            return sides_given or has_sides(cells)
        if sides_given or len(cells) > 2000 or any(cell.isdigit() for cell in cells):
            return False
        return has_sides(cells)

    return test


def restore_first_row(sheet: Sheet, columns: Mapping[str, str]) -> Sheet:
    """Where the sides are given by number, the supposed header may be a game like the rest."""
    numbers = [header for role, header in columns.items() if role in {*SIDE_ROLES, "team"}]
    if not sheet.without_header or not numbers or not all(map(str.isdecimal, numbers)):
        return sheet
    sides = [int(number) - 1 for number in numbers if 0 < int(number) <= len(sheet.headers)]
    teams = {name_key(name) for position in sides for name in sheet.sample(position)}
    names_a_team = any(name_key(sheet.headers[position]) in teams for position in sides)
    known = any(len(sheet.headers[pair.first]) > 1 for pair in indexed(tuple(sheet.headers)).pairs)
    if not known and (names_a_team or any(map(str.isdigit, sheet.headers))):
        return sheet.without_header()
    return sheet
