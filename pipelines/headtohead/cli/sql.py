"""`headtohead sql`."""

import sys
from typing import Annotated

import typer

from headtohead.cli.output import Format, print_rows
from headtohead.errors import HeadToHeadError, shortage


def sql(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help="The query, or - to read it from standard input.")],
    output: Format = "table",
) -> None:
    """Query the warehouse, read-only."""
    import duckdb

    from headtohead.settings.project import Project
    from headtohead.warehouse.database import streamed
    from headtohead.warehouse.reading import open_warehouse

    with open_warehouse(Project.at(context.obj).published, as_stored=True) as connection:
        try:
            connection.execute(sys.stdin.read() if query == "-" else query)
            if columns := [column[0] for column in connection.description or ()]:
                print_rows(columns, streamed(connection), output)
        except duckdb.Error as error:
            raise HeadToHeadError(shortage(error) or str(error)) from None
