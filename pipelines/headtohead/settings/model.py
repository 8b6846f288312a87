"""The options of one model, the same in a project, in `rank` and in `fit`."""

from typing import Literal

from pydantic import PositiveFloat

from headtohead.settings.base import ProjectPath, Settings

Stage = Literal["regular", "post"]
Ties = Literal["half", "drop", "random", "davidson", "ordinal"]
NamedPrior = Literal["auto", "none", "firth", "hierarchical", "spatial"]


class ModelOptions(Settings):
    home_effect: bool | Literal["team"] | None = None  # None: wherever the data has venues
    ties: Ties = "half"
    prior: NamedPrior | PositiveFloat = "auto"
    sd_prior_mean: PositiveFloat = 1.0
    reference: str | None = None
    stages: tuple[Stage, ...] = ("regular",)
    team_data: ProjectPath | None = None
    team_covariates: tuple[str, ...] = ()
    game_covariates: tuple[str, ...] = ()
    judge_covariates: tuple[str, ...] = ()
    adjacency: ProjectPath | None = None
    dynamic: bool = False
    margins: bool = False
    standard_errors: bool = True
    seed: int = 0
