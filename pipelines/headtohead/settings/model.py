"""The options of one model, the same in a project, in `rank` and in `fit`.

Each field is also a flag of `rank` and a keyword of `fit`. Its title is the flag's placeholder,
and its description is the flag's help.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import Field, NonNegativeInt, ValidationInfo, field_validator, model_validator

from headtohead.errors import suggestion
from headtohead.settings.base import ProjectPath, Settings

Stage = Literal["regular", "post"]
Ties = Literal["half", "drop", "random", "davidson", "ordinal"]
NamedPrior = Literal["auto", "none", "firth", "hierarchical", "spatial"]
Errors = Literal["auto", "model", "robust"]

CLUSTER_ROLES = ("prompt", "judge")
_OF_THE_WINNER = re.compile(r"(?:winner|loser)[_ ](.+)|(.+)[_ ](?:winner|loser)", re.IGNORECASE)
_SD = "a number from 0.001 to 100"  # log-odds: past these, all teams are equal or none can lose


class ModelOptions(Settings):
    stages: tuple[Stage, ...] = Field(
        default=("regular",), title="A,B", description="Keep only these stages: regular, post."
    )
    home_effect: bool | Literal["team"] | None = Field(
        default=None,
        title="KIND",
        description="true (the default with venues), false, or team for one each.",
    )
    ties: Ties = Field(
        default="half",
        title="MODEL",
        description="half (the default), drop, random, davidson or ordinal.",
    )
    overtime_win: float = Field(
        default=1.0,
        ge=0.5,
        le=1,
        title="SHARE",
        description="The share of a win that the winner gets after overtime; 1 by default.",
    )
    prior: NamedPrior | float = Field(
        default="auto",
        title="NAME|SD",
        description="auto (the default), none, firth, hierarchical, spatial, or a fixed sd.",
    )
    sd_prior_mean: float = Field(
        default=1.0,
        title="NUMBER",
        description="The prior mean of the abilities' sd; 1 by default.",
    )
    errors: Errors = Field(
        default="auto",
        title="KIND",
        description="auto (the default) allows for ties and clusters; model is the inverse "
        "information; robust is the sandwich.",
    )
    cluster: tuple[str, ...] | None = Field(
        default=None,
        title="A,B",
        description="One or two columns whose rows share their luck, or none. By default, the "
        "prompt and the judge.",
    )
    reference: str | None = Field(
        default=None, title="TEAM", description="The team at zero in the coefficients."
    )
    team_data: ProjectPath | None = Field(
        default=None, title="FILE", description="A table whose first column is the team."
    )
    team_covariates: tuple[str, ...] = Field(
        default=(), title="A,B", description="Columns of the team data that explain ability."
    )
    game_covariates: tuple[str, ...] = Field(
        default=(), title="A,B", description="Columns that shift a game toward the first side."
    )
    judge_covariates: tuple[str, ...] = Field(
        default=(), title="A,B", description="Columns that change the abilities."
    )
    adjacency: ProjectPath | None = Field(
        default=None,
        title="FILE",
        description="For the spatial prior: an edge list or a square matrix.",
    )
    dynamic: bool = Field(default=False, description="Let abilities drift through time.")
    margins: bool = Field(default=False, description="Learn from score margins.")
    signals: tuple[str, ...] = Field(
        default=(),
        title="A,B",
        description="Learn from the figures in home_A and away_A, such as shots.",
    )
    players: tuple[str, ...] = Field(
        default=(),
        title="A,B",
        description="With dynamic, rate the players in home_A and away_A, too.",
    )
    standard_errors: bool = Field(default=True, description="Leave them out to save time at scale.")
    split_half: bool = Field(
        default=False, description="Also correlate fits to random halves of the judges."
    )
    seed: NonNegativeInt = Field(
        default=0, title="N", description="For random ties, halves and rank intervals."
    )

    @field_validator("home_effect", mode="before")
    @classmethod
    def _read_home_effect(cls, given: Any) -> Any:
        meanings = {"true": True, "false": False, "team": "team"}
        return None if given is None else meanings[_one_of(given, list(meanings))]

    @field_validator("ties", "errors", mode="before")
    @classmethod
    def _read_choice(cls, given: Any, info: ValidationInfo) -> str:
        return _one_of(given, get_args(Ties if info.field_name == "ties" else Errors))

    @field_validator("overtime_win", mode="before")
    @classmethod
    def _read_fraction(cls, given: Any) -> Any:
        with suppress(ValueError, ZeroDivisionError):
            return float(Fraction(given)) if isinstance(given, str) else given
        return given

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

    @model_validator(mode="before")
    @classmethod
    def _one_name_is_a_list(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        return {
            name: [value] if isinstance(value, str) and is_list(cls, name) else value
            for name, value in given.items()
        }

    @field_validator("stages", mode="before")
    @classmethod
    def _read_stages(cls, given: Any) -> Any:
        if not isinstance(given, list | tuple):
            return given
        if not given:
            raise ValueError('name "regular", "post" or both.')
        return [_one_of(name, get_args(Stage)) for name in given]

    @field_validator("cluster")
    @classmethod
    def _read_cluster(cls, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if names and len(set(names)) > 2:
            raise ValueError("name one column or two.")
        return () if names == ("none",) else names and tuple(dict.fromkeys(names))

    @field_validator("game_covariates", "judge_covariates")
    @classmethod
    def _hide_the_result(cls, names: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        """Turn winner_age and loser_age into age, which the reader takes as their difference."""
        stems = {n: m[1] or m[2] for n in names if (m := _OF_THE_WINNER.fullmatch(n))}
        for name, stem in stems.items():
            if info.field_name != "game_covariates" or [*stems.values()].count(stem) != 2:
                raise ValueError(
                    f'"{name}" describes whichever side won or lost, so it gives the result '
                    "away. Name the winner's and the loser's columns together in "
                    "game_covariates, and they enter as their difference."
                )
        return (*(name for name in names if name not in stems), *dict.fromkeys(stems.values()))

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
            'errors "model" takes every game as independent, so it cannot use cluster.': (
                self.errors == "model" and bool(self.cluster)
            ),
            "dynamic and margins have errors of their own, and take neither cluster nor errors "
            '"robust".': (self.dynamic or self.margins)
            and (self.errors == "robust" or bool(self.cluster)),
            "split_half fits each half as one season, and so takes neither dynamic nor margins.": (
                self.split_half and (self.dynamic or self.margins)
            ),
            "signals needs margins = true.": bool(self.signals) and not self.margins,
            "players needs dynamic = true.": bool(self.players) and not self.dynamic,
        }
        for message, arises in conflicts.items():
            if arises:
                raise ValueError(message)
        return self


def columns_needed(model: ModelOptions) -> tuple[str, ...]:
    """The columns of the source that a model uses, besides those that have a role."""
    by_side = (*model.players, *model.signals)
    names = (
        *model.game_covariates,
        *model.judge_covariates,
        *(f"{side}_{name}" for name in by_side for side in ("home", "away")),
        *(name for name in model.cluster or () if name not in CLUSTER_ROLES),
    )
    return tuple(dict.fromkeys(names))


def is_list(settings: type[Settings], name: str) -> bool:
    """Whether an option takes a list."""
    kind = settings.model_fields[name].annotation if name in settings.model_fields else None
    return any(get_origin(each) is tuple for each in (kind, *get_args(kind)))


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
