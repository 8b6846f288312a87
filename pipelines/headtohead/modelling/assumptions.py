"""Read what a user assumes: "TEAM" wins its next game, or "GAME_ID=TEAM" that one."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from headtohead.errors import HeadToHeadError, suggestion
from headtohead.forecasts.simulation import Assumptions
from headtohead.leagues.season import LOSS, TIE, WIN, Season
from headtohead.names import choose

_TIE_WORDS = ("tie", "draw")


def read_assumptions(typed: Sequence[str], season: Season, names: Mapping[str, str]) -> Assumptions:
    """A team that is named again also wins the game after."""
    results: dict[int, int] = {}
    named: Counter[int] = Counter()
    playoff_wins: Counter[int] = Counter()
    games = season.open_games
    for text in map(str.strip, typed):
        if "=" in text and text not in names:
            game_id, _, winner = map(str.strip, text.rpartition("="))
            game = _open_game(game_id, season)
            result = _result(game, winner, season, names)
        else:
            team = list(names).index(choose("team", text, names))
            own = np.flatnonzero((games.home == team) | (games.away == team))[named[team] :]
            named[team] += 1
            if not len(own) and season.rules.playoff:
                playoff_wins[team] += 1
                continue
            if not len(own):
                raise HeadToHeadError(f"{text} has no further game to come.")
            game, result = own[0], WIN if games.home[own[0]] == team else LOSS
            if len(own) > 1 and games.game_id[game] in _filled_in(season):
                raise HeadToHeadError(
                    f"The fixtures of {text} have no dates, so its next game is not known. "
                    f'Name one, as in "{games.game_id[game]}={text}".'
                )
        if results.setdefault(int(game), result) != result:
            raise HeadToHeadError(f"The game {games.game_id[game]} is assumed to end in two ways.")
    return Assumptions(results, playoff_wins)


def describe(assumed: Assumptions, season: Season) -> list[str]:
    """Say which games were meant."""
    games, teams, said = season.open_games, season.teams, []
    for game, result in assumed.results.items():
        home, away = teams[games.home[game]], teams[games.away[game]]
        how = {
            WIN: f"{home} beats {away}",
            TIE: f"{home} ties {away}",
            LOSS: f"{away} beats {home}",
        }
        said.append(f"{how[result]} ({games.game_id[game]})")
    wins = assumed.playoff_wins.items()
    return said + [f"{teams[team]} wins its next {count} in the playoff" for team, count in wins]


def _filled_in(season: Season) -> list[str]:
    games = season.to_come
    return list(games.game_id[np.isnat(games.date)]) if season.rules.round_robin else []


def _open_game(typed: str, season: Season) -> int:
    ids = season.open_games.game_id.tolist()
    folded = [game_id.casefold() for game_id in ids]
    if typed.casefold() in folded:
        return int(ids.index(typed) if typed in ids else folded.index(typed.casefold()))
    if typed in season.regular.game_id or typed in season.playoff.game_id:
        raise HeadToHeadError(f"The game {typed} has been played. Go back before it with --as-of.")
    hint = suggestion(typed, ids) or " marts.predictions lists the ids."
    raise HeadToHeadError(f'There is no game "{typed}" to come.{hint}')


def _result(game: int, winner: str, season: Season, names: Mapping[str, str]) -> int:
    games = season.open_games
    home, away = season.teams[games.home[game]], season.teams[games.away[game]]
    if winner.casefold() in _TIE_WORDS and winner not in (home, away):
        return TIE
    team = choose("team", winner, names)
    if team not in (home, away):
        raise HeadToHeadError(f"{team} is not in the game {games.game_id[game]}: {home} v {away}.")
    return WIN if team == home else LOSS
