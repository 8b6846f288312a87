"""A fitted model, and the questions that it answers."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Floats, Ints, Names, Table
from headtohead.ratings.inference import diagnostics, judges, tables
from headtohead.ratings.inference.balanced import balanced_win_pct
from headtohead.ratings.inference.draws import Draws, pairings
from headtohead.ratings.inference.errors import Errors, errors_of
from headtohead.ratings.inference.gaussian import Covariance, WidenedCovariance
from headtohead.ratings.inference.sandwich import Adjusted, adjusted
from headtohead.ratings.inference.split_half import split_half
from headtohead.ratings.inference.summary import summary
from headtohead.ratings.model.dispersion import dispersion
from headtohead.ratings.model.estimate import Estimate, Model
from headtohead.ratings.model.likelihoods import ChanceArrays
from headtohead.ratings.model.quadrature import average
from headtohead.ratings.threads import threads_for


@dataclass(frozen=True, repr=False, eq=False)
class Fit:
    """Teams are given by position in `teams`. `at_home` is 1 or True, 0, or -1 for away."""

    model: Model
    estimate: Estimate

    @property
    def teams(self) -> Names:
        return self.model.terms.teams

    @property
    def abilities(self) -> Floats:
        return self.estimate.mean[: len(self.teams)]

    @property
    def one_scale(self) -> bool:
        return self.estimate.one_scale

    @property
    def bayesian(self) -> bool:
        return self.estimate.free_parameters is None

    @cached_property
    def overview(self) -> dict[str, Any]:
        model, estimate, covariance = self.model, self.estimate, self._reported
        terms, mean, spread = model.terms, estimate.mean, estimate.ability_sd
        home = terms.blocks["home"].start
        home_se = float(covariance.variances[home] ** 0.5) if terms.home and covariance else None
        tie_parameter = 0.0 if model.options.ties in ("davidson", "ordinal") else None
        return {
            "method": estimate.method,
            "engine": estimate.engine,
            "games": round(model.count),
            "teams": len(self.teams),
            "components": int(model.links.component.max()) + 1,
            "home_effect": float(mean[home]) if terms.home else None,
            "home_effect_se": home_se,
            "ability_sd": spread and spread.mean,
            "tie_parameter": float(np.exp(mean[-1])) if terms.models_ties else tie_parameter,
            **self._deviances(),
            "converged": estimate.converged,
            "se_error": covariance.se_error if covariance else None,
            "reliability": self._reliability() if covariance else None,
            "ability_sd_low": spread and spread.low,
            "ability_sd_high": spread and spread.high,
            "errors": self.errors.kind if covariance else None,
            "errors_note": self.errors.note if covariance else None,
            "misfit": self._misfit(),
            "split_half": split_half(model, estimate) if model.options.split_half else None,
        }

    @cached_property
    def errors(self) -> Errors:
        return errors_of(self.model, self.estimate)

    @cached_property
    def rankings(self) -> Table:
        with threads_for(len(self.teams)):
            return tables.rankings(self.model, self.estimate, self._reported)

    @cached_property
    def coefficients(self) -> Table:
        return tables.coefficients(self.model, self.estimate, self._reported)

    @cached_property
    def residuals(self) -> Table | None:
        return diagnostics.residuals(self.model, self._fitted)

    @cached_property
    def judges(self) -> Table | None:
        if self.model.games.judge is None:
            return None
        return judges.judges(self.model, self.estimate, self._plain if self.bayesian else None)

    @cached_property
    def item_fit(self) -> Table | None:
        return judges.item_fit(self.model, self.estimate, self._plain if self.bayesian else None)

    @cached_property
    def balanced_win_pct(self) -> Floats:
        """Each team's mean chance against the others on its scale at a neutral site."""
        covariance = self.covariance if self.bayesian else None
        return balanced_win_pct(self.model, self.estimate, covariance)

    @property
    def counted_wins(self) -> Floats:
        """Wins as the model counted them, with any tie that it kept as a half."""
        wins, ties, losses = self.model.problem.results
        return self.model.matchups.by_team(wins + ties / 2, losses + ties / 2)

    @property
    def expected_wins(self) -> Floats:
        """On the real schedule. Maximum likelihood makes them `counted_wins`, but for `ordinal`."""
        (win, tie, loss), games = self._fitted, self.model.played
        return self.model.matchups.by_team(games * (win + tie / 2), games * (loss + tie / 2))

    def gap(
        self,
        first: ArrayLike,
        second: ArrayLike,
        at_home: ArrayLike,
        columns: Table | None = None,
        partners: Ints | None = None,
    ) -> tuple[Floats, Floats]:
        """The mean and sd of the first side's log-odds. Without a prior the sd is 0."""
        design, shape = pairings(
            self.model.terms, self._scale, first, second, at_home, columns, partners
        )
        variance = self.covariance.of(design) if self.bayesian else np.zeros(len(design))
        return design.times(self.estimate.mean).reshape(shape), np.sqrt(variance).reshape(shape)

    def contrast(
        self, first: int, second: int, partners: Ints | None = None
    ) -> tuple[float, float]:
        """The gap between two teams' abilities, and its standard error."""
        design, _ = pairings(self.model.terms, self._scale, first, second, 0, None, partners)
        return design.times(self.estimate.mean).item(), self._for_intervals.of(design).item() ** 0.5

    def design_effect(self, terms: Collection[str]) -> float:
        """The mean variance of these coefficients, relative to what the likelihood alone says."""
        reported, plain = (
            tables.coefficients(self.model, self.estimate, covariance)
            for covariance in (self.covariance, self._plain)
        )
        wanted = [term in terms for term in plain["term"]]
        ratios = (reported["se"][wanted] / plain["se"][wanted]) ** 2
        return float(ratios.mean()) * self.estimate.dispersion

    def chances(
        self,
        first: ArrayLike,
        second: ArrayLike,
        at_home: ArrayLike,
        columns: Table | None = None,
        partners: Ints | None = None,
    ) -> ChanceArrays:
        """The first side's chances, averaged over the posterior if there is one."""
        mean, sd = self.gap(first, second, at_home, columns, partners)
        chances = average(self._chances_at, mean.ravel(), sd.ravel() if self.bayesian else None)
        return ChanceArrays(*chances.reshape(3, *mean.shape))

    def draws(self, n: int, seed: int = 0) -> Draws:
        """From the posterior, or from the normal approximation to the estimates' error."""
        if n < 1 or seed < 0:
            raise ModelError("Draws need a count of at least 1 and a seed of at least 0.")
        noise = self.covariance.noise(n, np.random.default_rng(seed))
        noise = self.model.centring(self.one_scale)(noise.T).T
        return Draws(self.estimate.mean + noise, self.model.terms, self._scale)

    def scenarios(self, n: int, seed: int = 0) -> Draws:
        """What forecasts average over: posterior draws, or else the estimates as they are."""
        if self.bayesian:
            return self.draws(n, seed)
        return Draws(np.tile(self.estimate.mean, (n, 1)), self.model.terms, self._scale)

    def summary(self) -> str:
        return summary(self.model, self.estimate, self.overview, self.coefficients, self.judges)

    def _reliability(self) -> float:
        noise, effect = (
            self._plain.variances[: len(self.teams)].mean(),
            self._adjusted.design_effect,
        )
        return diagnostics.reliability(self.abilities, noise, effect, self.bayesian)

    def _deviances(self) -> dict[str, float | None]:
        return diagnostics.deviances(self.model, self.estimate, self._fitted)

    def _misfit(self) -> str | None:
        model = self.model
        if model.options.dynamic:  # its abilities are for the last day, not for the whole season
            return None
        if model.games.partners is not None:  # the test is of pairs of teams
            return None
        effect = self.estimate.dispersion
        if model.options.errors != "auto" or model.options.margins:  # the fit had no use for it
            effect = dispersion(model, self._log_odds, self.estimate.free_parameters or 0)
        note = diagnostics.misfit(model, self._fitted, effect)
        if note and self.errors.clusters:
            effect = self.estimate.dispersion * self._adjusted.design_effect
            return diagnostics.misfit(model, self._fitted, effect)
        return note

    @cached_property
    def _plain(self) -> Covariance:
        return self.estimate.covariance()

    @cached_property
    def _adjusted(self) -> Adjusted:
        return adjusted(self.model, self.estimate, self.errors, self._plain)

    @property
    def covariance(self) -> Covariance:
        return self._adjusted.covariance

    @property
    def _reported(self) -> Covariance | None:
        return self._for_intervals if self.model.options.standard_errors else None

    @cached_property
    def _for_intervals(self) -> Covariance:
        skew = self.estimate.skew
        return WidenedCovariance(self.covariance, skew) if skew else self.covariance

    @cached_property
    def _scale(self) -> Ints:
        return self.model.scale(self.one_scale)

    @cached_property
    def _log_odds(self) -> Floats:
        return self.model.problem.design.times(self.estimate.mean)

    @cached_property
    def _fitted(self) -> ChanceArrays:
        return self._chances_at(self._log_odds)

    def _chances_at(self, log_odds: Floats) -> ChanceArrays:
        return self.model.terms.likelihood.chances(log_odds, self.estimate.mean[-1])
