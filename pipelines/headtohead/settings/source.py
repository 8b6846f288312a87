"""Where a league's games come from, and how they are to be read."""

import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, StringConstraints, field_validator, model_validator

from headtohead.settings.base import ProjectPath, Settings
from headtohead.settings.reading import ReadSettings
from headtohead.settings.seasons import parse_seasons

SourceName = Literal["retrosheet", "nflverse", "nhl", "uscho", "file"]
Color = Annotated[str, StringConstraints(pattern=r"^#?[0-9a-fA-F]{6}$")]


class SiteRule(Settings):
    """Where some games were really played."""

    notes: str | None = None
    date: datetime.date | None = None
    teams: Annotated[tuple[str, ...], Field(max_length=2)] = ()
    host: str | None = None

    @model_validator(mode="after")
    def _picks_some_games(self) -> Self:
        if not (self.notes or self.date or self.teams):
            raise ValueError("a sites rule needs notes, a date or teams to say which games.")
        return self


class SourceSettings(ReadSettings):
    source: SourceName
    seasons: tuple[int, ...] | None = None
    path: ProjectPath | None = None
    url: Annotated[str, StringConstraints(pattern=r"^https?://")] | None = None
    credit: str | None = None
    requests_per_second: PositiveFloat = 4
    venues: Literal["detected", "listed"] = "detected"
    aliases: dict[str, str] = Field(default_factory=dict)
    colors: dict[str, Color] = Field(default_factory=dict)
    sites: tuple[SiteRule, ...] = ()

    _read_seasons = field_validator("seasons", mode="before")(parse_seasons)

    @field_validator("aliases")
    @classmethod
    def _aliases_are_one_step(cls, aliases: dict[str, str]) -> dict[str, str]:
        targets: dict[str, str] = {}
        for alias, team in aliases.items():
            if targets.setdefault(alias.lower(), team) != team:
                raise ValueError(f'"{alias}" stands for two teams.')
        for team in aliases.values():
            if (onward := targets.get(team.lower(), team)) != team:
                raise ValueError(f'"{team}" is itself an alias: point its aliases at "{onward}".')
        return aliases

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if self.path and self.url:
            raise ValueError("give path or url, not both.")
        if self.source in ("uscho", "file") and not self.path:
            raise ValueError(f'source "{self.source}" has no download, so it needs a path.')
        for_files = self.model_fields_set & ReadSettings.model_fields.keys()
        if for_files and self.source != "file":
            raise ValueError(f'{min(for_files)} applies only to source = "file".')
        return self

    def wants(self, season: int) -> bool:
        return self.seasons is None or season in self.seasons
