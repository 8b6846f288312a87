"""A fit that goes on from a checkpoint is the fit from scratch, for less work."""

from dataclasses import replace

import numpy as np
import pytest

from headtohead.ratings.data.subsets import select
from headtohead.ratings.dynamic import fit_form, problem, walk
from headtohead.ratings.dynamic.kalman import KalmanFilter
from headtohead.settings.model import ModelOptions
from simulated_league import simulated_league, with_keepers, with_margins, with_shots

OPTIONS = ModelOptions(dynamic=True, margins=True, players=["keeper"], signals=["shots"])
LIMITS = {
    "joint": {},
    "players apart": {"MOST_JOINT_TEAMS_AND_PLAYERS": 0},
    "all apart": {"MOST_JOINT_TEAMS": 0},
}


@pytest.fixture(params=LIMITS)
def games(request, monkeypatch):
    monkeypatch.setattr(walk, "REPLAYED_GAMES", 30)
    for name, value in LIMITS[request.param].items():
        monkeypatch.setattr(problem, name, value)
    games, log_odds = simulated_league(teams=20, days=20)
    starter = np.random.default_rng(0).integers(2, size=(2, len(log_odds)))
    starter[:, -15:] = 2  # debuts, after the checkpoint
    return with_keepers(with_shots(games, log_odds), starter)


def played_until(games, row):
    return with_margins(games, np.where(np.arange(len(games.first)) < row, games.margin, np.nan))


def games_taken_to_match(games, checkpoints, monkeypatch, options=OPTIONS):
    scratch, taken, take = fit_form(games, options), [], KalmanFilter.take
    with monkeypatch.context() as patch:
        patch.setattr(KalmanFilter, "take", lambda *given: taken.append(given[1]) or take(*given))
        extended = fit_form(games, options, checkpoints)
    for season, end in extended.seasons.items():
        whole = scratch.seasons[season]
        np.testing.assert_equal(
            [end.fit.rankings, end.history, end.players],
            [whole.fit.rankings, whole.history, whole.players],
        )
    np.testing.assert_equal(vars(extended.forecast), vars(scratch.forecast))
    return sum(block.stop - block.start for block in taken)


def test_new_results_extend_the_fit(games, monkeypatch):
    checkpoints = fit_form(played_until(games, 555), OPTIONS).checkpoints
    assert games_taken_to_match(played_until(games, 590), checkpoints, monkeypatch) < 100


def test_a_new_season_extends_it_too(games, monkeypatch):
    checkpoints = fit_form(select(games, np.arange(400)), OPTIONS).checkpoints
    assert games_taken_to_match(played_until(games, 420), checkpoints, monkeypatch) < 90


def test_a_correction_goes_back_only_as_far_as_it_must(games, monkeypatch):
    checkpoints = fit_form(games, OPTIONS).checkpoints
    for row, enough in ((410, range(200, 201)), (10, range(600, 2_000))):
        corrected = with_margins(games, np.where(np.arange(600) == row, 99, games.margin))
        assert games_taken_to_match(corrected, checkpoints, monkeypatch) in enough


@pytest.mark.parametrize("games", ["joint"], indirect=True)
def test_other_names_or_options_start_again(games, monkeypatch):
    checkpoints = fit_form(games, OPTIONS).checkpoints
    renamed = replace(games, teams=games.teams + "x")
    assert games_taken_to_match(renamed, checkpoints, monkeypatch) >= 600
    other = OPTIONS.model_copy(update={"prior": 0.5})
    assert games_taken_to_match(games, checkpoints, monkeypatch, other) >= 600


@pytest.mark.slow
def test_a_short_history_that_is_taken_again_still_matches(monkeypatch):
    games, options = simulated_league(days=8)[0], ModelOptions(dynamic=True)
    checkpoints = []
    for row in range(20, 144, 17):
        games_taken_to_match(played_until(games, row), checkpoints, monkeypatch, options)
        checkpoints = fit_form(played_until(games, row), options, checkpoints).checkpoints
        assert not any(each.settled for each in checkpoints)
