"""A Kalman filter over all effects, which takes a block of games at a time.

    within a season:  effect += normal(0, drift² a day)
    between seasons:  effect = carry * effect + normal(0, shock²)
    a result:         surprise = slope * (log-odds - its mean) + normal(0, 1)

Joint effects share a covariance matrix, and a block updates them exactly, in one Cholesky
factorisation. Each other effect keeps only its own variance, as in Glicko (Glickman, 1999): it is
noise to the rest of its game, and adds up the precision that its own games bring.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg.blas import dgemm, dtrmm
from scipy.linalg.lapack import dpotrf, dtrtri

from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.dynamic.effects import EXPERIENCE, Kind
from headtohead.ratings.dynamic.hyperparameters import Hyperparameters, derivatives
from headtohead.ratings.dynamic.problem import IDLE_SEASONS, FormProblem

HOME_SHOCK = 0.02  # the sd of the home effect's change from one season to the next
HOME_DRIFT = 0.001  # and in a day, for a file that is one season of many years
UNSEEN = -1


@dataclass(frozen=True)
class Update:
    """What one block did."""

    mean: Floats  # events x variants: of each event's log-odds, from earlier days alone
    variance: Floats
    day: Ints  # each event's, counted from 0 among the block's days
    moves: Floats  # effects x days: how far each day's results moved each mean
    gains: Floats  # events x joint effects: each event took the square of these off the covariance


class KalmanFilter:
    """A normal distribution of the effects, in each variant of the hyperparameters."""

    BY_EFFECT = ("mean", "variance", "updated", "last_season")
    STATE = (*BY_EFFECT, "joint", "covariance", "clock", "season", "seasons_begun")

    def __init__(self, problem: FormProblem, given: Hyperparameters) -> None:
        self._problem, self._kind, self.given = problem, problem.effects.kind, given
        self.mean: Floats = np.zeros((len(self._kind), given.variants))
        self.mean[EXPERIENCE] = given["experience"]
        self.variance = np.zeros_like(self.mean)  # of those that are not joint
        self.updated = np.full(len(self._kind), UNSEEN)  # the clock when that variance held
        self.last_season = np.zeros(len(self._kind), dtype=int)
        self.joint: Ints = np.zeros(0, dtype=int)
        self.covariance: Floats = np.zeros((given.variants, 0, 0))
        self.clock, self.season, self.seasons_begun = 0, int(problem.timeline.season[0]), 0

    def adopt(self, given: Hyperparameters) -> None:
        """Go on with new hyperparameters, from about the means that they would have given."""
        step = given.estimate - self.given.estimate
        # Unlike BLAS, einsum rounds each row alike however many rows a longer history adds.
        self.mean += np.einsum("eh,h->e", derivatives(self.mean), step)[:, None]
        self.given = given

    def begin_season(self, season: int) -> None:
        given, seen = self.given, np.flatnonzero(self.updated != UNSEEN)
        self.variance[seen], self.updated[seen] = self.own_variance(seen), self.clock
        self.variance[self.joint] = _diagonal(self.covariance).T
        player_shock = given["player_spread"] * np.sqrt(1 - given["player_carry"] ** 2)
        carry = self._by_kind(1.0, 1.0, 1.0, given["carry"], given["player_carry"])[self._kind]
        shock = self._by_kind(0.0, HOME_SHOCK, 0.0, given["shock"], player_shock)[self._kind]
        self.mean *= carry
        self.variance = carry**2 * self.variance + shock**2

        self.season, self.seasons_begun = season, self.seasons_begun + 1
        idle = self.seasons_begun - self.last_season[self.joint] > IDLE_SEASONS
        kept = np.flatnonzero(~idle | (self._kind[self.joint] < Kind.TEAM))
        self.joint = self.joint[kept]
        scale = carry[self.joint].T
        covariance = self.covariance[:, kept[:, None], kept] * scale[:, None] * scale[:, :, None]
        self.covariance = np.ascontiguousarray(covariance)
        _diagonal(self.covariance)[:] = self.variance[self.joint].T

    def daily_variance(self, effects: Ints) -> Floats:
        home = HOME_DRIFT * self._problem.options.dynamic
        return self._by_kind(0.0, home, 0.0, self.given["drift"], 0.0)[self._kind[effects]] ** 2

    def own_variance(self, effects: Ints) -> Floats:
        """Give the present variances of effects that are not joint."""
        spreads = self._by_kind(0.0, 1.0, 1.0, self.given["spread"], self.given["player_spread"])
        updated = self.updated[effects, None]
        drifted = self.variance[effects] + (self.clock - updated) * self.daily_variance(effects)
        return np.where(updated == UNSEEN, spreads[self._kind[effects]] ** 2, drifted)

    def split(self, design: sparse.csr_array) -> tuple[Floats, Ints, Ints, Floats]:
        """Give a design's joint columns, dense, and the row, effect and weight of other entries."""
        place = np.full(len(self._kind), -1, dtype=np.int16)
        place[self.joint] = np.arange(len(self.joint))
        rows = np.repeat(np.arange(design.shape[0]), np.diff(design.indptr))
        places = place[design.indices]
        joint = places >= 0
        dense = np.zeros((design.shape[0], len(self.joint)))
        dense[rows[joint], places[joint]] = design.data[joint]
        own = ~joint & (self._kind[design.indices] != Kind.FIXED)
        return dense, rows[own], design.indices[own], design.data[own]

    def error_root(self, design: sparse.csr_array) -> sparse.csr_array:
        """Give R, such that R R' is the covariance of the design's rows."""
        dense, rows, effects, weights = self.split(design)
        used = np.flatnonzero(dense.any(axis=0))
        covariance = self.covariance[0][used[:, None], used] + 1e-12 * np.eye(len(used))
        alone, column = np.unique_inverse(effects)
        errors = weights * np.sqrt(self.own_variance(alone)[column, 0])
        parts = (
            dense[:, used] @ np.linalg.cholesky(covariance),
            sparse.coo_array((errors, (rows, column)), (len(dense), len(alone))),
            self.given.errors(design @ self.mean),
        )
        return sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")

    def take(self, block: slice) -> Update:
        """Forecast a block's games, each from the days before it, and learn their results."""
        timeline, design = self._problem.timeline, self._problem.effects.log_odds[block]
        self._advance(timeline.clock[block.start])
        self._meet(np.unique(design.indices))
        dense, rows, effects, weights = self.split(design)
        waited = timeline.clock[block] - self.clock
        day = np.unique_inverse(waited)[1] if len(self.joint) else np.zeros_like(waited)

        used = np.flatnonzero(dense.any(axis=0))
        with_effects = dense[:, used] @ self.covariance[:, used]
        if waited[-1]:
            at, term = np.nonzero(dense)
            drift = self.daily_variance(self.joint).T
            with_effects[:, at, term] += waited[at] * dense[at, term] * drift[:, term]
        own = weights[:, None] ** 2 * self.variance[effects]
        own_total = _add_up(rows, own, len(dense))
        mean = design @ self.mean
        variance = np.einsum("vgj,gj->gv", with_effects, dense) + own_total + 1e-12
        surprise, slope = self._problem.evidence[block].linearised(mean, variance, self.given)

        # Two sides that meet again and again in a block bring the same errors to each game.
        repeats = self._repeats(block)[:, None] if len(rows) else 1
        noise = 1 + slope**2 * own_total * repeats
        moves = np.zeros((len(self._kind), day[-1] + 1))
        if len(self.joint):
            # Right on and below the diagonal, which is all that Cholesky reads.
            among_games = dense[:, used] @ with_effects[:, :, used].mT
            whitening, gains = self._condition(among_games, with_effects, slope.T, noise.T)
            whitened = whitening @ surprise.T[:, :, None]
            self.mean[self.joint] += (gains.mT @ whitened)[:, :, 0].T
            moves[self.joint] = gains[0].T @ (
                whitened[0] * (day[:, None] == np.arange(day[-1] + 1))
            )
            on_later_games = (gains[:, :, used] @ dense[:, used].T) * (day[:, None] < day)
            mean += (whitened.mT @ on_later_games)[:, 0].T
            variance -= np.einsum("vjg,vjg->gv", on_later_games, on_later_games)
            residual = (whitened.mT @ whitening)[:, 0].T
            precision = np.einsum("vjg,vjg->gv", whitening, whitening)
        else:
            residual, precision, gains = surprise / noise, 1 / noise, with_effects
        if len(rows):
            pull, precision = slope * residual, slope**2 * precision
            without_own = np.maximum(1 - (precision * repeats)[rows] * own, 1e-6)
            alone, which = np.unique_inverse(effects)
            gained = _add_up(
                which, weights[:, None] ** 2 * precision[rows] / without_own, len(alone)
            )
            self.variance[alone] /= 1 + self.variance[alone] * gained
            shifts = weights[:, None] * pull[rows] / without_own * self.variance[effects]
            self.mean[alone] += _add_up(which, shifts, len(alone))
            np.add.at(moves, (effects, day[rows]), shifts[:, 0])
        self._advance(timeline.clock[block.stop - 1])
        return Update(mean, np.maximum(variance, 1e-12), day, moves, gains[0])

    def _condition(
        self, among_games: Floats, with_effects: Floats, slope: Floats, noise: Floats
    ) -> tuple[Floats, Floats]:
        """Shrink the covariance. Give the matrix that whitens the surprises, and their gains."""
        among_games *= slope[:, :, None] * slope[:, None, :]
        _diagonal(among_games)[:] += noise
        gains = np.multiply(with_effects, slope[:, :, None], out=with_effects)
        for variant, matrix in enumerate(among_games):
            # LAPACK reads by columns, so transposed views let it work in place.
            factor, _ = dpotrf(matrix.T, overwrite_a=True)
            inverse, _ = dtrtri(factor, overwrite_c=True)
            gain = dtrmm(1.0, inverse, gains[variant].T, side=True, overwrite_b=True)
            among_games[variant], gains[variant] = inverse.T, gain.T
            dgemm(-1.0, gain, gain, 1.0, self.covariance[variant].T, trans_b=True, overwrite_c=True)
        return among_games, gains

    def _advance(self, clock: int) -> None:
        if len(self.joint):
            _diagonal(self.covariance)[:] += (clock - self.clock) * self.daily_variance(
                self.joint
            ).T
        self.clock = int(clock)

    def _meet(self, effects: Ints) -> None:
        """Bring these effects' variances up to date, and give any new joint ones their place."""
        self.variance[effects], self.updated[effects] = self.own_variance(effects), self.clock
        self.last_season[effects] = self.seasons_begun
        wanted = np.zeros(len(Kind), dtype=bool)
        wanted[list(self._problem.joint_kinds)] = True
        new = effects[wanted[self._kind[effects]]]
        new = new[~np.isin(new, self.joint)]
        if len(new):
            self.joint = np.r_[self.joint, new]
            self.covariance = np.pad(self.covariance, [(0, 0), (0, len(new)), (0, len(new))])
            _diagonal(self.covariance)[:, -len(new) :] = self.variance[new].T

    def _repeats(self, block: slice) -> Ints:
        leaders = self._problem.effects.members[block].max(axis=2).astype(np.int64)
        pairing = leaders.min(axis=1) * len(self._problem.games.teams) + leaders.max(axis=1)
        _, which, counts = np.unique(pairing, return_inverse=True, return_counts=True)
        return counts[which]

    def _by_kind(self, *values: float | Floats) -> Floats:
        """Make a table of kinds x variants."""
        table = np.empty((len(Kind), self.given.variants))
        for kind, value in enumerate(values):
            table[kind] = value
        return table


def _add_up(groups: Ints, values: Floats, count: int) -> Floats:
    """Add up the rows of each group."""
    width = values.shape[1]
    cells = (groups[:, None] * width + np.arange(width)).ravel()
    return np.bincount(cells, values.ravel(), count * width).reshape(count, width).astype(float)


def _diagonal(matrices: Floats) -> Floats:
    """View the diagonals, writably."""
    view: Floats = np.einsum("kii->ki", matrices)
    return view
