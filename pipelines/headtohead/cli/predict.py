from typing import Annotated

import typer

from headtohead.cli import forecasting as shared
from headtohead.cli.output import Format


def predict(
    context: typer.Context,
    league: shared.League,
    a: Annotated[str, typer.Argument(help="A team's id or name; in doubles, Ann/Bo.")],
    b: Annotated[str, typer.Argument(help="Its opponent.")],
    others: Annotated[
        list[str] | None, typer.Argument(help="In a race, the rest of the field.")
    ] = None,
    at: Annotated[str | None, typer.Option(help="The team at home. Default: neither.")] = None,
    best_of: shared.BestOf = None,
    pattern: shared.Pattern = None,
    model: shared.Model = None,
    season: shared.Season = None,
    as_of: shared.AsOf = None,
    player: Annotated[
        list[str] | None,
        typer.Option(metavar="TEAM=NAME", help="Who starts for a team. May be repeated."),
    ] = None,
    output: Format = "table",
) -> None:
    """Give each team's chance to win a game or a series."""
    from headtohead.api import forecasting

    named = [each.partition("=") for each in player or ()]
    if not all(team.strip() and name.strip() for team, _, name in named):
        raise typer.BadParameter("write a team and a player as TEAM=NAME.", param_hint="--player")
    remarks = [shared.one_site_remark(at is not None, best_of, pattern)]
    frame = forecasting.predict(
        league,
        a,
        b,
        *others or (),
        at=at,
        best_of=best_of,
        pattern=pattern,
        model=model,
        season=season,
        as_of=as_of,
        players={team.strip(): name.strip() for team, _, name in named},
        project=context.obj,
        announce=remarks.append,
    )
    shared.print_forecast(frame, output, "\n".join(remarks))
