from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headtohead.errors import ModelError
from headtohead.forecasts import baselines
from headtohead.forecasts.backtests import BASELINES, model_forecasts
from headtohead.ratings.data.subsets import select
from headtohead.ratings.methods import fit_model
from headtohead.settings.model import ModelOptions
from simulated_league import log_loss, simulated_league, with_keepers, with_margins, with_shots


def forecaster(**options):
    def forecast(games):
        everything = np.ones(len(games.first), dtype=bool)
        win, _, loss = model_forecasts(
            games, ModelOptions(**options), everything, everything
        ).chances
        return win / (win + loss)

    return forecast


QUICK = {
    "form": forecaster(dynamic=True, margins=True),
    "results only": forecaster(dynamic=True, ties="davidson"),
    **BASELINES,
}
REFITTED = {
    "home": forecaster(),
    "bayes": forecaster(prior="hierarchical"),
    "margins": forecaster(margins=True),
}


def assert_blind_to_the_future(forecast, games, today):
    hidden = games.known_on >= today
    other = with_margins(games, np.where(hidden, -3 * games.margin, games.margin))
    before, after = forecast(games), forecast(other)
    np.testing.assert_array_equal(before[games.date <= today], after[games.date <= today])
    assert (before != after)[games.date > today].any()


@pytest.mark.parametrize("name", QUICK)
@settings(max_examples=6)
@given(row=st.integers(0, 400))
def test_changing_later_results_changes_no_earlier_forecast(name, row):
    games, _ = simulated_league(seasons=2)
    suspended = np.arange(len(games.first)) % 7 == 0
    games = replace(games, known_on=games.date + 9 * suspended)
    assert_blind_to_the_future(QUICK[name], games, games.date[row])


@pytest.mark.parametrize("name", REFITTED)
def test_a_refitted_model_is_blind_to_the_future_too(name):
    games, _ = simulated_league(teams=6, seasons=1, days=14)
    games = replace(games, known_on=games.date + 4 * (np.arange(len(games.first)) % 5 == 0))
    assert_blind_to_the_future(REFITTED[name], games, games.date[25])


@pytest.mark.parametrize(("teams", "days", "row"), [(150, 4, 160), (520, 3, 600), (20, 130, 3_500)])
def test_crowded_days_and_long_histories_are_blind_to_the_future(teams, days, row):
    games, _ = simulated_league(teams=teams, seasons=3, days=days)
    assert_blind_to_the_future(QUICK["form"], games, games.date[row])


@pytest.mark.parametrize("name", QUICK)
def test_removing_later_games_changes_no_earlier_forecast(name):
    games, _ = simulated_league()
    early = np.flatnonzero(games.date < games.date[400])
    np.testing.assert_allclose(QUICK[name](select(games, early)), QUICK[name](games)[early], 1e-7)


def test_form_beats_the_baselines_which_beat_the_home_side():
    games, _ = simulated_league(seasons=10)
    loss = {name: log_loss(games, forecast(games)) for name, forecast in QUICK.items()}
    assert loss["form"] < min(loss["elo"], loss["win_pct"])
    assert max(loss["elo"], loss["win_pct"]) < loss["home_wins"] < np.log(2)


@pytest.mark.parametrize("teams", [20, 520])
def test_shuffled_results_score_like_a_coin_with_signals_and_players(teams):
    games, _ = simulated_league(teams=teams, seasons=2, days=3_000 // teams)
    luck = np.random.default_rng(1)
    margin = luck.permutation(games.margin) * luck.choice([-1, 1], len(games.margin))
    games = with_shots(with_margins(games, margin), margin, noise=0.1)  # it tells who won
    games = with_keepers(games, luck.integers(3, size=(2, len(margin))))
    forecast = forecaster(dynamic=True, margins=True, signals=["shots"], players=["keeper"])
    late = games.season == 2002
    loss = log_loss(select(games, np.flatnonzero(late)), forecast(games)[late])
    assert np.log(2) - 0.003 < loss < np.log(2) + 0.02


def test_a_days_later_rounds_do_not_give_its_first_away():
    """A knockout's winners appear again on the same day, and ability has nothing to do with it."""
    luck, rows = np.random.default_rng(2), []
    for day in range(60):
        left = luck.permutation(40)[:32]
        while len(left) > 1:
            rows += [(day, *pair) for pair in left.reshape(-1, 2)]
            left = luck.permutation(left[::2])
    day, first, second = np.array(rows).T
    games, _ = simulated_league(teams=40, seasons=1, days=93)
    date = games.date[0] + 7 * day
    games = replace(games, first=first, second=second, date=date, known_on=date, sides="unordered")
    games = with_margins(replace(games, at_home=~games.at_home), np.ones(len(day)))
    assert log_loss(games, forecaster(dynamic=True)(games)) > np.log(2) - 0.002


def test_a_refitted_model_forecasts_as_its_fit_does():
    games, _ = simulated_league(teams=6, seasons=1, days=6)
    fit = fit_model(select(games, np.arange(12)), ModelOptions(prior="hierarchical"))
    expected = fit.chances(games.first[12:], games.second[12:], True).win
    np.testing.assert_allclose(REFITTED["bayes"](games)[12:], expected)


def test_a_model_learns_only_from_its_own_stages():
    games, _ = simulated_league(seasons=2)
    post = np.arange(len(games.first)) % 240 > 200
    other = with_margins(games, np.where(post, -games.margin, games.margin))
    options = ModelOptions(dynamic=True, margins=True)
    np.testing.assert_array_equal(
        *(model_forecasts(each, options, ~post, post).chances for each in (games, other))
    )


def test_a_model_that_can_never_be_fitted_is_an_error():
    with pytest.raises(ModelError, match="rest"):
        forecaster(game_covariates=["rest"])(simulated_league(seasons=1, days=3)[0])


def test_baselines_by_hand():
    games, _ = simulated_league(teams=2, seasons=1, days=2)
    games = replace(games, first=np.array([0, 0]), second=np.array([1, 1]))
    games = with_margins(games, np.array([1.0, 1.0]))
    home_odds = 11 / 10

    def odds(chances):
        return chances[1] / (1 - chances[1])

    assert odds(baselines.home_wins(games)) == pytest.approx(home_odds)
    assert odds(baselines.win_pct(games)) == pytest.approx(home_odds * (5 / 4) / (4 / 5))
    assert odds(baselines.elo(games)) == pytest.approx(home_odds * 10 ** (20 / 400))
