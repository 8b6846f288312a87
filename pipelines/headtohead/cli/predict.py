from typing import Annotated

import typer

from headtohead.cli import forecasting as shared
from headtohead.cli.output import Format


def predict(
    context: typer.Context,
    league: shared.League,
    a: Annotated[str, typer.Argument(help="A team's id or name.")],
    b: Annotated[str, typer.Argument(help="Its opponent.")],
    at: Annotated[str | None, typer.Option(help="The team at home. Default: neither.")] = None,
    best_of: shared.BestOf = None,
    pattern: shared.Pattern = None,
    model: shared.Model = None,
    season: shared.Season = None,
    output: Format = "table",
) -> None:
    """Give each team's chance to win a game or a series."""
    from headtohead.api import forecasting

    frame = forecasting.predict(
        league,
        a,
        b,
        at=at,
        best_of=best_of,
        pattern=pattern,
        model=model,
        season=season,
        project=context.obj,
    )
    shared.print_forecast(frame, output, shared.one_site_remark(at is not None, best_of, pattern))
