"""What a refresh of one league has to work with, and how much of it can be skipped."""

from __future__ import annotations

from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from headtohead.settings.league import League
from headtohead.settings.model import ModelOptions
from headtohead.settings.project import Project
from headtohead.sources.base import Source, SourceFile
from headtohead.sources.registry import SOURCES
from headtohead.warehouse.fingerprints import code_fingerprint, fingerprint

if TYPE_CHECKING:
    from headtohead.ratings.dynamic import Form

READING_SETTINGS = {"source", "venues", "aliases", "colors", "sites", "columns"}


def find_files(project: Project, league: League) -> list[SourceFile]:
    """List a league's local files, or download them."""
    source = SOURCES[league.source]
    if league.path or not source.download:
        return source.find(league.path or project.folder, league)

    from headtohead.sources.http import Publisher

    mirror = f"-{fingerprint(league.url)[:8]}" if league.url else ""
    cache = project.warehouse / "downloads" / f"{league.source}{mirror}"
    with closing(Publisher(league.url or source.url, cache, league.requests_per_second)) as site:
        return source.download(site, league)


def model_files(*models: ModelOptions) -> list[Path]:
    return [path for model in models for path in (model.team_data, model.adjacency) if path]


@dataclass
class LeaguePlan:
    project: Project
    name: str
    league: League
    files: list[SourceFile]
    checksums: dict[Path, str]  # of those files, and of its models' files

    # Fingerprints of what is published; empty when everything is to be redone.
    published_seasons: dict[int, str] = field(default_factory=dict)
    published_fits: dict[tuple[int, str], str] = field(default_factory=dict)

    # By model, for the forecasts to reuse; absent where the published fit was kept.
    forms: dict[str, Form] = field(default_factory=dict)

    @property
    def source(self) -> Source:
        return SOURCES[self.league.source]

    @cached_property
    def fingerprint(self) -> str:
        files = [(self.project.label(path), checksum) for path, checksum in self.checksums.items()]
        settings = self.league.model_dump(exclude={"path", "requests_per_second"})
        return fingerprint(code_fingerprint(), settings, files)

    @cached_property
    def season_fingerprints(self) -> dict[int, str]:
        """One for each season that has files of its own."""
        by_season: dict[int | None, list[tuple[str, str]]] = {}
        for file in self.files:
            entry = (self.project.label(file.path), self.checksums[file.path])
            by_season.setdefault(file.season, []).append(entry)
        settings = self.league.model_dump(include=READING_SETTINGS)
        shared = fingerprint(code_fingerprint(), settings, by_season.get(None))
        return {year: fingerprint(shared, own) for year, own in by_season.items() if year}

    @cached_property
    def kept_seasons(self) -> set[int]:
        now = self.season_fingerprints
        return {season for season in now if now[season] == self.published_seasons.get(season)}

    @property
    def seasons_read(self) -> list[int] | None:
        """None stands for all that the files hold."""
        if self.season_fingerprints:
            return sorted(self.season_fingerprints.keys() - self.kept_seasons)
        return list(self.league.seasons) if self.league.seasons else None

    @property
    def files_to_read(self) -> list[SourceFile]:
        return [file for file in self.files if file.season not in self.kept_seasons]

    def model_fingerprint(self, model: str) -> str:
        options = self.league.models[model]
        files = [self.checksums[path] for path in model_files(options)]
        return fingerprint(code_fingerprint(), options.model_dump(), files)
