"""`headtohead init`."""

import typer

from headtohead.cli.output import say
from headtohead.errors import HeadToHeadError


def init(context: typer.Context) -> None:
    """Write a commented headtohead.toml, set up for MLB, the NFL and the NHL."""
    from headtohead.locations import STARTER_SETTINGS
    from headtohead.settings.project import Project

    path = Project(context.obj).settings_file
    if path.exists():
        raise HeadToHeadError(f"{path} already exists, and was left as it is.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(STARTER_SETTINGS.read_bytes())
    say(f"Wrote {path}. Keep the leagues that you want, then run `headtohead run`.")
