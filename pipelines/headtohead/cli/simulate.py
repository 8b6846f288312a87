from typing import Annotated

import typer

from headtohead.cli import forecasting as shared
from headtohead.cli.output import Format


def simulate(
    context: typer.Context,
    league: shared.League,
    draws: Annotated[int, typer.Option(help="The number of seasons to simulate.")] = 10_000,
    seed: shared.Seed = 0,
    places: Annotated[
        bool, typer.Option("--places", help="Show every place's chance, as CSV and JSON do.")
    ] = False,
    model: shared.Model = None,
    season: shared.Season = None,
    output: Format = "table",
) -> None:
    """Play out the regular season's remaining games."""
    from headtohead.api import odds

    frame = odds.simulate(
        league, draws=draws, seed=seed, model=model, season=season, project=context.obj
    )
    if output == "table" and not places:
        frame = frame.loc[:, ~frame.columns.str.startswith("place_")]
    left = frame["remaining"].sum() // 2
    remark = f" Games left: {left:,}. Seasons simulated: {draws:,}."
    shared.print_forecast(frame, output, remark if left else " No games are left to play.")
