from functools import partial
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import headtohead
from contests.simulated import coverage, races
from headtohead.errors import HeadToHeadError
from headtohead.ratings.data.placings import Placings
from headtohead.ratings.model.contests import ContestModel
from headtohead.settings.model import ModelOptions

THREE_RACES_EACH = pytest.mark.xfail(reason="the normal at the mode covers 92.6%", strict=True)


def by_enumeration(abilities, places):
    """The log of the chance of every strict order that agrees with these places."""
    total = 0
    for order in permutations(range(len(places))):
        if (np.diff(places[list(order)]) >= 0).all():
            w = np.exp(abilities[list(order)])
            total += np.prod(w / np.cumsum(w[::-1])[::-1])
    return np.log(total)


@given(st.lists(st.integers(1, 4), min_size=2, max_size=5), st.integers(0, 99))
def test_the_likelihood_and_its_derivatives_count_every_order_of_level_entrants(places, seed):
    places, size = np.array([*places[1:], places[0] + 0.5]), len(places)
    at = np.random.default_rng(seed).normal(0, 1.5, size)
    names, everyone = np.array(list("ABCDEF"[:size]), object), np.arange(size)
    problem = ContestModel.of(
        Placings(names, 0 * everyone, everyone, places), ModelOptions()
    ).problem
    found, steps = problem.at(at), 1e-4 * np.eye(size)

    def derivative(function):
        return np.array([function(at + step) - function(at - step) for step in steps]) / 2e-4

    assert found.value == pytest.approx(by_enumeration(at, places), abs=1e-7)
    exact = derivative(partial(by_enumeration, places=places))
    assert found.gradient == pytest.approx(exact, abs=1e-6)
    curvature = derivative(lambda there: problem.at(there).gradient)
    assert problem.gram(found) == pytest.approx(-curvature, abs=1e-5)


def test_races_of_two_are_bradley_terry():
    table, _ = races(np.random.default_rng(0), entrants=6, races=80, size=2)
    games = table.pivot(index="race", columns="place", values="driver")
    ours, theirs = map(headtohead.fit, (table, games.set_axis(["winner", "loser"], axis=1)))
    columns = ["ability", "se", "wins", "losses"]
    assert ours.rankings[columns].to_numpy() == pytest.approx(theirs.rankings[columns].to_numpy())
    assert ours.overview["log_likelihood"] == pytest.approx(theirs.overview["log_likelihood"])


@pytest.mark.parametrize("name", ["nascar_2002", "beans_best_worst"])
def test_coxph_agrees(shared, name):
    expected = pd.read_csv(shared / "expected/plackett_luce.csv").query("data == @name")
    table = pd.read_csv(shared / f"data/contests/{name}.csv")
    result = headtohead.fit(table[table.driver.isin(expected.item)] if "driver" in table else table)
    ours = result.rankings.set_index("team").loc[expected.item]
    assert ours.ability.to_numpy() == pytest.approx(expected.ability.to_numpy(), abs=1e-5)
    assert ours.se.to_numpy() == pytest.approx(expected.se.to_numpy(), abs=1e-4)
    assert result.overview["log_likelihood"] == pytest.approx(expected.loglik.iloc[0])


def test_someone_who_is_always_last_calls_for_a_prior():
    table = pd.DataFrame([[*"ABCZ"], [*"CABZ"], [*"BCAZ"]], columns=["1st", "2nd", "3rd", "4th"])
    result = headtohead.fit(table)
    assert result.overview["method"] == "hierarchical"
    assert "Z never beat the rest" in result.headline
    assert result.rankings[["team", "contests", "firsts"]].iloc[-1].tolist() == ["Z", 3, 0]
    assert "Plackett-Luce" in result.summary()
    with pytest.raises(HeadToHeadError, match="without a prior"):
        headtohead.fit(table, prior="none")


def test_chances_in_a_field():
    table, _ = races(np.random.default_rng(0))
    result, field = headtohead.fit(table), ["P000", "p001", "P002"]
    w = np.exp(result.rankings.set_index("team").ability[["P000", "P001", "P002"]])
    assert result.win_chances(field).to_numpy() == pytest.approx((w / w.sum()).to_numpy())
    cautious = headtohead.fit(table, prior="hierarchical")
    two = cautious.win_chances(field[:2]).iloc[0]
    assert two == pytest.approx(cautious.predict(*field[:2]), abs=5e-4)
    with pytest.raises(HeadToHeadError, match="each only once"):
        result.win_chances(["P000", "p000"])


def test_a_voter_who_repeats_a_ballot_adds_no_certainty():
    table, _ = races(np.random.default_rng(0), entrants=6, races=200, size=4)
    once = table.assign(judge=table.race)
    thrice = pd.concat([once.assign(race=once.race + 1000 * copy) for copy in range(3)])
    plain, clustered = map(headtohead.fit, (once, thrice))
    assert (plain.overview["errors"], clustered.overview["errors"]) == ("model", "clustered")
    for result in (clustered, headtohead.fit(table, errors="robust")):
        assert (result.rankings.se / plain.rankings.se).mean() == pytest.approx(1, abs=0.08)


def test_covariates_of_entrants_explain_their_abilities():
    table, truth = races(np.random.default_rng(0), races=300)
    facts = pd.DataFrame({"team": truth.index, "power": truth.to_numpy() / 2})
    for prior in ("none", "auto"):
        result = headtohead.fit(table, team_data=facts, team_covariates="power", prior=prior)
        _, estimate, se = result.coefficients.iloc[-1]
        assert abs(estimate - 2) < 3 * se < 0.4


@pytest.mark.parametrize(
    "option",
    [
        {"dynamic": True},
        {"margins": True},
        {"ties": "davidson"},
        {"prior": "firth"},
        {"home_effect": True},
        {"game_covariates": "place"},
        {"cluster": "place"},
    ],
)
def test_what_needs_two_sides_is_refused(option):
    with pytest.raises(HeadToHeadError, match="Races and ballots cannot be fitted with"):
        headtohead.fit(races(np.random.default_rng(0), races=5)[0], **option)


def test_a_large_field_has_the_same_answer_by_iteration(monkeypatch):
    table, _ = races(np.random.default_rng(0), places=[1, 2, 2, 4, 5, None, None, None])
    dense = headtohead.fit(table).rankings
    monkeypatch.setattr("headtohead.ratings.estimation.maximum_likelihood.DENSE_LIMIT", 5)
    large = headtohead.fit(table).rankings
    assert large[["ability", "se"]].to_numpy() == pytest.approx(dense[["ability", "se"]], abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "prior"),
    [
        ({}, "auto"),
        ({"entrants": 60, "races": 36, "size": 30}, "auto"),
        pytest.param({"entrants": 60, "races": 30, "size": 6}, "auto", marks=THREE_RACES_EACH),
        ({"entrants": 60, "races": 60, "size": 6, "sd": 1.5}, "auto"),
        ({}, "hierarchical"),
        ({"places": [1, 2, 3, *[None] * 5], "races": 120}, "auto"),
        ({"places": [1, 1, 1, 4, 4, 6, None, None]}, "auto"),
        ({"places": [1, 2, 2, 2, 5], "size": 5, "races": 200}, "auto"),
    ],
)
def test_intervals_cover(shape, prior):
    assert 0.93 <= coverage(150, partial(races, **shape), prior=prior) <= 0.97
