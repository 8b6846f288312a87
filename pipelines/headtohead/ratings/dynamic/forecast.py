"""Forecasts from a model of form: of each game by itself, and of games to come all together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from headtohead.ratings.data.comparisons import Floats, Ints
from headtohead.ratings.dynamic.evidence import Evidence
from headtohead.ratings.dynamic.hyperparameters import Hyperparameters
from headtohead.ratings.dynamic.kalman import KalmanFilter
from headtohead.ratings.dynamic.margins import MarginLine

PERIODS = 4  # a draw's drift is independent between these, and shared by the games within each
MOST_DENSE_CELLS = 4_000_000


@dataclass(frozen=True)
class Forecast:
    chances: Floats  # (win, tie, loss) x games
    margins: Floats  # (expected, low, high) x games; NaN without a model of margins

    @classmethod
    def of(
        cls,
        mean: Floats,
        variance: Floats,
        games: Evidence,
        given: Hyperparameters,
        line: MarginLine,
    ) -> Self:
        chances = games.chances(mean[:, None], variance[:, None], given["tie_parameter"][:1])
        return cls(chances[..., 0], line.forecast(mean, variance, games.at_home))

    @classmethod
    def given_a_winner(cls, win: Floats, tie: Floats, margin: Floats | None = None) -> Self:
        """From the chance of a win should there be a winner, and the chance of a tie."""
        margins = np.full((3, len(win)), np.nan)
        margins[0] = np.nan if margin is None else margin
        return cls(np.array([win * (1 - tie), tie, (1 - win) * (1 - tie)]), margins)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.hstack([each.chances for each in parts]), np.hstack([e.margins for e in parts])
        )

    def __getitem__(self, games: Ints) -> Self:
        return type(self)(self.chances[:, games], self.margins[:, games])


@dataclass(frozen=True)
class JointNormal:
    """Sums of effects, each on a day of its own: the mean, plus a root times standard normals."""

    mean: Floats
    root: sparse.csr_array

    @classmethod
    def ahead(cls, beliefs: KalmanFilter, design: sparse.csr_array, days: Ints) -> Self:
        """Give a design's rows, each so many days from now. Every row's variance is exact."""
        used = np.unique(design.indices)
        daily = beliefs.daily_variance(used)[:, 0]
        drifting = design[:, used[daily > 0]] * np.sqrt(daily[daily > 0])
        length = days.max(initial=0) / PERIODS
        elapsed = (np.clip(days - period * length, 0, length) for period in range(PERIODS))
        drifts = [drifting * np.sqrt(each)[:, None] for each in elapsed]
        root = sparse.hstack([beliefs.error_root(design), *drifts], format="csr")
        return cls(design @ beliefs.mean[:, 0], root)

    @property
    def variances(self) -> Floats:
        variances: Floats = self.root.power(2).sum(axis=1)
        return variances

    def draw(self, count: int, generator: np.random.Generator) -> NDArray[np.float32]:
        normals = generator.standard_normal((count, self._quick_root.shape[1]), dtype=np.float32)
        return np.asarray(normals @ self._quick_root.T + self.mean.astype(np.float32))

    @cached_property
    def _quick_root(self) -> NDArray[np.float32] | sparse.csr_array:
        """A dense root multiplies faster, and then needs no more columns than it has rows."""
        if np.prod(self.root.shape) > MOST_DENSE_CELLS:
            return self.root.astype(np.float32)
        root = self.root.toarray()
        if len(root) < root.shape[1]:
            root = np.linalg.cholesky(root @ root.T + 1e-10 * np.diag(self.variances + 1e-100))
        return np.asarray(root, dtype=np.float32)
