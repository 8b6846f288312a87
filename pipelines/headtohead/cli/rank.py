"""`headtohead rank`: rankings from one results file, with no project."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

from headtohead.cli.output import Format, Row, print_json, print_rows, printable, say
from headtohead.cli.results_command import options_of, with_every_option
from headtohead.errors import HeadToHeadError

if TYPE_CHECKING:
    from headtohead.api.result import Result
    from headtohead.ratings.data.comparisons import Table

Show = Literal["rankings", "coefficients", "residuals", "judges", "item_fit", "summary"]


def rank() -> None:
    """Rank any results file, with no project."""


def _rank(
    file: Annotated[
        str, typer.Argument(help="CSV, Excel, Parquet, JSON or JSON Lines; - for standard input.")
    ] = "-",
    show: Annotated[Show, Option(help="What to print.")] = "rankings",
    output: Format = "table",
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Also save a chart: .png, .svg or .html.")
    ] = None,
    season: Annotated[
        str | None, Option(metavar="YEAR", help="Fit one season, not the whole file.")
    ] = None,
    field: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Print these entrants' chances of winning a race. Repeat it."),
    ] = None,
    **typed: Any,
) -> None:
    if file == "-" and sys.stdin.isatty():
        raise HeadToHeadError("Give a results file, as in: headtohead rank results.csv")

    from headtohead.api.fitting import fit

    options = options_of(typed)
    if plot:
        from headtohead.report.charts import check_chart_path

        check_chart_path(plot)
        _refuse_to_overwrite(plot, file, typed["team_data"], typed["adjacency"])
    result = fit(file, season=season, **options)
    say(result.reading)
    if show != "summary":
        say(result.headline)
    if field:
        print_table(result.field_table(field), output)
    else:
        _print(result, show, output)
    if plot:
        result.plot("Abilities" if file == "-" else Path(file).stem).save(plot)
        say(f"Saved {plot}.")


Command = with_every_option(_rank)


def _refuse_to_overwrite(plot: Path, *inputs: str | None) -> None:
    for name in filter(None, inputs):
        with suppress(OSError):  # one of the two does not exist, so nothing is overwritten
            read = os.fstat(sys.stdin.fileno()) if name == "-" else Path(name).expanduser().stat()
            if os.path.samestat(read, plot.expanduser().stat()):
                raise HeadToHeadError(f"--plot would overwrite {plot}, which is being read.")


def _print(result: "Result", show: Show, output: Format) -> None:
    if show == "summary":
        print(printable(result.summary()))
    elif show == "rankings" and output == "json":
        tables = {"rankings": result.rankings_table, "coefficients": result.fit.coefficients}
        records = {
            name: [dict(zip(table, row, strict=True)) for row in _rows(table)]
            for name, table in tables.items()
        }
        print_json({"fit": {"season": result.season, **result.overview}, **records})
    elif show == "rankings":
        print_table(result.brief() if output == "table" else result.rankings_table, output)
    else:
        print_table(result.table(show), output)


def print_table(table: "Table", output: Format) -> None:
    print_rows(list(table), _rows(table), output)


def _rows(table: "Table") -> list[Row]:
    return list(zip(*(column.tolist() for column in table.values()), strict=True))
