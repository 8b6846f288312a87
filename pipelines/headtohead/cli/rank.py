"""`headtohead rank`: rankings from one results file, with no project."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

from headtohead.cli.output import Format, Row, print_json, print_rows, printable, say
from headtohead.errors import HeadToHeadError

if TYPE_CHECKING:
    from headtohead.api.result import Result
    from headtohead.ratings.data.comparisons import Table

Show = Literal["rankings", "coefficients", "residuals", "judges", "summary"]


def _text(metavar: str, description: str) -> Any:
    return Option(metavar=metavar, help=description)


def rank(
    context: typer.Context,
    file: Annotated[
        str, typer.Argument(help="CSV, Excel, Parquet, JSON or JSON Lines; - for standard input.")
    ] = "-",
    column: Annotated[
        list[str] | None,
        _text(
            "ROLE=HEADER",
            "Name a column. Roles: home, away; first, second; winner, loser; score1, score2; "
            "result; wins1, wins2, ties; count; status, neutral, location, date, season, stage, "
            "judge.",
        ),
    ] = None,
    label: Annotated[
        list[str] | None,
        _text("LABEL=MEANING", "Explain a result's label: first, second, tie or unplayed."),
    ] = None,
    sheet: Annotated[str | None, _text("NAME", "The sheet of a workbook.")] = None,
    date_order: Annotated[
        str | None, _text("ORDER", "day-first or month-first, where the dates leave it open.")
    ] = None,
    season: Annotated[str | None, _text("YEAR", "Fit one season, not the whole file.")] = None,
    stages: Annotated[str | None, _text("A,B", "Keep only these stages: regular, post.")] = None,
    home_effect: Annotated[
        str | None, _text("KIND", "true (the default with venues), false, or team for one each.")
    ] = None,
    ties: Annotated[
        str | None, _text("MODEL", "half (the default), drop, random, davidson or ordinal.")
    ] = None,
    prior: Annotated[
        str | None,
        _text("NAME|SD", "auto (the default), none, firth, hierarchical, spatial, or a fixed sd."),
    ] = None,
    sd_prior_mean: Annotated[
        float | None, _text("NUMBER", "The prior mean of the abilities' sd; 1 by default.")
    ] = None,
    reference: Annotated[str | None, _text("TEAM", "The team at zero in the coefficients.")] = None,
    team_data: Annotated[
        Path | None, _text("FILE", "A table whose first column is the team.")
    ] = None,
    team_covariates: Annotated[
        str | None, _text("A,B", "Columns of the team data that explain ability.")
    ] = None,
    game_covariates: Annotated[
        str | None, _text("A,B", "Columns that shift a game toward the first side.")
    ] = None,
    judge_covariates: Annotated[
        str | None, _text("A,B", "Columns that change the abilities.")
    ] = None,
    adjacency: Annotated[
        Path | None, _text("FILE", "For the spatial prior: an edge list or a square matrix.")
    ] = None,
    dynamic: Annotated[bool, Option("--dynamic", help="Let abilities drift through time.")] = False,
    margins: Annotated[bool, Option("--margins", help="Learn from score margins.")] = False,
    players: Annotated[
        str | None, _text("A,B", "With --dynamic, rate the players in home_A and away_A, too.")
    ] = None,
    standard_errors: Annotated[bool, Option(help="Leave them out to save time at scale.")] = True,
    seed: Annotated[int | None, _text("N", "For random ties and rank intervals.")] = None,
    show: Annotated[Show, Option(help="What to print.")] = "rankings",
    plot: Annotated[Path | None, _text("FILE", "Also save a chart: .png, .svg or .html.")] = None,
    output: Format = "table",
) -> None:
    """Rank any results file, with no project."""
    if file == "-" and sys.stdin.isatty():
        raise HeadToHeadError("Give a results file, as in: headtohead rank results.csv")

    from headtohead.api.fitting import Options, fit

    if plot:
        from headtohead.report.charts import check_chart_path

        check_chart_path(plot)
    options: dict[str, Any] = {
        name: _split(value) if name.endswith(("covariates", "stages", "players")) else value
        for name, value in context.params.items()
        if name in {*Options.__annotations__, "sheet", "date_order", "season"} and value is not None
    }
    columns, labels = _assignments("--column", column), _assignments("--label", label)
    result = fit(file, columns=columns, labels=labels, **options)
    say(result.reading)
    if show != "summary":
        say(result.headline)
    _print(result, show, output)
    if plot:
        result.plot("Abilities" if file == "-" else Path(file).stem).save(plot)
        say(f"Saved {plot}.")


def _split(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


def _assignments(option: str, given: list[str] | None) -> Mapping[str, Any]:
    """Split KEY=VALUE. A header may hold an equals sign, and so may a label."""
    assigned = {}
    for each in given or ():
        key, equals, value = each.partition("=") if option == "--column" else each.rpartition("=")
        if not equals:
            example = "home=Host" if option == "--column" else "0=tie"
            raise HeadToHeadError(f'{option} takes a pair such as {example}, not "{each}".')
        assigned[key.strip()] = value.strip()
    return assigned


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
