"""Where a league's games come from, and how they are to be read."""

import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, StringConstraints, field_validator, model_validator

from headtohead.errors import suggestion
from headtohead.locations import PACKAGE, SQL_FOLDER
from headtohead.settings.addresses import Address, check_address
from headtohead.settings.base import ProjectPath, Settings
from headtohead.settings.reading import ReadSettings
from headtohead.settings.seasons import parse_seasons

# A source is a module and a staging model of the same name.
SOURCE_NAMES = tuple(
    model.stem
    for model in sorted((SQL_FOLDER / "staging").glob("*.sql"))
    if (PACKAGE / "sources" / f"{model.stem}.py").is_file()
)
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
    source: str
    seasons: tuple[int, ...] | None = None
    path: ProjectPath | None = None
    url: Address | tuple[str, ...] | None = Field(default=None, repr=False)
    in_season: bool = False
    in_season_url: Address | None = Field(default=None, repr=False)
    credit: str | None = None
    requests_per_second: PositiveFloat = 4
    venues: Literal["detected", "listed"] = "detected"
    aliases: dict[str, str] = Field(default_factory=dict)
    colors: dict[str, Color] = Field(default_factory=dict)
    sites: tuple[SiteRule, ...] = ()

    _read_seasons = field_validator("seasons", mode="before")(parse_seasons)

    @field_validator("source")
    @classmethod
    def _source_is_known(cls, source: str) -> str:
        if source not in SOURCE_NAMES:
            hint = suggestion(source, SOURCE_NAMES)
            raise ValueError(f'"{source}" is not one of {", ".join(SOURCE_NAMES)}.{hint}')
        return source

    @field_validator("url", mode="before")
    @classmethod
    def _each_address_is_sound(cls, given: object) -> object:
        if isinstance(given, list | tuple):
            return tuple(dict.fromkeys(map(check_address, given))) or None
        return given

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
        if self.source == "uscho" and not self.path:
            raise ValueError('source "uscho" has no download, so it needs a path.')
        if self.source == "file" and not (self.path or self.url):
            raise ValueError('source "file" needs a path or a url.')
        if self.source != "file" and len(self.urls) > 1:
            raise ValueError(f'source "{self.source}" takes one url, the base of a mirror.')
        return self

    @model_validator(mode="after")
    def _keys_suit_the_source(self) -> Self:
        for source, keys in {
            "file": ReadSettings.model_fields,
            "retrosheet": ["in_season"],
        }.items():
            if (given := self.model_fields_set & set(keys)) and self.source != source:
                raise ValueError(f'{min(given)} applies only to source = "{source}".')
        if self.in_season_url and "in_season" not in self.model_fields_set:
            raise ValueError("in_season_url is used only with in_season = true.")
        return self

    @property
    def urls(self) -> tuple[str, ...]:
        return (self.url,) if isinstance(self.url, str) else self.url or ()

    def wants(self, season: int) -> bool:
        return self.seasons is None or season in self.seasons
