"""What a result says about the log-odds of its game, and about the rates."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from headtohead.ratings.data.comparisons import Comparisons, Flags, Floats
from headtohead.ratings.dynamic.hyperparameters import Rates, derivatives
from headtohead.ratings.dynamic.timeline import Timeline
from headtohead.ratings.model.likelihoods import LIKELIHOODS
from headtohead.settings.model import ModelOptions, Ties

MARGIN_POWER = 0.6  # running up the score says less and less
MARGIN_WEIGHT = 0.2  # beside outcomes, in learning the rates: outcomes are what we forecast
WILDEST_MARGIN = 4.0  # sds from the forecast; a mistyped score counts for no more
SCORES = np.array([1.0, 0.5, 0.0])  # of a win, a tie and a loss

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(9)
_WEIGHTS /= _WEIGHTS.sum()


@dataclass(frozen=True)
class Evidence:
    """The results that a timeline reveals. Means and variances are sets of rates x events."""

    outcome: Floats  # (win, tie, loss) x events; all zero where nothing is revealed
    margin: Floats  # damped; NaN where there is none to use
    at_home: Flags
    ties: Ties

    @classmethod
    def of(cls, games: Comparisons, timeline: Timeline, options: ModelOptions) -> Self:
        wins, ties, losses = games.first_wins, games.ties, games.second_wins
        if options.ties in ("half", "random"):
            coins = np.random.default_rng(options.seed).integers(2, size=len(ties))
            share = 0.5 if options.ties == "half" else coins
            wins, losses = wins + share * ties, losses + (1 - share) * ties
        if options.ties not in ("davidson", "ordinal"):
            ties = np.zeros_like(ties)
        outcome = np.array([wins, ties, losses])[:, timeline.game] * timeline.reveals

        margin = np.full(len(timeline.game), np.nan)
        if options.margins and games.margin is not None:
            margin = np.where(outcome.any(axis=0), games.margin[timeline.game], np.nan)
            margin = np.sign(margin) * np.abs(margin) ** MARGIN_POWER
            # Any sport's scores start on one scale, set by a game that precedes all learning.
            margin /= next(iter(np.abs(margin[np.abs(margin) > 0])), 1.0)
        return cls(outcome, margin, games.at_home[timeline.game], options.ties)

    def __getitem__(self, events: slice) -> Self:
        return type(self)(
            self.outcome[:, events], self.margin[events], self.at_home[events], self.ties
        )

    def chances(self, mean: Floats, variance: Floats, rates: Rates) -> Floats:
        """Give (win, tie, loss), averaged over the uncertainty in the log-odds."""
        return self._chances_at_nodes(mean, variance, rates) @ _WEIGHTS

    def linearised(self, mean: Floats, variance: Floats, rates: Rates) -> tuple[Floats, Floats]:
        """Restate each result as `surprise = slope * (log-odds - mean) + standard noise`."""
        surprise, slope = np.zeros_like(mean), np.zeros_like(mean)
        scored = ~np.isnan(self.margin)
        if scored.any():
            noise = rates["margin_noise"]
            miss = self._margin_miss(mean, variance, rates)
            surprise, slope = np.where(scored, miss / noise, 0.0), scored / noise

        bare = self.outcome.any(axis=0) & ~scored
        if bare.any():
            # The regression of the score on the log-odds, under the present uncertainty.
            sd = np.sqrt(variance[:, bare])
            chances = self._chances_at_nodes(mean[:, bare], variance[:, bare], rates)
            score = np.tensordot(SCORES, chances, 1)
            expected, explained = score @ _WEIGHTS, score @ (_WEIGHTS * _NODES)
            square = np.tensordot(SCORES**2, chances, 1) @ _WEIGHTS
            noise = np.sqrt(np.maximum(square - expected**2 - explained**2, 1e-6))
            surprise[:, bare] = (SCORES @ self.outcome[:, bare] - expected) / noise
            slope[:, bare] = explained / sd / noise
        return surprise, slope

    def about_rates(self, mean: Floats, variance: Floats, rates: Rates) -> tuple[Floats, Floats]:
        """Give the gradient and information of forecasts that were made with nudged rates."""
        revealed = self.outcome.any(axis=0)
        chances = self.chances(mean[:, revealed], variance[:, revealed], rates).swapaxes(0, 1)
        slopes = derivatives(chances)
        relative = slopes / np.maximum(chances[0].ravel(), 1e-9)
        gradient = relative @ self.outcome[:, revealed].ravel()
        information = relative @ slopes.T

        scored = ~np.isnan(self.margin)
        if scored.any():
            unit = rates["margin_unit"]
            sd = (unit * np.sqrt(variance + rates["margin_noise"] ** 2))[:, scored]
            miss = (unit * self._margin_miss(mean, variance, rates))[0, scored] / sd[0]
            by_mean = derivatives((unit * self._margin_mean(mean, rates))[:, scored]) / sd[0]
            by_sd = derivatives(np.log(sd))
            gradient += MARGIN_WEIGHT * (by_mean @ miss + by_sd @ (miss**2 - 1))
            information += MARGIN_WEIGHT * (by_mean @ by_mean.T + 2 * by_sd @ by_sd.T)
        return gradient, information

    def _margin_mean(self, mean: Floats, rates: Rates) -> Floats:
        # Playing at home may show more in results than in scores: a winning host stops batting.
        return mean + rates["margin_home"] * self.at_home

    def _margin_miss(self, mean: Floats, variance: Floats, rates: Rates) -> Floats:
        limit = WILDEST_MARGIN * np.sqrt(variance + rates["margin_noise"] ** 2)
        miss = self.margin / rates["margin_unit"] - self._margin_mean(mean, rates)
        return np.clip(miss, -limit, limit)

    def _chances_at_nodes(self, mean: Floats, variance: Floats, rates: Rates) -> Floats:
        log_odds = mean[..., None] + np.sqrt(variance)[..., None] * _NODES
        log_tie = np.log(np.maximum(rates["tie_parameter"], 1e-300))[..., None]
        return np.array(LIKELIHOODS[self.ties].chances(log_odds, log_tie))
