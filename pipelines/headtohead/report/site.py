"""Write the static site from a published warehouse, redrawing only what changed."""

import json
from dataclasses import dataclass
from pathlib import Path

from headtohead.report import queries
from headtohead.report.folder import SiteFolder, locked
from headtohead.report.reading import PublishedLeague, Record
from headtohead.report.rendering import STATIC, fingerprint, render
from headtohead.warehouse.database import fetch
from headtohead.warehouse.reading import open_warehouse

_STATIC = ("report.css", "report.js")
_STATUS = "status.js"


@dataclass(frozen=True)
class SiteSummary:
    index: Path
    written: int  # pages
    kept: int
    removed: int


def write_site(warehouse: Path, out: Path) -> SiteSummary:
    """Bring the site in `out` up to date. Files there that are not its own are left alone."""
    # Writers take turns, and each opens the warehouse in its turn, so the last has the newest.
    with locked(out), open_warehouse(warehouse) as connection:
        leagues = [PublishedLeague(connection, row) for row in fetch(connection, queries.LEAGUES)]
        folder = SiteFolder(out)
        manifests = _write_leagues(folder, leagues)
        _write_front(folder, leagues, manifests)
        pages = 1 + sum(len(manifest["pages"]) for manifest in manifests.values())
        written = sum(name.endswith(".html") for name in folder.written)
        return SiteSummary(out / "index.html", written, pages - written, folder.remove_leftovers())


def _write_leagues(folder: SiteFolder, leagues: list[PublishedLeague]) -> dict[str, Record]:
    """Return each league's manifest: its pages, and what the front page says of it."""
    manifests = {league.name: _current_manifest(folder, league) for league in leagues}
    changed = []
    for league in leagues:
        if not manifests[league.name]:
            from headtohead.report.league_site import LeagueSite  # slow to import

            changed.append(site := LeagueSite(league))
            manifests[league.name] = site.manifest()
    pages = [page for manifest in manifests.values() for page in manifest["pages"]]
    folder.claim(["index.html", *_STATIC, _STATUS, *pages, *map(_manifest_file, leagues)])
    for site in changed:
        league, manifest = site.league, manifests[site.league.name]
        for name, page in site.draw(folder.stale(manifest["pages"])):
            folder.write(name, manifest["pages"][name], page)
        folder.write(_manifest_file(league), fingerprint(league.row), json.dumps(manifest))
    return manifests


def _manifest_file(league: PublishedLeague) -> str:
    return f"{league.folder}/.manifest"


def _current_manifest(folder: SiteFolder, league: PublishedLeague) -> Record:
    """Empty if the league has been published since it was written, or a page has gone."""
    text = folder.read(_manifest_file(league), fingerprint(league.row))
    manifest: Record = json.loads(text or "{}")
    return {} if not manifest or folder.stale(manifest["pages"]) else manifest


def _write_front(
    folder: SiteFolder, leagues: list[PublishedLeague], manifests: dict[str, Record]
) -> None:
    # The menus and the time stand apart in a script, so that a change to them redraws no page.
    status = [manifests[league.name]["status"] for league in leagues]
    cards = [manifests[league.name]["card"] for league in leagues]
    files = {
        **{name: (STATIC / name).read_text("utf-8") for name in _STATIC},
        _STATUS: f"const LEAGUES = {json.dumps(status)};\n",
        "index.html": render("index.html", {"league": None, "root": "", "cards": cards}),
    }
    prints = {name: fingerprint(content) for name, content in files.items()}
    for name in folder.stale(prints):
        folder.write(name, prints[name], files[name])
