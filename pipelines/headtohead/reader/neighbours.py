"""Which areas border which, from an edge list or a square matrix."""

from collections.abc import Sequence

import numpy as np

from headtohead.names import name_key
from headtohead.ratings.data.comparisons import Names
from headtohead.reader.account import Account
from headtohead.reader.formats.opening import Source, open_sheet
from headtohead.reader.formats.sheets import Sheet
from headtohead.reader.layouts.pairs import indexed
from headtohead.reader.layouts.squares import names_column, square_rows
from headtohead.reader.screening import screen
from headtohead.reader.tables import as_spelled_in
from headtohead.reader.values.cells import Rows, fold
from headtohead.reader.values.numbers import NO, YES, read_counts, read_numbers


def read_neighbours(source: Source, teams: Sequence[str] | Names) -> tuple[Names, Names]:
    """Return the two ends of each edge, spelled as in `teams` where they are there."""
    sheet = open_sheet(source)
    if len(sheet.headers) < 2:
        raise sheet.error("is neither an edge list, with two columns, nor a square matrix.")
    if _is_numbered_matrix(sheet):
        first, second = _numbered_matrix(sheet, teams)
    elif (names_at := names_column(sheet)) is not None:
        rows = square_rows(sheet, names_at)
        first, second = _ends(rows.take(read_counts(rows, "value") > 0))
    else:
        first, second = _edge_list(sheet, teams)
    ends = as_spelled_in(teams, [*first, *second])
    if not set(ends) & set(teams) and len(teams):
        raise sheet.error("names none of the teams in the results.")
    return ends[: len(first)], ends[len(first) :]


def _ends(rows: Rows) -> tuple[list[str], list[str]]:
    return rows["first"].texts().tolist(), rows["second"].texts().tolist()


def _edge_list(sheet: Sheet, teams: Sequence[str] | Names) -> tuple[list[str], list[str]]:
    pairs = indexed(tuple(sheet.headers)).pairs
    start = int(len(sheet.headers) > 2 and not sheet.headers[0])  # past R's row numbers
    ends = (pairs[0].first, pairs[0].second) if pairs else (start, start + 1)
    areas = {name_key(name) for name in (*teams, *sheet.sample(ends[0]), *sheet.sample(ends[1]))}
    one, other = (sheet.headers[position] for position in ends)
    weight = {"weight": sheet.position("weight")} if "weight" in map(fold, sheet.headers) else {}
    is_edge = {name_key(one), name_key(other)} & areas and (one, other) != ("a", "b")
    if is_edge and sheet.without_header:
        sheet, one, other = sheet.without_header(), "", ""
    rows = sheet.read({"first": ends[0], "second": ends[1], **weight})
    rows = screen(rows, {"first": one, "second": other}, Account())
    return _ends(rows.take(read_numbers(rows, "weight") != 0) if weight else rows)


def _matrix_columns(sheet: Sheet) -> list[int]:
    """The columns in use, less any row numbers that R or pandas put before numbered columns."""
    used = [i for i, header in enumerate(sheet.headers) if header or any(sheet.sample(i))]
    later = [sheet.headers[position] for position in used[1:]]
    defaults = ([f"V{i + 1}" for i in range(len(later))], [str(i) for i in range(len(later))])
    counted = all(cell.isdigit() for cell in sheet.sample(0) if cell)
    return used[1:] if counted and later in defaults else used


def _is_numbered_matrix(sheet: Sheet) -> bool:
    """Whether the rows have no names: the first column holds only zeros and ones."""
    columns = _matrix_columns(sheet)
    cells = [fold(cell) for i in columns[:2] for cell in sheet.sample(i) if cell]
    return len(columns) > 2 and len(cells) > 2 and set(cells) <= YES | NO


def _numbered_matrix(sheet: Sheet, teams: Sequence[str] | Names) -> tuple[list[str], list[str]]:
    columns = _matrix_columns(sheet)
    headers = [sheet.headers[position] for position in columns]
    if sheet.without_header and all(fold(header) in YES | NO for header in headers):
        sheet, headers = sheet.without_header(), []
    rows = sheet.read({str(position): position for position in columns})
    rows = rows.take(rows[str(columns[0])].where(bool))
    matrix = np.column_stack([read_counts(rows, str(position)) > 0 for position in columns])
    if matrix.shape[0] != matrix.shape[1]:
        raise sheet.error(f"has {len(matrix)} rows and {len(columns)} columns, so is not square.")
    numbered = all(header.lstrip("VX").isdigit() for header in headers)
    exact = headers and {name_key(team) for team in teams} <= set(map(name_key, headers))
    names = headers if exact or not numbered else _unnamed_areas(sheet, len(matrix), teams)
    first, second = np.nonzero(matrix)
    return [names[i] for i in first], [names[i] for i in second]


def _unnamed_areas(sheet: Sheet, count: int, teams: Sequence[str] | Names) -> list[str]:
    """A matrix without names is in order of the areas' numbers, from 1 unless one of them is 0."""
    start = 0 if "0" in list(teams) else 1
    names = [str(number) for number in range(start, start + count)]
    if strangers := sorted(set(teams) - set(names)):
        raise sheet.error(
            f'has no names, so its rows are the areas {start} to {names[-1]}, but "{strangers[0]}" '
            "is none of them. Name the areas along the top and down the side."
        )
    return names
