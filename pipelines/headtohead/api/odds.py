"""A season played out, from a project's published warehouse."""

import pandas as pd

from headtohead.api.forecasting import Folder, as_frame, open_forecaster
from headtohead.settings.odds import SimulateSettings


def simulate(
    league: str,
    *,
    draws: int = 10_000,
    seed: int = 0,
    model: str | None = None,
    season: int | None = None,
    project: Folder = ".",
) -> pd.DataFrame:
    """Play out the regular season: each team's wins, and its chance of each finishing place."""
    request = SimulateSettings.parse(
        {"draws": draws, "seed": seed, "model": model, "season": season}
    )
    with open_forecaster(project, league, request) as forecaster:
        odds = forecaster.season_odds(request)
        places = enumerate(odds.pop("place_chances").T, start=1)
        return as_frame(forecaster, odds | {f"place_{place}": chances for place, chances in places})
