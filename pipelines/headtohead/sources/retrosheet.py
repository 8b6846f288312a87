"""Retrosheet's game logs: a file a season, and four for all postseasons.

With `in_season`, MLB's Stats API supplies what Retrosheet has not yet published.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from headtohead.errors import HeadToHeadError, InputError
from headtohead.settings.league import League
from headtohead.settings.seasons import name_seasons
from headtohead.sources import game_logs, stats_api
from headtohead.sources.base import (
    Source,
    SourceFile,
    Team,
    files_under,
    missing_seasons,
    require_released_seasons,
    seasons_to_download,
)

if TYPE_CHECKING:
    import pyarrow as pa

    from headtohead.sources.http import Fetch, Publisher

FIRST_SEASON = 1871
POSTSEASON = ("glws", "gllc", "gldv", "glwc")
FILE_NAME = re.compile(
    rf"(?:gl(?P<regular>\d{{4}})|(?P<post>{'|'.join(POSTSEASON)})"
    r"|(?P<fixtures>\d{4})(?:sked|schedule)|(?P<names>currentnames))\.(?:zip|txt|csv)"
)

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
    def get(fetch: Fetch, address: str, kind: str, season: int | None = None) -> list[SourceFile]:
        path = fetch(address, partial(_verify, kind))
        return [SourceFile(path, kind, season)] if path else []

    today, seasons = date.today(), seasons_to_download(league, FIRST_SEASON)
    files = []
    for season in publisher.each(seasons):
        # A log appears some weeks after its season ends.
        if today < date(season, 10, 1):
            fetch = publisher.probe
        else:
            fetch = publisher.fetch_if_served if today < date(season + 1, 3, 1) else publisher.fetch
        files += get(fetch, f"gamelogs/gl{season}.zip", "regular", season)
    latest = _latest_whole_season(files)
    for season in seasons:
        has_log = any(file.season == season for file in files)
        if season > latest and (has_log or season in seasons[-2:]) and not league.in_season:
            fetch = publisher.probe if today < date(season, 3, 1) else publisher.fetch_optional
            files += get(fetch, f"schedule/{season}SKED.zip", "fixtures", season)
    for name in POSTSEASON:
        files += get(publisher.fetch, f"gamelogs/{name}.zip", "post")
    files += get(publisher.fetch_optional, "CurrentNames.csv", "names")
    return _choose(files, league, publisher)


def _logs(files: list[SourceFile]) -> dict[int, Path]:
    return {file.season or 0: file.path for file in files if file.kind == "regular"}


def _latest_whole_season(files: list[SourceFile]) -> int:
    """The season of the newest log, or the one before if that log stops short."""
    logs = _logs(files)
    latest = max(logs, default=0)
    short = latest and game_logs.stops_short(latest, game_logs.text_of(logs[latest]))
    return latest - 1 if short else latest


def _choose(files: list[SourceFile], league: League, where: object) -> list[SourceFile]:
    """Keep the seasons wanted, and fixtures only for those whose whole log is not out yet."""
    seasonal = [file for file in files if file.season and league.wants(file.season)]
    fixtures = [file for file in seasonal if file.kind == "fixtures" and not league.in_season]
    latest = _latest_whole_season(files) if fixtures else 0
    fixtures = [file for file in fixtures if (file.season or 0) > latest]
    seasonal = [file for file in seasonal if file.kind == "regular"] + fixtures
    if seasonal or not league.in_season:
        require_released_seasons(league, {file.season or 0 for file in seasonal}, where)
    return seasonal + [file for file in files if not file.season and (seasonal or league.in_season)]


def in_season(files: list[SourceFile], publisher: Publisher, league: League) -> list[SourceFile]:
    """The Stats API's replies for each regular season and postseason that is not out yet."""
    logs = _logs(files)
    if not logs and (league.seasons or (0,))[0] < stats_api.FIRST_SEASON:
        raise HeadToHeadError(
            f"There are no Retrosheet logs, and in_season starts with {stats_api.FIRST_SEASON}."
        )
    site = stats_api.site(publisher, league)
    latest, postseasons = _latest_whole_season(files), _postseasons(files)
    recent_logs = tuple(logs[season] for season in sorted(logs)[-3:])
    replies = []
    for season in seasons_to_download(league, max(latest, stats_api.FIRST_SEASON)):
        regular = stats_api.fetch(site, league, season, "regular") if season > latest else []
        replies += regular
        if (regular or season in logs) and season not in postseasons:
            # With a complete log, an outage of the API's postseason should not fail the run.
            replies += stats_api.fetch(site, league, season, "post", optional=season == latest)
    found = {*logs, *(file.season or 0 for file in replies)}
    require_released_seasons(league, found, f"Retrosheet, with {site},")
    return [file._replace(logs=recent_logs) for file in replies]


def _postseasons(files: list[SourceFile]) -> set[int]:
    """The seasons that Retrosheet has to their end, the World Series."""
    texts = (game_logs.text_of(file.path) for file in files if file.path.stem.lower() == "glws")
    return {int(year) for text in texts for year in re.findall(rb'(?m)^"?(\d{4})', text)}


def warnings(files: list[SourceFile], league: League) -> Iterator[str]:
    found = {file.season or 0 for file in files if file.kind in ("regular", "in_season")}
    if missing := missing_seasons(league, found, opening_month=4):
        advice = (
            " Retrosheet publishes a season some weeks after it ends. Until then, "
            "in_season = true takes it from MLB's Stats API, for individual, non-commercial use."
        )
        unpublished = missing[-1] > max(found, default=0) and not league.in_season
        yield f"There are no results for {name_seasons(missing)}.{advice if unpublished else ''}"


def _verify(kind: str, path: Path) -> None:
    if kind == "names":
        list(_read_names(path))
    else:
        game_logs.read_rows(SourceFile(path, kind))


def read_games(file: SourceFile, league: League) -> pa.Table:
    names = [f"{column}_name" for column in league.covariates if column.endswith("_pitcher")]
    read = stats_api.read_rows if file.kind == "in_season" else game_logs.read_rows
    return read(file, sorted({*league.covariates, *names}))


def _read_names(path: Path) -> Iterator[Team]:
    text = game_logs.text_of(path).decode("utf-8-sig", errors="replace")
    if not text.strip():
        raise InputError(path, None, "it is empty.")
    try:
        rows = list(csv.reader(io.StringIO(text, newline=None)))
    except csv.Error as error:
        raise InputError(path, None, f"it is not CSV: {error}.") from None
    for line, row in enumerate(rows, start=1):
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
    columns={
        **dict.fromkeys([*game_logs.LOG[1], *stats_api.OWN_COLUMNS], "varchar"),
        "partial": "boolean",
        "details": "map(varchar, varchar)",
    },
    find=find,
    download=download,
    in_season=in_season,
    read_games=read_games,
    read_teams=read_teams,
    warnings=warnings,
    players=("pitcher",),
    signals=(*game_logs.BOX_SCORE, "total_bases"),
)
