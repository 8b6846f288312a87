from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from headtohead.cli import forecasting as shared
from headtohead.cli.output import Format
from headtohead.cli.standings import rules_remark

if TYPE_CHECKING:
    import pandas as pd


def simulate(
    context: typer.Context,
    league: shared.League,
    assume: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEAM|GAME_ID=TEAM",
            help="Suppose that a team wins its next game, or that one. May be repeated.",
        ),
    ] = None,
    as_of: shared.AsOf = None,
    draws: Annotated[int, typer.Option(help="The number of seasons to simulate.")] = 10_000,
    seed: shared.Seed = 0,
    places: Annotated[
        bool, typer.Option("--places", help="Show every place's chance, as CSV and JSON do.")
    ] = False,
    model: shared.Model = None,
    season: shared.Season = None,
    output: Format = "table",
) -> None:
    """Play out the season and its playoff, and give each team's odds."""
    from headtohead.api import odds

    frame = odds.simulate(
        league,
        draws=draws,
        seed=seed,
        model=model,
        season=season,
        as_of=as_of,
        assume=assume or (),
        project=context.obj,
    )
    left = frame["remaining"].sum() // 2
    remarks = [
        rules_remark(frame.attrs["rules"]),
        f"Games left: {left:,}." if left else "No games are left to play in the regular season.",
        f"Seasons simulated: {draws:,}.",
    ]
    if as_of:
        remarks.insert(0, f"As of {as_of}.")
    if assumed := frame.attrs["assumed"]:
        remarks.append(f"Assuming that {', and '.join(assumed)}.")
    if "p_final" in frame and frame["p_final"].isna().all():
        remarks.append("The real playoff's pairings are not those of the rules, so it has no odds.")
    if output == "table":
        frame = _for_reading(frame, places)
    shared.print_forecast(frame, output, " " + " ".join(remarks))


def _for_reading(frame: pd.DataFrame, places: bool) -> pd.DataFrame:
    from headtohead.report.text import percent

    shown = frame.loc[:, places | ~frame.columns.str.startswith("place_")]
    shown = shown.dropna(axis="columns", how="all")
    for column in shown.columns[shown.columns.str.startswith(("p_", "place_"))]:
        shown[column] = [percent(chance, 1).rjust(max(len(column), 6)) for chance in shown[column]]
    return shown
