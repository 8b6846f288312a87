"""Writing a simulated league as each publisher would."""

import csv
import json
import random
from collections.abc import Iterable
from datetime import timedelta
from itertools import groupby
from pathlib import Path
from typing import Any

from headtohead.demo.simulation import Game, SimulatedLeague
from headtohead.sources import game_logs, nflverse

COLORS = (
    "1b4f9c", "b3282d", "e07b00", "2a7f62", "5b3a8e", "c2185b", "546e7a", "8d6e00",
    "37474f", "00838f", "6d4c41", "7b1fa2", "33691e", "bf360c", "0277bd", "ad1457",
)  # fmt: skip
GIVEN_NAMES = ("Abel", "Basil", "Cyrus", "Dario", "Emmet")  # a rotation of five


def write_csv(path: Path, rows: Iterable[Iterable[object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def _player(league: SimulatedLeague, team: str, turn: int) -> tuple[str, str]:
    """An id and a name. Players have no effect on the simulated results."""
    surname = league.names[team].split()[0]
    return f"{team.lower()}{turn + 1:03}", f"{GIVEN_NAMES[turn]} {surname}"


def _box_score(runs: int, chance: random.Random) -> dict[str, int]:
    """Figures that rise and fall with the runs."""

    def count(tries: int, rate: float) -> int:
        return sum(chance.random() < rate for _ in range(tries))

    home_runs, doubles = count(runs, 0.25), count(runs + 3, 0.2)
    hits = home_runs + doubles + count(runs + 8, 0.4)
    return {
        "at_bats": 26 + hits,
        "hits": hits,
        "doubles": doubles,
        "triples": 0,
        "home_runs": home_runs,
        "walks": count(runs + 9, 0.25),
        "strikeouts": count(27, 0.35 - 0.01 * runs),
    }


def write_retrosheet(league: SimulatedLeague, folder: Path) -> None:
    width, fields = game_logs.LOG[0], game_logs.LOG[1] | game_logs.DETAILS
    chance = random.Random(0)

    def row(game: Game) -> list[object]:
        home_score, away_score = game.scores or ("", "")
        known: dict[str, object] = {
            "date": f"{game.date:%Y%m%d}",
            "number": 0,
            "home": game.home,
            "away": game.away,
            "home_score": home_score,
            "away_score": away_score,
            "park": "FAR01" if game.neutral else f"{game.home}01",
        }
        teams = game.home, game.away
        for side, team, runs in zip(("home", "away"), teams, game.scores or (), strict=False):
            pitcher = _player(league, team, game.round % len(GIVEN_NAMES))
            known[f"{side}_pitcher"], known[f"{side}_pitcher_name"] = pitcher
            known |= {f"{side}_{name}": n for name, n in _box_score(runs, chance).items()}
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
    def quarterback(team: str, game: Game) -> tuple[str, str]:
        backup_starts = random.Random(f"{team} {game.date}").random() < 0.1
        return _player(league, team, backup_starts) if game.scores else ("", "")

    more = [
        "week",
        "overtime",
        "spread_line",
        "home_qb_id",
        "home_qb_name",
        "away_qb_id",
        "away_qb_name",
    ]
    games = (
        [
            *(f"{game.season}_{game.round:02}_{game.away}_{game.home}", game.season, "REG"),
            *(game.date, game.home, game.away, *(game.scores or ("", ""))),
            *("Neutral" if game.neutral else "Home", game.round),
            *(int(game.overtime) if game.scores else "", round(2 * game.expected_margin) / 2),
            *(*quarterback(game.home, game), *quarterback(game.away, game)),
        ]
        for game in league.games
    )
    write_csv(folder / nflverse.GAMES, [[*nflverse.REQUIRED, *more], *games])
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
        last_period = ("OT" if number % 3 else "SO") if game.overtime else "REG"
        return {
            "id": int(f"{game.season}02{number:04}"),
            "season": int(f"{game.season}{game.season + 1}"),
            "gameType": 2,
            "neutralSite": game.neutral,
            "gameState": "OFF" if game.scores else "FUT",
            "gameScheduleState": "OK",
            "homeTeam": side(game.home, home_score),
            "awayTeam": side(game.away, away_score),
            **({"gameOutcome": {"lastPeriodType": last_period}} if game.scores else {}),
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
