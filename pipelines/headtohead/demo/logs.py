"""Writing a simulated league as each publisher would."""

import csv
import json
from collections.abc import Iterable
from datetime import timedelta
from itertools import groupby
from pathlib import Path
from typing import Any

from headtohead.demo.simulation import Game, SimulatedLeague
from headtohead.sources import nflverse, retrosheet

COLORS = (
    "1b4f9c", "b3282d", "e07b00", "2a7f62", "5b3a8e", "c2185b", "546e7a", "8d6e00",
    "37474f", "00838f", "6d4c41", "7b1fa2", "33691e", "bf360c", "0277bd", "ad1457",
)  # fmt: skip


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def write_retrosheet(league: SimulatedLeague, folder: Path) -> None:
    width, fields = retrosheet.LOG

    def row(game: Game) -> list[object]:
        home_score, away_score = game.scores or ("", "")
        known = {
            "date": f"{game.date:%Y%m%d}",
            "number": 0,
            "home": game.home,
            "away": game.away,
            "home_score": home_score,
            "away_score": away_score,
            "park": "FAR01" if game.neutral else f"{game.home}01",
        }
        by_position = {fields[name]: value for name, value in known.items()}
        return [by_position.get(position, "") for position in range(1, width + 1)]

    for season, games in groupby(league.games, lambda game: game.season):
        write_csv(folder / f"gl{season}.txt", map(row, games))
    names = (
        [team, team, "", "", *name.rsplit(" ", 1), "", "4/1/2000", "", "", ""]
        for team, name in league.names.items()
    )
    write_csv(folder / "CurrentNames.csv", names)


def write_nflverse(league: SimulatedLeague, folder: Path) -> None:
    games = (
        [
            *(f"{game.season}_{game.round:02}_{game.away}_{game.home}", game.season, "REG"),
            *(game.date, game.home, game.away, *(game.scores or ("", ""))),
            *("Neutral" if game.neutral else "Home", game.round),
        ]
        for game in league.games
    )
    write_csv(folder / nflverse.GAMES, [[*nflverse.REQUIRED, "week"], *games])
    teams = zip(league.names.items(), COLORS, strict=False)
    rows = ([team, name, f"#{color}"] for (team, name), color in teams)
    write_csv(folder / nflverse.TEAMS, [["team_abbr", "team_name", "team_color"], *rows])


def write_nhl(league: SimulatedLeague, folder: Path) -> None:
    def side(team: str, score: int | None) -> dict[str, Any]:
        place, nickname = league.names[team].rsplit(" ", 1)
        names = {"placeName": {"default": place}, "commonName": {"default": nickname}}
        return {"abbrev": team, **names} | ({} if score is None else {"score": score})

    def listing(number: int, game: Game) -> dict[str, Any]:
        home_score, away_score = game.scores or (None, None)
        return {
            "id": int(f"{game.season}02{number:04}"),
            "season": int(f"{game.season}{game.season + 1}"),
            "gameType": 2,
            "neutralSite": game.neutral,
            "gameState": "OFF" if game.scores else "FUT",
            "gameScheduleState": "OK",
            "homeTeam": side(game.home, home_score),
            "awayTeam": side(game.away, away_score),
        }

    (folder / "v1/schedule").mkdir(parents=True, exist_ok=True)
    for _, of_season in groupby(league.games, lambda game: game.season):
        games = list(enumerate(of_season, start=1))
        first, last = games[0][1].date, games[-1][1].date
        for start in (first + timedelta(day) for day in range(0, (last - first).days + 1, 7)):
            days = [start + timedelta(day) for day in range(8)]
            reply = {
                "regularSeasonStartDate": first,
                "playoffEndDate": last,
                **({"nextStartDate": days[7]} if days[7] <= last else {}),
                "gameWeek": [
                    {"date": day, "games": [listing(n, g) for n, g in games if g.date == day]}
                    for day in days[:7]
                ],
            }
            (folder / f"v1/schedule/{start}.json").write_text(json.dumps(reply, default=str))
