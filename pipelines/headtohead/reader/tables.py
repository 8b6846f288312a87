"""Tables other than results: any with known headers, facts about teams, and neighbours."""

from collections.abc import Sequence

import numpy as np

from headtohead.ratings.data.comparisons import Names, Table
from headtohead.reader.formats.opening import Source, open_sheet
from headtohead.reader.formats.sheets import Sheet, header_key
from headtohead.reader.screening import is_rule
from headtohead.reader.values.cells import Rows, fold, quoted
from headtohead.reader.values.names import name_key
from headtohead.reader.values.numbers import read_covariate


def read_rows(source: Source, required: Sequence[str], optional: Sequence[str] = ()) -> Rows:
    """Read these columns as text, under the names given, however their headers are spelled.

    An `optional` column that is absent is left out. So are blank rows and repeated headers.
    """
    wanted = {header_key(header) for header in required}
    sheet = open_sheet(source, lambda cells: wanted <= set(map(header_key, cells)))
    present = set(map(header_key, sheet.headers))
    names = [*required, *(name for name in optional if header_key(name) in present)]
    return _filled_rows(sheet, {name: sheet.position(name) for name in names})


def read_team_data(
    source: Source, teams: Sequence[str] | Names = (), columns: Sequence[str] | None = None
) -> Table:
    """Read a table whose first column is the team, spelled as in `teams` where it is there.

    Given `columns`, only those are read, and any column of names.
    """
    sheet = open_sheet(source)
    used = [i for i, header in enumerate(sheet.headers) if header or any(sheet.sample(i))]
    if len(used) > 2 and not sheet.headers[used[0]] and _holds_teams(sheet, used[1], teams):
        used = used[1:]  # the row numbers that R and pandas write
    if len(used) < 2:
        raise sheet.error("needs a column of teams and at least one of covariates.")
    titles = {sheet.title(position): position for position in used}
    if columns is not None:
        named = ["name"] * (list(map(fold, sheet.headers[used[0] + 1 :])).count("name") == 1)
        wanted = {name: sheet.position(name) for name in (*named, *columns)}
        titles = {sheet.title(used[0]): used[0], **wanted}
    rows = _filled_rows(sheet, titles)
    team, *covariates = titles
    names = as_spelled_in(teams, rows[team].spread(rows[team].values, object))
    rows.refuse(names == "", lambda _: "the team is missing.")
    keys = np.array([name_key(name) for name in names], object)
    again = np.ones(len(rows), bool)
    again[np.unique(keys, return_index=True)[1]] = False
    rows.refuse(again, lambda row: f"{quoted(names[row])} is listed twice.")
    return {team: names, **{name: read_covariate(rows, name) for name in covariates}}


def as_spelled_in(teams: Sequence[str] | Names, names: Sequence[str] | Names) -> Names:
    """Respell names as `teams` has them. Any others keep their first spelling."""
    spelling = {name_key(team): team for team in teams}
    return np.array([spelling.setdefault(name_key(name), name) for name in names], object)


def _holds_teams(sheet: Sheet, position: int, teams: Sequence[str] | Names) -> bool:
    known = {name_key(team) for team in teams}
    here, before = (sum(name_key(n) in known for n in sheet.sample(i)) for i in (position, 0))
    return here > before


def _filled_rows(sheet: Sheet, positions: dict[str, int]) -> Rows:
    rows = sheet.read(positions)
    blank, repeated = np.ones(len(rows), bool), np.ones(len(rows), bool)
    for name, position in positions.items():
        blank &= rows[name].where(is_rule)
        if repeated.any():
            header = fold(sheet.headers[position])
            repeated &= rows[name].spread([fold(v) == header for v in rows[name].values], bool)
    return rows.take(~blank & ~repeated)
