"""Which table is asked for, and how a season is played out."""

from typing import Annotated

from pydantic import Field, NonNegativeInt

from headtohead.settings.base import Settings
from headtohead.settings.forecasts import MOST_DRAWS, Day, Draws


class StandingsSettings(Settings):
    season: int | None = None
    as_of: Day | None = None


class SimulateSettings(StandingsSettings):
    publish: bool = True
    model: str | None = None
    draws: Draws = 10_000
    history_draws: Annotated[int, Field(ge=0, le=MOST_DRAWS)] = 2_000  # for each earlier week
    seed: NonNegativeInt = 0
