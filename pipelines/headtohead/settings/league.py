"""One `[leagues.NAME]` table: where its games come from and what to make of them."""

from typing import Any

from pydantic import Field, field_validator

from headtohead.settings.forecasts import BacktestSettings, BracketSettings
from headtohead.settings.model import ModelOptions, columns_needed
from headtohead.settings.odds import SimulateSettings
from headtohead.settings.source import SourceSettings


class League(SourceSettings):
    deps: tuple[str, ...] = ()  # keys of other people's Dagster assets
    models: dict[str, ModelOptions] = Field(default_factory=dict, validate_default=True)
    brackets: dict[str, BracketSettings] = Field(default_factory=dict)
    simulate: SimulateSettings | None = None
    backtest: BacktestSettings | None = None

    @field_validator("models", mode="before")
    @classmethod
    def _add_standard_models(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(plain := given.get("plain", {}), dict):
            return given
        return {"home": {}, **given, "plain": {"home_effect": False, **plain}}

    @property
    def covariates(self) -> list[str]:
        """The columns of the source that some model uses."""
        return sorted({name for model in self.models.values() for name in columns_needed(model)})
