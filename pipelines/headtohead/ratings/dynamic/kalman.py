"""A Kalman filter over all effects, which takes a block of games in one Cholesky factorisation."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.blas import dgemm, dtrmm, dtrmv
from scipy.linalg.lapack import dpotrf, dtrtri

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Flags, Floats, Ints
from headtohead.ratings.dynamic.effects import NEW_PLAYER, NEW_TEAM, Effects, Kind
from headtohead.ratings.dynamic.evidence import Evidence
from headtohead.ratings.dynamic.hyperparameters import Rates
from headtohead.ratings.dynamic.timeline import Timeline

IDLE_SEASONS = 2  # after more than this, only an effect's own mean and variance are kept
MOST_EFFECTS = 2_000
HOME_SHOCK = 0.02  # the sd of the home effect's change from one season to the next
HOME_DRIFT = 0.001  # and in a day, for a file that is one season of many years
CONSTANT_SD = 1.0


@dataclass(frozen=True)
class Update:
    """What one block did, with a leading axis for the sets of rates."""

    mean: Floats  # of each event's log-odds, from earlier days alone
    variance: Floats
    surprises: Floats  # independent and standard normal, one an event
    gains: Floats  # events x active effects: how far each surprise moved each effect
    days_left: Ints  # from each event to the beliefs' new day


class Beliefs:
    """A joint normal distribution of the active effects, for each set of rates."""

    def __init__(
        self, timeline: Timeline, effects: Effects, evidence: Evidence, rates: Rates
    ) -> None:
        self._timeline, self._effects, self._evidence = timeline, effects, evidence
        self.rates = rates
        self._seasons_begun = 0
        self._season: int | None = None
        self._day = 0
        self._last_seen = np.full(len(effects.kind), -1)
        self._idle_mean = np.zeros((len(rates), len(effects.kind)))
        self._idle_variance = np.zeros_like(self._idle_mean)
        self.active: Ints = np.zeros(0, dtype=int)
        self.position = np.zeros(len(effects.kind), dtype=int)  # in `active`; NOBODY's if idle
        self.mean: Floats = np.zeros((len(rates), 0))
        self.covariance: Floats = np.zeros((len(rates), 0, 0))

    @property
    def daily_variance(self) -> Floats:
        kind = self._effects.kind[self.active]
        teams = self.rates["drift"] ** 2 * (kind == Kind.TEAM)
        variance: Floats = teams + HOME_DRIFT**2 * (kind == Kind.HOME) * (
            "drift" in self.rates.names
        )
        return variance

    def sums(self, terms: Ints, weights: Floats) -> Floats:
        """Make the matrix whose rows add up the given effects."""
        matrix = np.zeros((len(terms), len(self.active)))
        np.add.at(matrix, (np.arange(len(terms))[:, None], self.position[terms]), weights)
        return matrix

    def take(self, block: slice) -> Update:
        """Forecast a block's games, each from the days before it, and learn their results."""
        if self._timeline.season[block.start] != self._season:
            self._begin_season(block.start)
        design = self.sums(self._effects.terms[block], self._effects.weights[block])
        days = self._timeline.day[block] - self._day
        drift = self.daily_variance

        used = np.flatnonzero(design.any(axis=0))
        rows, terms = np.nonzero(design)
        with_effects = design[:, used] @ self.covariance[:, used]
        with_effects[:, rows, terms] += days[rows] * design[rows, terms] * drift[:, terms]
        # Right on and below the diagonal, which is all that Cholesky reads.
        among_games = design[:, used] @ with_effects[:, :, used].mT
        mean = self.mean @ design.T
        variance = np.maximum(_diagonal(among_games), 1e-12)
        surprises, slope = self._evidence[block].linearised(mean, variance, self.rates)

        among_games *= slope[:, :, None] * slope[:, None, :]
        _diagonal(among_games)[:] += 1.0
        gains = np.multiply(with_effects, slope[:, :, None], out=with_effects)
        for each, matrix in enumerate(among_games):
            # LAPACK reads by columns, so transposed views let it work in place.
            factor, _ = dpotrf(matrix.T, clean=False, overwrite_a=True)
            whitening, _ = dtrtri(factor, overwrite_c=True)
            surprises[each] = dtrmv(whitening, surprises[each], trans=True)
            gain = dtrmm(1.0, whitening, gains[each].T, side=True, overwrite_b=True)
            gains[each] = gain.T
            dgemm(-1.0, gain, gain, 1.0, self.covariance[each].T, trans_b=True, overwrite_c=True)
        surprises = surprises[:, None]

        passed = days[self._timeline.reveals[block]].max(initial=0)
        self._day += passed
        self.mean += (surprises @ gains)[:, 0]
        _diagonal(self.covariance)[:] += passed * drift

        on_later_games = (gains[:, :, used] @ design[:, used].T) * (days[:, None] < days)
        return Update(
            mean=mean + (surprises @ on_later_games)[:, 0],
            variance=np.maximum(variance - np.einsum("kji,kji->ki", *[on_later_games] * 2), 1e-12),
            surprises=surprises[:, 0],
            gains=gains,
            days_left=passed - days,
        )

    def _begin_season(self, event: int) -> None:
        seasons = self._timeline.season
        self._season, self._day = seasons[event], self._timeline.day[event]
        seen_before = self._last_seen >= 0
        events = slice(event, np.searchsorted(seasons, self._season, side="right"))
        self._last_seen[self._effects.terms[events]] = self._seasons_begun
        self._last_seen[self._effects.permanent] = self._seasons_begun
        self._regress()
        self._activate(self._last_seen >= max(0, self._seasons_begun - IDLE_SEASONS))
        self._welcome(np.flatnonzero(~seen_before[self.active]))
        self._seasons_begun += 1

    def _regress(self) -> None:
        rates = self.rates
        carry = self._by_kind(1.0, 1.0, 1.0, rates["carry"], rates["player_carry"])
        player_shock = rates["player_spread"] * np.sqrt(1 - rates["player_carry"] ** 2)
        shock = self._by_kind(0.0, HOME_SHOCK, 0.0, rates["shock"], player_shock)
        self._idle_mean[:, self.active] = self.mean
        self._idle_variance[:, self.active] = _diagonal(self.covariance)
        self._idle_mean *= carry
        self._idle_variance = carry**2 * self._idle_variance + shock**2
        self.covariance *= carry[:, self.active, None] * carry[:, None, self.active]

    def _activate(self, wanted: Flags) -> None:
        active = np.flatnonzero(wanted)
        if len(active) > MOST_EFFECTS:
            raise ModelError(
                f"dynamic and margins follow at most {MOST_EFFECTS:,} teams and players at a "
                f"time, and these games have {np.sum(self._effects.kind[active] >= Kind.TEAM):,}."
            )
        _, old, new = np.intersect1d(self.active, active, return_indices=True)
        covariance = np.zeros((len(self.rates), len(active), len(active)))
        covariance[:, new[:, None], new] = self.covariance[:, old[:, None], old]
        _diagonal(covariance)[:] = self._idle_variance[:, active]
        self.active, self.mean, self.covariance = active, self._idle_mean[:, active], covariance
        self.position[:] = 0
        self.position[active] = np.arange(len(active))

    def _welcome(self, new: Ints) -> None:
        """Start each newcomer from what earlier newcomers of its kind turned out to be."""
        rates, effects = self.rates, self.active[new]
        sd = self._by_kind(0.0, 1.0, CONSTANT_SD, rates["spread"], rates["player_spread"])
        _diagonal(self.covariance)[:, new] = 0.0
        if self._seasons_begun:
            is_team = self._effects.kind[effects] == Kind.TEAM
            typical = self.position[np.where(is_team, NEW_TEAM, NEW_PLAYER)]
            self.mean[:, new] = self.mean[:, typical]
            self.covariance[:, new, :] = self.covariance[:, typical, :]
            self.covariance[:, :, new] = self.covariance[:, :, typical]
        _diagonal(self.covariance)[:, new] += sd[:, effects] ** 2

    def _by_kind(self, *values: float | Floats) -> Floats:
        """Spread one value for each Kind over the effects."""
        return np.hstack(np.broadcast_arrays(*values))[:, self._effects.kind]


def _diagonal(matrices: Floats) -> Floats:
    """View the diagonals, writably."""
    view: Floats = np.einsum("kii->ki", matrices)
    return view
