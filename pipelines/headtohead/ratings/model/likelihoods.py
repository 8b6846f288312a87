"""How a game's log-odds become a win, a tie or a loss.

Bradley and Terry (1952)    P(win) = logistic(η)
Davidson (1970)             win : tie : loss = exp(η/2) : ν : exp(−η/2)
Rao and Kupper (1967)       P(win) = logistic(η − θ), P(loss) = logistic(−η − θ)
"""

from typing import NamedTuple, Protocol

import numpy as np

from headtohead.ratings.data.comparisons import Floats


class ChanceArrays(NamedTuple):
    win: Floats
    tie: Floats
    loss: Floats


class Results(NamedTuple):
    """The first side's record in each row, as a likelihood counts it."""

    wins: Floats
    ties: Floats
    losses: Floats


class Likelihood(Protocol):
    def chances(self, log_odds: Floats, log_tie: Floats | float) -> ChanceArrays: ...

    def slopes(
        self, log_odds: Floats, log_tie: float, wins: Floats, ties: Floats, losses: Floats
    ) -> tuple[Floats, ...]:
        """Each row's log-likelihood, its slope in the log-odds and its information.

        A model of ties adds the slope in `log_tie`, its information, and the cross information.
        """


def logistic(log_odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(np.minimum(-log_odds, 700)))
    return chance


class Binomial:
    """Wins and losses only: any ties were shared out or dropped beforehand."""

    def chances(self, log_odds: Floats, log_tie: Floats | float = 0.0) -> ChanceArrays:
        return ChanceArrays(logistic(log_odds), np.zeros_like(log_odds), logistic(-log_odds))

    def slopes(
        self, log_odds: Floats, log_tie: float, wins: Floats, ties: Floats, losses: Floats
    ) -> tuple[Floats, ...]:
        odds_against = np.exp(np.minimum(-log_odds, 700))
        win = 1 / (1 + odds_against)
        loss = odds_against * win
        games = wins + losses
        value = games * np.log(win) - losses * log_odds
        return value, wins * loss - losses * win, games * win * loss


class Davidson:
    """`log_tie` is log ν."""

    def chances(self, log_odds: Floats, log_tie: Floats | float) -> ChanceArrays:
        win, tie = np.exp(np.clip(log_odds / 2, -300, 300)), np.exp(np.minimum(log_tie, 300))
        total = win + tie + 1 / win
        return ChanceArrays(win / total, tie / total, 1 / win / total)

    def slopes(
        self, log_odds: Floats, log_tie: float, wins: Floats, ties: Floats, losses: Floats
    ) -> tuple[Floats, ...]:
        win, tie, loss = self.chances(log_odds, log_tie)
        games, lead, decided = wins + ties + losses, win - loss, win + loss
        return (
            games * np.log(win) - losses * log_odds + ties * (log_tie - log_odds / 2),
            (wins * (tie + 2 * loss) - losses * (tie + 2 * win) - ties * lead) / 2,
            games * (decided * tie + 4 * win * loss) / 4,
            ties * decided - (wins + losses) * tie,
            games * tie * decided,
            -games * tie * lead / 2,
        )


class Ordinal:
    """Rao and Kupper's model. `log_tie` is log θ."""

    def chances(self, log_odds: Floats, log_tie: Floats | float) -> ChanceArrays:
        threshold = np.exp(np.minimum(log_tie, 5))
        win, loss = logistic(log_odds - threshold), logistic(-log_odds - threshold)
        return ChanceArrays(win, np.expm1(2 * threshold) * win * loss, loss)

    def slopes(
        self, log_odds: Floats, log_tie: float, wins: Floats, ties: Floats, losses: Floats
    ) -> tuple[Floats, ...]:
        threshold = np.exp(min(log_tie, 5))
        band = np.expm1(2 * threshold)
        # P(tie) = band * P(win) * P(loss), so a tie counts as one of each.
        none = np.zeros_like(wins)
        up = BINOMIAL.slopes(log_odds - threshold, 0, wins + ties, none, none)
        down = BINOMIAL.slopes(-log_odds - threshold, 0, losses + ties, none, none)
        return (
            up[0] + down[0] + ties * np.log(band),
            up[1] - down[1],
            up[2] + down[2],
            threshold * (2 * ties * (1 + 1 / band) - up[1] - down[1]),
            # θ's information, rescaled: always positive, and exact where the slope is zero.
            threshold**2 * (up[2] + down[2] + 4 * ties * (1 + band) / band**2),
            threshold * (down[2] - up[2]),
        )


BINOMIAL = Binomial()
LIKELIHOODS: dict[str, Likelihood] = {
    "half": BINOMIAL,
    "drop": BINOMIAL,
    "random": BINOMIAL,
    "davidson": Davidson(),
    "ordinal": Ordinal(),
}
