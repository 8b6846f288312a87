"""USCHO's composite schedule of college hockey, saved as CSV. Its pages need a browser."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from headtohead.errors import InputError
from headtohead.settings.league import League
from headtohead.sources.base import Source, SourceFile
from headtohead.sources.tables import raw_columns, read_table

if TYPE_CHECKING:
    import pyarrow as pa

REQUIRED = ("Date", "Opponent", "OppScore", "Home", "HomeScore")
OPTIONAL = ("Time", "OT", "Notes", "Type")
SIDES = ("home", "opponent")


def find(path: Path, league: League) -> list[SourceFile]:
    if not path.is_dir():
        return [SourceFile(path)]
    schedules = [
        SourceFile(each)
        for each in sorted(path.rglob("*.[cC][sS][vV]"))
        if not each.stem.lower().endswith("teams")
    ]
    if not schedules:
        raise InputError(path, None, "it holds no schedule saved as CSV.")
    return schedules


def _marks_sites(cells: list[str]) -> bool:
    """The column of "@" and "vs" has no header on the site. Some copies leave "@" blank."""
    marks = [cell.lower().rstrip(".") for cell in cells if cell not in ("", "NA")]
    return 2 * sum(mark in ("@", "at", "vs", "v") for mark in marks) > len(marks)


def read_games(file: SourceFile, league: League) -> pa.Table:
    import pyarrow as pa

    from headtohead.reader.tables import as_spelled_in

    rows = read_table(file.path, REQUIRED, OPTIONAL, "Date", "month-first", {"Site": _marks_sites})
    # People add results by hand, so a team may also be in another letter case.
    listed = [name or "" for side in SIDES for name in rows[side].to_pylist()]
    for side, names in zip(SIDES, as_spelled_in((), listed).reshape(2, -1), strict=True):
        rows = rows.drop_columns(side).append_column(side, pa.array(names, pa.string()))
    return rows


SOURCE = Source(
    title="USCHO's college hockey schedules",
    credit="Results from USCHO.com.",
    columns=raw_columns((*REQUIRED, *OPTIONAL, "Site"), "Date"),
    find=find,
    read_games=read_games,
)
