"""What each asset's page in Dagster shows."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import dagster as dg
import numpy as np

from headtohead.warehouse.events import Built, Column, Finished, Fitted

Metadata = dict[str, Any]


def _as_text(value: object) -> str:
    """Escape a name so that Markdown shows it and does nothing else."""
    shown = f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(shown[:80].split()))


def markdown_table(
    columns: Iterable[str], rows: Iterable[Iterable[object]]
) -> dg.MetadataValue[Any]:
    heading = list(map(_as_text, columns))
    lines = [heading, ["---"] * len(heading), *(map(_as_text, row) for row in rows)]
    return dg.MetadataValue.md("\n".join(f"| {' | '.join(line)} |" for line in lines))


def table_metadata(columns: Sequence[Column], rows: int, preview: Iterable[Any]) -> Metadata:
    schema = [dg.TableColumn(name, kind, meaning) for name, kind, meaning in columns]
    flat = [column.name for column in columns if column.is_flat]
    return {
        "dagster/column_schema": dg.TableSchema(schema),
        "dagster/row_count": rows,
        "preview": markdown_table(flat, preview),
    }


def built_metadata(built: Built) -> Metadata:
    return table_metadata(built.columns, built.rows, (row.values() for row in built.preview))


def fit_metadata(fitted: Fitted) -> Metadata:
    """Dagster plots each number over the asset's materializations."""
    from headtohead.report.charts import abilities_chart

    metadata: Metadata = {}
    for fit in fitted.highlights:
        top_teams = {name: np.array(column, object) for name, column in fit.top_teams.items()}
        chart = abilities_chart(top_teams, f"{fit.league} {fit.season}")
        metadata |= {
            f"{fit.league} method": f"{fit.method} ({fit.season})",
            f"{fit.league} home effect": fit.home_effect,
            f"{fit.league} ability spread": fit.ability_spread,
            f"{fit.league} top teams": dg.MetadataValue.md(
                ", ".join(map(_as_text, fit.top_teams["name"][:3])) + "\n\n" + chart.markdown
            ),
        }
    return metadata


def warehouse_metadata(outcome: Finished) -> Metadata:
    rows = [
        *((league, "refreshed", work) for league, work in outcome.refreshed.items()),
        *((league, "unchanged", "") for league in outcome.unchanged),
        *((league, "failed", cause) for league, cause in outcome.failed.items()),
    ]
    columns = [
        Column("league", "VARCHAR", "Each league of this run."),
        Column("status", "VARCHAR", "`refreshed`, `unchanged` or `failed`."),
        Column("message", "VARCHAR", "What was redone, or why the league failed."),
    ]
    return table_metadata(columns, len(rows), rows) | {"replaced": outcome.published}


def report_metadata(written: int, kept: int, folder: Path) -> Metadata:
    columns = [
        Column("written", "INTEGER", "Pages drawn by this run."),
        Column("kept", "INTEGER", "Pages that had not changed."),
    ]
    shown = table_metadata(columns, written + kept, [(written, kept)])
    return shown | {"path": dg.MetadataValue.path(folder / "index.html")}
