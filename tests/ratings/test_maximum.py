"""Fits without a prior, and the question of whether one exists."""

import subprocess
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog, minimize
from scipy.special import expit

from headtohead.errors import ModelError
from headtohead.ratings.estimation import maximum_likelihood as maximum
from headtohead.ratings.methods import fit_model
from headtohead.settings.model import ModelOptions
from ratings.games import aligned, by_team, by_term, comparisons, fit, large_season, season, typed


def signed_rows(games):
    teams = np.eye(len(games.teams))
    return np.column_stack([teams[games.first] - teams[games.second], games.at_home])


def test_seven_wins_in_ten():
    fitted = fit(comparisons(["A"], ["B"], 7, 3), reference="b")
    assert by_term(fitted) == pytest.approx({"A": np.log(7 / 3)})
    assert by_term(fitted, "se") == pytest.approx({"A": np.sqrt(1 / 7 + 1 / 3)})
    assert fitted.chances(0, 1, False) == pytest.approx((0.7, 0, 0.3))


@pytest.mark.parametrize("solver", ["glm", "dense", "sparse"])
@pytest.mark.parametrize("seed", range(3))
def test_every_solver_agrees_with_statsmodels_on_single_games(solver, seed, monkeypatch):
    if solver == "sparse":
        monkeypatch.setattr(maximum, "DENSE_LIMIT", 0)
    rest = np.random.default_rng(seed).integers(-3, 4, 400).astype(float)
    games = season(seed, columns={"rest": rest})[0]
    fitted = fit_model(games, ModelOptions(game_covariates=("rest",)), with_glm=solver == "glm")
    design = np.column_stack([signed_rows(games)[:, 1:], rest])
    expected = sm.GLM(games.first_wins, design, sm.families.Binomial()).fit(tol=1e-12)
    np.testing.assert_allclose(fitted.coefficients["estimate"], expected.params, atol=1e-6)
    np.testing.assert_allclose(fitted.coefficients["se"], expected.bse, atol=1e-4)


def test_statsmodels_finds_a_seasons_fit_from_zero_by_itself(monkeypatch):
    starts, glm_fit = [], sm.GLM.fit
    expected = fit(season()[0], with_glm=False)

    def recording(self, start, *arguments, **keywords):
        starts.append(start.copy())
        return glm_fit(self, start, *arguments, **keywords)

    monkeypatch.setattr(sm.GLM, "fit", recording)
    monkeypatch.delattr(maximum, "maximise")
    fitted = fit(season()[0])
    assert (fitted.overview["engine"], expected.overview["engine"]) == ("statsmodels", "newton")
    np.testing.assert_array_equal(starts, np.zeros((1, 12)))
    np.testing.assert_allclose(fitted.abilities, expected.abilities, atol=1e-9)


def test_a_fit_without_the_glm_leaves_statsmodels_unloaded():
    script = (
        "import sys; from ratings.games import *;"
        "fit_model(season()[0], ModelOptions(), with_glm=False).summary();"
        "sys.exit('statsmodels' in sys.modules)"
    )
    folder = Path(__file__).parents[1]
    assert subprocess.run([sys.executable, "-c", script], cwd=folder).returncode == 0


@pytest.mark.parametrize("ties", ["half", "drop", "random", "davidson"])
def test_expected_wins_are_the_counted_wins_and_the_record_is_real(ties):
    games = season(nu=0.4)[0]
    fitted = fit(games, ties=ties)
    np.testing.assert_allclose(fitted.expected_wins, fitted.counted_wins, atol=1e-7)
    assert fitted.rankings["wins"].sum() == games.first_wins.sum() + games.second_wins.sum()
    assert fitted.rankings["ties"].sum() == 2 * games.ties.sum()
    assert fitted.overview["games"] == 400 - (ties == "drop") * games.ties.sum()


def test_ways_of_counting_ties():
    games = comparisons(["A"], ["B"], 6, 2, 40)
    assert fit(games, ties="half").chances(0, 1, 0) == pytest.approx((26 / 48, 0, 22 / 48))
    assert fit(games, ties="drop").chances(0, 1, 0) == pytest.approx((0.75, 0, 0.25))
    for ties in ("davidson", "ordinal"):
        assert fit(games, ties=ties).chances(0, 1, 0) == pytest.approx((6 / 48, 40 / 48, 2 / 48))
    coins = [fit(games, ties="random", seed=seed).counted_wins[0] for seed in (1, 1, 2, 3)]
    assert coins[0] == coins[1]
    assert len(set(coins)) > 1
    assert all(wins.is_integer() for wins in coins)


@pytest.mark.parametrize("ties", ["davidson", "ordinal"])
def test_a_model_of_ties_with_none_to_see_is_the_plain_model(ties):
    fitted = fit(season()[0], ties=ties)
    assert fitted.overview["tie_parameter"] == 0
    np.testing.assert_allclose(fitted.abilities, fit(season()[0]).abilities)


def test_components_are_centred_and_ranked_apart():
    fitted = fit(comparisons(list("ACD"), list("BDE"), [1, 3, 2], [3, 1, 1]))
    assert by_team(fitted, "component") == {"C": 1, "D": 1, "E": 1, "B": 2, "A": 2}
    assert by_team(fitted, "rank") == {"C": 1, "D": 2, "E": 3, "B": 1, "A": 2}
    assert by_team(fitted)["B"] == pytest.approx(np.log(3) / 2)
    assert by_team(fitted, "rank_high")["A"] == 2
    assert fitted.balanced_win_pct[:2] == pytest.approx([0.25, 0.75])
    assert set(by_term(fitted)) == {"B", "D", "E"}
    for ask in (fitted.chances, fitted.gap, fitted.draws(5).chances):
        with pytest.raises(ModelError, match="links A to C"):
            ask(0, 2, False)


@pytest.mark.parametrize(
    ("games", "options", "reason"),
    [
        (typed("A>B B>C"), {}, "A never lost to the rest, and C never beat the rest"),
        (typed("A>B B>A C>D D>C A>C"), {}, "A and B never lost"),
        (typed("A>B B>C C>A A>D"), {}, ": D never beat the rest\\."),
        (typed("A>B A<B A>C A<C", at_home=True), {}, "home effect cannot be told"),
        (typed("A>B B>A", at_home=True), {}, "home effect runs off"),
        (typed("A>B B>C C>A A<B", at_home=True), {}, "home effect runs off"),
        (typed("A>B B>A A=C"), {"ties": "drop"}, "no game that counts involves C"),
        (typed("A=B B=C"), {"ties": "davidson"}, "tie parameter runs off"),
        (typed("A>B A=B"), {"ties": "davidson"}, "runs off"),
        (typed("A>B A=B"), {"ties": "ordinal"}, "runs off"),
    ],
)
def test_without_a_maximum_auto_takes_a_prior_and_none_refuses(games, options, reason):
    fitted = fit(games, **options)
    assert fitted.overview["method"] == "hierarchical"
    assert np.abs(fitted.abilities).max() < 2
    with pytest.raises(ModelError, match=reason):
        fit(games, prior="none", **options)


def test_existence_agrees_with_a_linear_program():
    """No maximum: a direction that no result contradicts, beyond moving a component as a whole."""
    outcomes = set()
    for seed in range(120):
        games = season(seed, teams=3 + seed % 3, games=6 + seed % 13)[0]
        rows = signed_rows(games) * (games.first_wins - games.second_wins)[:, None]
        gain = -linprog(-rows.sum(axis=0), -rows, np.zeros(len(rows)), bounds=(-1, 1)).fun
        rank = np.linalg.matrix_rank
        exists = gain < 1e-9 and rank(rows) > rank(rows[:, :-1]) and rows[:, :-1].any(axis=0).all()
        with nullcontext() if exists else pytest.raises(ModelError, match="without a prior"):
            fit(games, prior="none")
        outcomes.add(bool(exists))
    assert outcomes == {True, False}


def test_a_large_fit_notices_a_home_effect_that_it_cannot_tell():
    games = large_season("random", 1200, 150_000, at_home=True)
    hosts, guests = games.first // 2 * 2, games.second // 2 * 2 + 1
    fitted = fit(replace(games, first=hosts, second=guests), standard_errors=False)
    assert "home effect cannot be told" in fitted.estimate.note


def test_firth_maximises_the_penalised_likelihood():
    games = season(3, teams=5, games=14)[0]
    design = signed_rows(games)[:, 1:]

    def loss(parameters):
        win = expit(design @ parameters)
        information = design.T * (win * (1 - win)) @ design
        likelihood = np.log(np.where(games.first_wins, win, 1 - win)).sum()
        return -likelihood - np.linalg.slogdet(information)[1] / 2

    found = fit(games, prior="firth").coefficients["estimate"]
    np.testing.assert_allclose(found, minimize(loss, np.zeros(5)).x, atol=1e-4)
    assert by_term(fit(typed("A>B"), prior="firth")) == pytest.approx({"B": -np.log(3)})


def test_lopsided_counts_still_have_a_maximum():
    fitted = fit(comparisons(list("AB"), list("BC"), [1e6, 1], [1, 1]))
    assert by_term(fitted) == pytest.approx({"B": -np.log(1e6), "C": -np.log(1e6)})
    assert np.isfinite(aligned(fitted, "quasi_se")).all()
