"""Seasons played out from known abilities, so that a fit can be checked against them."""

import math
import random
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

PLACES = (
    "Alderport", "Birchfield", "Cinder Falls", "Dunmarsh", "Elmhaven", "Foxglove", "Granite Bay",
    "Hollowmere", "Ironvale", "Juniper", "Kestrel Point", "Larkspur", "Mosswood", "Nettleford",
    "Otter Creek", "Quillon",
)  # fmt: skip
SEASONS = (2022, 2023, 2024)
OVERTIME = 0.6  # the share of games won by such a margin that went to overtime
LOYALTY = 0.75  # the correlation of an ability from one season to the next
DIVISION_GAMES = 0.6  # the share of rounds within a division, which is what skews win percentage


@dataclass(frozen=True)
class Sport:
    nicknames: tuple[str, ...]
    opening: tuple[int, int]  # month and day
    rounds: int
    days_between_rounds: int
    ability_sd: float
    home_effect: float
    losing_score: int  # typically
    points_per_log_odds: float
    rounds_played_of_last_season: int
    overtime_margins: tuple[int, ...] = ()  # by which a game can be won in overtime


class Game(NamedTuple):
    season: int
    round: int
    date: date
    home: str
    away: str
    neutral: bool
    scores: tuple[int, int] | None  # home, away
    expected_margin: float
    overtime: bool


@dataclass(frozen=True)
class SimulatedLeague:
    names: dict[str, str]
    abilities: dict[tuple[int, str], float]  # by season and team, centred
    games: list[Game]


SPORTS = {
    "baseball": Sport(
        nicknames=(
            "Anchors", "Owls", "Sparks", "Herons", "Millers", "Gardeners", "Masons", "Lanterns",
            "Smiths", "Jays", "Pilots", "Larks",
        ),
        opening=(4, 1), rounds=140, days_between_rounds=1, ability_sd=0.35, home_effect=0.15,
        losing_score=3, points_per_log_odds=2.2, rounds_played_of_last_season=140,
    ),
    "football": Sport(
        nicknames=(
            "Admirals", "Bison", "Comets", "Drakes", "Elks", "Foxes", "Golems", "Hounds", "Anvils",
            "Jackals", "Kites", "Lancers", "Moose", "Nomads", "Otters", "Quakes",
        ),
        opening=(9, 8), rounds=18, days_between_rounds=7, ability_sd=0.7, home_effect=0.25,
        losing_score=16, points_per_log_odds=7.5, rounds_played_of_last_season=14,
        overtime_margins=(3, 6),
    ),
    "hockey": Sport(
        nicknames=(
            "Auks", "Badgers", "Embers", "Drifters", "Ermines", "Frost", "Glaciers", "Huskies",
            "Icebreakers", "Lynx",
        ),
        opening=(10, 8), rounds=70, days_between_rounds=2, ability_sd=0.45, home_effect=0.2,
        losing_score=2, points_per_log_odds=1.3, rounds_played_of_last_season=55,
        overtime_margins=(1,),
    ),
}  # fmt: skip


def simulate_league(sport: Sport, seed: int) -> SimulatedLeague:
    chance, clock = random.Random(seed), random.Random(f"overtime {seed}")
    places = zip(PLACES, sport.nicknames, strict=False)
    names = {place[:3].upper(): f"{place} {nickname}" for place, nickname in places}
    ability = {team: chance.gauss(0, sport.ability_sd) for team in names}
    abilities: dict[tuple[int, str], float] = {}
    games = []
    for season in SEASONS:
        fresh = sport.ability_sd * math.sqrt(1 - LOYALTY**2)
        ability = {team: LOYALTY * was + chance.gauss(0, fresh) for team, was in ability.items()}
        mean = sum(ability.values()) / len(ability)
        abilities |= {(season, team): value - mean for team, value in ability.items()}
        for turn in range(1, sport.rounds + 1):
            day = date(season, *sport.opening) + timedelta((turn - 1) * sport.days_between_rounds)
            played = season < SEASONS[-1] or turn <= sport.rounds_played_of_last_season
            for slot, (home, away) in enumerate(_pairings(list(names), chance)):
                neutral = slot == 0 and turn == 1
                lead = ability[home] - ability[away] + (0 if neutral else sport.home_effect)
                scores = _play(sport, lead, chance) if played else None
                close = bool(scores and abs(scores[0] - scores[1]) in sport.overtime_margins)
                extras = lead * sport.points_per_log_odds, close and clock.random() < OVERTIME
                games.append(Game(season, turn, day, home, away, neutral, scores, *extras))
    return SimulatedLeague(names, abilities, games)


def _pairings(teams: list[str], chance: random.Random) -> list[tuple[str, str]]:
    split = len(teams) // 4 * 2
    groups = [teams[:split], teams[split:]] if chance.random() < DIVISION_GAMES else [teams]
    order = [team for group in groups for team in chance.sample(group, len(group))]
    return list(zip(order[::2], order[1::2], strict=True))


def _play(sport: Sport, log_odds: float, chance: random.Random) -> tuple[int, int]:
    """Logistic noise on the lead gives exactly the Bradley-Terry chance of winning."""
    luck = chance.random()
    lead = log_odds + math.log(luck / (1 - luck))
    loser = round(chance.triangular(0, 2 * sport.losing_score))
    winner = loser + math.ceil(abs(lead) * sport.points_per_log_odds)
    return (winner, loser) if lead > 0 else (loser, winner)
