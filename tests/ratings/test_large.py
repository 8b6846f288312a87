"""The path for large models, against the exact one on the same games."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from headtohead.ratings.estimation import maximum_likelihood as maximum
from headtohead.ratings.estimation import newton
from headtohead.ratings.inference.large import levels, network
from headtohead.ratings.model import design, priors
from ratings.games import aligned, comparisons, fit, large_season, names


def both_ways(monkeypatch, games, **options):
    monkeypatch.setattr(network, "_ALWAYS_EXACT", 150)
    monkeypatch.setattr(network, "_MOST_EXACT", 0)
    for limit in (0, 10_000):
        monkeypatch.setattr(maximum, "DENSE_LIMIT", limit)
        monkeypatch.setattr(priors, "DENSE_LIMIT", limit)
        yield fit(games, **options)


def assert_close(approximate, exact, mean_error):
    assert approximate.overview["method"] == exact.overview["method"]
    assert approximate.overview["converged"]
    se = aligned(exact, "se")
    assert np.abs((approximate.abilities - exact.abilities) / se).max() < mean_error
    np.testing.assert_allclose(aligned(approximate, "se"), se, rtol=0.02)
    np.testing.assert_allclose(approximate.coefficients["se"], exact.coefficients["se"], rtol=0.02)
    np.testing.assert_allclose(approximate.draws(2000).abilities.std(axis=0), se, rtol=0.1)


SHAPES = ["random", "popular", "leagues", "divisions", "ladder", "islands"]


@pytest.mark.parametrize("shape", SHAPES)
def test_maximum_likelihood(monkeypatch, shape):
    games = large_season(shape, 400, 100_000, at_home=True, nu=0.3)
    assert_close(*both_ways(monkeypatch, games, ties="davidson", prior="none"), 1e-4)


@pytest.mark.parametrize("prior", ["none", 1])
def test_more_clusters_than_can_be_fitted_jointly(monkeypatch, prior):
    for module in (levels, network):
        monkeypatch.setattr(module, "MOST_JOINT", 5)
    games = large_season("divisions", 400, 40_000)
    assert_close(*both_ways(monkeypatch, games, prior=prior), 0.1)


@pytest.mark.parametrize(
    "shape", [SHAPES[0], *(pytest.param(shape, marks=pytest.mark.slow) for shape in SHAPES[1:])]
)
def test_hierarchical(monkeypatch, shape):
    games = large_season(shape, 400, 4000, sd=1, at_home=True)
    assert_close(*both_ways(monkeypatch, games, prior="hierarchical"), 0.1)


@pytest.mark.parametrize(
    "options",
    [
        {"team_covariates": "size", "game_covariates": "rest", "prior": 1},
        {"judge_covariates": "side", "game_covariates": "rest", "prior": "none"},
    ],
)
def test_covariates(monkeypatch, options):
    games, rng = large_season("leagues", 200, 30_000, at_home=True), np.random.default_rng(1)
    rows = len(games.first)
    columns = {"rest": rng.integers(-1, 2, rows) * 1.0, "side": rng.choice(["a", "b"], rows)}
    table = {"team": games.teams, "size": rng.normal(size=200)}
    games = replace(games, columns=columns, team_data=table)
    assert_close(*both_ways(monkeypatch, games, **options), 0.1)


@pytest.mark.parametrize(
    ("at_home", "options"),
    [(False, {"prior": "none"}), (True, {"prior": "none", "ties": "davidson"}), (True, {})],
)
def test_rows_taken_in_blocks_give_the_same_fit(monkeypatch, at_home, options):
    games = large_season("random", 1100, 25_000, at_home=at_home, nu=0.3)
    monkeypatch.setattr(newton, "MANY", 0)
    whole = fit(games, **options)
    expected = whole.abilities, aligned(whole, "se")
    monkeypatch.setattr(design, "_BLOCK", 1)
    monkeypatch.setattr(levels, "_THREADED", 0)
    split = fit(games, **options)
    assert len(list(split.model.problem.design.by_block(lambda *_: None))) > 5
    np.testing.assert_allclose([split.abilities, aligned(split, "se")], expected, atol=1e-7)


@pytest.mark.parametrize(
    "options", [{}, {"team_covariates": "size", "prior": "none"}], ids=["auto", "covariates"]
)
def test_memory_is_not_quadratic_in_teams(options):
    games = large_season("random", 20_000, 100_000)
    games = replace(games, team_data={"team": games.teams, "size": np.arange(20_000.0)})
    tracemalloc.start()
    fitted = fit(games, **options)
    tables = fitted.rankings["se"], fitted.coefficients["se"], fitted.balanced_win_pct
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.isfinite(np.concatenate(tables)).all()
    assert peak < 300e6  # a teams x teams matrix would take 3,200 MB


@pytest.mark.slow
@pytest.mark.parametrize(
    ("teams", "games", "prior"), [(5000, 10**6, "none"), (1600, 16_000, "hierarchical")]
)
@pytest.mark.parametrize("shape", SHAPES)
def test_standard_errors_at_full_size(monkeypatch, shape, teams, games, prior):
    """Prints the table in docs/validation.md."""
    results = large_season(shape, teams, games, sd=0.5 if teams == 5000 else 1, nu=0.3)
    approximate = fit(results, prior=prior)
    for module in (maximum, priors):
        monkeypatch.setattr(module, "DENSE_LIMIT", 10_000)
    errors = approximate.coefficients["se"], aligned(approximate, "se")
    exact = fit(results, prior=prior)
    worst = np.abs(
        np.append(*errors) / np.append(exact.coefficients["se"], aligned(exact, "se")) - 1
    ).max()
    print(f"{shape}, {teams} teams, {exact.overview['method']}: {worst:.1%}")
    assert worst < 0.02


def test_a_long_chain_has_its_known_answer():
    """Every link is independent: a gap of log(wins / losses), of variance 1 / wins + 1 / losses."""
    teams, (wins, losses) = names(1600), np.random.default_rng(0).integers(1, 4, (2, 1599))
    table = fit(comparisons(teams[1:], teams[:-1], wins, losses)).coefficients
    np.testing.assert_allclose(table["estimate"], np.log(wins / losses).cumsum(), atol=1e-5)
    np.testing.assert_allclose(table["se"], np.sqrt((1 / wins + 1 / losses).cumsum()), rtol=0.02)
