"""The tables that only a dynamic model fills. Its checkpoints spare later runs its history."""

from collections.abc import Sequence
from dataclasses import astuple, fields

import numpy as np
from duckdb import DuckDBPyConnection

from headtohead.modelling.players import player_names
from headtohead.modelling.storing import insert
from headtohead.ratings.data.comparisons import Table
from headtohead.ratings.dynamic import Checkpoint, Form
from headtohead.warehouse.fingerprints import code_fingerprint
from headtohead.warehouse.steps import typed_columns

FORM_PARTS = {
    "history": typed_columns(
        date="date", varchar="team", double="ability se ability_low ability_high change"
    ),
    "players": typed_columns(
        varchar="role player name team",
        integer="starts",
        double="start_chance effect se effect_low effect_high",
    ),
    "checkpoints": typed_columns(
        integer="blocks", boolean="settled", varchar="digest code", blob="state"
    ),
}
_FIELDS = [each.name for each in fields(Checkpoint)]


def form_parts(
    connection: DuckDBPyConnection, league: str, form: Form, roles: Sequence[str]
) -> dict[int, dict[str, Table]]:
    """Give each season's history and players."""
    # Someone who last started the season before may still be expected to start.
    names = {role: player_names(connection, league, role, min(form.seasons) - 1) for role in roles}
    parts = {}
    for season, end in form.seasons.items():
        people = zip(end.players["role"], end.players["player"], strict=True)
        called = np.array([names[role].get(player, player) for role, player in people], object)
        parts[season] = {"history": end.history, "players": end.players | {"name": called}}
    return parts


def store_checkpoints(
    connection: DuckDBPyConnection, league: str, model: str, checkpoints: Sequence[Checkpoint]
) -> None:
    connection.execute("delete from fits.checkpoints where model = ?", [model])
    if checkpoints:
        columns = np.array([astuple(each) for each in checkpoints], object).T
        shared = {"league": league, "model": model, "code": code_fingerprint()}
        insert(connection, "fits.checkpoints", shared, dict(zip(_FIELDS, columns, strict=True)))


def read_checkpoints(connection: DuckDBPyConnection, league: str, model: str) -> list[Checkpoint]:
    """Give those that this version of the code made, from a build or the published warehouse."""
    schemas = """
        select schema_name from duckdb_tables()
        where database_name = current_database() and table_name = 'checkpoints'
            and schema_name in ('fits', 'meta')
        order by schema_name limit 1
    """
    for (schema,) in connection.execute(schemas).fetchall():
        query = f"""
            select {", ".join(_FIELDS)} from {schema}.checkpoints
            where league = ? and model = ? and code = ?
        """
        rows = connection.execute(query, [league, model, code_fingerprint()]).fetchall()
        return [Checkpoint(*row) for row in rows]
    return []
