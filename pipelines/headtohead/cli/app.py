"""The `headtohead` command."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from headtohead.cli.output import say
from headtohead.errors import HeadToHeadError, is_interrupt, plain_cause

# Each is a function in the module of the same name.
COMMANDS = (
    *("demo", "init", "run", "ui", "show", "sql", "report", "rank", "next"),
    *("standings", "predict", "bracket", "simulate", "backtest"),
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for name in COMMANDS:
    module = import_module(f"headtohead.cli.{name}")
    app.command(name, cls=getattr(module, "Command", None))(getattr(module, name))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("headtohead", version("headtohead"))
        raise typer.Exit


@app.callback()
def _choose_project(
    context: typer.Context,
    project: Annotated[
        Path, typer.Option("-C", "--project", help="The folder that holds headtohead.toml.")
    ] = Path(),
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Who is really better? Bradley-Terry rankings from game logs."""
    context.obj = project


def main() -> None:
    # Importing the libraries makes a million objects, and the collector would keep rereading them.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Idle BLAS threads would otherwise spin, on cores that have other work.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    if isinstance(sys.stdout, io.TextIOWrapper):  # cron's locale may know only ASCII
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="headtohead")
    except HeadToHeadError as error:
        say(str(error))
        sys.exit(error.exit_code)
    except (KeyboardInterrupt, Exception) as error:
        if is_interrupt(error):
            sys.exit(130)
        if not (cause := plain_cause(error)):
            raise
        say(cause)
        sys.exit(1)
