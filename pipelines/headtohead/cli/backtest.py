from typing import Annotated

import typer

from headtohead.cli import forecasting as shared
from headtohead.cli.output import Format, say


def backtest(
    context: typer.Context,
    league: shared.League,
    seasons: Annotated[
        str | None, typer.Option(help="Those to score, such as 2010-2020. Default: all.")
    ] = None,
    since: Annotated[str | None, typer.Option(help="Score from this day: YYYY-MM-DD.")] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(help="May be repeated. Default: all of the league's but home and plain."),
    ] = None,
    by_season: Annotated[bool, typer.Option("--by-season", help="A row for each season.")] = False,
    calibration: Annotated[
        bool, typer.Option("--calibration", help="How often each tenth of chance came true.")
    ] = False,
    output: Format = "table",
) -> None:
    """Score models and baselines, forecasting each game from the days before it."""
    from headtohead.api import forecasting

    frame = forecasting.backtest(
        league,
        seasons=seasons,
        since=since,
        models=model,
        by_season=by_season,
        calibration=calibration,
        project=context.obj,
        announce=lambda name: say(f"Walking forward with {name}..."),
    )
    games = frame.groupby("model")["games"].sum()
    if games.min() < games.max():
        say(f"Only {games.min():,} games have odds, so the market is not scored on the same games.")
    shared.print_forecast(frame, output)
