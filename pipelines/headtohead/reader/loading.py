"""A league's results file as a DuckDB table."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from headtohead.reader.games import Games, read_games
from headtohead.reader.limits import refuse_past_limit
from headtohead.reader.options import ReadOptions
from headtohead.reader.values.dates import AmbiguousDatesError, DateOrder

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_CREATE = """
create or replace table {table} as
select
    source_line::integer as source_line,
    date::date as date,
    season::integer as season,
    if(postseason, 'post', 'regular') as stage,
    home::varchar as home,
    away::varchar as away,
    home_score::double as home_score,
    away_score::double as away_score,
    ['home', 'away', 'tie'][outcome + 1] as outcome,
    neutral,
    sides::varchar as sides,
    judge::varchar as judge,
    notes::varchar as notes,
    map($names::varchar[], [{details}]::varchar[]) as details,
    null::varchar as set_aside
from _games
"""


def load_games(
    connection: "DuckDBPyConnection",
    path: Path,
    columns: Mapping[str, str],
    keep: Sequence[str],
    table: str,
    *,
    signed: Sequence[str] = (),
    labels: Mapping[str, str] | None = None,
    sheet: str | None = None,
    date_order: DateOrder | None = None,
    dates_matter: bool = True,
) -> str:
    """Create `table` with a row per game or set-aside row, and say how the file was read.

    `signed` names the kept columns that favour the first side. Unless `dates_matter`, dates that
    read both day first and month first are left empty rather than asked about.
    """
    import pyarrow as pa

    keep = list(dict.fromkeys(keep))
    games = read_games(path, ReadOptions(columns, labels or {}, sheet, date_order), keep)
    row, outcome = _one_row_per_game(games)
    per_row = _columns(games, dates_matter)
    per_row |= {f"kept{i}": games.covariate(name, name in signed) for i, name in enumerate(keep)}
    arrays = {name: pa.array(values[row], from_pandas=True) for name, values in per_row.items()}
    connection.register("_games", pa.table({**arrays, "outcome": outcome}))
    try:
        details = ", ".join(f"kept{index}::varchar" for index in range(len(keep)))
        connection.execute(_CREATE.format(table=table, details=details), {"names": keep})
    finally:
        connection.unregister("_games")
    uncounted = games.rows.lines[np.bincount(row, minlength=len(games.rows)) == 0]
    for reason, lines in {**games.set_aside, "counts no games": uncounted}.items():
        connection.execute(
            f"insert into {table} (source_line, set_aside) select unnest(?::integer[]), ?",
            [lines.tolist(), reason],
        )
    return games.reading


def _one_row_per_game(games: Games) -> tuple[Any, Any]:
    """Repeat each row by its counts. Outcomes are 0, 1 and 2, or 3 for a game to come."""
    tally = games.tally
    counts = np.column_stack([tally.first_wins, tally.second_wins, tally.ties]).astype(float)
    games.rows.refuse(
        (counts % 1).any(axis=1), lambda _: "a league counts whole games: list ties as ties."
    )
    if counts.max() > 1:
        refuse_past_limit(games.rows.source, counts.sum(), "counted games in a league")
    # A count of nothing is no fixture.
    to_come = ~counts.any(axis=1) & ("count" not in games.rows and "wins2" not in games.rows)
    repeats = np.column_stack([counts, to_come]).astype(np.int64).ravel()
    return np.divmod(np.repeat(np.arange(len(repeats)), repeats), 4)


def _columns(games: Games, dates_matter: bool) -> dict[str, Any]:
    rows, sides = games.rows, games.sides
    try:
        dates = games.dates()
    except AmbiguousDatesError:
        if dates_matter:
            raise
        dates = None
    nothing, judges = np.full(len(rows), None), games.judges()
    scores = games.tally.scores or (nothing, nothing)
    return {
        "source_line": rows.lines,
        "date": nothing if dates is None else dates,
        "season": games.seasons(),
        "postseason": games.postseason(),
        "home": sides.teams[sides.first],
        "away": sides.teams[sides.second],
        "home_score": scores[0],
        "away_score": scores[1],
        "neutral": ~games.at_home,
        "sides": np.full(len(rows), games.order, object),
        "judge": nothing if judges is None else judges,
        "notes": rows["notes"].texts() if "notes" in rows else nothing,
    }
