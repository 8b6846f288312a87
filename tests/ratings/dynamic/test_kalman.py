"""The block filter against the textbook Kalman filter, which takes one game at a time."""

from dataclasses import replace

import numpy as np
import pytest

from headtohead.ratings.data.subsets import select
from headtohead.ratings.dynamic import effects, evidence, fit_form, problem
from headtohead.ratings.dynamic.problem import FormProblem
from headtohead.ratings.dynamic.walk import RecordedWalk, Walk
from headtohead.settings.model import ModelOptions
from simulated_league import simulated_league, with_margins

TEAMS = 6
VALUES = {"spread": 0.7, "drift": 0.03, "shock": 0.3, "margin_unit": 1.2, "margin_noise": 1.6}
CARRY, MARGIN_HOME = 0.5, -0.1


def held(games, **options):
    """A problem whose hyperparameters are known, so that the textbook filter is the whole model."""
    made = FormProblem.of(games, ModelOptions(dynamic=True, margins=True, **options))
    means = {name: np.log(value) for name, value in VALUES.items()}
    means |= {"carry": 0.0, "margin_home": MARGIN_HOME, "experience": 0.0}
    priors = {
        name: prior._replace(mean=means[name], sd=1e-9) for name, prior in made.priors.items()
    }
    return replace(made, priors=priors)


@pytest.fixture
def textbook_model(monkeypatch):
    monkeypatch.setattr(effects, "RUST_SIZE", 0.0)
    monkeypatch.setattr(evidence, "SAMPLE_FOR_UNITS", 1)
    monkeypatch.setattr(evidence, "WILDEST_MISS", np.inf)


@pytest.fixture
def filtered(textbook_model):
    return held(simulated_league(teams=TEAMS, seasons=2, days=50)[0])


def textbook(made, diagonal=False):
    """Yield each day's forecasts, and then the centred abilities with their variances."""
    games, timeline, before = made.games, made.timeline, None
    is_team = np.arange(TEAMS + 1) < TEAMS
    mean, covariance = np.zeros(TEAMS + 1), np.diag(np.where(is_team, VALUES["spread"] ** 2, 1.0))
    centring = np.eye(TEAMS, TEAMS + 1) - is_team / TEAMS
    for day in np.unique(timeline.day):
        events = np.flatnonzero(timeline.day == day)
        if before is not None and timeline.season[events[0]] != timeline.season[before]:
            carry = np.where(is_team, CARRY, 1)
            mean, covariance = carry * mean, np.outer(carry, carry) * covariance
            covariance += np.diag(np.where(is_team, VALUES["shock"], 0.02) ** 2)
        elif before is not None:
            covariance += np.diag(np.where(is_team, VALUES["drift"], 0.001) ** 2)
        before, rows = events[0], timeline.game[events]
        unit = np.eye(TEAMS + 1)
        at_home = games.at_home[rows]
        design = unit[games.first[rows]] - unit[games.second[rows]] + np.outer(at_home, unit[TEAMS])
        forecasts = design @ mean, np.diag(design @ covariance @ design.T)
        seen = made.evidence[events].in_units(0)[1] / VALUES["margin_unit"] - MARGIN_HOME * at_home
        for row, measure in zip(design, seen, strict=True):
            gain = covariance @ row / (row @ covariance @ row + VALUES["margin_noise"] ** 2)
            mean = mean + gain * (measure - row @ mean)
            covariance = covariance - np.outer(gain, row @ covariance)
        if diagonal:
            covariance = np.diag(covariance.diagonal())
        yield *forecasts, centring @ mean, np.diag(centring @ covariance @ centring.T)


def assert_forecasts_match(made, **how):
    walk = Walk(made, made.timeline.past)
    updates = [walk.take() for _ in walk.blocks]
    means, variances, *_ = map(np.concatenate, zip(*textbook(made, **how), strict=True))
    assert len(updates) > 4
    np.testing.assert_allclose(np.vstack([each.mean for each in updates])[:, 0], means, atol=1e-9)
    np.testing.assert_allclose(np.vstack([each.variance for each in updates])[:, 0], variances)


def test_forecasts_are_those_of_the_textbook_filter(filtered):
    assert_forecasts_match(filtered)


@pytest.mark.parametrize("repeats", [1, 20])
def test_a_large_fields_are_too_but_for_dropping_covariances_each_day(
    textbook_model, monkeypatch, repeats
):
    monkeypatch.setattr(problem, "MOST_JOINT_TEAMS", 0)
    games, _ = simulated_league(teams=TEAMS, seasons=2, days=10)
    games = replace(games, at_home=~games.at_home)
    rows = np.arange(len(games.first)).repeat(repeats)
    assert_forecasts_match(held(select(games, rows)), diagonal=True)


def test_daily_abilities_are_those_of_the_textbook_filter(filtered):
    ends = list(RecordedWalk(filtered, []).ends.values())
    found = {name: np.concatenate([end.history[name] for end in ends]) for name in ends[0].history}
    *_, abilities, variances = map(np.concatenate, zip(*textbook(filtered), strict=True))

    np.testing.assert_allclose(found["ability"], abilities, atol=1e-9)
    np.testing.assert_allclose(found["se"] ** 2, variances, rtol=1e-6)
    np.testing.assert_allclose(ends[-1].fit.abilities, abilities[-TEAMS:], atol=1e-9)


def test_a_side_may_be_two_members_whose_abilities_add_up():
    luck = np.random.default_rng(0)
    games, _ = simulated_league(teams=8, seasons=1, days=150)
    ability = luck.normal(0, 0.7, 8)
    members = np.array([luck.permutation(8)[:4] for _ in games.first]).reshape(-1, 2, 2)
    members[::3, :, 1] = -1  # singles
    lead = np.r_[ability, 0][members].sum(axis=2) @ [1, -1]
    games = replace(
        games, first=members[:, 0, 0], second=members[:, 1, 0], partners=members[..., 1]
    )
    games = with_margins(games, lead + luck.logistic(size=len(lead)))
    fit = fit_form(games, ModelOptions(dynamic=True, margins=True)).fits[2001]
    np.testing.assert_allclose(fit.abilities, ability - ability.mean(), atol=0.45)
    assert np.corrcoef(fit.abilities, ability)[0, 1] > 0.9
