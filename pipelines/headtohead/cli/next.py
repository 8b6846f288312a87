"""`headtohead next`: the pairs to compare next."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from headtohead.cli.output import Format, say
from headtohead.cli.rank import print_table
from headtohead.cli.results_command import options_of, with_every_option
from headtohead.errors import HeadToHeadError

if TYPE_CHECKING:
    from headtohead.ratings.fit import Fit


def next() -> None:
    """Propose the pairs to compare next."""


def _next(
    context: typer.Context,
    file: Annotated[
        str | None,
        typer.Argument(help="The results so far, or a league. Leave it out to begin a study."),
    ] = None,
    count: Annotated[int, Option(min=1, help="How many pairs.")] = 10,
    items: Annotated[
        Path | None, Option(metavar="FILE", help="A list of the items, seen or not, one to a line.")
    ] = None,
    output: Format = "table",
    season: Annotated[
        str | None, Option(metavar="YEAR", help="Use one season, not the whole file.")
    ] = None,
    **typed: Any,
) -> None:
    if file is None and items is None and sys.stdin.isatty():
        raise HeadToHeadError("Give the results so far, as in: headtohead next results.csv")

    from headtohead.ratings.next_pairs import next_pairs
    from headtohead.reader import read_items
    from headtohead.settings.model import ModelOptions

    options, listed = options_of(typed), read_items(items) if items else []
    seed = ModelOptions.parse({"seed": options.get("seed", 0)}).seed
    fit = _fit(context.obj, file or "-", season, options) if file or not items else None
    print_table(next_pairs(fit, count, listed, seed), output)


def _fit(folder: Path, name: str, season: str | None, options: dict[str, Any]) -> "Fit":
    from headtohead.api.fitting import fit

    if name.isidentifier() and not Path(name).exists() and (folder / "headtohead.toml").exists():
        from headtohead.api.forecasting import league_fit

        for option in options.keys() - {"seed"}:
            raise HeadToHeadError(f"A league takes {option} from headtohead.toml, not from a flag.")
        return league_fit(folder, name, season)
    result = fit(name, season=season, **options)
    say(result.reading)
    say(result.headline)
    if (reliability := result.overview["reliability"]) is not None:
        say(f"The reliability so far is {reliability:.3f}.")
    return result.fit


Command = with_every_option(_next)
