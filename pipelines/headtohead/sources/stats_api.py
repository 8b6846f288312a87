"""MLB's Stats API, read into the rows and ids of Retrosheet's logs.

Its terms allow only individual, non-commercial, non-bulk use, so it is never on by default.
"""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from headtohead.errors import InputError
from headtohead.settings.league import League
from headtohead.sources import game_logs
from headtohead.sources.base import SourceFile, text_at

if TYPE_CHECKING:
    import pyarrow as pa

    from headtohead.sources.http import Fetch, Publisher

URL = "https://statsapi.mlb.com"
NOTICE = (
    "Games that Retrosheet has not published are from MLB's Stats API. Copyright MLB Advanced "
    "Media, L.P. Use of any content on this page acknowledges agreement to the terms posted here "
    "http://gdx.mlb.com/components/copyright.txt"
)
FIRST_SEASON = 2012  # from when TEAMS holds
TEAMS = {
    "108": "ANA", "109": "ARI", "110": "BAL", "111": "BOS", "112": "CHN", "113": "CIN",
    "114": "CLE", "115": "COL", "116": "DET", "117": "HOU", "118": "KCA", "119": "LAN",
    "120": "WAS", "121": "NYN", "133": "OAK", "134": "PIT", "135": "SDN", "136": "SEA",
    "137": "SFN", "138": "SLN", "139": "TBA", "140": "TEX", "141": "TOR", "142": "MIN",
    "143": "PHI", "144": "ATL", "145": "CHA", "146": "MIA", "147": "NYA", "158": "MIL",
}  # fmt: skip
GAME_TYPES = {"regular": ("R",), "post": ("F", "D", "L", "W")}
OWN_COLUMNS = {
    "game_key": ("gamePk",),
    "game_type": ("gameType",),
    "state": ("status", "codedGameState"),
}
SIDES = ("home", "away")


def site(publisher: Publisher, league: League) -> Publisher:
    from headtohead.sources.http import cache_name

    mirror = league.in_season_url
    return publisher.other(mirror or URL, cache_name("stats_api", mirror))


def fetch(
    site: Publisher, league: League, season: int, stage: str, *, optional: bool = False
) -> list[SourceFile]:
    """One stage of a season, or nothing if none of its games is listed yet."""
    address = f"api/v1/schedule?sportId=1&season={season}&gameType={','.join(GAME_TYPES[stage])}"
    if "home_pitcher" in league.covariates:
        address += "&hydrate=probablePitcher"
    get: Fetch = site.fetch_optional if optional else site.fetch
    if date.today() < date(season, 3 if stage == "regular" else 9, 15):
        get = site.probe
    path = get(address, _listings)
    listed = path and any(
        game.get("gameType") in GAME_TYPES[stage] and str(game.get("season", season)) == str(season)
        for game in _listings(path)
    )
    return [SourceFile(path, "in_season", season, notice=NOTICE)] if path and listed else []


def _listings(path: Path) -> list[dict[str, Any]]:
    try:
        reply = json.loads(path.read_bytes())
        return [{**game} for day in reply["dates"] for game in day["games"]]
    except json.JSONDecodeError as error:
        raise InputError(path, error.lineno, f"it is not JSON: {error.msg}.") from None
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(path, None, f"it is not a schedule of the Stats API: {error!r}.") from None


def read_rows(file: SourceFile, details: Sequence[str] = ()) -> pa.Table:
    """A row per listing. A reply is one line of text, so a game's place stands for the line."""
    import pyarrow as pa

    season, games = file.season or 0, _listings(file.path)
    teams = TEAMS | ({"133": "ATH"} if season >= 2025 else {})
    listed = [_as_log_row(game, teams) for game in games]
    _number_single_games(listed)
    columns = [*game_logs.LOG[1], *OWN_COLUMNS]
    rows = pa.Table.from_pylist(listed, pa.schema(dict.fromkeys(columns, pa.string())))
    rows = rows.append_column("source_line", pa.array(range(1, len(rows) + 1), pa.int32()))
    if regular := {row["game_key"]: row["date"] or "" for row in listed if row["game_type"] == "R"}:
        partial = game_logs.is_partial(season, max(regular.values())[4:], len(regular))
        rows = rows.append_column("partial", pa.repeat(partial, len(rows)))
    if not details:
        return rows
    known = {}
    if "home_pitcher" in details:
        starters = Starters(file.logs)
        for side in SIDES:
            mlb_id, name = (("teams", side, "probablePitcher", key) for key in ("id", "fullName"))
            pitchers = [
                starters.identify(text_at(game, mlb_id), text_at(game, name), row[side])
                for game, row in zip(games, listed, strict=True)
            ]
            known[f"{side}_pitcher"] = pa.array([each[0] for each in pitchers], pa.string())
            known[f"{side}_pitcher_name"] = pa.array([each[1] for each in pitchers], pa.string())
    return game_logs.with_details(rows, details, known)


def _as_log_row(game: dict[str, Any], teams: dict[str, str]) -> dict[str, str | None]:
    row = {name: text_at(game, keys) for name, keys in OWN_COLUMNS.items()}
    row["date"] = (text_at(game, ("officialDate",)) or "").replace("-", "")
    row["completion"] = (text_at(game, ("resumeGameDate",)) or "").replace("-", "")
    row["number"] = str(game.get("gameNumber")) if game.get("doubleHeader", "N") != "N" else "0"
    row["park"] = f"venue {text_at(game, ('venue', 'id'))}"
    row["forfeit"] = ""
    for side, letter in zip(SIDES, "HV", strict=True):
        row[side] = teams.get(text_at(game, ("teams", side, "team", "id")) or "")
        row[f"{side}_score"] = text_at(game, ("teams", side, "score"))
        if row["state"] in ("Q", "R") and text_at(game, ("teams", side, "isWinner")) == "True":
            row["forfeit"] = letter
    return row


def _number_single_games(rows: list[dict[str, str | None]]) -> None:
    """Retrosheet gives the number 0 to what is left of a doubleheader after a postponement."""
    held = [row for row in rows if row["state"] not in ("D", "C")]
    games = Counter({row["game_key"]: (row["home"], row["date"]) for row in held}.values())
    for row in held:
        if games[row["home"], row["date"]] == 1:
            row["number"] = "0"


class Starters:
    """The starting pitchers of some logs. The two publishers share names, but no ids."""

    def __init__(self, logs: Sequence[Path]) -> None:
        self._names: dict[str, str] = {}
        self._ids: dict[tuple[str, str | None], set[str]] = defaultdict(set)
        wanted = [f"{side}_pitcher{end}" for side in SIDES for end in ("", "_name")]
        for log in logs:
            for row in game_logs.read_rows(SourceFile(log), wanted).to_pylist():
                details = dict(row["details"])
                for side in SIDES:
                    pitcher, name = details[f"{side}_pitcher"], details[f"{side}_pitcher_name"]
                    if pitcher and name:
                        self._names[pitcher] = name
                        for key in _name_keys(name, row[side]):
                            self._ids[key].add(pitcher)

    def identify(
        self, mlb_id: str | None, name: str | None, team: str | None
    ) -> tuple[str | None, str | None]:
        """Retrosheet's id and name where just one of its pitchers fits, or else MLB's own."""
        if mlb_id is None:
            return None, None
        for key in _name_keys(name or "", team):
            if len(matches := self._ids.get(key, set())) == 1:
                [pitcher] = matches
                return pitcher, self._names[pitcher]
        return f"mlb{mlb_id}", name


def _name_keys(name: str, team: str | None) -> list[tuple[str, str | None]]:
    """From the surest match to the loosest, which finds Matthew under Matt on the same team."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    words = [word for word in re.sub(r"[^a-z ]", "", plain).split() if word not in ("jr", "ii")]
    if not words:
        return []
    full = "".join(words)
    return [(full, team), (full, None), (f"{words[0][:3]} {words[-1]}", team)]
