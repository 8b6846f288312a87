"""One `[leagues.NAME]` table: where its games come from and what to make of them."""

from functools import cache
from typing import Any

from pydantic import Field, field_validator

from headtohead.settings.forecasts import BacktestSettings, BracketSettings
from headtohead.settings.model import ModelOptions, columns_needed
from headtohead.settings.odds import SimulateSettings
from headtohead.settings.rules import Rules
from headtohead.settings.source import SourceSettings

SOURCE_RULES = {"nflverse": "nfl", "nhl": "nhl", "retrosheet": "mlb"}


class League(SourceSettings):
    deps: tuple[str, ...] = ()  # keys of other people's Dagster assets
    models: dict[str, ModelOptions] = Field(default_factory=dict, validate_default=True)
    brackets: dict[str, BracketSettings] = Field(default_factory=dict)
    rules: Rules | None = None  # None: the source's own, if it has any
    simulate: SimulateSettings | None = None  # None: see `simulation`
    backtest: BacktestSettings | None = None

    @field_validator("models", mode="before")
    @classmethod
    def _add_standard_models(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(plain := given.get("plain", {}), dict):
            return given
        return {"home": {}, **given, "plain": {"home_effect": False, **plain}}

    @field_validator("simulate", mode="before")
    @classmethod
    def _read_switch(cls, given: Any) -> Any:
        return {"publish": given} if isinstance(given, bool) else given

    def rules_in(self, season: int) -> Rules | None:
        if self.rules is None and self.source in SOURCE_RULES:
            return _built_in(SOURCE_RULES[self.source]).in_season(season)
        return self.rules.in_season(season) if self.rules else None

    @property
    def simulation(self) -> SimulateSettings | None:
        """How the odds are to be made, if a run may publish any."""
        if self.simulate is None and (self.rules or self.source in SOURCE_RULES):
            return SimulateSettings()
        return self.simulate if self.simulate and self.simulate.publish else None

    @property
    def covariates(self) -> list[str]:
        """The columns of the source that some model uses."""
        return sorted({name for model in self.models.values() for name in columns_needed(model)})


@cache
def _built_in(name: str) -> Rules:
    return Rules.parse({"extends": name})
