"""A league's ingest assets: downloading its files, and reading them into rows of one form."""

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
from headtohead.warehouse.raw_rows import RAW, raw_view, read_and_keep, read_kept
from headtohead.warehouse.steps import Asset, typed_columns

FILES = {
    **typed_columns(varchar="league source_file url file_kind", integer="file_season"),
    **typed_columns(bigint="bytes", varchar="sha256 fingerprint"),
}
Listing = list[tuple[object, ...]]  # rows of `FILES`
Files = dict[str, SourceFile]  # by fingerprint


def find(plan: LeaguePlan) -> Found:
    """List the league's files, after downloading any that it does not keep itself."""
    cache = plan.project.warehouse / "downloads"
    return find_files(plan.league, cache, force=plan.force, tell=partial(plan.tell, urgent=True))


def found_fingerprint(plan: LeaguePlan, found: Found) -> str:
    return _fingerprint(found, _listing(plan, found.files))


def _fingerprint(found: Found, listing: Listing) -> str:
    return fingerprint(listing, found.credit, found.warnings)


def _download(connection: DuckDBPyConnection, plan: LeaguePlan) -> str:
    found = find(plan)
    rows = _listing(plan, found.files)
    known = {row[-2] for row in connection.execute("from downloads.files").fetchall()}
    connection.execute("delete from downloads.files; delete from downloads.found")
    insert_rows(connection, "downloads.files", rows)
    record = (TypeAdapter(Found).dump_json(found).decode(), _fingerprint(found, rows))
    insert_rows(connection, "downloads.found", [record])
    return f"files new or changed: {sum(row[-2] not in known for row in rows)} of {len(rows)}"


def _listing(
    plan: LeaguePlan, files: list[SourceFile], checksums: dict[Path, str] | None = None
) -> Listing:
    """A file is read again whenever its fingerprint changes."""
    checksums = checksums or plan.checksums.of([file.path for file in files])
    rows: Listing = []
    for file in files:
        size, checksum = file.path.stat().st_size, checksums[file.path]
        row = (plan.name, plan.label(file.path), file.url, file.kind, file.season, size, checksum)
        read_with = [checksums[path] for path in file.logs]
        rows.append((*row, fingerprint(plan.reading_settings, row, read_with)))
    return rows


def _stage(connection: DuckDBPyConnection, plan: LeaguePlan) -> str:
    downloaded = connection.execute("select listing from downloads.found").fetchall()
    found = TypeAdapter(Found).validate_json(downloaded[0][0]) if downloaded else find(plan)
    with plan.checksums.unchanged([file.path for file in found.files]) as checksums:
        listing = _listing(plan, found.files, checksums)
        files = {str(row[-1]): file for file, row in zip(found.files, listing, strict=True)}
        known = {row[-1] for row in connection.execute("from staging.files").fetchall()}
        changed = {digest: file for digest, file in files.items() if digest not in known}
        if files.keys() != known or not files:
            _stage_seasons(connection, plan, files, changed)
            teams = plan.source.read_teams(found.files)
            connection.execute("delete from staging.teams; delete from staging.files")
            insert_rows(connection, "staging.teams", [(plan.name, *team) for team in teams])
            insert_rows(connection, "staging.files", listing)
        connection.execute("delete from staging.found")
        record = (found.credit, found.warnings, _fingerprint(found, listing))
        insert_rows(connection, "staging.found", [record])
    return f"files read: {len(changed)} of {len(files)}"


def _season_fingerprints(files: Files) -> dict[int, str]:
    """One for each season with files of its own. All depend on the files that have no season."""
    by_season: dict[int | None, list[str]] = {}
    for digest, file in files.items():
        by_season.setdefault(file.season, []).append(digest)
    shared = (code_fingerprint(), by_season.get(None))
    return {season: fingerprint(shared, own) for season, own in by_season.items() if season}


def _stage_seasons(
    connection: DuckDBPyConnection, plan: LeaguePlan, files: Files, changed: Files
) -> None:
    """Run the source's own model, as `listed`, then `games.sql`, on the seasons that changed."""
    seasons = _season_fingerprints(files)
    before = connection.execute("from staging.seasons").fetchall()
    kept = [season for season, digest in before if seasons.get(season) == digest]
    connection.execute(f"delete from staging.raw where fingerprint not in {literal(list(files))}")
    tables = read_kept(connection, seasons_outside(kept, "file_season"))
    of_games = {digest: file for digest, file in changed.items() if file.kind != "names"}
    tables += read_and_keep(connection, plan, of_games)
    _refuse_too_many(plan.name, sum(map(len, tables)))

    source, redone = plan.league.source, seasons_outside(kept)
    own, shared = (
        (SQL_FOLDER / f"staging/{name}.sql").read_text("utf-8") for name in (source, "games")
    )
    rows = f"with listed as ({own}\n) from ({shared}\n) where {redone}"
    with raw_view(connection, source, plan.source.columns, tables):
        connection.execute(
            f"delete from staging.games where {redone}; insert into staging.games {rows}"
            if kept
            else f"create or replace table staging.games as {rows}"
        )
    connection.execute("delete from staging.seasons")
    insert_rows(connection, "staging.seasons", list(seasons.items()))


def _refuse_too_many(league: str, rows: int) -> None:
    from headtohead.reader.limits import refuse_past_limit  # which an idle run need not load

    refuse_past_limit(league, rows, "rows in a league")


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
        "staging.raw": RAW,
        "staging.seasons": {"season": "integer", "fingerprint": "varchar"},
        "staging.found": {"credit": "varchar", "warnings": "varchar[]", "fingerprint": "varchar"},
        "staging.teams": typed_columns(
            varchar="league team franchise name color", integer="first_season"
        ),
    },
    incremental=True,
)
