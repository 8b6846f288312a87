"""Games and options, checked and made ready for the filter."""

from dataclasses import dataclass, replace
from math import log
from typing import Self

import numpy as np

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Comparisons, Floats
from headtohead.ratings.dynamic import hyperparameters as rates
from headtohead.ratings.dynamic.effects import Effects
from headtohead.ratings.dynamic.evidence import Evidence
from headtohead.ratings.dynamic.kalman import Beliefs
from headtohead.ratings.dynamic.timeline import Timeline
from headtohead.ratings.model.terms import Terms
from headtohead.settings.model import ModelOptions

HELD = 1e-6  # the sd of a prior that holds its rate still


@dataclass(frozen=True)
class Problem:
    terms: Terms
    timeline: Timeline
    effects: Effects
    evidence: Evidence
    priors: rates.Priors

    @classmethod
    def of(cls, games: Comparisons, options: ModelOptions) -> Self:
        _check(games, options)
        terms = form_terms(games, options)
        if games.sides == "listed":
            games = replace(games, at_home=np.ones_like(games.at_home))
        timeline = Timeline.dated(games) if options.dynamic else Timeline.timeless(games)
        return cls(
            terms,
            timeline,
            Effects.of(games, timeline, _covariates(games, terms), bool(terms.home), options),
            Evidence.of(games, timeline, options),
            _priors(options, terms),
        )

    def beliefs(self, with_rates: rates.Rates) -> Beliefs:
        return Beliefs(self.timeline, self.effects, self.evidence, with_rates)

    def by_game(self, chances: Floats) -> Floats:
        """Put the events' forecasts in the order of the games."""
        forecasts = np.flatnonzero(self.timeline.forecasts)
        return chances[:, forecasts[np.argsort(self.timeline.game[forecasts])]]


def form_terms(games: Comparisons, options: ModelOptions) -> Terms:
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
    if not np.isin(games.played, (0, 1)).all():
        raise ModelError(f"{model} needs a row for each game, not counts of wins.")


def _covariates(games: Comparisons, terms: Terms) -> Floats:
    coded = [np.zeros((len(games.first), 0))]
    for covariate in terms.game:
        if covariate.labels:
            column, value = covariate.code(games.columns[covariate.name])
            coded.append(np.eye(len(covariate.labels))[column] * value[:, None])
    return np.hstack(coded)


def _priors(options: ModelOptions, terms: Terms) -> rates.Priors:
    spread, width = rates.SPREAD_PRIOR
    spread += log(options.sd_prior_mean)
    if isinstance(options.prior, float):
        spread, width = log(options.prior), HELD
    return {
        "spread": (spread, width),
        **(rates.DYNAMIC_PRIORS if options.dynamic else {}),
        **(rates.PLAYER_PRIORS if options.players else {}),
        **(rates.MARGIN_PRIORS if options.margins else {}),
        **(rates.TIE_PRIORS if terms.models_ties else {}),
    }
