"""The joint forecast of a list of games: each one's chances, and draws of them all together."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from headtohead.forecasts.fixtures import fixture_chances, pairings_in
from headtohead.ratings.data.comparisons import Comparisons, Floats
from headtohead.ratings.dynamic import Form
from headtohead.ratings.fit import Fit
from headtohead.ratings.inference.draws import Draws, pairings
from headtohead.ratings.model.likelihoods import ChanceArrays


@dataclass(frozen=True)
class Scenarios:
    """Joint draws from the posterior, a row each."""

    log_odds: NDArray[Any]  # draws x games, in single precision
    later: Draws  # the same draws on the last game's day, for pairings that are not yet known

    @cached_property
    def chances(self) -> ChanceArrays:
        log_tie = self.later.parameters[:, -1:].astype(self.log_odds.dtype)
        return self.later.terms.likelihood.chances(self.log_odds, log_tie)


@dataclass(frozen=True)
class Outlook:
    fit: Fit
    chances: Floats  # (win, tie, loss) x games
    margins: Floats  # (expected, low, high) x games; NaN without a model of margins
    draw: Callable[[int, np.random.Generator], Scenarios]

    @classmethod
    def of_fit(cls, fit: Fit, games: Comparisons) -> Self:
        """Forecast with abilities that do not change."""

        def draw(count: int, generator: np.random.Generator) -> Scenarios:
            draws = fit.scenarios(count, int(generator.integers(2**63)))
            design, _ = pairings(draws.terms, draws.scale, *pairings_in(fit, games))
            return Scenarios((design.sparse() @ draws.parameters.T).T.astype(np.float32), draws)

        chances = fixture_chances(fit, games)
        return cls(fit, chances, np.full_like(chances, np.nan), draw)

    @classmethod
    def of_form(cls, form: Form) -> Self:
        """Forecast a history's fixtures, each with its players and the drift until its day."""

        def draw(count: int, generator: np.random.Generator) -> Scenarios:
            return Scenarios(*form.draw(count, generator))

        return cls(form.fits[max(form.fits)], form.forecast.chances, form.forecast.margins, draw)
