"""Turning fits into rows of `fits.results`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from headtohead.ratings.data.comparisons import Table
from headtohead.settings.model import ModelOptions
from headtohead.warehouse.fit_results import OVERVIEW, PARTS

if TYPE_CHECKING:
    from headtohead.ratings.fit import Fit

MOST_TEAMS_WITH_GAPS = 1000  # beyond it, marts.head_to_head takes abilities as independent
MOST_RESIDUALS = 50
ARROW_TYPES = {
    "varchar": pa.string(),
    "integer": pa.int64(),
    "double": pa.float64(),
    "boolean": pa.bool_(),
    "date": pa.date32(),
    "float[]": pa.list_(pa.float32()),
}


@dataclass(frozen=True)
class StoredFit:
    season: int
    fingerprint: str
    overview: dict[str, Any]
    parts: dict[str, Table | None]

    @classmethod
    def of(cls, season: int, fingerprint: str, fit: Fit, history: Table | None) -> StoredFit:
        overview = fit.overview | {
            "bayesian": fit.bayesian,
            "one_scale": fit.one_scale,
            "tie_rule": fit.model.options.ties,
            "note": fit.estimate.note,
        }
        parts = {
            "rankings": fit.rankings,
            "coefficients": fit.coefficients,
            "teams": _teams(fit),
            "residuals": {name: column[:MOST_RESIDUALS] for name, column in fit.residuals.items()},
            "judges": fit.judges,
            "history": history,
        }
        return cls(season, fingerprint, overview, parts)


def _teams(fit: Fit) -> Table:
    count = len(fit.teams)
    balances = fit.overview["method"] == "mle" and fit.model.options.ties != "ordinal"
    table = {
        "team": fit.teams,
        "position": np.arange(1, count + 1),
        "balanced_win_pct": fit.balanced_win_pct,
        "expected_wins": fit.expected_wins if balances else np.full(count, np.nan),
        "counted_wins": fit.counted_wins if balances else np.full(count, np.nan),
    }
    for name, at_home in (("neutral_sd", False), ("home_sd", True)):
        table[name] = np.full(count, None)
        if fit.bayesian and count <= MOST_TEAMS_WITH_GAPS:
            team, opponent = np.indices((count, count))
            _, sd = fit.gap(team, opponent, at_home)
            table[name] = np.fromiter(sd.astype(np.float32), object, count)
    return table


def store_fits(
    connection: DuckDBPyConnection,
    league: str,
    model: str,
    options: ModelOptions,
    fits: list[StoredFit],
) -> None:
    overviews = {name: np.array([fit.overview[name] for fit in fits], object) for name in OVERVIEW}
    rows = {
        "season": [fit.season for fit in fits],
        "fingerprint": [fit.fingerprint for fit in fits],
        "overview": _structs(OVERVIEW, [overviews]),
        **{part: _lists(PARTS[part], [fit.parts[part] for fit in fits]) for part in PARTS},
    }
    connection.register("fit_rows", pa.table(rows))
    connection.execute(
        "insert into fits.results by name "
        "select ? as league, ? as model, ? as stages, * from fit_rows",
        [league, model, list(options.stages)],
    )
    connection.unregister("fit_rows")


def _structs(columns: dict[str, str], tables: list[Table]) -> pa.StructArray:
    def joined(name: str) -> Any:
        return np.concatenate([table[name] for table in tables]) if tables else []

    # With from_pandas, NaN becomes NULL.
    arrays = [pa.array(joined(n), ARROW_TYPES[t], from_pandas=True) for n, t in columns.items()]
    return pa.StructArray.from_arrays(arrays, list(columns))


def _lists(columns: dict[str, str], tables: list[Table | None]) -> pa.ListArray:
    lengths = [len(next(iter(table.values()))) if table else 0 for table in tables]
    items = _structs(columns, [table for table in tables if table])
    return pa.ListArray.from_arrays(np.cumsum([0, *lengths]), items)
