"""Intervals and chances against simulated truth, with and without the full covariance."""

import numpy as np
import pytest
from scipy.special import expit

from headtohead.ratings.dynamic import fit_form, walk_forward
from headtohead.settings.model import ModelOptions
from simulated_league import simulated_history, simulated_league, with_margins

SLOW = pytest.mark.slow


def fits(seeds, teams, days, drift, tie_within=0, **options):
    for seed in range(seeds):
        games, _, truth = simulated_history(teams, 1, days, drift, seed=seed)
        games = with_margins(games, games.margin * (np.abs(games.margin) > tie_within))
        fit = fit_form(games, ModelOptions(dynamic=True, **options)).fits[2001]
        if tie_within and "ties" not in options:
            # Halves estimate the log-odds of the mean score, which a band of ties flattens.
            edge = (tie_within / 4) ** (1 / 1.6)
            truth = truth * 4 * expit(edge) * expit(-edge)
        by_team = np.argsort(fit.rankings["team"])
        yield fit, {name: values[by_team] for name, values in fit.rankings.items()}, truth


@pytest.mark.parametrize(
    ("seeds", "teams", "days", "options"),
    [
        pytest.param(25, 32, 17, {}, id="a short season"),
        pytest.param(2, 600, 17, {}, id="a large field"),
        pytest.param(2, 600, 17, {"margins": True}, id="a large field with margins"),
        pytest.param(60, 32, 17, {"margins": True}, id="margins", marks=SLOW),
        pytest.param(150, 10, 9, {}, id="one round", marks=SLOW),
        pytest.param(60, 20, 38, {"tie_within": 3}, id="ties as halves", marks=SLOW),
        pytest.param(60, 20, 38, {"tie_within": 3, "ties": "ordinal"}, id="ties", marks=SLOW),
    ],
)
def test_intervals_cover(seeds, teams, days, options):
    covered = [
        (table["ability_low"] < truth) & (truth < table["ability_high"])
        for _, table, truth in fits(seeds, teams, days, 0.04, **options)
    ]
    assert 0.93 <= np.mean(covered) <= 0.97


@SLOW
def test_ranks_the_best_team_and_the_home_effect_are_calibrated():
    ranks, homes, leaders = [], [], []
    for fit, table, truth in fits(300, 12, 14, 0.04, margins=True):
        rank = (-truth).argsort().argsort() + 1
        ranks.append((table["rank_low"] <= rank) & (rank <= table["rank_high"]))
        homes.append(abs(fit.overview["home_effect"] - 0.3) < 1.96 * fit.overview["home_effect_se"])
        leaders.append([table["p_best"].max(), table["p_best"].argmax() == truth.argmax()])
    said, happened = np.mean(leaders, axis=0)
    assert np.mean(ranks) >= 0.94
    assert 0.92 <= np.mean(homes) <= 0.98
    assert said == pytest.approx(happened, abs=0.06)


@pytest.mark.parametrize("teams", [30, 600])
def test_favourites_win_as_often_as_forecast(teams):
    games, _ = simulated_league(teams=teams, seasons=2, days=6_000 // teams)
    chance = walk_forward(games, ModelOptions(dynamic=True)).chances[0]
    for low, high in ((0, 0.4), (0.4, 0.55), (0.55, 0.7), (0.7, 1)):
        band = (low < chance) & (chance <= high)
        error = games.first_wins[band].mean() - chance[band].mean()
        assert abs(error) < 3 * 0.5 / np.sqrt(band.sum())


@pytest.mark.parametrize("teams", [12, 600])
def test_joint_draws_average_to_the_forecasts_and_share_a_teams_luck(teams):
    games, _ = simulated_league(teams=teams, seasons=1, days=12)
    to_come = games.date > games.date.min() + 7
    games = with_margins(games, np.where(to_come, np.nan, games.margin))
    form = fit_form(games, ModelOptions(dynamic=True, margins=True))
    log_odds, later = form.draw(4_000, np.random.default_rng(0))
    np.testing.assert_allclose(expit(log_odds).mean(axis=0), form.forecast.chances[0], atol=0.015)

    hosts = games.first[to_come]
    together = np.corrcoef(log_odds[:, 0], later.abilities[:, hosts[0]])[0, 1]
    assert together > 0.5
    again = np.flatnonzero(hosts == np.bincount(hosts).argmax())[:2]
    assert np.corrcoef(log_odds[:, again].T)[0, 1] > 0.3
