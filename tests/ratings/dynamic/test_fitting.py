from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from headtohead.errors import ModelError
from headtohead.ratings.data.subsets import select
from headtohead.ratings.dynamic import fit_form, problem, walk_forward
from headtohead.ratings.methods import fit_model
from headtohead.settings.model import ModelOptions
from simulated_league import log_loss, simulated_league, with_keepers, with_margins, with_shots

FORM = ModelOptions(dynamic=True, margins=True)
SHOTS = ("home_shots", "away_shots")


def form_with(**options):
    return ModelOptions(**{"dynamic": True, "margins": True, **options})


@pytest.fixture(scope="module")
def games():
    return simulated_league()[0]


@pytest.fixture(scope="module")
def form(games):
    return fit_form(games, FORM)


@pytest.mark.parametrize(("drift", "carry"), [(0.02, 0.9), (0.08, 0.3)])
def test_hyperparameters_are_learnt_from_the_games(drift, carry):
    history, _ = simulated_league(teams=20, seasons=14, days=60, drift=drift, carry=carry)
    rates = fit_form(history, FORM).hyperparameters
    assert rates["drift"] == pytest.approx(drift, abs=0.015)
    assert rates["carry"] == pytest.approx(carry, abs=0.12)


def test_margins_bring_forecasts_nearer_the_truth():
    history, log_odds = simulated_league(seasons=8)
    errors = [
        np.mean(
            (walk_forward(history, form_with(margins=margins)).chances[0] - expit(log_odds)) ** 2
        )
        for margins in (True, False)
    ]
    assert errors[0] < errors[1] < np.var(expit(log_odds)) / 2


def test_the_unit_of_the_score_does_not_matter(games, form):
    rescaled = fit_form(with_margins(games, games.margin * 1000), FORM)
    np.testing.assert_allclose(rescaled.fits[2003].abilities, form.fits[2003].abilities, atol=1e-6)


@pytest.mark.parametrize("dynamic", [True, False])
def test_the_order_of_the_rows_does_not_matter(games, dynamic):
    shuffled = select(games, np.random.default_rng(1).permutation(len(games.first)))
    one, other = (fit_model(each, form_with(dynamic=dynamic)) for each in (games, shuffled))
    np.testing.assert_allclose(one.abilities, other.abilities, atol=1e-9)


def test_a_mistyped_score_moves_little(games, form):
    margin = games.margin.copy()
    margin[-30] *= 1e6
    moved = fit_form(with_margins(games, margin), FORM).fits[2003].abilities
    assert np.abs(moved - form.fits[2003].abilities).max() < 0.5


def test_history_ends_at_each_seasons_fit(games, form):
    assert list(form.fits) == [2001, 2002, 2003]
    assert len(form.history["team"]) == 2 * len(games.first)
    for season, fit in form.fits.items():
        last = form.history["date"] == games.date[games.season == season].max()
        by_team = np.argsort(fit.rankings["team"])
        for column in ("ability", "se", "ability_low", "ability_high"):
            np.testing.assert_allclose(
                form.history[column][last], fit.rankings[column][by_team], atol=1e-4
            )


def test_a_franchise_is_followed_through_a_change_of_id(games, form):
    def renamed(side):
        return np.where((side == 11) & (games.season == 2003), 12, side)

    moved = replace(
        games,
        teams=np.append(games.teams, "T12"),
        first=renamed(games.first),
        second=renamed(games.second),
    )
    followed = fit_form(replace(moved, franchises={"T11": "T12"}), FORM).fits[2003]

    assert list(followed.teams[-2:]) == ["T10", "T12"]
    np.testing.assert_allclose(followed.abilities, form.fits[2003].abilities, atol=1e-6)
    unfollowed = fit_form(moved, FORM).fits[2003]
    assert np.abs(unfollowed.abilities - followed.abilities).max() > 1e-3


def test_a_season_not_yet_begun_starts_from_regressed_abilities(games):
    ahead = with_margins(games, np.where(games.season == 2003, np.nan, games.margin))
    form = fit_form(ahead, FORM)
    expected = form.hyperparameters["carry"] * form.fits[2002].abilities
    np.testing.assert_allclose(form.fits[2003].abilities, expected, atol=1e-9)


def test_a_postponed_game_is_forecast_from_every_result(games):
    margin = games.margin.copy()
    margin[500] = np.nan
    form = fit_form(with_margins(games, margin), FORM)
    today = form.fits[2003].chances(games.first[500], games.second[500], True).win
    assert form.fixtures == [500]
    assert form.forecast.chances[0, 0] == pytest.approx(today, abs=2e-3)


def test_a_game_covariate_is_estimated_in_its_own_units():
    rest = np.random.default_rng(2).integers(-5, 6, 12 // 2 * 40 * 8) * 24.0
    history, _ = simulated_league(seasons=8, shift=lambda *_: 0.005 * rest)
    options = form_with(game_covariates=["rest"])
    found = fit_model(replace(history, columns={"rest": rest}), options).coefficients
    estimates = dict(zip(found["term"], found["estimate"], strict=True))
    assert estimates["rest"] == pytest.approx(0.005, abs=0.0012)
    assert estimates["home_effect"] == pytest.approx(0.3, abs=0.12)


def test_named_players_improve_forecasts():
    luck = np.random.default_rng(3)
    skill, starter = luck.normal(0, 0.8, (12, 3)), luck.integers(3, size=(2, 6 * 40 * 4))
    history, _ = simulated_league(
        seasons=4, shift=lambda home, away: skill[home, starter[0]] - skill[away, starter[1]]
    )
    names = (3 * np.array([history.first, history.second]) + starter).astype(str).astype(object)
    names[0, ::50] = None
    history = replace(history, columns={"home_keeper": names[0], "away_keeper": names[1]})
    with_them, without = (
        log_loss(history, walk_forward(history, form_with(players=players)).chances[0])
        for players in (["keeper"], [])
    )
    assert with_them < without - 0.02


@pytest.mark.parametrize("ties", ["davidson", "ordinal"])
def test_a_model_of_ties_forecasts_their_share(games, ties):
    drawn = with_margins(games, np.where(np.abs(games.margin) <= 2, 0, games.margin))
    fit = fit_model(drawn, form_with(ties=ties))
    forecast = fit.chances(drawn.first, drawn.second, True).tie.mean()
    assert forecast == pytest.approx(drawn.ties.mean(), abs=0.04)


def test_margins_alone_need_no_dates_and_follow_least_squares():
    season, _ = simulated_league(seasons=1, drift=0)
    undated = replace(season, date=None, known_on=None, season=None)
    fit = fit_model(undated, ModelOptions(margins=True))
    assert fit.overview["method"] == "margins"
    design = np.c_[np.eye(12)[season.first] - np.eye(12)[season.second], season.at_home]
    damped = np.sign(season.margin) * np.abs(season.margin) ** 0.6
    assert np.corrcoef(fit.abilities, np.linalg.lstsq(design, damped)[0][:12])[0, 1] > 0.999


def test_margins_alone_rate_a_team_with_no_games_by_the_prior(games):
    rows = np.flatnonzero(np.maximum(games.first, games.second) < 10)[:40]
    fit = fit_model(select(games, rows, np.arange(12)), ModelOptions(margins=True))
    idle = fit.rankings["wins"] + fit.rankings["losses"] == 0
    assert idle.sum() == 2
    assert fit.rankings["ability"][idle] == pytest.approx(0, abs=1e-9)
    assert fit.rankings["se"][idle].min() > fit.rankings["se"][~idle].max()


def test_one_game_is_enough(games):
    fit = fit_model(select(games, np.array([0])), FORM)
    assert np.sign(fit.gap(*np.argsort(np.argsort([games.first[0], games.second[0]])), 0)[0]) == (
        np.sign(games.margin[0])
    )


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"date": None}, {}, "needs a date for every game"),
        ({"season": np.arange(720) % 2}, {}, "season 1 on 2001-03-01 comes before one of season 0"),
        ({"margin": None}, {}, "needs both sides' scores"),
        ({}, {"prior": "firth"}, 'cannot be combined with prior = "firth"'),
        ({}, {"players": ["qb"]}, 'needs the column "home_qb"'),
        ({}, {"signals": ["shots"]}, 'signals = "shots" needs the column "home_shots"'),
        ({"columns": dict.fromkeys(SHOTS, np.full(720, "x"))}, {"signals": "shots"}, "a number"),
        ({"columns": dict.fromkeys(SHOTS, np.full(720, np.inf))}, {"signals": "shots"}, "infinite"),
        ({"columns": {"x": np.arange(720) * 1e-200}}, {"game_covariates": "x"}, 'covariate "x"'),
    ],
)
def test_what_cannot_be_fitted_is_explained(games, changes, options, message):
    with pytest.raises(ModelError, match=message):
        fit_form(replace(games, **changes), form_with(**options))


def test_a_signal_brings_forecasts_nearer_the_truth_even_where_some_games_lack_it():
    history, log_odds = simulated_league(seasons=6)
    history = with_shots(history, log_odds)
    history.columns["home_shots"][::5] = np.nan
    with_it, without = (
        np.mean((walk_forward(history, form_with(signals=s)).chances[0] - expit(log_odds)) ** 2)
        for s in (["shots"], [])
    )
    assert with_it < 0.8 * without


@pytest.mark.slow
def test_a_signal_of_style_alone_does_no_harm():
    history, _ = simulated_league(seasons=6)
    style = np.random.default_rng(4).normal(0, 1, 12)
    history = with_shots(history, style[history.first] - style[history.second], noise=0.3)
    with_it, without = (
        log_loss(history, walk_forward(history, form_with(signals=s)).chances[0])
        for s in (["shots"], [])
    )
    assert with_it < without + 0.004


def test_the_expected_margin_is_in_points_and_its_interval_covers():
    history, log_odds = simulated_league(seasons=6)
    noise = np.random.default_rng(5).normal(0, 13, len(log_odds))
    history = with_margins(history, 7 * log_odds + noise)
    expected, low, high = walk_forward(history, FORM).margins[:, 240:]
    margin = history.margin[240:]
    assert np.polyfit(expected, margin, 1)[0] == pytest.approx(1, abs=0.15)
    assert np.mean((low < margin) & (margin < high)) == pytest.approx(0.95, abs=0.02)


def test_a_change_is_what_that_days_results_did(games, form):
    own = (form.history["team"] == "T03") & (form.history["season"] == 2003)
    moved = np.diff(form.history["ability"][own])
    np.testing.assert_allclose(form.history["change"][own][1:], moved, atol=1e-9)


def test_newcomers_start_as_earlier_newcomers_turned_out():
    """Each season one place is taken by a new club, which is far weaker than the rest."""
    history, _ = simulated_league(seasons=7, shift=lambda h, a: 2.0 * ((a == 11) * 1 - (h == 11)))
    history = with_margins(history, np.where(history.season == 2007, np.nan, history.margin))
    first, second = (
        np.where(side == 11, history.season - 1990, side)
        for side in (history.first, history.second)
    )
    teams = np.array([f"T{team:02}" for team in range(18)], dtype=object)
    fit = fit_form(replace(history, teams=teams, first=first, second=second), FORM).fits[2007]
    assert fit.teams[-1] == "T17"
    assert fit.abilities[-1] < -1


@settings(max_examples=20)
@given(seed=st.integers(0, 10_000), large=st.booleans(), dynamic=st.booleans())
def test_any_ragged_history_gives_finite_answers(seed, large, dynamic):
    """A few games, of which some are unplayed, tied, suspended, or lack a player or a signal."""
    luck = np.random.default_rng(seed)
    few = select(
        simulated_league(days=4)[0], np.sort(luck.choice(72, luck.integers(1, 30), replace=False))
    )
    count = len(few.first)
    margin = few.margin * np.r_[1, luck.choice([1, 1, 0, np.nan], count - 1)]
    few = replace(with_margins(few, margin), known_on=few.date + luck.choice([0, 0, 3, 400], count))
    few = with_shots(few, luck.choice([1, -2, np.nan], count))
    few = with_keepers(few, luck.integers(-1, luck.integers(0, 3), (2, count)))
    ties = luck.choice(["half", "drop", "ordinal"])
    options = form_with(dynamic=dynamic, signals="shots", players=["keeper"] * dynamic, ties=ties)
    with patch.object(problem, "MOST_JOINT_TEAMS", 0 if large else 500):
        form = fit_form(few, options)
        forecasts = [form.forecast, *([walk_forward(few, options)] if dynamic else [])]
    assert set(few.season[few.played > 0]) <= set(form.fits) or not dynamic
    for end in form.seasons.values():
        for table in (end.fit.rankings, end.history, end.players):
            assert np.isfinite(table["se"]).all()
    for forecast in forecasts:
        np.testing.assert_allclose(forecast.chances.sum(axis=0), 1)
    assert np.isfinite(form.draw(2, luck)[0]).all()
