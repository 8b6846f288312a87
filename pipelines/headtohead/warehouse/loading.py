"""The first assets: each source's files, and their rows as they stand."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

from headtohead.sources.registry import SOURCES
from headtohead.warehouse.steps import Asset

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from headtohead.warehouse.plan import LeaguePlan


def _list_files(source: str, connection: DuckDBPyConnection, plan: LeaguePlan) -> None:
    from headtohead.warehouse.database import insert_rows

    if plan.league.source == source:
        url = None if plan.league.path else plan.league.url or plan.source.url
        rows: list[tuple[object, ...]] = [
            (plan.name, plan.project.label(path), url, path.stat().st_size, checksum)
            for path, checksum in plan.checksums.items()
        ]
        insert_rows(connection, f"downloads.{source}", rows)


def _load_games(source: str, connection: DuckDBPyConnection, plan: LeaguePlan) -> None:
    files = [file for file in plan.files_to_read if file.kind != "names"]
    if plan.league.source != source or not files:
        return

    import pyarrow as pa

    with ThreadPoolExecutor(max_workers=4) as pool:
        tables = list(pool.map(lambda file: plan.source.read_games(file, plan.league), files))
    rows = pa.concat_tables(tables, promote_options="default").combine_chunks()
    connection.register("file_rows", rows)
    connection.execute(
        f"""
        insert into raw.{source} by name
        select $league as league, * exclude (rows, repeat)
        from file_rows
        positional join (
            select *, unnest(range(rows)) as repeat
            from (
                select
                    unnest($labels) as source_file, unnest($kinds) as file_kind,
                    unnest($seasons) as file_season, unnest($rows) as rows
            )
        )
        """,
        {
            "league": plan.name,
            "labels": [plan.project.label(file.path) for file in files],
            "kinds": [file.kind for file in files],
            "seasons": [file.season for file in files],
            "rows": [len(table) for table in tables],
        },
    )
    connection.unregister("file_rows")


def _load_teams(connection: DuckDBPyConnection, plan: LeaguePlan) -> None:
    from headtohead.warehouse.database import insert_rows

    teams = plan.source.read_teams(plan.files_to_read)
    insert_rows(connection, "staging.teams", [(plan.name, *team) for team in teams])


_ORIGIN = {"league": "varchar", "source_file": "varchar"}
ASSETS = (
    *(
        Asset(
            f"downloads.{name}",
            f"{source.title}: one row per file, downloaded or local.",
            columns={**_ORIGIN, "url": "varchar", "bytes": "bigint", "sha256": "varchar"},
            fill=partial(_list_files, name),
        )
        for name, source in SOURCES.items()
    ),
    *(
        Asset(
            f"raw.{name}",
            f"{source.title}: one row per row of the files that the last refresh had to read.",
            inputs=(f"downloads.{name}",),
            columns={
                **_ORIGIN,
                "source_line": "integer",
                "file_kind": "varchar",
                "file_season": "integer",
                **source.columns,
            },
            fill=partial(_load_games, name),
        )
        for name, source in SOURCES.items()
    ),
    Asset(
        "staging.teams",
        "One row per name that a publisher gives a team, with its franchise and colour.",
        inputs=tuple(f"downloads.{name}" for name, source in SOURCES.items() if source.url),
        columns={
            **dict.fromkeys(("league", "team", "franchise", "name", "color"), "varchar"),
            "first_season": "integer",
        },
        fill=_load_teams,
    ),
)
