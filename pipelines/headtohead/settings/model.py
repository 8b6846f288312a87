"""The options of one model, the same in a project, in `rank` and in `fit`."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal, Self, get_args

from pydantic import NonNegativeInt, ValidationInfo, field_validator, model_validator

from headtohead.errors import suggestion
from headtohead.settings.base import ProjectPath, Settings

Stage = Literal["regular", "post"]
Ties = Literal["half", "drop", "random", "davidson", "ordinal"]
NamedPrior = Literal["auto", "none", "firth", "hierarchical", "spatial"]

_SD = "a number from 0.001 to 100"  # log-odds: past these, all teams are equal or none can lose


class ModelOptions(Settings):
    home_effect: bool | Literal["team"] | None = None  # None: wherever the data has venues
    ties: Ties = "half"
    prior: NamedPrior | float = "auto"
    sd_prior_mean: float = 1.0
    reference: str | None = None
    stages: tuple[Stage, ...] = ("regular",)
    team_data: ProjectPath | None = None
    team_covariates: tuple[str, ...] = ()
    game_covariates: tuple[str, ...] = ()
    judge_covariates: tuple[str, ...] = ()
    adjacency: ProjectPath | None = None
    dynamic: bool = False
    margins: bool = False
    players: tuple[str, ...] = ()  # "qb" reads the columns home_qb and away_qb
    standard_errors: bool = True
    seed: NonNegativeInt = 0

    @field_validator("home_effect", mode="before")
    @classmethod
    def _read_home_effect(cls, given: Any) -> Any:
        meanings = {"true": True, "false": False, "team": "team"}
        return None if given is None else meanings[_one_of(given, list(meanings))]

    @field_validator("ties", mode="before")
    @classmethod
    def _read_ties(cls, given: Any) -> str:
        return _one_of(given, get_args(Ties))

    @field_validator("prior", mode="before")
    @classmethod
    def _read_prior(cls, given: Any) -> str | float:
        if given is None:
            raise ValueError('write "none" for no prior, or "auto" for one only where needed.')
        return _sd(given) or _one_of(given, get_args(NamedPrior), f", or a fixed sd: {_SD}")

    @field_validator("sd_prior_mean", mode="before")
    @classmethod
    def _read_sd_prior_mean(cls, given: Any) -> float:
        if sd := _sd(given):
            return sd
        raise ValueError(f'"{given}" is not {_SD}.')

    @field_validator("reference", mode="before")
    @classmethod
    def _ids_are_text(cls, given: Any) -> Any:
        return str(given) if isinstance(given, int) else given

    @field_validator(
        "stages", "team_covariates", "game_covariates", "judge_covariates", "players", mode="before"
    )
    @classmethod
    def _read_list(cls, given: Any, info: ValidationInfo) -> Any:
        names = [given] if isinstance(given, str) else given
        if info.field_name == "stages" and isinstance(names, list | tuple):
            if not names:
                raise ValueError('name "regular", "post" or both.')
            return [_one_of(name, get_args(Stage)) for name in names]
        return names

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        prior, unpooled = f'prior "{self.prior}"', self.prior in ("none", "firth")
        by_game = (*self.game_covariates, *self.judge_covariates)
        twice = [n for each in (by_game, self.team_covariates) for n in each if each.count(n) > 1]
        conflicts = {
            f'the covariate "{twice and twice[0]}" is named twice.': bool(twice),
            f'home_effect "team" pools the teams\' home effects by a prior, which {prior} lacks. '
            'Use prior "hierarchical".': self.home_effect == "team" and unpooled,
            f'{prior} is for wins and losses, and cannot model ties as "{self.ties}". Use prior '
            '"hierarchical".': self.prior == "firth" and self.ties in ("davidson", "ordinal"),
            f"sd_prior_mean belongs to the hierarchical prior, and means nothing to {prior}.": (
                self.sd_prior_mean != 1 and self.prior not in ("auto", "hierarchical")
            ),
            'adjacency is used only by prior "spatial".': (
                self.adjacency is not None and self.prior != "spatial"
            ),
            "team_data needs team_covariates, to say which of its columns to use.": (
                self.team_data is not None and not self.team_covariates
            ),
            "players needs dynamic = true.": bool(self.players) and not self.dynamic,
        }
        for message, arises in conflicts.items():
            if arises:
                raise ValueError(message)
        return self


def columns_needed(model: ModelOptions) -> tuple[str, ...]:
    """The columns of the source that a model uses."""
    players = (f"{side}_{role}" for role in model.players for side in ("home", "away"))
    return (*model.game_covariates, *model.judge_covariates, *players)


def _one_of(given: Any, choices: Sequence[str], otherwise: str = "") -> str:
    word = str(given).strip().lower()
    if word in choices:
        return word
    hint = suggestion(word, choices)
    raise ValueError(f'"{given}" is not one of {", ".join(choices)}{otherwise}.{hint}')


def _sd(given: Any) -> float | None:
    with suppress(TypeError, ValueError):
        if not isinstance(given, bool) and 0.001 <= float(given) <= 100:
            return float(given)
    return None
