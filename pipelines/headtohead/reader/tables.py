"""Tables other than results: any with known headers, facts about teams, and neighbours."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from headtohead.names import name_finder, name_key
from headtohead.ratings.data.comparisons import Names, Table
from headtohead.reader.formats.opening import Source, open_sheet
from headtohead.reader.formats.sheets import Sheet, header_key
from headtohead.reader.screening import is_rule
from headtohead.reader.values.cells import Rows, fold, quoted
from headtohead.reader.values.numbers import read_covariate

_ITEM_HEADER = re.compile(
    "(item|team|player|candidate|script|essay|model|option|entrant|file)?(s|name|id)?s?"
)


def read_rows(
    source: Source,
    required: Sequence[str],
    optional: Sequence[str] = (),
    by_content: Mapping[str, Callable[[list[str]], bool]] | None = None,
) -> Rows:
    """Read these columns as text, under the names given, however their headers are spelled.

    An `optional` column that is absent is left out. So are blank rows and repeated headers. A
    column with no header is found `by_content`: by a test of its first cells.
    """
    wanted = {header_key(header) for header in required}
    sheet = open_sheet(source, lambda cells: wanted <= set(map(header_key, cells)))
    present = set(map(header_key, sheet.headers))
    names = [*required, *(name for name in optional if header_key(name) in present)]
    positions = {name: sheet.position(name) for name in names}
    for name, test in (by_content or {}).items():
        free = (at for at in range(len(sheet.headers)) if at not in positions.values())
        if (found := next((at for at in free if test(sheet.sample(at))), None)) is not None:
            positions[name] = found
    return _filled_rows(sheet, positions)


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
    again = np.ones(len(rows), bool)
    again[np.unique(names, return_index=True)[1]] = False
    rows.refuse(again, lambda row: f"{quoted(names[row])} is listed twice.")
    return {team: names, **{name: read_covariate(rows, name) for name in covariates}}


def read_items(path: Path) -> list[str]:
    """Read the names in a table's first column. A plain list needs no header."""
    sheet = open_sheet(path, separators=",;\t" if path.suffix.lower() == ".csv" else "\t")
    if sheet.without_header and not _ITEM_HEADER.fullmatch(header_key(sheet.headers[0])):
        sheet = sheet if len(sheet.headers) > 1 else sheet.without_header()
    return [name for name in sheet.read({"item": 0})["item"].values if not is_rule(name)]


def as_spelled_in(teams: Sequence[str] | Names, names: Sequence[str] | Names) -> Names:
    """Respell names as `teams` has them. Any others keep their first spelling."""
    find, others = name_finder(teams), dict[str, str]()
    spelled = (
        teams[found[0]]
        if len(found := find(name)) == 1
        else others.setdefault(name_key(name), name)
        for name in names
    )
    return np.array(list(spelled), object)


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
