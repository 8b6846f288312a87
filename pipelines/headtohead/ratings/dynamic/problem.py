"""Games and options, checked and made ready for the filter."""

from dataclasses import dataclass, replace
from math import log
from typing import Self

import numpy as np

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Comparisons, Floats, Ints
from headtohead.ratings.dynamic import hyperparameters as hyper
from headtohead.ratings.dynamic.effects import (
    Effects,
    Kind,
    franchises_of,
    starters_of,
)
from headtohead.ratings.dynamic.evidence import Evidence, typical_size
from headtohead.ratings.dynamic.timeline import Timeline, seasons_of
from headtohead.ratings.model.terms import Terms
from headtohead.settings.model import ModelOptions

# A covariance matrix costs the square of its size for each game. It says most about teams, whose
# schedules may barely link them, and less about players.
MOST_JOINT_TEAMS = 500
MOST_JOINT_TEAMS_AND_PLAYERS = 250
IDLE_SEASONS = 2  # after more than this, only an effect's own mean and variance are kept
HELD = 1e-6  # a prior sd small enough to fix its hyperparameter


@dataclass(frozen=True)
class FormProblem:
    games: Comparisons
    options: ModelOptions
    terms: Terms
    timeline: Timeline
    effects: Effects
    evidence: Evidence
    priors: hyper.Priors
    covariate_units: Floats
    joint_kinds: tuple[Kind, ...]  # the effects whose covariances are kept

    @classmethod
    def of(cls, games: Comparisons, options: ModelOptions, *, postpone: bool = True) -> Self:
        _check(games, options)
        terms, given = _terms(games, options), games
        if games.sides == "listed":
            games = replace(games, at_home=np.ones_like(games.at_home))
        joint_kinds = _joint_kinds(games, options)
        timeline = (
            Timeline.dated(games, whole_days=not joint_kinds, postpone=postpone)
            if options.dynamic
            else Timeline.timeless(games, whole_days=not joint_kinds)
        )
        covariates, units = _covariates(games, terms, timeline)
        return cls(
            given,
            options,
            terms,
            timeline,
            Effects.of(games, timeline, covariates / units, bool(terms.home), options),
            Evidence.of(games, timeline, options, terms.likelihood),
            _priors(options, terms),
            units,
            joint_kinds,
        )


def _terms(games: Comparisons, options: ModelOptions) -> Terms:
    """A missing covariate counts as zero, because its column's mean depends on later games."""
    terms = Terms.of(games, options)
    game = tuple(replace(each, means=np.zeros_like(each.means)) for each in terms.game)
    return replace(terms, game=game)


def _check(games: Comparisons, options: ModelOptions) -> None:
    unsupported = {
        f'prior = "{options.prior}"': options.prior in ("none", "firth", "spatial"),
        'home_effect = "team"': options.home_effect == "team",
        "team_covariates": bool(options.team_covariates),
        "judge_covariates": bool(options.judge_covariates),
    }
    model = "dynamic" if options.dynamic else "margins"
    for option, used in unsupported.items():
        if used:
            raise ModelError(f"{model} cannot be combined with {option}.")
    if not games.played.any():
        raise ModelError("There are no played games to fit.")
    if options.margins and (games.margin is None or np.isnan(games.margin[games.played > 0]).all()):
        raise ModelError("margins needs both sides' scores, and these games have none.")
    if not np.isin(games.played.round(9), (0, 1)).all():
        raise ModelError(f"{model} needs a row for each game, not counts of wins.")


def _joint_kinds(games: Comparisons, options: ModelOptions) -> tuple[Kind, ...]:
    played = games.played > 0
    season = np.unique_inverse(seasons_of(games)[played] * options.dynamic)[1]

    def most_at_once(who: Ints) -> int:
        span = len(season) + IDLE_SEASONS + 1
        seen = np.unique((who.astype(np.int64).T * span + season)[who.T >= 0])
        remembered = np.unique(seen[:, None] + np.arange(IDLE_SEASONS + 1))
        return int(np.bincount(remembered % span).max(initial=0))

    teams = most_at_once(np.r_[franchises_of(games)[1], -1][games.members[played]])
    if teams > MOST_JOINT_TEAMS:
        return ()
    players = sum(most_at_once(starters_of(games, role)[1][played]) for role in options.players)
    with_players = players and teams + players <= MOST_JOINT_TEAMS_AND_PLAYERS
    return (Kind.HOME, Kind.CONSTANT, Kind.TEAM, *([Kind.PLAYER] if with_players else []))


def _covariates(games: Comparisons, terms: Terms, timeline: Timeline) -> tuple[Floats, Floats]:
    """Give the coded columns, and the typical size of each."""
    coded = [np.zeros((len(games.first), 0))]
    for covariate in terms.game:
        if covariate.labels:
            column, value = covariate.code(games.columns[covariate.name])
            coded.append(np.eye(len(covariate.labels))[column] * value[:, None])
    columns = np.hstack(coded)
    units = np.array([typical_size(column)[-1] for column in columns[timeline.game].T])
    return columns, units


def _priors(options: ModelOptions, terms: Terms) -> hyper.Priors:
    spread = hyper.SPREAD_PRIOR._replace(mean=hyper.SPREAD_PRIOR.mean + log(options.sd_prior_mean))
    if isinstance(options.prior, float):
        spread = hyper.Hyperprior(log(options.prior), HELD)
    return {
        "spread": spread,
        **(hyper.DYNAMIC_PRIORS if options.dynamic else {}),
        **(hyper.PLAYER_PRIORS if options.players else {}),
        **(hyper.MARGIN_PRIORS if options.margins else {}),
        **(hyper.BLEND_PRIORS if options.signals else {}),
        **{f"signal_{place}": hyper.SIGNAL_PRIOR for place in range(len(options.signals))},
        **(hyper.TIE_PRIORS if terms.models_ties else {}),
    }
