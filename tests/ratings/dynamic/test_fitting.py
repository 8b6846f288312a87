from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from headtohead.errors import ModelError
from headtohead.ratings.data.subsets import select
from headtohead.ratings.dynamic import fit_form, walk_forward
from headtohead.ratings.methods import fit_model
from headtohead.settings.model import ModelOptions
from simulated_league import log_loss, simulated_league, with_margins

FORM = ModelOptions(dynamic=True, margins=True)


def form_with(**options):
    return ModelOptions(**{"dynamic": True, "margins": True, **options})


@pytest.fixture(scope="module")
def games():
    return simulated_league()[0]


@pytest.fixture(scope="module")
def form(games):
    return fit_form(games, FORM)


@pytest.mark.parametrize(("drift", "carry"), [(0.02, 0.9), (0.08, 0.3)])
def test_rates_are_learnt_from_the_games(drift, carry):
    history, _ = simulated_league(teams=20, seasons=14, days=60, drift=drift, carry=carry)
    rates = fit_form(history, FORM).rates
    assert rates["drift"] == pytest.approx(drift, abs=0.015)
    assert rates["carry"] == pytest.approx(carry, abs=0.12)


def test_margins_bring_forecasts_nearer_the_truth():
    history, log_odds = simulated_league(seasons=8)
    errors = [
        np.mean((walk_forward(history, form_with(margins=margins))[0] - expit(log_odds)) ** 2)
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
    expected = form.rates["carry"] * form.fits[2002].abilities
    np.testing.assert_allclose(form.fits[2003].abilities, expected, atol=1e-9)


def test_a_postponed_game_is_forecast_from_every_result(games):
    margin = games.margin.copy()
    margin[500] = np.nan
    form = fit_form(with_margins(games, margin), FORM)
    today = form.fits[2003].chances(games.first[500], games.second[500], True).win
    assert form.chances[0, 500] == pytest.approx(today, abs=1e-3)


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
        log_loss(history, walk_forward(history, form_with(players=players))[0])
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
    fit = fit_model(select(games, np.arange(5), np.arange(12)), ModelOptions(margins=True))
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
    ],
)
def test_what_cannot_be_fitted_is_explained(games, changes, options, message):
    with pytest.raises(ModelError, match=message):
        fit_form(replace(games, **changes), form_with(**options))


def test_too_many_teams_are_refused():
    crowd, _ = simulated_league(teams=2_100, seasons=1, days=1)
    with pytest.raises(ModelError, match="at most 2,000 teams and players"):
        fit_form(crowd, FORM)
