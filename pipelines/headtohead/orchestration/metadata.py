"""What each asset's page in Dagster shows."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import dagster as dg
from duckdb import DuckDBPyConnection

from headtohead.text_tables import aligned
from headtohead.warehouse.glossary import meaning
from headtohead.warehouse.summaries import count_rows, first_rows, latest_fit

if TYPE_CHECKING:
    from headtohead.report.site import SiteSummary

Metadata = dict[str, Any]


def description(text: str, sql: str | None) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", sql or ""))])
    return f"{text}\n\n{fence}sql\n{sql.rstrip()}\n{fence}" if sql else text


def first_few(problems: list[str], most: int) -> list[str]:
    more = len(problems) - most
    return problems[:most] + [f"And {more:,} more like these."] * (more > 0)


def table_metadata(connection: DuckDBPyConnection, table: str) -> Metadata:
    columns, preview = first_rows(connection, table)
    schema = [dg.TableColumn(name, kind, meaning(table, name)) for name, kind in columns.items()]
    return {
        "dagster/column_schema": dg.TableSchema(schema),
        "dagster/row_count": count_rows(connection, table),
        "preview": _markdown_table(preview),
    }


def fit_metadata(connection: DuckDBPyConnection, league: str) -> Metadata:
    """The `home` model of the latest season. Dagster plots each number over time."""
    from headtohead.report.charts import abilities_chart

    if not (latest := latest_fit(connection)):
        return {}
    fit, top_teams = latest
    chart = abilities_chart(top_teams, f"{league} {fit['season']}")
    leaders = ", ".join(map(_as_text, top_teams["name"][:3]))
    return {
        "method": f"{fit['method']} ({fit['season']})",
        "home effect": fit["home_effect"],
        "ability spread": fit["spread"],
        "top teams": dg.MetadataValue.md(f"{leaders}\n\n{chart.markdown}"),
    }


def report_metadata(site: "SiteSummary") -> Metadata:
    columns = [
        dg.TableColumn("written", "INTEGER", "Pages drawn by this run."),
        dg.TableColumn("kept", "INTEGER", "Pages that had not changed."),
    ]
    return {
        "dagster/column_schema": dg.TableSchema(columns),
        "dagster/row_count": site.written + site.kept,
        "preview": _markdown_table([("written", "kept"), (site.written, site.kept)]),
        "path": dg.MetadataValue.path(site.index),
    }


def _as_text(value: object) -> str:
    """Escape a name so that Markdown shows it and does nothing else."""
    shown = f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(shown[:80].split()))


def _markdown_table(rows: Iterable[Iterable[object]]) -> dg.MetadataValue[Any]:
    cells = [list(map(_as_text, row)) for row in rows]
    lines = aligned(cells, [False] * len(cells[0]), gap=" | ", rule="-")
    return dg.MetadataValue.md("\n".join(f"| {line} |" for line in lines))
