"""A Fit's tables, draws and diagnostics, and what must not change them."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from headtohead.errors import ModelError
from headtohead.ratings.inference.quasi_variances import quasi_variances
from headtohead.ratings.inference.ranks import rank_uncertainty
from ratings.games import aligned, by_team, comparisons, fit, season, typed

tournaments = st.lists(
    st.tuples(st.permutations("ABCDE"), st.sampled_from(">><<=")), min_size=1, max_size=25
).map(lambda games: " ".join(f"{order[0]}{sign}{order[1]}" for order, sign in games))
models = st.fixed_dictionaries(
    {
        "ties": st.sampled_from(["half", "davidson", "ordinal"]),
        "prior": st.sampled_from(["auto", 1]),
    }
)


@given(tournaments, models, st.randoms())
def test_shuffling_swapping_and_renaming_change_nothing(text, options, random):
    rename = dict(zip("ABCDE><=", [*random.sample("VWXYZ", 5), *"<>="], strict=True))
    turned = ["".join(rename[mark] for mark in game[::-1]) for game in text.split()]
    random.shuffle(turned)
    one, other = fit(typed(text), **options), fit(typed(" ".join(turned)), **options)
    for column in ("ability", "se", "quasi_se", "rank"):
        renamed = {rename[team]: value for team, value in by_team(one, column).items()}
        assert renamed == pytest.approx(by_team(other, column), abs=1e-6)


@given(tournaments, models, st.booleans())
def test_no_default_prints_a_diverged_number(text, options, at_home):
    fitted = fit(typed(text, at_home=at_home), **options)
    table = fitted.rankings
    assert fitted.overview["converged"]
    assert np.abs([table["ability"], table["se"], table["quasi_se"]]).max() < 15
    assert (table["rank_low"] <= table["rank"]).all()
    assert (table["rank"] <= table["rank_high"]).all()
    assert "nan" not in fitted.summary()


def test_counted_rows_are_the_same_as_single_games():
    single, counted = fit(typed("A>B B<A B>A A=B")), fit(comparisons(["B"], ["A"], 1, 2, 1))
    assert single.overview == pytest.approx(counted.overview)


def test_being_listed_first_can_be_an_advantage():
    games = season()[0]
    listed = replace(games, sides="listed", at_home=~games.at_home)
    assert fit(listed).overview["home_effect"] is None
    assert fit(listed, home_effect=True).overview == pytest.approx(fit(games).overview)
    with pytest.raises(ModelError, match="which side was at home"):
        fit(replace(listed, sides="unordered"), home_effect=True)


def test_equal_abilities_share_a_rank():
    fitted = fit(typed("A>B A>C B>D C>D"))
    assert by_team(fitted, "rank") == {"A": 1, "B": 2, "C": 2, "D": 4}


def test_mistakes_are_named():
    with pytest.raises(ModelError, match='Did you mean "T000001"'):
        fit(season(teams=2)[0], reference="T00001")
    with pytest.raises(ModelError, match="Every game is a tie"):
        fit(typed("A=B"), ties="drop")


def test_quasi_variances_are_exact_for_independent_errors():
    own = np.array([0.1, 0.2, 0.5, 3.0])
    centre = np.eye(4) - 1 / 4
    np.testing.assert_allclose(quasi_variances(centre @ np.diag(own) @ centre), own, rtol=1e-6)


@pytest.mark.parametrize("options", [{}, {"ties": "ordinal"}, {"home_effect": "team"}])
def test_draws_follow_the_tables(options):
    fitted = fit(season(nu=0.3)[0], prior="hierarchical", **options)
    draws = fitted.draws(20_000, seed=1)
    np.testing.assert_array_equal(fitted.draws(3, 1).abilities, fitted.draws(3, 1).abilities)
    np.testing.assert_allclose(draws.abilities.sum(axis=1), 0, atol=1e-12)
    np.testing.assert_allclose(draws.abilities.std(axis=0), aligned(fitted, "se"), rtol=0.03)
    np.testing.assert_allclose(
        draws.home_effects.mean(0), aligned(fitted, "home_effect"), atol=0.01
    )
    pairings = [0, 4], [1, 2], [1, -1]
    np.testing.assert_allclose(
        np.mean(draws.chances(*pairings), 1), fitted.chances(*pairings), atol=0.005
    )
    ranks = 1 + np.argsort(np.argsort(-draws.abilities))
    np.testing.assert_allclose((ranks == 1).mean(axis=0), aligned(fitted, "p_best"), atol=0.03)
    for column, quantile in (("rank_low", 0.025), ("rank_high", 0.975)):
        np.testing.assert_allclose(np.quantile(ranks, quantile, 0), aligned(fitted, column), atol=1)


def test_maximum_likelihood_forecasts_from_its_estimates_as_they_are():
    fitted = fit(season()[0])
    per_draw = np.array([[0], [2]])
    win = fitted.scenarios(2).chances(per_draw, 1, True).win
    np.testing.assert_allclose(win, fitted.chances(per_draw, 1, True).win)
    assert fitted.gap(0, 1, True)[1] == 0
    assert fitted.draws(50).abilities.std(axis=0).min() > 0.1


@pytest.mark.parametrize(("count", "teams"), [(1000, 30), (1000, 300), (200, 3000)])
def test_rank_intervals_are_the_middle_of_each_teams_places_on_its_scale(count, teams):
    rng = np.random.default_rng(0)
    draws, scale = rng.normal(size=(count, teams)) + rng.normal(size=teams), np.arange(teams) % 3
    found = rank_uncertainty(draws, scale)
    for part in range(3):
        places = np.sort((-draws[:, scale == part]).argsort().argsort() + 1, axis=0)
        expected = places[count // 40], places[-1 - count // 40], (places == 1).mean(axis=0)
        np.testing.assert_array_equal([each[scale == part] for each in found], expected)


@pytest.mark.parametrize("teams", [12, 600])
def test_balanced_win_pct_is_the_mean_chance_against_the_field(teams):
    fitted = fit(season(teams=teams, games=60 * teams)[0])
    chances = expit(fitted.abilities[:, None] - fitted.abilities)
    np.testing.assert_allclose(fitted.balanced_win_pct, (chances.sum(1) - 0.5) / (teams - 1), 1e-3)


@pytest.mark.parametrize("ties", ["half", "davidson"])
def test_residuals_put_the_worst_pairing_first_and_add_up_to_the_deviance(ties):
    games = season(games=3000, nu=0.3)[0]
    jinx = (games.first == 2) & (games.second == 5)
    games = replace(games, first_wins=games.first_wins + 3 * jinx)
    fitted = fit(games, ties=ties)
    table = fitted.residuals
    assert (table["home"][0], table["away"][0]) == ("T000002", "T000005")
    assert table["wins"][0] > table["expected_wins"][0]
    assert np.sum(table["residual"] ** 2) == pytest.approx(fitted.overview["deviance"])


def test_a_contrary_judge_stands_out():
    games = season(games=2000, sd=1.5)[0]
    judge = np.resize(np.array(list("abcdefghij"), object), 2000)
    won = np.where(judge == "g", games.second_wins, games.first_wins)
    fitted = fit(replace(games, first_wins=won, second_wins=1 - won, judge=judge))
    judges = fitted.judges
    assert (judges["judge"][0], judges["games"][0]) == ("g", 200)
    assert judges["agreement"][0] < 0.35 < 0.65 < judges["agreement"][1:].min()
    assert judges["infit"][0] > 1.5
    assert fit(games).judges is None


@pytest.mark.parametrize("prior", ["none", pytest.param("hierarchical", marks=pytest.mark.slow)])
def test_reliability_is_the_squared_correlation_with_the_truth(prior):
    games, truth = season(teams=150, games=4000, sd=0.4)
    fitted = fit(games, prior=prior)
    expected = np.corrcoef(fitted.abilities, truth)[0, 1] ** 2
    assert fitted.overview["reliability"] == pytest.approx(expected, abs=0.08)


def test_standard_errors_can_be_skipped():
    games = season()[0]
    bare = fit(games, standard_errors=False)
    np.testing.assert_array_equal(bare.abilities, fit(games).abilities)
    assert np.isnan(bare.rankings["se"]).all()
    assert bare.overview["home_effect_se"] is None
    assert "nan" not in bare.summary()


def test_the_summary_reads_like_rs():
    lines = [line.split() for line in fit(comparisons(["A"], ["B"], 70, 30)).summary().splitlines()]
    assert ["Estimate", "Std.", "Error", "z", "value", "Pr(>|z|)"] in lines
    assert ["B", "-0.84730", "0.21822", "-3.883", "0.000103", "***"] in lines
    assert ["Null", "deviance:", "16.457", "on", "1", "degrees", "of", "freedom"] in lines
