"""What one run knows of one league: its settings, its files, and what the run was asked to do."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from headtohead.settings.addresses import safe_url
from headtohead.settings.league import League
from headtohead.settings.model import ModelOptions
from headtohead.settings.project import Project
from headtohead.settings.source import SourceSettings
from headtohead.sources.base import Source
from headtohead.sources.registry import SOURCES
from headtohead.warehouse.fingerprints import Checksums, code_fingerprint, fingerprint

# These say where the files are. What is in the files has checksums of its own.
LOCATION = {"path", "url", "in_season_url", "requests_per_second"}


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def model_files(*models: ModelOptions) -> list[Path]:
    return [path for model in models for path in (model.team_data, model.adjacency) if path]


@dataclass
class LeaguePlan:
    project: Project
    name: str
    force: bool = False
    accept_losses: bool = False
    run_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    started_at: datetime = field(default_factory=utc_now)
    # Says something at once, in Dagster's log and on a terminal; if `urgent`, also under cron.
    tell: Callable[..., None] = lambda message, urgent=False: None

    @property
    def league(self) -> League:
        return self.project.leagues[self.name]

    @property
    def source(self) -> Source:
        return SOURCES[self.league.source]

    @property
    def folder(self) -> Path:
        return self.project.build_folder(self.name)

    @cached_property
    def checksums(self) -> Checksums:
        return Checksums(self.folder / "checksums.json", forget=self.force)

    @property
    def origin(self) -> list[str]:
        urls = self.league.urls
        return [self.label(self.league.path)] if self.league.path else list(map(safe_url, urls))

    def label(self, path: Path) -> str:
        """Name a file in the warehouse, which is shared, without saying where it is on disk."""
        for base in self._bases:
            if path.parts[: len(base)] == base:
                return "/".join(path.parts[len(base) :])
        return path.name

    @cached_property
    def _bases(self) -> list[tuple[str, ...]]:
        near = list(self.league.path.parents)[:3] if self.league.path else []
        return [folder.parts for folder in (self.project.folder, *near)]

    def labelled_checksums(self, paths: list[Path]) -> list[tuple[str, str]]:
        return [(self.label(path), digest) for path, digest in self.checksums.of(paths).items()]

    @cached_property
    def reading_settings(self) -> str:
        """A digest of the settings that decide which games the files give, and with what."""
        league, models = self.league, self.league.models.values()
        return fingerprint(
            league.model_dump(include=SourceSettings.model_fields.keys() - LOCATION),
            league.covariates,
            sorted({name for model in models for name in model.game_covariates}),
            any(model.dynamic for model in models) or league.backtest is not None,
        )

    def all_settings(self) -> str:
        """A digest of every setting, and of the files that the models name as they are now."""
        files = self.labelled_checksums(model_files(*self.league.models.values()))
        return fingerprint(self.league.model_dump(exclude={*LOCATION, "deps"}), files)

    def league_fingerprint(self, found: str) -> str:
        """While this holds, a run of the league would publish the same tables."""
        return fingerprint(code_fingerprint(), self.all_settings(), found)

    def model_fingerprint(self, model: str) -> str:
        options = self.league.models[model]
        return fingerprint(options.model_dump(), self.labelled_checksums(model_files(options)))
