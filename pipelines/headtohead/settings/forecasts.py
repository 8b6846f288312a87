"""The forecasts that a league may configure. The commands take the same options."""

from datetime import date
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    field_validator,
    model_validator,
)

from headtohead.settings.base import Settings
from headtohead.settings.seasons import parse_seasons

MOST_GAMES_IN_A_SERIES = 99
MOST_TEAMS_IN_A_BRACKET = 256
MOST_DRAWS = 10_000_000


def _odd(games: int) -> int:
    if games % 2 == 0:
        raise ValueError(f"a series needs an odd number of games, not {games}.")
    return games


def _day(given: object) -> date:
    if isinstance(given, date):
        return date(given.year, given.month, given.day)
    try:
        return date.fromisoformat(str(given))
    except ValueError:
        raise ValueError(f'"{given}" is not a day of the form YYYY-MM-DD.') from None


Day = Annotated[date, BeforeValidator(_day)]
BestOf = Annotated[int, Field(ge=1, le=MOST_GAMES_IN_A_SERIES), AfterValidator(_odd)]
Draws = Annotated[int, Field(ge=1, le=MOST_DRAWS)]


class Series(Settings):
    best_of: BestOf | None = None  # None: as long as `pattern`, or else one game
    pattern: str | None = None  # "2-3-2": two games at the host's, three away, two at the host's

    @model_validator(mode="after")
    def _pattern_fits_the_series(self) -> Self:
        if self.pattern is None:
            return self
        stands = self.pattern.split("-")
        if not all(stand.isdecimal() and len(stand) <= 2 for stand in stands):
            raise ValueError(f'the pattern "{self.pattern}" is not of the form 2-3-2.')
        games = _odd(sum(map(int, stands)))
        if games > MOST_GAMES_IN_A_SERIES:
            raise ValueError(f"a series has at most {MOST_GAMES_IN_A_SERIES} games, not {games}.")
        if self.best_of not in (None, games):
            raise ValueError(
                f"the pattern {self.pattern} has {games} games, "
                f"but the series is best of {self.best_of}."
            )
        return self

    @property
    def hosted_games(self) -> tuple[bool, ...]:
        """For each game of a series with a host, whether the host is the one at home."""
        if self.pattern is None:
            return (True,) * (self.best_of or 1)
        stands = enumerate(self.pattern.split("-"))
        return tuple(turn % 2 == 0 for turn, games in stands for _ in range(int(games)))


class SeriesSettings(Series):
    model: str | None = None  # None: `form` where the league has it, or else a hierarchical fit
    season: int | None = None  # None: the latest with results


class MatchSettings(SeriesSettings):
    as_of: Day | None = None
    players: dict[str, str] = Field(default_factory=dict)  # who starts, by team


class BracketSettings(SeriesSettings):
    teams: tuple[str, ...]  # by seed
    host: str | None = None
    higher_seed_hosts: bool = False
    draws: Draws = 10_000
    seed: NonNegativeInt = 0

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if not 2 <= len(self.teams) <= MOST_TEAMS_IN_A_BRACKET:
            raise ValueError(
                f"a bracket needs at least two teams, and at most {MOST_TEAMS_IN_A_BRACKET}."
            )
        if self.host is not None and self.higher_seed_hosts:
            raise ValueError("a bracket has one host, or the higher seed hosts: choose one.")
        if self.pattern is not None and not self.higher_seed_hosts:
            raise ValueError("a home pattern applies only where the higher seed hosts.")
        return self


class BacktestSettings(Settings):
    models: tuple[str, ...] | None = None  # None: all but `home` and `plain`
    seasons: tuple[int, ...] | None = None  # those to score; all before are learnt from
    since: Day | None = None

    @field_validator("seasons", mode="before")
    @classmethod
    def _read_seasons(cls, given: object) -> tuple[int, ...] | None:
        return (
            None
            if given is None
            else parse_seasons(list(given) if isinstance(given, range) else given)
        )

    @model_validator(mode="after")
    def _one_period(self) -> Self:
        if self.seasons is not None and self.since is not None:
            raise ValueError("give the seasons to score or a date to score from, not both.")
        return self
