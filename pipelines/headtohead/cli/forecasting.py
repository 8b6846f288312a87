"""The arguments and the printing that the forecast commands share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from headtohead.cli.output import Format, Row, print_rows, say

if TYPE_CHECKING:
    import pandas as pd

ROWS_AT_A_TIME = 10_000

League = Annotated[str, typer.Argument(help="A league in headtohead.toml.")]
Model = Annotated[
    str | None, typer.Option(help="Default: form where the league has it, or else hierarchical.")
]
Season = Annotated[int | None, typer.Option(help="Default: the latest with results.")]
AsOf = Annotated[
    str | None, typer.Option(help="As things stood at the end of this day: YYYY-MM-DD.")
]
BestOf = Annotated[int | None, typer.Option(help="The most games in a series: 3, 5, 7...")]
Pattern = Annotated[
    str | None, typer.Option(help="Games at each team's home in turn, such as 2-3-2.")
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same simulations.")]


def print_forecast(frame: pd.DataFrame, output: Format, remark: str = "") -> None:
    if about := {str(key): value for key, value in frame.attrs.items()}:
        say("{league} {season}, model {model}.".format_map(about) + remark)
    print_rows(list(frame.columns), _rows(frame), output)


def _rows(frame: pd.DataFrame) -> Iterator[Row]:
    for start in range(0, len(frame), ROWS_AT_A_TIME):
        part = frame.iloc[start : start + ROWS_AT_A_TIME]
        yield from zip(*(part[column].tolist() for column in part), strict=True)


def one_site_remark(hosted: bool, best_of: int | None, pattern: str | None) -> str:
    travels = pattern is not None or not hosted or best_of in (None, 1)
    return "" if travels else " The host has every game at home; --pattern makes a series travel."
