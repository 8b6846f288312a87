"""The NHL's schedule service, which answers a week at a time."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from headtohead.errors import HeadToHeadError, InputError
from headtohead.settings.league import League
from headtohead.settings.seasons import name_seasons
from headtohead.sources.base import (
    Source,
    SourceFile,
    Team,
    files_under,
    missing_seasons,
    require_released_seasons,
    seasons_to_download,
    text_at,
)

if TYPE_CHECKING:
    import pyarrow as pa

    from headtohead.sources.http import Fetch, Publisher

FIRST_SEASON = 1917
LOCKOUT = 2004  # no games were played
FIELDS = {
    "game_id": ("id",),
    "season": ("season",),
    "game_type": ("gameType",),
    "game_state": ("gameState",),
    "schedule_state": ("gameScheduleState",),
    "neutral_site": ("neutralSite",),
    "home": ("homeTeam", "abbrev"),
    "away": ("awayTeam", "abbrev"),
    "home_score": ("homeTeam", "score"),
    "away_score": ("awayTeam", "score"),
    "last_period": ("gameOutcome", "lastPeriodType"),
    "venue": ("venue", "default"),
    "event": ("specialEvent", "name", "default"),
}
# Utah is a new club on paper, but it took over Arizona's players, which is what form follows.
FRANCHISES = {
    "AFM": "CGY", "ARI": "UTA", "ATL": "WPG", "CLR": "NJD", "HFD": "CAR", "KCS": "NJD",
    "MNS": "DAL", "PHX": "UTA", "QUE": "COL", "WIN": "UTA",
}  # fmt: skip
COLORS = {
    "ANA": "f47a38", "BOS": "ffb81c", "BUF": "003087", "CAR": "ce1126", "CBJ": "002654",
    "CGY": "d2001c", "CHI": "cf0a2c", "COL": "6f263d", "DAL": "006847", "DET": "ce1126",
    "EDM": "ff4c00", "FLA": "c8102e", "LAK": "111111", "MIN": "154734", "MTL": "af1e2d",
    "NJD": "ce1126", "NSH": "ffb81c", "NYI": "00539b", "NYR": "0038a8", "OTT": "da1a32",
    "PHI": "f74902", "PIT": "fcb514", "SEA": "001628", "SJS": "006d75", "STL": "002f87",
    "TBL": "002868", "TOR": "00205b", "UTA": "6cace4", "VAN": "00205b", "VGK": "b4975a",
    "WPG": "041e42", "WSH": "c8102e",
}  # fmt: skip


@dataclass(frozen=True)
class Week:
    """One saved reply."""

    path: Path
    games: list[dict[str, Any]]  # each with the local date added
    next_start: date | None
    season_start: date | None
    season_end: date | None

    @classmethod
    def read(cls, path: Path) -> Week:
        try:
            reply = json.loads(path.read_bytes())
            games = [{**g, "date": day["date"]} for day in reply["gameWeek"] for g in day["games"]]
            keys = ("nextStartDate", "regularSeasonStartDate", "playoffEndDate")
            dates = (date.fromisoformat(reply[key]) if reply.get(key) else None for key in keys)
            return cls(path, games, *dates)
        except json.JSONDecodeError as error:
            raise InputError(path, error.lineno, f"it is not JSON: {error.msg}.") from None
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
            cause = f"it is not a reply of the NHL's schedule service: {error!r}."
            raise InputError(path, None, cause) from None

    def is_finished(self, start: date, saved_on: date) -> bool:
        """Whether it was saved after its last day, with every game final."""
        end = start + timedelta(days=7)
        waiting = any(
            game.get("gameScheduleState") == "OK" and game.get("gameState") not in ("FINAL", "OFF")
            for game in self.games
        )
        leads_on = self.next_start is not None or (self.season_end or end) < end
        return saved_on > end and leads_on and not waiting


def find(path: Path, league: League) -> list[SourceFile]:
    files = [SourceFile(each) for each in files_under(path) if each.suffix.lower() in ("", ".json")]
    if not files:
        raise InputError(path, None, "it holds no saved replies of the NHL's schedule service.")
    return files


def download(publisher: Publisher, league: League) -> list[SourceFile]:
    files = [
        SourceFile(week.path, season=season)
        for season in publisher.each(seasons_to_download(league, FIRST_SEASON))
        for week in _weeks_of(season, publisher)
    ]
    found = {file.season or 0 for file in files}
    require_released_seasons(league, found and found | {LOCKOUT}, publisher)
    return files


def _week_from(start: date, publisher: Publisher, fetch: Fetch) -> Week | None:
    address = f"v1/schedule/{start}"
    saved = publisher.saved(address)
    if saved and (week := Week.read(saved.path)).is_finished(start, saved.checked_on):
        return week
    path = fetch(address, Week.read)
    return Week.read(path) if path else None


def _opening_day(season: int, publisher: Publisher) -> date | None:
    """Any week of a season names its opening day. What other days get in reply is not known."""
    if date.today() < date(season, 6, 1):  # no schedule has come out sooner
        return None
    for day in (date(season, 11, 1), date(season + 1, 2, 1)):  # three seasons began in January
        fetch = publisher.probe if day > date.today() else publisher.fetch_if_served
        week = _week_from(day, publisher, fetch)
        opening = week.season_start if week else None
        if opening and date(season, 7, 1) <= opening < date(season + 1, 7, 1):
            return opening
    return None


def _weeks_of(season: int, publisher: Publisher) -> list[Week]:
    """All of a season's weeks. One that has not begun is left out unless all can be had."""
    start = _opening_day(season, publisher)
    begun = start is not None and start <= date.today()
    weeks = []
    while start:
        week = _week_from(start, publisher, publisher.fetch if begun else publisher.probe)
        if week is None and begun:
            raise HeadToHeadError(f"{publisher} lacks the week from {start}.")
        if week is None:
            return []
        weeks.append(week)
        last_day = min(week.season_end or date.max, date(season + 1, 9, 30))
        start = week.next_start if start < (week.next_start or start) <= last_day else None
    return weeks


def warnings(files: list[SourceFile], league: League) -> Iterator[str]:
    found = {file.season for file in files if file.season}
    missing = set(missing_seasons(league, found, opening_month=11)) - {LOCKOUT}
    if missing and not league.path:
        yield f"The NHL gave no schedule for {name_seasons(missing)}."


def read_games(file: SourceFile, league: League) -> pa.Table:
    import pyarrow as pa

    # A reply is one line of text, so a game's place in it stands for the line.
    numbered = [
        (place, game)
        for place, game in enumerate(Week.read(file.path).games, start=1)
        if file.season is None or str(game.get("season", file.season))[:4] == str(file.season)
    ]
    columns = {
        name: pa.array([text_at(game, keys) for _, game in numbered], pa.string())
        for name, keys in {"date": ("date",), **FIELDS}.items()
    }
    places = pa.array([place for place, _ in numbered], pa.int32())
    return pa.table({"source_line": places, **columns})


def read_teams(files: list[SourceFile]) -> Iterator[Team]:
    names = {}
    for game in (game for file in files for game in Week.read(file.path).games):
        for side in ("homeTeam", "awayTeam"):
            place = text_at(game, (side, "placeName", "default")) or ""
            nickname = text_at(game, (side, "commonName", "default")) or ""
            team, season = text_at(game, (side, "abbrev")), str(game.get("season"))[:4]
            if team and season.isdigit():
                name = nickname if nickname.startswith(place) else f"{place} {nickname}"
                names[team, int(season)] = name.strip() or None
    for (team, first_season), full_name in names.items():
        franchise = FRANCHISES.get(team, team)
        yield Team(team, franchise, full_name, COLORS.get(franchise), first_season)


SOURCE = Source(
    title="The NHL's weekly schedules",
    credit="Results from the National Hockey League's schedule service.",
    url="https://api-web.nhle.com",
    columns=dict.fromkeys(["date", *FIELDS], "varchar"),
    find=find,
    download=download,
    read_games=read_games,
    read_teams=read_teams,
    warnings=warnings,
)
