"""From `core` to what the statistics take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from headtohead.errors import ModelError, suggestion
from headtohead.ratings.data.comparisons import Comparisons, Floats, Names
from headtohead.ratings.data.subsets import select
from headtohead.reader import host_first, read_neighbours, read_team_data
from headtohead.settings.model import ModelOptions, columns_needed
from headtohead.warehouse.database import literal

_DETAILS = "(details::json::map(varchar, varchar))"
_PARTNERS = ("home_partner", "away_partner")


@dataclass(frozen=True)
class Games:
    """A row per game, in order of date. One still to come has no wins and no ties."""

    comparisons: Comparisons
    game_id: Names
    stage: Names
    market_home_win: Floats
    market_tie: Floats
    market_margin: Floats


def read_games(
    connection: DuckDBPyConnection,
    league: str,
    options: ModelOptions,
    seasons: Sequence[int] | None = None,
    *,
    unplayed: bool = False,
) -> Games:
    """Read the model's stages, from the build or from the published warehouse alike."""
    details = columns_needed(options)
    _require_details(connection, league, details)
    picked = "".join(
        f", {_DETAILS}[{literal(name)}] as detail_{n}" for n, name in enumerate(details)
    )
    rows = _fetch(
        connection,
        f"""
        select
            season, home, away, not neutral as at_home, sides, judge, date, known_on, swapped,
            home_partner, away_partner, prompt, overtime is not null as overtime,
            coalesce(home_share, (outcome = 'home')::double, 0) as first_wins,
            coalesce(1 - home_share, (outcome = 'away')::double, 0) as second_wins,
            coalesce(outcome = 'tie' and home_share is null, false)::double as ties,
            -- A score that did not decide the game, as in a forfeit, says nothing of the sides.
            if(notes = 'forfeit' or outcome is null, null, margin) as margin,
            game_id, stage, market_home_win, market_tie, market_margin {picked}
        from core.games
        where {_scope(league, options, seasons)} and ({unplayed} or outcome is not null)
        order by season, date, length(game_id), game_id
        """,
    )
    columns = {name: _typed(rows[f"detail_{n}"], name, options) for n, name in enumerate(details)}
    query = "select count(overtime) from core.games where league = ?"
    tells_overtime = connection.execute(query, [league]).fetchall()[0][0] > 0
    query = "select team, arg_max(franchise, season) from core.teams where league = ? group by team"
    comparisons = replace(
        _comparisons(rows, rows["sides"][0].as_py() if len(rows) else "venues", options),
        columns=host_first(columns, as_numpy(rows["swapped"]), options),
        judge=as_numpy(rows["judge"]) if rows["judge"].null_count < len(rows) else None,
        prompt=as_numpy(rows["prompt"]) if rows["prompt"].null_count < len(rows) else None,
        overtime=as_numpy(rows["overtime"]) if tells_overtime else None,
        date=as_numpy(rows["date"]),
        known_on=as_numpy(rows["known_on"]),
        margin=as_numpy(rows["margin"]),
        franchises=dict(connection.execute(query, [league]).fetchall()),
    )
    others = ("game_id", "stage", "market_home_win", "market_tie", "market_margin")
    return Games(comparisons, *(as_numpy(rows[name]) for name in others))


def read_seasons(
    connection: DuckDBPyConnection, league: str, options: ModelOptions, seasons: Sequence[int]
) -> Iterator[tuple[int, Comparisons]]:
    """Each season by itself: its matchups, or its games where the model looks at single ones."""
    scope = _scope(league, options, seasons)
    single = "count(judge) + count(prompt) + count(home_share)"
    query = f"select min(sides), {single} from core.games where {scope}"
    sides, by_game = connection.execute(query).fetchall()[0]
    if by_game or columns_needed(options) or options.margins or options.overtime_win != 1:
        for season in seasons:
            yield season, read_games(connection, league, options, [season]).comparisons
        return
    query = f"""
        select
            season, home, away, not neutral as at_home, home_partner, away_partner,
            home_wins::double as first_wins, away_wins::double as second_wins, ties::double as ties
        from core.matchups where {scope} order by all
    """
    whole = _comparisons(_fetch(connection, query), sides, options)
    for season in seasons:
        yield season, select(whole, np.flatnonzero(whole.season == season))


def _scope(league: str, options: ModelOptions, seasons: Sequence[int] | None) -> str:
    within = "" if seasons is None else f" and season in {literal(list(seasons))}"
    return f"league = {literal(league)} and stage in {literal(options.stages)}{within}"


def _fetch(connection: DuckDBPyConnection, query: str) -> pa.Table:
    return connection.sql(query).to_arrow_table()


def as_numpy(column: pa.ChunkedArray) -> NDArray[Any]:
    return np.asarray(column.to_numpy(zero_copy_only=False))


def _comparisons(rows: pa.Table, sides: Any, options: ModelOptions) -> Comparisons:
    partnered = any(rows[side].null_count < len(rows) for side in _PARTNERS)
    named = ["home", "away", *(_PARTNERS if partnered else ())]
    everyone = pa.chunked_array([part for side in named for part in rows[side].chunks], pa.string())
    teams = pc.unique(everyone).drop_null().sort()
    first, second, *partners = (
        as_numpy(pc.index_in(rows[side], teams).fill_null(-1)) for side in named
    )
    ids, facts, adjacency = as_numpy(teams), options.team_data, options.adjacency
    return Comparisons(
        teams=ids,
        first=first,
        second=second,
        first_wins=as_numpy(rows["first_wins"]),
        second_wins=as_numpy(rows["second_wins"]),
        ties=as_numpy(rows["ties"]),
        at_home=as_numpy(rows["at_home"]),
        sides=sides,
        partners=np.column_stack(partners) if partners else None,
        season=as_numpy(rows["season"]),
        team_data=read_team_data(facts, ids, options.team_covariates) if facts else None,
        neighbours=read_neighbours(adjacency, ids) if adjacency else None,
    )


def _typed(column: pa.ChunkedArray, name: str, options: ModelOptions) -> NDArray[Any]:
    signals = (f"{side}_{signal}" for signal in options.signals for side in ("home", "away"))
    if name in (*options.game_covariates, *options.judge_covariates, *signals):
        try:
            return as_numpy(column.cast(pa.float64()))
        except pa.ArrowInvalid:
            pass
    return as_numpy(column)


def _require_details(connection: DuckDBPyConnection, league: str, wanted: Sequence[str]) -> None:
    query = "select coalesce(json_keys(details), []) from core.games where league = ? limit 1"
    for (known,) in connection.execute(query, [league]).fetchall() if wanted else ():
        for name in (name for name in wanted if name not in known):
            hint = suggestion(name, known) or f" It has: {', '.join(known) or 'none'}."
            raise ModelError(f'The source of {league} has no column "{name}".{hint}')
