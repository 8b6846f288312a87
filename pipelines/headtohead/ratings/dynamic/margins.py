"""From a game's log-odds x to its margin in the sport's own points.

    margin = slope * x + home * (at home) + normal(0, sd²)

The line is the least-squares fit to the filter's own past forecasts. Its prior is the slope at
which a normal margin would be positive as often as x says.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import stdtrit

from headtohead.ratings.data.comparisons import Flags, Floats, Ints
from headtohead.ratings.dynamic.evidence import Evidence

MEMORY = 5_000  # games: scoring changes from era to era
LOG_ODDS_PER_SD = 1.8
PRIOR_PRECISION = np.diag([30.0, 100.0])  # of the slope and the home term, in sds of the margin


@dataclass(frozen=True)
class MarginLine:
    # Sums of products over past games of: x, at home, the margin, 1, and the sd of x.
    sums: Floats = field(default_factory=lambda: np.zeros((5, 5)))

    def learn(self, mean: Floats, variance: Floats, games: Evidence, results: int) -> "MarginLine":
        margin = games.in_units(results)[0]
        rows = np.column_stack([mean, games.at_home, margin, np.ones_like(mean), variance**0.5])
        rows = rows[games.scored]
        return MarginLine(np.exp(-len(rows) / MEMORY) * self.sums + rows.T @ rows)

    def forecast(self, mean: Floats, variance: Floats, at_home: Flags | Ints) -> Floats:
        """Give (expected, low, high) x games, with a 95% interval. NaN until a score is known."""
        squares, games, usual_variance = self.sums.diagonal()[2:]
        if not games:
            return np.full((3, len(mean)), np.nan)
        prior = np.array([np.sqrt(squares / games) / LOG_ODDS_PER_SD, 0.0])
        precision = self.sums[:2, :2] + PRIOR_PRECISION
        slope, home = np.linalg.solve(precision, self.sums[:2, 2] + PRIOR_PRECISION @ prior)
        miss = np.array([-slope, -home, 1.0])
        missed = max(miss @ self.sums[:3, :3] @ miss, 0.0) / games
        # The residual variance already includes the average uncertainty in x.
        noise = max(missed - slope**2 * usual_variance / games, missed / 2)
        reach = stdtrit(games, 0.975) * np.sqrt(noise + slope**2 * variance)
        margins: Floats = slope * mean + home * at_home + np.outer([0, -1, 1], reach)
        return margins
