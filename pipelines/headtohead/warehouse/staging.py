"""A league's ingest assets: downloading its files, and reading them into rows of one form."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from duckdb import DuckDBPyConnection
from pydantic import TypeAdapter

from headtohead.locations import SQL_FOLDER
from headtohead.sources.base import SourceFile
from headtohead.sources.finding import Found, find_files
from headtohead.warehouse.database import insert_rows, literal, seasons_outside
from headtohead.warehouse.fingerprints import code_fingerprint, fingerprint
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.steps import Asset, typed_columns

FILES = {
    **typed_columns(varchar="league source_file url file_kind", integer="file_season"),
    **typed_columns(bigint="bytes", varchar="sha256 fingerprint"),
}
ORIGIN = typed_columns(varchar="league source_file file_kind", integer="source_line file_season")


def find(plan: LeaguePlan) -> Found:
    """List the league's files, after downloading any that it does not keep itself."""
    cache = plan.project.warehouse / "downloads"
    return find_files(plan.league, cache, force=plan.force, tell=partial(plan.tell, urgent=True))


def found_fingerprint(plan: LeaguePlan, found: Found) -> str:
    listing = _listing(plan, found.files, plan.checksums.of([file.path for file in found.files]))
    return fingerprint(listing, found.credit, found.warnings)


def _download(connection: DuckDBPyConnection, plan: LeaguePlan) -> str:
    found = find(plan)
    rows = _listing(plan, found.files, plan.checksums.of([file.path for file in found.files]))
    known = {row[-2] for row in connection.execute("from downloads.files").fetchall()}
    connection.execute("delete from downloads.files; delete from downloads.found")
    insert_rows(connection, "downloads.files", rows)
    record = (TypeAdapter(Found).dump_json(found).decode(), found_fingerprint(plan, found))
    insert_rows(connection, "downloads.found", [record])
    return f"files new or changed: {sum(row[-2] not in known for row in rows)} of {len(rows)}"


def _listing(
    plan: LeaguePlan, files: list[SourceFile], checksums: dict[Path, str]
) -> list[tuple[object, ...]]:
    """Rows of `FILES`. A file is read again whenever its fingerprint changes."""
    rows: list[tuple[object, ...]] = []
    for file in files:
        size, checksum = file.path.stat().st_size, checksums[file.path]
        row = (plan.name, plan.label(file.path), file.url, file.kind, file.season, size, checksum)
        read_with = [checksums[path] for path in file.logs]
        rows.append((*row, fingerprint(plan.reading_settings, row, read_with)))
    return rows


def _stage(connection: DuckDBPyConnection, plan: LeaguePlan) -> str:
    downloaded = connection.execute("select listing from downloads.found").fetchall()
    found = TypeAdapter(Found).validate_json(downloaded[0][0]) if downloaded else find(plan)
    files = found.files
    with plan.checksums.unchanged([file.path for file in files]) as checksums:
        listing = _listing(plan, files, checksums)
        known = {row[-1] for row in connection.execute("from staging.files").fetchall()}
        changed = [file for file, row in zip(files, listing, strict=True) if row[-1] not in known]
        kept = [row[1] for row in listing if row[-1] in known]
        if changed or len(kept) < len(known) or not files:
            _replace_raw_rows(connection, plan, changed, kept)
            teams = plan.source.read_teams(files)
            connection.execute("delete from staging.teams; delete from staging.files")
            insert_rows(connection, "staging.teams", [(plan.name, *team) for team in teams])
            insert_rows(connection, "staging.files", listing)
            _stage_seasons(connection, plan, _season_fingerprints(files, listing))
        connection.execute("delete from staging.found")
        record = (found.credit, found.warnings, found_fingerprint(plan, found))
        insert_rows(connection, "staging.found", [record])
    return f"files read: {len(changed)} of {len(files)}"


def _season_fingerprints(
    files: list[SourceFile], listing: list[tuple[object, ...]]
) -> dict[int, str]:
    """One for each season with files of its own. All depend on the files that have no season."""
    by_season: dict[int | None, list[object]] = {}
    for file, row in zip(files, listing, strict=True):
        by_season.setdefault(file.season, []).append(row[-1])
    shared = (code_fingerprint(), by_season.get(None))
    return {season: fingerprint(shared, own) for season, own in by_season.items() if season}


def _stage_seasons(
    connection: DuckDBPyConnection, plan: LeaguePlan, seasons: dict[int, str]
) -> None:
    """Run the source's own model, as `listed`, then `games.sql`, on the seasons that changed."""
    before = connection.execute("from staging.seasons").fetchall()
    kept = [season for season, digest in before if seasons.get(season) == digest]
    source = plan.league.source
    own, shared = (
        (SQL_FOLDER / f"staging/{name}.sql").read_text("utf-8") for name in (source, "games")
    )
    connection.execute(
        f"create or replace view raw.{source} as "
        f"from raw.all_rows where {seasons_outside(kept, 'file_season')}"
    )
    changed = seasons_outside(kept)
    rows = f"with listed as ({own}\n) from ({shared}\n) where {changed}"
    if not kept:
        connection.execute(f"create or replace table staging.games as {rows}")
    else:
        connection.execute(
            f"delete from staging.games where {changed}; insert into staging.games {rows}"
        )
    connection.execute("delete from staging.seasons")
    insert_rows(connection, "staging.seasons", list(seasons.items()))


def _replace_raw_rows(
    connection: DuckDBPyConnection, plan: LeaguePlan, changed: list[SourceFile], kept: list[object]
) -> None:
    raw = "raw.all_rows"
    if kept:
        stale = f"source_file not in (select unnest({literal(kept)}))"
        connection.execute(f"delete from {raw} where {stale}")
    else:
        columns = ", ".join(f'"{n}" {kind}' for n, kind in (ORIGIN | plan.source.columns).items())
        connection.execute(
            f"create schema if not exists raw; create or replace table {raw} ({columns})"
        )
    if files := [file for file in changed if file.kind != "names"]:
        _read_into(connection, raw, plan, files)


def _read_into(
    connection: DuckDBPyConnection, raw: str, plan: LeaguePlan, files: list[SourceFile]
) -> None:
    import pyarrow as pa

    with ThreadPoolExecutor(max_workers=4) as pool:
        tables = list(pool.map(lambda file: plan.source.read_games(file, plan.league), files))
    readings = ((table.schema.metadata or {}).get(b"reading") for table in tables)
    for reading in filter(None, readings):
        plan.tell(reading.decode())
    origins = (
        literal([plan.label(file.path) for file in files]),
        literal([file.kind for file in files]),
        literal([file.season for file in files]),
        literal([len(table) for table in tables]),
    )
    connection.register("file_rows", pa.concat_tables(tables, promote_options="default"))
    connection.execute(
        f"""
        insert into {raw} by name
        select {literal(plan.name)} as league, * exclude (rows, repeat)
        from file_rows
        positional join (
            select *, unnest(range(rows)) as repeat
            from (select unnest({"), unnest(".join(origins)}))
                as origins (source_file, file_kind, file_season, rows)
        )
        """
    )
    connection.unregister("file_rows")


DOWNLOADS = Asset(
    "downloads.files",
    "The publisher's files, brought up to date in `warehouse/downloads/`. One row per file.",
    columns=FILES,
    fill=_download,
    side_tables={"downloads.found": typed_columns(varchar="listing fingerprint")},
    incremental=True,
    used_by=lambda league: not league.path or league.in_season,
)
STAGING = Asset(
    "staging.games",
    "The rows of the league's files, read into one form. One row per source row.",
    inputs=(DOWNLOADS.name,),
    fill=_stage,
    side_tables={
        "staging.files": FILES,
        "staging.seasons": {"season": "integer", "fingerprint": "varchar"},
        "staging.found": {"credit": "varchar", "warnings": "varchar[]", "fingerprint": "varchar"},
        "staging.teams": typed_columns(
            varchar="league team franchise name color", integer="first_season"
        ),
    },
    incremental=True,
)
