"""nflverse's one file of every NFL game since 1999, and its file of teams."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from headtohead.errors import InputError
from headtohead.settings.league import League
from headtohead.sources.base import Source, SourceFile, Team, files_under
from headtohead.sources.tables import raw_columns, read_table

if TYPE_CHECKING:
    import pyarrow as pa

    from headtohead.sources.http import Publisher

GAMES = "schedules/games.csv"
TEAMS = "teams/teams_colors_logos.csv"
REQUIRED = (
    *("game_id", "season", "game_type", "gameday"),
    *("home_team", "away_team", "home_score", "away_score", "location"),
)
OPTIONAL = (
    *("week", "div_game", "home_rest", "away_rest", "overtime"),
    *("home_qb_id", "away_qb_id", "home_qb_name", "away_qb_name"),
    *("home_moneyline", "away_moneyline", "spread_line"),
)
# Some copies of the teams file lack these, and call the Rams LAR where the games say LA.
FORMER_IDS = {
    "STL": ("LA", "St. Louis Rams"),
    "SD": ("LAC", "San Diego Chargers"),
    "OAK": ("LV", "Oakland Raiders"),
}


def find(path: Path, league: League) -> list[SourceFile]:
    found = {each.name.lower(): each for each in reversed(list(files_under(path)))}
    games = found.get("games.csv", found.get("games.csv.gz")) if path.is_dir() else path
    if games is None:
        raise InputError(path, None, "it holds no games.csv or games.csv.gz.")
    name = Path(TEAMS).name
    places = (found.get(name), games.with_name(name), games.parent.parent / TEAMS)
    teams = [SourceFile(place, "names") for place in places if place and place.is_file()]
    return [SourceFile(games), *teams[:1]]


def download(publisher: Publisher, league: League) -> list[SourceFile]:
    # Either form of the file has been withdrawn for weeks at a time.
    forms = [GAMES, f"{GAMES}.gz"]
    games = publisher.fetch_any(forms, lambda path: read_games(SourceFile(path), league))
    teams = publisher.fetch_optional(TEAMS, _read_names)
    return [SourceFile(games), *([SourceFile(teams, "names")] if teams else [])]


def read_games(file: SourceFile, league: League) -> pa.Table:
    return read_table(file.path, REQUIRED, OPTIONAL, "gameday", usual="month-first")


def _read_names(path: Path) -> dict[str, tuple[str, str | None]]:
    from headtohead.reader import read_rows

    rows = read_rows(path, ("team_abbr", "team_name", "team_color"))
    return {
        rows["team_abbr"][row]: (rows["team_name"][row], rows["team_color"][row] or None)
        for row in range(len(rows))
    }


def read_teams(files: list[SourceFile]) -> Iterator[Team]:
    named = next((_read_names(file.path) for file in files if file.kind == "names"), {})
    if "LAR" in named:
        named.setdefault("LA", named["LAR"])
    for team, (franchise, former_name) in FORMER_IDS.items():
        yield Team(team, franchise, former_name, named.get(franchise, (None, None))[1])
    for team, (name, color) in named.items():
        if team not in FORMER_IDS:
            yield Team(team, "LA" if team == "LAR" else team, name, color)


SOURCE = Source(
    title="nflverse's NFL games",
    credit="Data from nflverse, under CC BY 4.0.",
    url="https://github.com/nflverse/nflverse-data/releases/download",
    columns=raw_columns(REQUIRED + OPTIONAL, "gameday"),
    find=find,
    download=download,
    read_games=read_games,
    read_teams=read_teams,
    players=("qb",),
    covariates=("rest", "home_rest", "away_rest", "div_game", "week"),
)
