"""`compare`, `contrast`, and honest figures on real files."""

import io

import numpy as np
import pandas as pd
import pytest

from headtohead import HeadToHeadError, compare, fit


@pytest.fixture(scope="module")
def games():
    rng = np.random.default_rng(0)
    sides = np.array([rng.permutation(list("ABCD"))[:2] for _ in range(300)])
    rest = rng.integers(-3, 4, 300)
    result = np.where(rng.logistic(size=300) < 0.3 + 0.3 * rest, "H", "A")
    return pd.DataFrame({"home": sides[:, 0], "away": sides[:, 1], "result": result, "rest": rest})


def test_a_covariate_that_splits_the_rows_leaves_aic_comparable(games):
    small, large = fit(games), fit(games, game_covariates="rest")
    chances = np.array([large.predict(h, a, h, rest=r) for h, a, _, r in games.to_numpy()])
    by_game = np.log(np.where(games.result == "H", chances, 1 - chances)).sum()
    assert large.overview["log_likelihood"] == pytest.approx(by_game)
    found = compare(small, large)
    assert found.lr == pytest.approx(2 * (by_game - small.overview["log_likelihood"]))
    assert (found.df, found.delta_aic) == pytest.approx((1, 2 - found.lr))
    assert found.p == found.p_adjusted < 0.001
    assert compare(large, small).tolist() == [*found[:-1], -found.delta_aic]


def test_models_that_are_not_nested_have_only_an_aic(games):
    found = compare(fit(games), fit(games, home_effect=False, game_covariates="rest"))
    assert (found.lr, found.p) == (None, None)
    assert found.delta_aic < 0


def test_what_cannot_be_compared(games):
    with pytest.raises(HeadToHeadError, match="the same games"):
        compare(fit(games), fit(games[1:]))
    with pytest.raises(HeadToHeadError, match="maximum-likelihood"):
        compare(fit(games), fit(games, prior=1))


def test_a_contrast_is_the_coefficient_against_that_team(games):
    found = fit(games).contrast("a", "c")
    term = fit(games, reference="C").coefficients.set_index("term").loc["A"]
    assert (found.gap, found.se) == pytest.approx((term.estimate, term.se))
    assert (found.low, found.high) == pytest.approx(
        found.gap + found.se * np.array([-1.96, 1.96]), 1e-3
    )


@pytest.mark.parametrize(("won", "fits"), [(18, False), (11, True)])
def test_a_circle_of_wide_margins_is_said_not_to_fit(won, fits):
    rows = "".join(f"{a},{b},{won},{20 - won}\n" for a, b in ("AB", "BC", "CA"))
    result = fit(io.StringIO("first,second,wins1,wins2\n" + rows))
    assert ("does not fit" not in result.headline) == fits


def test_common_draws_get_a_chance_unless_halves_were_asked_for(games):
    drawn = games.assign(result=games.result.where(games.index % 4 > 0, "D"))
    assert fit(drawn).chances("A", "B").tie == pytest.approx(0.25, abs=0.03)
    assert fit(drawn, ties="half").chances("A", "B").tie == 0


def test_likelihood_ratios_match_r(shared):
    expected = pd.read_csv(shared / "expected/likelihood_ratio_tests.csv", index_col=0)
    schools = shared / "data/covariates/school_preferences.csv"
    baseball = shared / "data/results/baseball_1987.csv"
    nfl = pd.read_csv(shared / "data/nflverse/schedules/games.csv").query("season >= 2015")
    nfl = nfl[["home_team", "away_team", "home_score", "away_score", "spread_line"]]
    pairs = [
        (fit(schools), fit(schools, judge_covariates="ENG")),
        (fit(schools), fit(schools, judge_covariates="SEX")),
        (fit(baseball, home_effect=False), fit(baseball)),
        (fit(nfl), fit(nfl, game_covariates="spread_line")),
    ]
    for pair, (_, row) in zip(pairs, expected.iterrows(), strict=True):
        assert compare(*pair)[row.index].tolist() == pytest.approx(row.tolist(), abs=1e-4)


@pytest.mark.parametrize(
    ("column", "cluster"),
    [
        ("se_hc0", "none"),
        ("se_worker", "worker"),
        ("se_prompt", "prompt"),
        ("se_pair_id", "id"),
        ("se_prompt_and_worker", None),
    ],
)
def test_robust_errors_match_rs_sandwich(shared, column, cluster):
    result = fit(shared / "data/results/llmfao.csv", errors="robust", cluster=cluster)
    expected = pd.read_csv(shared / "expected/llmfao_sandwich.csv", index_col=0)[column]
    found = result.rankings.set_index("team").se
    assert found.to_dict() == pytest.approx(expected.to_dict(), abs=1e-4)


def test_alpacaevals_length_term(shared):
    rows = pd.read_csv(shared / "data/judgements/alpacaeval_battles.csv.gz")
    rows["length"] = (rows.length_a - rows.length_b) / (rows.length_a + rows.length_b)
    rows = rows[["prompt", "model_a", "model_b", "winner", "length"]]
    for errors, tolerance in (("robust", 1e-4), ("auto", 0.005)):
        term = fit(rows, game_covariates="length", errors=errors).coefficients.iloc[-1]
        assert (term.estimate, term.se) == pytest.approx((2.615486, 0.210747), abs=tolerance)


def test_adaptive_essays_agree_with_their_second_judging(shared):
    first, second = (
        fit(shared / "data" / name)
        for name in ("judgements/Bramley2018_1a.csv", "results/essay_judgements.csv")
    )
    assert "earlier results" in first.headline
    assert first.overview["reliability"] < 0.85
    one, other = (result.rankings.set_index("team") for result in (first, second))
    assert (
        (one.ability - other.ability).abs() / np.hypot(one.se, other.se[one.index]) > 1.96
    ).mean() <= 0.1
