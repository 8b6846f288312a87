"""The block filter against the textbook Kalman filter, which takes one game at a time."""

import numpy as np
import pytest

from headtohead.ratings.dynamic.hyperparameters import Learner
from headtohead.ratings.dynamic.problem import Problem
from headtohead.ratings.dynamic.trajectories import Standings
from headtohead.settings.model import ModelOptions
from simulated_league import simulated_league

TEAMS = 6


@pytest.fixture(scope="module")
def filtered():
    games, _ = simulated_league(teams=TEAMS, seasons=2, days=50)
    problem = Problem.of(games, ModelOptions(dynamic=True, margins=True))
    unit = {"margin_unit": (np.log(2.0), 1.0), "margin_home": (-0.1, 1.0)}
    return games, problem, Learner({**problem.priors, **unit}).rates


def textbook(games, problem, rates):
    """Yield each day's forecasts, and then the centred abilities with their variances."""
    rate = {name: rates[name].item() for name in rates.names}
    is_team = np.arange(TEAMS + 1) < TEAMS
    mean, covariance = np.zeros(TEAMS + 1), np.diag(np.where(is_team, rate["spread"] ** 2, 1.0))
    centring = np.eye(TEAMS, TEAMS + 1) - is_team / TEAMS
    timeline, before = problem.timeline, None
    for day in np.unique(timeline.day):
        events = np.flatnonzero(timeline.day == day)
        if before is not None and timeline.season[events[0]] != timeline.season[before]:
            carry = np.where(is_team, rate["carry"], 1)
            mean, covariance = carry * mean, np.outer(carry, carry) * covariance
            covariance += np.diag(np.where(is_team, rate["shock"], 0.02) ** 2)
        elif before is not None:
            covariance += np.diag(np.where(is_team, rate["drift"], 0.001) ** 2)
        before, rows = events[0], timeline.game[events]
        unit = np.eye(TEAMS + 1)
        design = unit[games.first[rows]] - unit[games.second[rows]] + unit[TEAMS]
        forecasts = design @ mean, np.diag(design @ covariance @ design.T)
        for row, margin in zip(design, problem.evidence.margin[events], strict=True):
            gain = covariance @ row / (row @ covariance @ row + rate["margin_noise"] ** 2)
            mean = mean + gain * (margin / rate["margin_unit"] - rate["margin_home"] - row @ mean)
            covariance = covariance - np.outer(gain, row @ covariance)
        yield *forecasts, centring @ mean, np.diag(centring @ covariance @ centring.T)


def test_forecasts_are_those_of_the_textbook_filter(filtered):
    _, problem, rates = filtered
    beliefs = problem.beliefs(rates)
    updates = [beliefs.take(block) for block in problem.timeline.blocks()]
    means, variances, *_ = map(np.concatenate, zip(*textbook(*filtered), strict=True))

    assert len(updates) > 4
    np.testing.assert_allclose(np.hstack([each.mean for each in updates])[0], means, atol=1e-10)
    np.testing.assert_allclose(np.hstack([each.variance for each in updates])[0], variances)


def test_daily_abilities_are_those_of_the_textbook_filter(filtered):
    games, problem, rates = filtered
    ends = list(Standings(games, problem).by_season([rates] * len(problem.timeline.blocks())))
    found = {name: np.concatenate([end.history[name] for end in ends]) for name in ends[0].history}
    order = np.lexsort((found["team"], found["day"]))
    *_, abilities, variances = map(np.concatenate, zip(*textbook(*filtered), strict=True))

    np.testing.assert_allclose(found["ability"][order], abilities, atol=1e-10)
    np.testing.assert_allclose(found["variance"][order], variances)
    np.testing.assert_allclose(ends[-1].mean[:TEAMS], abilities[-TEAMS:], atol=1e-10)
