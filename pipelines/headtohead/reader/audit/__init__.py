"""Checks of a reading against the whole file, which it must pass before it is used.

- `columns`: each column that the reading leaves unused is checked for evidence against it.
- `repeats`: no game counts twice.
- `sense`: the games make sense together.

Evidence with one meaning is used, and the account says so. Evidence with two raises a question,
which names the option for each answer. Values are held to the same rule where they are read.
"""

from headtohead.reader.audit import repeats, sense
from headtohead.reader.audit.columns import audit_columns, audit_score_order
from headtohead.reader.games import FileGames

__all__ = ["audit_columns", "audit_games", "audit_score_order"]

_CHECKS = (
    sense.sides_are_teams,
    sense.results_lie_in_the_past,
    sense.winners_have_scores,
    repeats.opponents_are_spelled_as_teams,
    repeats.keys_are_unique,
    repeats.games_are_listed_once,
    sense.nil_nil_is_a_result,
    sense.played_games_have_results,
)


def audit_games(games: FileGames) -> FileGames:
    for check in _CHECKS:
        games = check(games) if len(games.rows) else games
    return games
