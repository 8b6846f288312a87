"""`headtohead demo`."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from headtohead.cli.output import say
from headtohead.cli.run import run_project
from headtohead.cli.show import show

TO_TRY = (
    "show baseball --model bayes",
    "predict football ALD BIR --at ALD",
    "standings football",
    "simulate hockey --assume ALD",
    'sql "from marts.fits"',
    "report",
    "ui",
)


def demo(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="A new folder.")] = Path("demo"),
) -> None:
    """Make a project of simulated games, run it offline and print its rankings."""
    from headtohead.demo.project import make_demo
    from headtohead.orchestration.outcome import RunOptions

    context.obj = context.obj / folder
    project = make_demo(context.obj)
    run_project(project, RunOptions())
    for league in project.leagues:
        say("")
        show(context, league)
        sys.stdout.flush()
    called = Path(sys.argv[0])
    program = (
        called if called.stem == "headtohead" and not shutil.which(called.name) else "headtohead"
    )
    start = shlex.join([str(program), "-C", str(context.obj)])
    say("\nNext, try:\n" + "\n".join(f"  {start} {command}" for command in TO_TRY))
