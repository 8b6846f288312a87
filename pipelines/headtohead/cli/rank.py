"""`headtohead rank`: rankings from one results file, with no project."""

import os
import sys
from contextlib import suppress
from inspect import Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option
from typer.core import TyperCommand

from headtohead.cli.output import Format, Row, print_json, print_rows, printable, say
from headtohead.errors import HeadToHeadError

if TYPE_CHECKING:
    from headtohead.api.result import Result
    from headtohead.ratings.data.comparisons import Table

Show = Literal["rankings", "coefficients", "residuals", "judges", "summary"]


def rank() -> None:
    """Rank any results file, with no project."""


class Command(TyperCommand):
    """Builds the flags only when `rank` is used, since their declarations import pydantic."""

    def make_context(self, *arguments: Any, **keywords: Any) -> Any:
        from headtohead.cli.flags import flags
        from headtohead.settings.model import ModelOptions
        from headtohead.settings.reading import ReadSettings

        def run(**typed: Any) -> None:
            _rank(**typed)

        *own, _ = signature(_rank).parameters.values()
        declared = [*own, *flags(ReadSettings), *flags(ModelOptions)]
        run.__signature__ = Signature(declared)  # type: ignore[attr-defined]
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(self.name, help=self.help)(run)
        return typer.main.get_command(app).make_context(*arguments, **keywords)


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
    **typed: Any,
) -> None:
    if file == "-" and sys.stdin.isatty():
        raise HeadToHeadError("Give a results file, as in: headtohead rank results.csv")

    from headtohead.api.fitting import fit
    from headtohead.cli.flags import values
    from headtohead.settings.model import ModelOptions
    from headtohead.settings.reading import ReadSettings

    options = values(ReadSettings, typed) | values(ModelOptions, typed)
    if plot:
        from headtohead.report.charts import check_chart_path

        check_chart_path(plot)
        _refuse_to_overwrite(plot, file, typed["team_data"], typed["adjacency"])
    result = fit(file, season=season, **options)
    say(result.reading)
    if show != "summary":
        say(result.headline)
    _print(result, show, output)
    if plot:
        result.plot("Abilities" if file == "-" else Path(file).stem).save(plot)
        say(f"Saved {plot}.")


def _refuse_to_overwrite(plot: Path, *inputs: str | None) -> None:
    for name in filter(None, inputs):
        with suppress(OSError):  # one of the two is no file, so nothing can be lost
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
    else:
        table = _table(result, show, output)
        print_rows(list(table), _rows(table), output)


def _table(result: "Result", show: Show, output: Format) -> "Table":
    if show == "rankings":
        return result.brief() if output == "table" else result.rankings_table
    table: Table | None = getattr(result.fit, show)
    if table is None:
        raise HeadToHeadError("These results name no judges. Give --column judge=HEADER.")
    return table


def _rows(table: "Table") -> list[Row]:
    return list(zip(*(column.tolist() for column in table.values()), strict=True))
