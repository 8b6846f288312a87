"""Read teams' abilities out of the filter: day by day, and at the end of each season."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from headtohead.ratings.data.comparisons import Comparisons, Floats, Ints, Table
from headtohead.ratings.dynamic.effects import FIRST_COVARIATE, HOME
from headtohead.ratings.dynamic.hyperparameters import Rates
from headtohead.ratings.dynamic.kalman import Beliefs, Update
from headtohead.ratings.dynamic.problem import Problem


@dataclass(frozen=True)
class SeasonEnd:
    season: int
    teams: Ints  # positions in the Comparisons' teams
    mean: Floats  # the centred abilities, the home effect, then the covariates' effects
    covariance: Floats
    rates: Rates
    history: Table  # day, team, ability, variance: after each of the season's games
    chances: Floats  # (win, tie, loss) x the season's events


class Standings:
    """A team's ability is its franchise's effect plus those of its usual players."""

    def __init__(self, games: Comparisons, problem: Problem) -> None:
        self._problem = problem
        self._sides = np.c_[games.first, games.second][problem.timeline.game]
        effects = problem.effects
        self._usual = np.zeros((len(effects.kind), effects.usual.shape[2]), dtype=int)

    def by_season(self, rates_by_block: list[Rates]) -> Iterator[SeasonEnd]:
        timeline, effects = self._problem.timeline, self._problem.effects
        permanent = np.flatnonzero(effects.permanent[effects.franchise])
        beliefs = self._problem.beliefs(rates_by_block[0])
        steps = zip(timeline.blocks(), rates_by_block, strict=True)
        for season, group in groupby(steps, key=lambda step: timeline.season[step[0].start]):
            teams = np.union1d(self._sides[timeline.season == season], permanent)
            history, chances = [], []
            for block, beliefs.rates in group:
                update = beliefs.take(block)
                history.append(self._after_each_game(beliefs, update, block, teams))
                evidence = self._problem.evidence[block]
                chances.append(evidence.chances(update.mean, update.variance, beliefs.rates)[:, 0])
            yield SeasonEnd(
                int(season),
                teams,
                *self._coefficients(beliefs, teams),
                beliefs.rates,
                {name: np.concatenate([rows[name] for rows in history]) for name in history[0]},
                np.hstack(chances),
            )

    def _abilities(self, beliefs: Beliefs, teams: Ints, players: Ints | None = None) -> Floats:
        franchises = self._problem.effects.franchise[teams]
        terms = np.c_[franchises, self._usual[franchises] if players is None else players]
        return beliefs.sums(terms, np.ones(terms.shape))

    def _coefficients(self, beliefs: Beliefs, teams: Ints) -> tuple[Floats, Floats]:
        abilities = self._abilities(beliefs, teams)
        units = np.r_[1.0, self._problem.effects.covariate_units]
        others = np.r_[HOME, FIRST_COVARIATE + np.arange(len(units) - 1)]
        readout = np.r_[
            abilities - abilities.mean(axis=0), beliefs.sums(others[:, None], 1 / units[:, None])
        ]
        return readout @ beliefs.mean[0], readout @ beliefs.covariance[0] @ readout.T

    def _after_each_game(
        self, beliefs: Beliefs, update: Update, block: slice, teams: Ints
    ) -> Table:
        """Start from the block's end, and undo whatever later days added."""
        timeline, effects = self._problem.timeline, self._problem.effects
        events = np.flatnonzero(timeline.reveals[block])
        sides = self._sides[block][events].ravel()
        players = effects.usual[block][events].reshape(len(sides), effects.usual.shape[2])
        self._usual[effects.franchise[sides]] = players
        readout = self._abilities(beliefs, sides, players)
        readout -= self._abilities(beliefs, teams).mean(axis=0)

        events, days = events.repeat(2), timeline.day[block]
        later = (readout @ update.gains[0].T) * (days[events, None] < days)
        variance = np.sum(readout @ beliefs.covariance[0] * readout, axis=1)
        variance += np.sum(later**2, axis=1)
        variance -= update.days_left[events] * (readout**2 @ beliefs.daily_variance[0])
        return {
            "day": days[events],
            "team": sides,
            "ability": readout @ beliefs.mean[0] - later @ update.surprises[0],
            "variance": variance,
        }
