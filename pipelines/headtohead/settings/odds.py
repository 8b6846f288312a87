"""How a season is played out."""

from pydantic import NonNegativeInt

from headtohead.settings.base import Settings
from headtohead.settings.forecasts import Draws


class SimulateSettings(Settings):
    model: str | None = None
    season: int | None = None
    draws: Draws = 10_000
    seed: NonNegativeInt = 0
