"""A league's files, local or downloaded, and any warnings about them."""

import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from headtohead.errors import HeadToHeadError, suggestion
from headtohead.settings.league import League
from headtohead.sources.base import Source, SourceFile
from headtohead.sources.registry import SOURCES


class Found(NamedTuple):
    files: list[SourceFile]
    credit: str
    warnings: list[str]


def find_files(
    league: League,
    downloads: Path,
    *,
    force: bool = False,
    tell: Callable[[str], object] = lambda message: print(message, file=sys.stderr),
) -> Found:
    """`force` downloads every file afresh. `tell` is called before each wait."""
    source = SOURCES[league.source]
    _require_columns(source, league)
    files = source.find(league.path, league) if league.path else []
    warnings: list[str] = []
    if league.in_season or not league.path:
        from headtohead.sources.http import Publisher, cache_name

        if not source.download:
            raise HeadToHeadError(f'source "{league.source}" has no download, so it needs a path.')
        mirror = next(iter(league.urls), None)
        cache = downloads / cache_name(league.source, mirror)
        site = Publisher(mirror or source.url, cache, league.requests_per_second, force, tell)
        with closing(site):
            if not league.path:
                files = source.download(site, league)
            if league.in_season and source.in_season:
                files += source.in_season(files, site, league)
        files = [file._replace(url=site.origins.get(file.path)) for file in files]
        warnings = site.warnings
    notices = dict.fromkeys([league.credit or source.credit, *(file.notice for file in files)])
    credit = " ".join(filter(None, notices))
    return Found(files, credit, [*warnings, *source.warnings(files, league)])


def _require_columns(source: Source, league: League) -> None:
    """Refuse a model's column before any download, if the source says what it offers."""
    paired = source.players + source.signals
    names = [f"{role}_name" for role in source.players]
    columns = [f"{side}_{name}" for name in (*paired, *names) for side in ("home", "away")]
    if offered := [*source.covariates, *columns]:
        for name in (name for name in league.covariates if name not in offered):
            hint = suggestion(name, offered)
            raise HeadToHeadError(
                f'The source has no column "{name}".{hint} '
                f"It offers {', '.join(paired + source.covariates)}."
            )
