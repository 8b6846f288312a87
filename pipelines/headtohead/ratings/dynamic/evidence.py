"""What a result says about the log-odds x of its game, and about the hyperparameters.

    a bare result:  win, tie or loss by the model's likelihood, linearised by regression on x
    a margin m:     sign(m) |m|^0.6 / unit = x + home + noise
    with signals:   a * (that damped margin) + sum of b * (a signal's difference) = x + home + noise

The weights a and b are hyperparameters: they are whatever best forecasts later results.
"""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Comparisons, Flags, Floats, Ints
from headtohead.ratings.data.matchups import count_results
from headtohead.ratings.dynamic.effects import by_side
from headtohead.ratings.dynamic.hyperparameters import Hyperparameters, derivatives
from headtohead.ratings.dynamic.timeline import Timeline
from headtohead.ratings.model.likelihoods import Likelihood
from headtohead.ratings.model.quadrature import normal_rule
from headtohead.settings.model import ModelOptions

MARGIN_POWER = 0.6  # running up the score says less and less
MARGIN_WEIGHT = 0.2  # beside outcomes, in learning hyperparameters: outcomes are what we forecast
WILDEST_MISS = 4.0  # sds from the forecast; a mistyped score counts for no more
WILDEST_FIGURE = 10.0  # times the typical size of a signal or margin
SAMPLE_FOR_UNITS = 64
PHANTOM_WINS = 10  # so that a few early ties do not make results look exact
SCORES = np.array([1.0, 0.5, 0.0])  # of a win, a tie and a loss

# A fixed rule, so that no forecast depends on the games that share its batch.
_NODES, _WEIGHTS = (values.ravel() for values in normal_rule(9))


@dataclass(frozen=True)
class Evidence:
    """The results that a timeline reveals. Means and variances are events x variants."""

    outcome: Floats  # events x (win, tie, loss); all zero where nothing is revealed
    dispersion: Floats  # a result's variance beside a coin's: less where ties count as halves
    figures: Floats  # events x (the margin, then each signal's difference); NaN where missing
    at_home: Flags
    results: Ints  # the number revealed up to and including each event
    units: Floats  # the figures' typical sizes, as known after each number of results
    likelihood: Likelihood

    @classmethod
    def of(
        cls, games: Comparisons, timeline: Timeline, options: ModelOptions, likelihood: Likelihood
    ) -> Self:
        rows = timeline.game
        outcome = np.column_stack(count_results(games, options))[rows] * timeline.reveals[:, None]
        shared = np.cumsum(4 * outcome[:, 0] * outcome[:, 2])
        results = timeline.results_before[1:]
        dispersion = 1 - shared / (results + PHANTOM_WINS)
        margin = np.full(len(rows), np.nan)
        if options.margins and games.margin is not None:
            margin = np.where(outcome.any(axis=1), games.margin[rows], np.nan)
        figures = np.column_stack([margin, *(_difference(games, s)[rows] for s in options.signals)])
        figures[np.isnan(margin)] = np.nan
        revealed = np.pad(figures[timeline.reveals], [(1, 0), (0, 0)])
        units = np.column_stack([typical_size(figure) for figure in revealed.T])
        return cls(outcome, dispersion, figures, games.at_home[rows], results, units, likelihood)

    @property
    def arrays(self) -> dict[str, Any]:
        """Those that have a row for each event."""
        return {each.name: getattr(self, each.name) for each in fields(self)[:-2]}

    @property
    def scored(self) -> Flags:
        scored: Flags = ~np.isnan(self.figures[:, 0])
        return scored

    def in_units(self, results: int) -> tuple[Floats, Floats, Floats]:
        """Give the margin, capped, and in typical sizes the damped margin and the signals.

        A size is judged by these many results, or by those up to its event if they are more.
        """
        units = self.units[np.maximum(self.results, results)]
        sizes = self.figures / units
        capped = np.clip(sizes, -WILDEST_FIGURE, WILDEST_FIGURE)
        damped = np.sign(sizes[:, 0]) * np.abs(sizes[:, 0]) ** MARGIN_POWER
        return capped[:, 0] * units[:, 0], damped, capped[:, 1:]

    def __getitem__(self, events: slice | Flags) -> Self:
        return replace(self, **{name: values[events] for name, values in self.arrays.items()})

    def chances(self, mean: Floats, variance: Floats, tie_parameter: Floats) -> Floats:
        """Give (win, tie, loss), averaged over the uncertainty in the log-odds."""
        return np.array([each @ _WEIGHTS for each in self._at_nodes(mean, variance, tie_parameter)])

    def linearised(
        self, mean: Floats, variance: Floats, given: Hyperparameters
    ) -> tuple[Floats, Floats]:
        """Restate each result as `surprise = slope * (log-odds - mean) + standard noise`."""
        surprise, slope = np.zeros_like(mean), np.zeros_like(mean)
        scored = self.scored
        if scored.any():
            measure, noise = self[scored]._measurement(given)
            limit = WILDEST_MISS * np.sqrt(variance[scored] + noise**2)
            surprise[scored] = np.clip(measure - mean[scored], -limit, limit) / noise
            slope[scored] = 1 / noise

        bare = self.outcome.any(axis=1) & ~scored
        if bare.any():
            win, tie, _ = self._at_nodes(mean[bare], variance[bare], given["tie_parameter"])
            tied = tie @ _WEIGHTS
            expected = win @ _WEIGHTS + tied / 2
            explained = win @ (_WEIGHTS * _NODES) + tie @ (_WEIGHTS * _NODES / 2)
            left = expected * (1 - expected) - tied / 4 - explained**2
            noise = np.sqrt(np.maximum(left * self.dispersion[bare, None], 1e-6))
            surprise[bare] = ((self.outcome[bare] @ SCORES)[:, None] - expected) / noise
            slope[bare] = explained / np.sqrt(variance[bare]) / noise
        return surprise, slope

    def about_hyperparameters(
        self, mean: Floats, variance: Floats, given: Hyperparameters
    ) -> tuple[Floats, Floats]:
        """Give the gradient and information of the likelihood of these forecasts."""
        revealed = self.outcome.any(axis=1)
        chances = self.chances(mean[revealed], variance[revealed], given["tie_parameter"])
        chances = chances.reshape(-1, given.variants)
        slopes = derivatives(chances)
        relative = slopes / np.maximum(chances[:, :1], 1e-9)
        gradient = self.outcome[revealed].T.ravel() @ relative
        information = relative.T @ slopes

        scored = self.scored
        if not scored.any():
            return gradient, information
        games, mean, variance = self[scored], mean[scored], variance[scored]
        unit, damped = given["margin_unit"], games.in_units(given.results)[1]
        forecast = unit * (mean + given["margin_home"] * games.at_home[:, None])
        sd = unit * np.sqrt(variance + given["margin_noise"] ** 2)
        miss = np.clip((damped - forecast[:, 0]) / sd[:, 0], -WILDEST_MISS, WILDEST_MISS)
        slopes = np.r_[derivatives(forecast) / sd[:, :1], np.sqrt(2) * derivatives(np.log(sd))]
        residuals = np.r_[miss, (miss**2 - 1) / np.sqrt(2)]

        # A blend's noise is set to match its errors. Forecasting the blend itself is not rewarded,
        # since a team's style makes its signals easy to forecast whether or not it wins.
        if (blended := games._blended).any():
            measure, noise = games[blended]._measurement(given)
            sd = np.sqrt(variance[blended] + noise**2)
            miss = np.clip((measure - mean[blended]) / sd, -WILDEST_MISS, WILDEST_MISS)
            by_spread = -derivatives(miss**2).mean(axis=0) / np.sqrt(2)
            slopes = np.r_[slopes, np.tile(by_spread, (len(miss), 1))]
            residuals = np.r_[residuals, (miss[:, 0] ** 2 - 1) / np.sqrt(2)]
        return (
            gradient + MARGIN_WEIGHT * residuals @ slopes,
            information + MARGIN_WEIGHT * slopes.T @ slopes,
        )

    @property
    def _blended(self) -> Flags:
        blended: Flags = ~np.isnan(self.figures).any(axis=1) & (self.figures.shape[1] > 1)
        return blended

    def _measurement(self, given: Hyperparameters) -> tuple[Floats, Floats]:
        """Give each scored game's reading of its log-odds, and the sd of that reading's noise."""
        # Playing at home may show more in results than in scores: a winning host stops batting.
        at_home, (_, damped, signals) = self.at_home[:, None], self.in_units(given.results)
        measure = damped[:, None] / given["margin_unit"] - given["margin_home"] * at_home
        noise = np.broadcast_to(given["margin_noise"], measure.shape)
        if not signals.shape[1]:
            return measure, noise
        weights = np.array([given[f"signal_{n}"] for n in range(signals.shape[1])])
        blend = given["blend_margin"] * measure + signals @ weights
        blended = self._blended[:, None]
        return (
            np.where(blended, blend - given["blend_home"] * at_home, measure),
            np.where(blended, noise * given["blend_noise"], noise),
        )

    def _at_nodes(
        self, mean: Floats, variance: Floats, tie_parameter: Floats
    ) -> tuple[Floats, ...]:
        log_odds = mean[..., None] + np.sqrt(variance)[..., None] * _NODES
        return self.likelihood.chances(log_odds, np.log(np.maximum(tie_parameter, 1e-300))[:, None])


def typical_size(values: Floats) -> Floats:
    """Give the median size of the first values that are not zero, using none after each place."""
    counted = np.abs(values) > 0
    early = np.abs(values[counted][:SAMPLE_FOR_UNITS])
    medians = np.array([1.0, *(np.median(early[: n + 1]) for n in range(len(early)))])
    return medians[np.minimum(np.cumsum(counted), len(early))]


def _difference(games: Comparisons, signal: str) -> Floats:
    try:
        first, second = (side.astype(float) for side in by_side(games, signal, "signals"))
    except ValueError as error:
        raise ModelError(f'The signal "{signal}" must be a number: {error}.') from None
    if np.isinf([first, second]).any():
        raise ModelError(f'The signal "{signal}" has an infinite value.')
    difference: Floats = first - second
    return difference
