"""One `[leagues.NAME]` table: where its games come from and what to make of them."""

import datetime
import re
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, StringConstraints, field_validator, model_validator

from headtohead.settings.base import ProjectPath, Settings
from headtohead.settings.forecasts import BacktestSettings, BracketSettings, SimulateSettings
from headtohead.settings.model import ModelOptions

SourceName = Literal["retrosheet", "nflverse", "nhl", "uscho", "file"]
Color = Annotated[str, StringConstraints(pattern=r"^#?[0-9a-fA-F]{6}$")]

LAST_SEASON = 2200  # where an open range such as "2015-" ends


def parse_seasons(given: object) -> tuple[int, ...]:
    """Read 2024, [2023, 2024], "2015-2025" or "2015-"."""
    if isinstance(given, list | tuple) and given:
        return tuple(sorted({season for part in given for season in parse_seasons(part)}))
    match = re.fullmatch(r"(\d{1,4})(?:([-–])(\d{1,4})?)?", str(given).replace(" ", ""))
    if match:
        first = int(match[1])
        last = int(match[3] or LAST_SEASON) if match[2] else first
        if first <= last:
            return tuple(range(first, last + 1))
    raise ValueError(
        f'"{given}" names no seasons. A season is the year in which it starts: '
        'write 2024, [2023, 2024], "2015-2025" or "2015-".'
    )


def columns_needed(model: ModelOptions) -> tuple[str, ...]:
    """The columns of the source that a model uses."""
    players = (f"{side}_{role}" for role in model.players for side in ("home", "away"))
    return (*model.game_covariates, *model.judge_covariates, *players)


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


class League(Settings):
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
    columns: dict[str, str] = Field(default_factory=dict)
    labels: dict[str, str] = Field(default_factory=dict)
    sheet: str | None = None
    date_order: Literal["day-first", "month-first", "year-first"] | None = None
    models: dict[str, ModelOptions] = Field(default_factory=dict, validate_default=True)
    brackets: dict[str, BracketSettings] = Field(default_factory=dict)
    simulate: SimulateSettings | None = None
    backtest: BacktestSettings | None = None

    _read_seasons = field_validator("seasons", mode="before")(parse_seasons)

    @field_validator("models", mode="before")
    @classmethod
    def _add_standard_models(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(plain := given.get("plain", {}), dict):
            return given
        return {"home": {}, **given, "plain": {"home_effect": False, **plain}}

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
        for_files = self.model_fields_set & {"columns", "labels", "sheet", "date_order"}
        if for_files and self.source != "file":
            raise ValueError(f'{min(for_files)} applies only to source = "file".')
        return self

    def wants(self, season: int) -> bool:
        return self.seasons is None or season in self.seasons

    @property
    def covariates(self) -> list[str]:
        """The columns of the source that some model uses."""
        return sorted({name for model in self.models.values() for name in columns_needed(model)})
