"""Write the static site from a published warehouse, redrawing only what changed."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from duckdb import DuckDBPyConnection
from jinja2 import Environment, PackageLoader, StrictUndefined

from headtohead.report import findings, queries, text
from headtohead.report.charts.canvas import team_color
from headtohead.report.folder import SiteFolder
from headtohead.report.league_page import league_context
from headtohead.report.picker import read_pickers
from headtohead.report.reading import League, Record, Season, read_seasons
from headtohead.report.season_page import season_context
from headtohead.warehouse.database import fetch
from headtohead.warehouse.reading import open_warehouse

_HERE = Path(__file__).parent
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
    with open_warehouse(warehouse) as connection:
        rows = fetch(connection, queries.LEAGUES)
        refreshed = {row["league"]: row["refreshed"] for row in rows}
        leagues = [League(row["league"], row["credit"], row["only_season"]) for row in rows]
        read = {league: read_seasons(connection, league) for league in leagues}
        seasons = {league: found for league, (found, _) in read.items()}
        pages = [
            f"{league.folder}/{file}"
            for league in leagues
            for file in ("index.html", *(season.file for season in seasons[league]))
        ]
        site = _Site(SiteFolder(out, ["index.html", *pages, *_STATIC, _STATUS]), leagues)
        site.write_assets(seasons, refreshed)
        for league, (found, backtests) in read.items():
            site.write_league(connection, league, found, backtests)
    front = {"seasons": seasons, "refreshed": refreshed, "league": None}
    site.write_text("index.html", site.render("index.html", front))
    kept = len(pages) + 1 - site.pages_written
    return SiteSummary(out / "index.html", site.pages_written, kept, site.folder.remove_leftovers())


@dataclass
class _Site:
    folder: SiteFolder
    leagues: list[League]
    pages_written: int = 0

    def write_assets(self, seasons: dict[League, list[Season]], refreshed: dict[str, str]) -> None:
        for name in _STATIC:
            self.write_text(name, (_HERE / "static" / name).read_text("utf-8"))
        # What changes with every run stands apart, so that old seasons' pages can be kept.
        status = {
            league.folder: {
                "refreshed": refreshed[league.name],
                "seasons": [season.year for season in seasons[league]],
            }
            for league in self.leagues
        }
        self.write_text(_STATUS, f"const STATUS = {json.dumps(status)};\n")

    def write_league(
        self,
        connection: DuckDBPyConnection,
        league: League,
        seasons: list[Season],
        backtests: list[Record],
    ) -> None:
        years = [None, *(season.year for season in seasons), None]
        neighbours = {s.year: (years[n], years[n + 2]) for n, s in enumerate(seasons)}
        prints = {s.year: _fingerprint(s, neighbours[s.year], self.leagues) for s in seasons}
        folder = league.folder
        stale = [
            s for s in seasons if not self.folder.is_current(f"{folder}/{s.file}", prints[s.year])
        ]
        for season, picker in read_pickers(connection, stale):
            context = {"league": league, "picker": picker, "neighbours": neighbours[season.year]}
            page = self.render("season.html", context | season_context(season))
            self._write(f"{folder}/{season.file}", prints[season.year], page)
        name, fingerprint = f"{folder}/index.html", _fingerprint(prints, backtests)
        if not self.folder.is_current(name, fingerprint):
            context = {"league": league, **league_context(seasons, backtests)}
            self._write(name, fingerprint, self.render("league.html", context))

    def write_text(self, name: str, content: str) -> None:
        if not self.folder.is_current(name, fingerprint := _fingerprint(content)):
            self._write(name, fingerprint, content)

    def render(self, template: str, context: Record) -> str:
        return _templates().get_template(template).render(context, leagues=self.leagues)

    def _write(self, name: str, fingerprint: str, content: str) -> None:
        self.folder.write(name, fingerprint, content)
        self.pages_written += name.endswith(".html")


def _fingerprint(*shown: object) -> str:
    return sha256(_code_digest() + repr(shown).encode()).hexdigest()[:16]


@cache
def _code_digest() -> bytes:
    files = sorted(path for path in _HERE.rglob("*") if path.suffix in (".py", ".html"))
    return sha256(b"".join(path.read_bytes() for path in files)).digest()


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters: list[Callable[..., object]] = [
        *(text.signed, text.percent, text.counted, team_color),
        *(findings.method_name, findings.ranked_apart),
    ]
    templates.filters.update({function.__name__: function for function in filters})
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates
