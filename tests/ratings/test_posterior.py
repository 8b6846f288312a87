"""Bayesian fits, against brute-force integration and against known truths."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import expm
from scipy.special import expit

from headtohead.errors import ModelError
from ratings.games import (
    aligned,
    by_team,
    by_term,
    comparisons,
    fit,
    names,
    play,
    schedule,
    season,
    typed,
)


@pytest.mark.parametrize("home_effect", [True, "team"])
def test_agrees_with_importance_sampling_from_the_prior(home_effect):
    games, rng = season(1, teams=4, games=24)[0], np.random.default_rng(0)
    sd = rng.exponential(size=200_000)
    ability, home = rng.normal(size=(4, len(sd))) * sd, rng.normal(size=len(sd))
    homes = home + (home_effect == "team") * rng.normal(size=(4, len(sd))) * rng.exponential(
        0.2, len(sd)
    )
    log_odds = ability[games.first] - ability[games.second] + homes[games.first]
    weights = expit((games.first_wins - games.second_wins)[:, None] * log_odds).prod(axis=0)
    draws = np.vstack([ability - ability.mean(axis=0), homes])
    mean, spread = np.average(draws, 1, weights), np.cov(draws, aweights=weights).diagonal() ** 0.5
    fitted = fit(games, prior="hierarchical", home_effect=home_effect)
    found = np.append(fitted.abilities, aligned(fitted, "home_effect"))
    assert np.abs((found - mean) / spread).max() < 0.1
    np.testing.assert_allclose(aligned(fitted, "se"), spread[:4], rtol=0.07)
    assert fitted.overview["ability_sd"] == pytest.approx(np.average(sd, weights=weights), rel=0.05)
    chance = np.average(expit(ability[0] - ability[1] + homes[0]), weights=weights)
    assert fitted.chances(0, 1, True).win == pytest.approx(chance, abs=0.01)


def test_one_game_is_enough():
    fitted = fit(typed("A>B", at_home=True))
    assert fitted.abilities[0] == pytest.approx(-fitted.abilities[1])
    assert 0.5 < fitted.chances(0, 1, False).win < 0.7
    assert fitted.overview["ability_sd"] == pytest.approx(1, abs=0.02)  # it says nothing of the sd


def test_a_prior_puts_components_on_one_scale():
    fitted = fit(comparisons(list("AC"), list("BD"), [1, 9], [3, 1]), prior=1)
    assert fitted.one_scale
    assert (fitted.overview["components"], fitted.overview["ability_sd"]) == (2, 1)
    assert by_team(fitted, "rank") == {"C": 1, "B": 2, "A": 3, "D": 4}


@pytest.mark.parametrize("options", [{"prior": 100}, {"prior": 0.001}, {"sd_prior_mean": 100}])
def test_extreme_priors_converge(options):
    fitted = fit(typed("A>B B>C A>C C>D D>C", at_home=True), **options)
    assert fitted.overview["converged"]
    assert fitted.rankings["team"][0] == "A"


def test_lopsided_counts_converge():
    fitted = fit(comparisons(list("ABC"), list("BCD"), 1000))
    assert fitted.overview["converged"]
    assert fitted.chances(0, 1, False).win == pytest.approx(0.999, abs=0.001)


def test_each_team_has_a_home_effect_pooled_toward_the_leagues():
    rng = np.random.default_rng(0)
    first, second = schedule(rng, 10, 8000)
    home = np.where(np.arange(10) == 3, 1.2, 0.2)
    games = play(rng, 10, first, second, home[first])
    fitted = fit(games, home_effect="team")
    own, league = aligned(fitted, "home_effect"), fitted.overview["home_effect"]
    np.testing.assert_allclose(own, home, atol=0.25)
    assert by_term(fitted)["T000003:home_effect"] == pytest.approx(own[3])
    assert league == pytest.approx(0.3, abs=0.1)
    gap = fitted.abilities[3] - fitted.abilities[0]
    assert fitted.gap(3, 0, [1, 0, -1])[0] == pytest.approx([gap + own[3], gap, gap - own[0]])


def grid_of_areas(side):
    cells = np.arange(side * side).reshape(side, side)
    return np.append(cells[:-1], cells[:, :-1]), np.append(cells[1:], cells[:, 1:])


def simulated(kind, seed):
    """Games, options and true abilities, with the truth drawn from the model's own prior."""
    rng, teams = np.random.default_rng(seed), 25
    ability, more, options = rng.normal(0, rng.exponential(), teams), {}, {"prior": "hierarchical"}
    if kind == "covariates":
        size = rng.normal(size=teams)
        ability += rng.normal() * size / size.std()
        more["team_data"] = {"team": names(teams), "size": size}
        options["team_covariates"] = "size"
    if kind == "spatial":
        one, other = grid_of_areas(5)
        adjacent = np.zeros((teams, teams))
        adjacent[one, other] = adjacent[other, one] = 1
        root = expm(adjacent / 2)
        ability = root @ rng.normal(size=teams) / np.linalg.norm(root, axis=1)  # an sd of 1
        more["neighbours"], options = (names(teams)[one], names(teams)[other]), {"prior": "spatial"}
    first, second = schedule(rng, teams, 250)
    games = play(rng, teams, first, second, ability[first] - ability[second] + 0.3, **more)
    return games, options, ability - ability.mean()


@pytest.mark.parametrize(
    ("kind", "leagues"),
    [
        ("hierarchical", 50),
        *(
            pytest.param(kind, 500, marks=pytest.mark.slow)
            for kind in ("hierarchical", "covariates", "spatial")
        ),
    ],
)
def test_intervals_cover_the_truth_95_percent_of_the_time(kind, leagues):
    covered = []
    for seed in range(leagues):
        games, options, truth = simulated(kind, seed)
        fitted = fit(games, **options)
        low, high = aligned(fitted, "ability_low"), aligned(fitted, "ability_high")
        covered.append((low < truth) & (truth < high))
    assert 0.93 < np.mean(covered) < 0.97


def two_districts():
    """A 6 x 6 map whose north is far better than its south. Nobody judged area 7."""
    rng, (one, other) = np.random.default_rng(0), grid_of_areas(6)
    ability = np.where(np.arange(36) < 18, 1.5, -1.5)
    first, second = schedule(rng, 36, 3000)
    keep = (first != 7) & (second != 7)
    first, second = first[keep], second[keep]
    won = rng.random(len(first)) < expit(ability[first] - ability[second])
    area = names(36)
    return comparisons(area[first], area[second], won, ~won, neighbours=(area[one], area[other]))


def test_an_unjudged_area_is_estimated_from_its_neighbours():
    fitted = fit(two_districts(), prior="spatial")
    assert len(fitted.teams) == 36
    assert fitted.abilities[7] > 1
    assert aligned(fitted, "se").argmax() == 7
    assert aligned(fitted, "cluster").tolist() == [1] * 18 + [2] * 18


def test_a_map_that_cannot_be_used_is_explained():
    games, area = two_districts(), names(36)
    everyone = np.repeat(area, 36), np.tile(area, 36)
    maps = {
        "needs adjacency": None,
        "none of the areas": (area + "x", area + "y"),
        "too densely connected": everyone,
    }
    for reason, neighbours in maps.items():
        with pytest.raises(ModelError, match=reason):
            fit(replace(games, neighbours=neighbours), prior="spatial")
