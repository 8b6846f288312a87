"""`headtohead report`"""

from pathlib import Path
from typing import Annotated

import typer

from headtohead.cli.output import say


def report(
    context: typer.Context,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to write it. Default: warehouse/report."),
    ] = None,
) -> None:
    """Write a static site of tables and plots from the warehouse."""
    from headtohead.report.site import write_site
    from headtohead.report.text import counted
    from headtohead.settings.project import Project

    project = Project.at(context.obj)
    site = write_site(project.published, out or project.report)
    removed = f", removed {site.removed:,}" if site.removed else ""
    say(f"Wrote {counted(site.written, 'page')}, kept {site.kept:,}{removed}. Open in a browser:")
    print(site.index.resolve())
