"""Retrosheet's game logs: a file a season, and four for all postseasons."""

from __future__ import annotations

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from headtohead.errors import InputError
from headtohead.settings.league import League
from headtohead.sources.base import (
    Source,
    SourceFile,
    Team,
    files_under,
    require_released_seasons,
    seasons_to_download,
)

if TYPE_CHECKING:
    import pyarrow as pa

    from headtohead.sources.http import Publisher

FIRST_SEASON = 1871
MOST_BYTES = 100 * 2**20  # a season is under 3 MB
POSTSEASON = ("glws", "gllc", "gldv", "glwc")
FILE_NAME = re.compile(
    rf"(?:gl(?P<regular>\d{{4}})|(?P<post>{'|'.join(POSTSEASON)})"
    r"|(?P<fixtures>\d{4})(?:sked|schedule)|(?P<names>currentnames))\.(?:zip|txt|csv)"
)

# The number of fields in a row, and the ones we use, counted from 1 as Retrosheet does.
LOG = 161, {
    "date": 1, "number": 2, "away": 4, "home": 7, "away_score": 10, "home_score": 11,
    "completion": 14, "forfeit": 15, "park": 17,
}  # fmt: skip
FIXTURES = 13, {"date": 1, "number": 2, "away": 4, "home": 7, "park": 11}

# For projects that lack CurrentNames.csv.
FRANCHISES = {"CAL": "ANA", "MON": "WAS", "FLO": "MIA", "ATH": "OAK"}
COLORS = {
    "ANA": "ba0021", "ARI": "a71930", "ATL": "ce1141", "BAL": "df4601", "BOS": "bd3039",
    "CHA": "000000", "CHN": "cc3433", "CIN": "c6011f", "CLE": "e31937", "COL": "333366",
    "DET": "0c2c56", "HOU": "002d62", "KCA": "004687", "LAN": "005a9c", "MIA": "ff6600",
    "MIL": "0a2351", "MIN": "002b5c", "NYA": "003087", "NYN": "ff5910", "OAK": "003831",
    "PHI": "284898", "PIT": "fdb827", "SDN": "002d62", "SEA": "0c2c56", "SFN": "fd5a1e",
    "SLN": "c41e3a", "TBA": "092c5c", "TEX": "c0111f", "TOR": "134a8e", "WAS": "ab0003",
}  # fmt: skip


def find(path: Path, league: League) -> list[SourceFile]:
    # A zip and the text unpacked from it are one file: the text wins, since people edit that.
    found: dict[tuple[str, str], SourceFile] = {}
    for each in sorted(files_under(path), key=lambda each: each.suffix.lower() == ".zip"):
        if (match := FILE_NAME.fullmatch(each.name.lower())) and (kind := match.lastgroup):
            file = SourceFile(each, kind, int(match[kind]) if match[kind].isdigit() else None)
            first = found.setdefault((kind, match[kind]), file).path
            alike = first != each and first.suffix.lower() == each.suffix.lower()
            if alike and first.read_bytes() != each.read_bytes():
                raise InputError(each, None, f"{first} is a different copy of it. Keep one.")
    return _choose(sorted(found.values()), league, path)


def download(publisher: Publisher, league: League) -> list[SourceFile]:
    def fetch(address: str, kind: str, season: int | None = None) -> list[SourceFile]:
        path = publisher.fetch(address, partial(_verify, kind))
        return [SourceFile(path, kind, season)] if path else []

    seasons = seasons_to_download(league, FIRST_SEASON)
    files = []
    for season in publisher.each(seasons):
        files += fetch(f"gamelogs/gl{season}.zip", "regular", season)
    latest = max((file.season or 0 for file in files), default=0)
    for season in seasons[-2:]:
        if season > latest:
            files += fetch(f"schedule/{season}SKED.zip", "fixtures", season)
    for name in POSTSEASON:
        files += fetch(f"gamelogs/{name}.zip", "post")
    return _choose(files + fetch("CurrentNames.csv", "names"), league, publisher.url)


def _choose(files: list[SourceFile], league: League, where: object) -> list[SourceFile]:
    """Keep the seasons wanted, and fixtures only for those whose log is not out yet."""
    latest = max((file.season or 0 for file in files if file.kind == "regular"), default=0)
    seasonal = [
        file
        for file in files
        if file.season and league.wants(file.season)
        if file.kind == "regular" or file.season > latest
    ]
    require_released_seasons(league, {file.season or 0 for file in seasonal}, where)
    return seasonal and seasonal + [file for file in files if file.season is None]


def _verify(kind: str, path: Path) -> None:
    if kind == "names":
        list(_read_names(path))
    else:
        _read_rows(SourceFile(path, kind))


def _text_of(path: Path) -> bytes:
    if path.suffix.lower() != ".zip":
        return path.read_bytes()
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                member
                for member in archive.infolist()
                if not member.is_dir() and not Path(member.filename).name.startswith(".")
            ]
            if len(members) != 1:
                raise InputError(path, None, f"it holds {len(members)} files, not one log.")
            if members[0].file_size > MOST_BYTES:
                raise InputError(path, None, f"it unpacks to over {MOST_BYTES >> 20} MB.")
            return archive.read(members[0])
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(path, None, f"it is not a whole zip file: {error}.") from None


def _read_rows(file: SourceFile) -> pa.Table:
    """Arrow skips the 152 unused fields three times as fast as DuckDB, and counts lines."""
    import numpy as np
    import pyarrow as pa
    from pyarrow import csv as arrow_csv

    width, fields = FIXTURES if file.kind == "fixtures" else LOG
    names = {position: name for name, position in fields.items()}
    text = _text_of(file.path).rstrip(b" \t\r\n\x1a")  # old logs end with DOS's end-of-file mark
    if not text:
        raise InputError(file.path, None, "it is empty.")
    try:
        rows = arrow_csv.read_csv(
            pa.BufferReader(text),
            arrow_csv.ReadOptions(
                column_names=[names.get(n, str(n)) for n in range(1, width + 1)],
                use_threads=False,
                block_size=2**22,
            ),
            arrow_csv.ParseOptions(ignore_empty_lines=False),
            arrow_csv.ConvertOptions(
                include_columns=list(fields), column_types=dict.fromkeys(fields, pa.string())
            ),
        )
    except pa.ArrowInvalid as error:
        fault = re.search(r"Row #(\d+): (?:Expected \d+ columns, got (\d+))?", str(error))
        cause = f"it has {fault[2]} fields, not {width}." if fault and fault[2] else str(error)
        raise InputError(file.path, int(fault[1]) if fault else None, cause) from None
    lines = np.arange(1, len(rows) + 1, dtype=np.int32)
    # From its buffer, because pa.array() would import pandas.
    return rows.append_column(
        "source_line", pa.Array.from_buffers(pa.int32(), len(rows), [None, pa.py_buffer(lines)])
    )


def _read_names(path: Path) -> Iterator[Team]:
    text = _text_of(path).decode("utf-8-sig", errors="replace")
    if not text.strip():
        raise InputError(path, None, "it is empty.")
    for line, row in enumerate(csv.reader(io.StringIO(text, newline=None)), start=1):
        if not "".join(row).strip():
            continue
        if len(row) < 8 or not (year := re.search(r"\d{4}", row[7])):
            raise InputError(path, line, "it lacks a franchise, id, name and first date.")
        franchise, team, _, _, place, nickname = row[:6]
        name = f"{place} {nickname}".removesuffix(" (none)")
        yield Team(team, franchise, name, COLORS.get(franchise), int(year[0]))


def read_teams(files: list[SourceFile]) -> list[Team]:
    named = [team for file in files if file.kind == "names" for team in _read_names(file.path)]
    franchises = {team: team for team in COLORS} | FRANCHISES
    unnamed = sorted(franchises.keys() - {team.team for team in named})
    return named + [Team(id, franchises[id], color=COLORS[franchises[id]]) for id in unnamed]


SOURCE = Source(
    title="Retrosheet's MLB game logs",
    credit=(
        "The information used here was obtained free of charge from and is copyrighted by "
        'Retrosheet. Interested parties may contact Retrosheet at "www.retrosheet.org".'
    ),
    url="https://www.retrosheet.org",
    columns=dict.fromkeys(LOG[1], "varchar"),
    find=find,
    download=download,
    read_games=lambda file, league: _read_rows(file),
    read_teams=read_teams,
)
