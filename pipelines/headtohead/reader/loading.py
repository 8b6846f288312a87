"""A league's results file as a table, with a row for each game or entrant, and each set aside."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from headtohead.names import name_key
from headtohead.ratings.data.comparisons import Ints, Names, Table
from headtohead.reader.contests import FileContests, read_contests
from headtohead.reader.file_rows import FileRows
from headtohead.reader.games import FileGames
from headtohead.reader.layouts.contests import ContestLayout
from headtohead.reader.limits import LIMITS, refuse_past_limit
from headtohead.reader.model_columns import ModelColumns
from headtohead.reader.reading import open_layout, read_games
from headtohead.reader.selection import NO_STAGES
from headtohead.reader.values.dates import AmbiguousDatesError
from headtohead.reader.values.names import is_code
from headtohead.reader.values.statuses import OVERTIMES
from headtohead.settings.model import ModelOptions
from headtohead.settings.reading import ReadSettings

if TYPE_CHECKING:
    import pyarrow as pa

_OUTCOMES = ("away", "home", "tie")  # and then a game to come


def load_games(
    path: Path, settings: ReadSettings, models: Sequence[ModelOptions], dates_matter: bool = True
) -> pa.Table:
    """Read a file for all of a league's models. The table's metadata holds the `reading`.

    Unless `dates_matter`, dates that read both day first and month first are left empty.
    """
    import pyarrow as pa

    layout = open_layout(path, settings)
    read: FileRows
    if isinstance(layout, ContestLayout):
        read = read_contests(layout, settings)
        table = _entries(read, dates_matter)
    else:
        read, asked = read_games(layout, settings, models)
        table = _games(read, asked, models, dates_matter)
    table = table.append_column("number", pa.array(_numbers_within(table["season"].to_numpy())))
    account = read.account
    set_aside = [
        pa.table(
            {"source_line": lines.astype(np.int32), "set_aside": pa.repeat(reason, len(lines))}
        )
        for reason, lines in account.set_aside.items()
    ]
    table = pa.concat_tables([table, *set_aside], promote_options="default")
    return table.replace_schema_metadata({"reading": str(account)})


def _numbers_within(seasons: Ints) -> Ints:
    """Each row's place in its season, from 1. A window in SQL would sort every column."""
    order = np.argsort(seasons, kind="stable")
    ordered, numbers = seasons[order], np.empty(len(seasons), np.int32)
    numbers[order] = np.arange(1, len(order) + 1) - ordered.searchsorted(ordered)
    return numbers


def _entries(contests: FileContests, dates_matter: bool) -> pa.Table:
    """An entrant stands where a game has its home side."""
    import pyarrow as pa

    contests = contests.without(contests.stages["exhibition"], "is an exhibition")
    rows, entrant = contests.rows, contests.entrant
    columns = _occasions(contests, dates_matter) | {
        "home": _spelled(contests.teams, entrant),
        "home_key": _spelled(_keys(contests.teams, contests.settings), entrant),
        "contest_number": contests.contest.astype(np.int32),
        "place": np.where(np.isfinite(contests.place), contests.place, np.nan),
    }
    if "contest" in rows:
        columns["contest"] = rows["contest"].texts()
    return pa.table({name: pa.array(cells, from_pandas=True) for name, cells in columns.items()})


def _games(
    games: FileGames, asked: ModelColumns, models: Sequence[ModelOptions], dates_matter: bool
) -> pa.Table:
    import pyarrow as pa

    refuse_past_limit(games.rows.source, len(games.rows), "rows in a league")
    staged = (model for model in models if "stages" in model.model_fields_set)
    if not {"stage", "round"} & games.roles.at.keys() and any(
        len(set(model.stages)) == 1 for model in staged
    ):
        raise games.roles.sheet.error(NO_STAGES)
    stages = games.stages
    columns = _occasions(games, dates_matter) | _columns(games)
    columns["market_home_win"], columns["market_tie"] = asked.market(games)
    row, outcome = _in_order(games, *_one_row_per_game(games))
    kept = ~stages["exhibition"][row]
    row, outcome = row[kept], outcome[kept]
    table = pa.table({name: pa.array(values, from_pandas=True) for name, values in columns.items()})
    table = table.append_column("details", _as_map(asked.read(games), len(table))).take(row)
    table = table.append_column("outcome", _spelled(_OUTCOMES, np.where(outcome < 3, outcome, -1)))

    account, lines = games.account, games.rows.lines
    account.leave_out("is an exhibition", lines[stages["exhibition"]])
    uncounted = np.bincount(row, minlength=len(lines)) == 0
    account.leave_out("counts no games", lines[uncounted & ~stages["exhibition"]])
    return table


def _one_row_per_game(games: FileGames) -> tuple[Ints, Ints]:
    """Repeat each row by its counts. Return the rows, and positions in _OUTCOMES."""
    tally, rows = games.tally, games.rows
    counts = np.array([tally.second_wins, tally.first_wins, tally.ties], float)
    if tally.in_shares:
        lead = counts[0] - counts[1]
        counts = np.array([lead > 0, lead < 0, (lead == 0) & tally.played], float)
    is_broken = (counts != np.floor(counts)).any(axis=0)
    rows.refuse(is_broken, lambda _: "a league counts whole games: list ties as ties.")
    if counts.sum() - len(rows) > (limit := LIMITS["counted games in a league"]):
        raise games.roles.sheet.error(
            f"counts {counts.sum():,.0f} games, and a league, which stores a row for each, takes "
            f"{limit:,}. `headtohead rank` fits any counts."
        )
    # A row whose counts are all zero is not a fixture.
    to_come = ~counts.any(axis=0) & ("count" not in rows and "wins2" not in rows)
    repeats = np.column_stack([*counts.astype(np.int32), to_come]).ravel()
    cells = np.flatnonzero(repeats)
    row, outcome = np.divmod(np.repeat(cells, repeats[cells]), 4)
    return row, outcome


def _in_order(games: FileGames, row: Ints, outcome: Ints) -> tuple[Ints, Ints]:
    """By line, and on one line by outcome and sides, alphabetically. Game ids follow this order."""
    lines = games.rows.lines[row]
    if (lines[1:] > lines[:-1]).all():
        return row, outcome
    _, first, second, _ = games.sides.players()
    order = np.lexsort((second[row], first[row], outcome, lines))
    return row[order], outcome[order]


def _occasions(read: FileRows, dates_matter: bool) -> Table:
    """Where each row comes from, and its date, season, stage and judge."""
    rows, seasons = read.rows, read.seasons()
    if not seasons.any() and (
        year := re.search(r"(?<!\d)(18|19|20)\d\d(?!\d)", Path(rows.source).name)
    ):
        seasons += int(year[0]) * ("season" not in rows)
    columns: Table = {
        "source_line": rows.lines.astype(np.int32),
        "season": seasons,
        "stage": _spelled(["regular", "post"], read.stages["post"].astype(np.int8)),
    }
    try:
        if (dates := read.dates()) is not None:
            columns["date"] = dates
    except AmbiguousDatesError:
        if dates_matter:
            raise
    return columns | ({"judge": read.people("judge")[0]} if "judge" in rows else {})


def _spelled(words: Iterable[str], positions: Ints) -> Any:
    """A column of text that holds each word once, however many rows it has. -1 is NULL."""
    import pyarrow as pa

    codes = pa.array(positions.astype(np.int32), mask=positions < 0)
    return pa.DictionaryArray.from_arrays(codes, pa.array(list(words), pa.string()))


def _keys(teams: Names, settings: ReadSettings) -> Names:
    """Spellings in different files are one team if their keys agree."""
    keys = [name_key(team) for team in teams]
    merges = settings.names != "exact" and len(set(keys)) == len(keys)
    return np.array(
        [k if merges and not is_code(t) else t for k, t in zip(keys, teams, strict=True)], object
    )


def _columns(games: FileGames) -> Table:
    rows, tally, overtime = games.rows, games.tally, games.overtime()
    teams, first, second, partners = games.sides.players()
    who = {"home": first, "away": second}
    if partners is not None:
        who |= {"home_partner": partners[:, 0], "away_partner": partners[:, 1]}
    keys = _keys(teams, games.settings)
    columns: dict[str, Any] = {
        **{role: _spelled(teams, positions) for role, positions in who.items()},
        **{f"{role}_key": _spelled(keys, positions) for role, positions in who.items()},
        "home_score": tally.scores and tally.scores[0],
        "away_score": tally.scores and tally.scores[1],
        "margin": tally.margin,
        "home_share": np.where(tally.played, tally.first_wins, np.nan) if tally.in_shares else None,
        "overtime": None if overtime is None else OVERTIMES[overtime],
        "neutral": games.hosts == 0,
        "sides": _spelled([games.order], np.zeros(len(rows), np.int8)),
        **{role: rows[role].texts() for role in ("prompt", "notes") if role in rows},
    }
    return {name: values for name, values in columns.items() if values is not None}


def _as_map(columns: Table, length: int) -> pa.Array:
    """Each row's values as text, by column."""
    import pyarrow as pa

    texts = [pa.array(values, from_pandas=True).cast(pa.string()) for values in columns.values()]
    row, column = np.divmod(np.arange(length * len(texts)), max(len(texts), 1))
    values = pa.concat_arrays(texts or [pa.array([], pa.string())]).take(column * length + row)
    names = pa.array(list(columns), pa.string()).take(column)
    return pa.MapArray.from_arrays(
        np.arange(length + 1, dtype=np.int32) * len(texts), names, values
    )
