"""Standard errors: the sandwich against statsmodels, and the default's choices."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from headtohead.errors import ModelError
from headtohead.ratings.estimation import maximum_likelihood
from headtohead.ratings.inference import sandwich
from ratings.games import aligned, comparisons, fit, season
from ratings.simulations import votes


@pytest.fixture(scope="module")
def clustered():
    return votes(np.random.default_rng(0), 12, 0.6, judges=20, slope=0.4)[0]


def statsmodels_fit(games, *columns, **keywords):
    teams = np.eye(len(games.teams))
    design = np.column_stack([(teams[games.first] - teams[games.second])[:, 1:], *columns])
    score = games.first_wins + games.ties / 2
    return sm.GLM(score, design, sm.families.Binomial()).fit(tol=1e-12, **keywords)


@pytest.mark.parametrize("cluster", [["prompt"], ["judge"], ["prompt", "judge"]])
def test_robust_is_the_clustered_sandwich(clustered, cluster):
    labels = [getattr(clustered, name).astype(int) for name in cluster]
    signed = [(label, 1) for label in labels] + [(100 * labels[0] + labels[-1], -1)] * len(
        labels[1:]
    )
    variance = 0
    for label, sign in signed:
        count, keywords = len(set(label)), {"groups": label, "use_correction": False}
        theirs = statsmodels_fit(
            clustered, clustered.columns["x"], cov_type="cluster", cov_kwds=keywords
        )
        variance += sign * count / (count - 1) * theirs.bse**2
    ours = fit(clustered, errors="robust", cluster=cluster, game_covariates="x")
    np.testing.assert_allclose(ours.coefficients["se"], np.sqrt(variance), rtol=1e-6)


def test_robust_without_clusters_is_hc0_however_the_games_are_counted():
    games = season(nu=0.5)[0]
    expected = statsmodels_fit(games, games.at_home, cov_type="HC0").bse
    single = fit(games, errors="robust")
    counted = fit(single.model.matchups, errors="robust")
    for fitted in (single, counted):
        np.testing.assert_allclose(fitted.coefficients["se"], expected, rtol=1e-6)


@pytest.mark.parametrize("prior", ["none", "hierarchical"])
@pytest.mark.parametrize("ties", ["davidson", "ordinal", "drop", "random"])
def test_robust_is_near_the_models_errors_where_the_model_is_right(ties, prior):
    games = season(games=4000, nu=0.5)[0]
    robust, plain = (fit(games, ties=ties, prior=prior, errors=e) for e in ("robust", "model"))
    np.testing.assert_allclose(aligned(robust, "se"), aligned(plain, "se"), rtol=0.06)


def test_the_default_is_the_models_without_ties_or_clusters():
    auto, model = fit(season()[0]), fit(season()[0], errors="model")
    assert auto.overview["errors"] == "model"
    np.testing.assert_array_equal(aligned(auto, "se"), aligned(model, "se"))


def test_the_default_is_never_under_the_unclustered_errors_and_says_why(clustered):
    auto, plain = fit(clustered), fit(clustered, cluster="none")
    assert (auto.coefficients["se"] >= plain.coefficients["se"]).all()
    assert aligned(auto, "se").mean() > 1.5 * aligned(plain, "se").mean()
    assert auto.overview["errors"] == "clustered"
    assert "prompt (12 values) and judge (20 values)" in auto.summary()
    assert auto.contrast(1, 0)[1] == pytest.approx(auto.coefficients["se"][0])
    np.testing.assert_allclose(auto.draws(4000).abilities.std(0), aligned(auto, "se"), rtol=0.1)


def test_clusters_may_be_any_column_and_blank_cells_are_independent(clustered):
    codes = clustered.prompt.astype(int)
    bare = replace(clustered, prompt=None, judge=None)
    expected = aligned(fit(clustered, cluster="prompt"), "se")
    for column in (clustered.prompt, codes, codes / 2):
        fitted = fit(replace(bare, columns={"task": column}), cluster="task")
        np.testing.assert_allclose(aligned(fitted, "se"), expected)
    for blank in (np.full(1500, None), np.full(1500, np.nan), np.full(1500, -1)):
        assert fit(replace(bare, prompt=blank)).overview["errors"] == "model"
    with pytest.raises(ModelError, match='no column "judge" to cluster by'):
        fit(bare, cluster="judge")
    with pytest.raises(ModelError, match="the same in every game"):
        fit(replace(bare, prompt=0 * codes), cluster="prompt")


def test_a_few_judges_are_clusters_only_on_request():
    games = votes(np.random.default_rng(0), 0, 0.6, judges=3)[0]
    assert "too few to cluster by judge (3 values)" in fit(games).overview["errors_note"]
    assert fit(games, cluster="judge").overview["errors"] == "clustered"


def test_a_large_fits_clustered_errors_are_near_the_exact_ones(monkeypatch):
    games = votes(np.random.default_rng(0), 30, 0.8, teams=150, games=40_000, slope=0.4)[0]
    exact = fit(games, game_covariates="x")
    for module in (maximum_likelihood, sandwich):
        monkeypatch.setattr(module, "DENSE_LIMIT", 0)
    large = fit(games, game_covariates="x")
    np.testing.assert_allclose(aligned(large, "se"), aligned(exact, "se"), rtol=0.06)
    assert large.coefficients["se"][-1] == pytest.approx(exact.coefficients["se"][-1], rel=0.01)


def test_ties_alone_do_not_make_a_fit_certain():
    assert 0.5 < fit(comparisons(["A"], ["B"], 0, 0, 2)).contrast(0, 1)[1] < 2**0.5


def test_shares_of_a_win_are_counted_and_vary_less_than_whole_wins():
    shares = np.random.default_rng(0).beta(7, 3, 500)
    fitted = fit(comparisons(["A"] * 500, ["B"] * 500, shares, 1 - shares))
    assert fitted.rankings["wins"] == pytest.approx([shares.sum(), 500 - shares.sum()])
    assert fitted.overview["games"] == fitted.residuals["games"][0] == 500
    by_the_delta_method = shares.std() / 500**0.5 / (shares.mean() * (1 - shares.mean()))
    assert fitted.contrast(0, 1)[1] == pytest.approx(by_the_delta_method, rel=0.08)


def test_an_overtime_win_may_be_a_share_and_the_record_stays_real():
    games = comparisons(list("AAB"), list("BBA"), [2, 3, 1], overtime=np.array([0, 1, 0], bool))
    fitted = fit(games, overtime_win="2/3")
    assert fitted.chances(0, 1, 0).win == pytest.approx(4 / 6)
    assert fitted.rankings["wins"].tolist() == [5, 1]
    assert fitted.overview["errors"] == "ties"
    with pytest.raises(ModelError, match="which games went to overtime"):
        fit(replace(games, overtime=None), overtime_win=0.6)
