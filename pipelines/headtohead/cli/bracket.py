from typing import Annotated

import typer

from headtohead.cli import forecasting as shared
from headtohead.cli.output import Format


def bracket(
    context: typer.Context,
    league: shared.League,
    teams: Annotated[list[str], typer.Argument(help="In seed order; top seeds get any byes.")],
    host: Annotated[
        str | None, typer.Option(help="At home whenever it plays; other games are neutral.")
    ] = None,
    higher_seed_hosts: Annotated[
        bool, typer.Option("--higher-seed-hosts", help="Put the higher seed at home.")
    ] = False,
    best_of: shared.BestOf = None,
    pattern: shared.Pattern = None,
    draws: Annotated[
        int | None, typer.Option(help="Print this many simulated tournaments, a row per game.")
    ] = None,
    seed: shared.Seed = 0,
    model: shared.Model = None,
    season: shared.Season = None,
    output: Format = "table",
) -> None:
    """Give each team's chance to reach each round of a knockout."""
    from headtohead.api import odds

    frame = odds.bracket(
        league,
        teams,
        host=host,
        higher_seed_hosts=higher_seed_hosts,
        best_of=best_of,
        pattern=pattern,
        draws=draws,
        seed=seed,
        model=model,
        season=season,
        project=context.obj,
    )
    shared.print_forecast(
        frame, output, shared.one_site_remark(higher_seed_hosts, best_of, pattern)
    )
