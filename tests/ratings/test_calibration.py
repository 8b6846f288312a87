"""What a fit claims under default settings, against seeded simulations in which the truth is known.

Each test has a quick size, and a slow one with ten times the studies.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from ratings.games import aligned, by_term, play, schedule
from ratings.simulations import (
    centred,
    coverage,
    covered,
    league,
    measured,
    paired,
    studies,
    votes,
    with_ties,
)

pytestmark = pytest.mark.parametrize("scale", [1, pytest.param(10, marks=pytest.mark.slow)])
PRIORS = pytest.mark.parametrize("prior", ["auto", "hierarchical"])


@PRIORS
@pytest.mark.parametrize("share", [0.25, 0.5])
def test_ties(share, prior, scale):
    simulate = partial(with_ties, share=share, teams=60, games=1500)
    assert 0.93 <= coverage(15 * scale, simulate, prior=prior) <= 0.97


@PRIORS
@pytest.mark.parametrize(
    "design",
    [
        {"prompts": 12, "effect": 0},
        {"prompts": 12, "effect": 0.7},
        {"prompts": 12, "judges": 20, "effect": 0.5, "uneven": True},
    ],
    ids=str,
)
def test_clusters(design, prior, scale):
    simulate = partial(votes, teams=30, games=3000, **design)
    assert 0.92 <= coverage(15 * scale, simulate, prior=prior) <= 0.98


def test_a_coefficient_under_clusters(scale):
    simulate = partial(votes, prompts=12, effect=1, teams=4, games=1000, slope=0.4)
    misses = [
        abs(by_term(fitted)["x"] - slope) / by_term(fitted, "se")["x"]
        for fitted, _, slope in studies(100 * scale, simulate, game_covariates="x")
    ]
    assert 0.92 <= measured(np.array(misses) < 1.96) <= 0.98


@pytest.mark.parametrize("by", ["wins", "rating"])
def test_adaptive_pairs(by, scale):
    assert coverage(8 * scale, partial(paired, teams=80, rounds=16, sd=1, by=by)) >= 0.9
    noise = [f for f, _ in studies(3 * scale, partial(paired, teams=100, rounds=20, sd=0, by=by))]
    assert all(
        "earlier results" in fitted.estimate.note for fitted in noise if fitted.model.adaptive
    )
    assert {fitted.overview["method"] for fitted in noise} == {"hierarchical"}
    reliabilities = [fitted.overview["reliability"] for fitted in noise]
    assert measured(reliabilities) < 0.5
    assert np.quantile(reliabilities, 0.9) < 0.5


def football_season(rng):
    ability = rng.normal(0, 0.6, 32)
    first, second = np.hstack([rng.permutation(32).reshape(2, -1) for _ in range(17)])
    return play(rng, 32, first, second, ability[first] - ability[second] + 0.2), centred(ability)


def test_the_leaders_chance_of_being_best_and_the_reliability(scale):
    found = []
    for fitted, truth in studies(200 * scale, football_season):
        leader, ranks = fitted.abilities.argmax(), 1 + np.argsort(np.argsort(-truth))
        assert not fitted.model.adaptive
        assert fitted.overview["misfit"] is None
        within = (aligned(fitted, "rank_low") <= ranks) & (ranks <= aligned(fitted, "rank_high"))
        found.append(
            [
                aligned(fitted, "p_best")[leader] - (ranks[leader] == 1),
                fitted.overview["reliability"] - np.corrcoef(truth, fitted.abilities)[0, 1] ** 2,
                within.mean() - 0.95,
                covered(fitted, truth).mean() - 0.95,
            ]
        )
    assert (np.abs(measured(found)) < [0.05, 0.05, 0.04, 0.02]).all()


@pytest.mark.parametrize("kind", ["sparse", "tied", "adaptive"])
def test_honest_judges(kind, scale):
    def simulate(rng):
        games = {
            "sparse": partial(league, teams=150, games=1000, sd=1.2, home=0),
            "tied": partial(with_ties, share=0.4, teams=60, games=1000),
            "adaptive": partial(paired, teams=120, rounds=14, sd=1.2, by="rating"),
        }[kind](rng)[0]
        return (replace(games, judge=rng.integers(15, size=len(games.first)).astype(str)),)

    tables = [fitted.judges for (fitted,) in studies(3 * scale, simulate, prior="hierarchical")]
    mean = {name: np.mean([table[name] for table in tables]) for name in list(tables[0])[2:]}
    assert measured([mean["infit"]]) == pytest.approx(1, abs=0.07)
    assert mean["expected_agreement"] == pytest.approx(mean["agreement"], abs=0.03)


def test_team_home_effects_in_a_large_fit(scale):
    def simulate(rng):
        ability, homes = rng.normal(0, 0.6, 510), rng.normal(0.3, rng.exponential(0.2), 510)
        first, second = schedule(rng, 510, 15_000)
        return play(rng, 510, first, second, ability[first] - ability[second] + homes[first]), homes

    misses = [
        (fitted.coefficients["estimate"][-510:] - homes) / fitted.coefficients["se"][-510:]
        for fitted, homes in studies(3 * scale, simulate, home_effect="team")
    ]
    assert measured(np.abs(misses).ravel() < 1.96) >= 0.92


def test_lopsided_records_under_a_wide_prior(scale):
    simulate = partial(league, teams=16, games=60, sd=10, home=0)
    assert 0.93 <= coverage(40 * scale, simulate, prior=10) <= 0.97
