"""Who is assumed to start, and what each player is worth."""

import numpy as np
import pytest

from headtohead.ratings.dynamic import fit_form
from headtohead.settings.model import ModelOptions
from simulated_league import simulated_league, with_keepers, with_margins

OPTIONS = ModelOptions(dynamic=True, margins=True, players=["keeper"])
DAYS, BLANK = 60, -1


def league(by_day, last_day):
    """Every team's keeper 1 is worse than its keeper 0. The last day is still to come."""
    starter = np.tile(np.repeat(np.r_[by_day, last_day], 6), (2, 1))
    starter[1, : -6 * 12] = np.roll(starter[1, : -6 * 12], 6 * 7)
    worse = 1.5 * (starter == 1)
    games, _ = simulated_league(seasons=1, days=DAYS, shift=lambda *_: worse[1] - worse[0])
    games = with_margins(games, np.where(games.date == games.date.max(), np.nan, games.margin))
    return games, starter


def chances(by_day, home, away=BLANK):
    games, starter = league(by_day, BLANK)
    starter[:, -6:] = [[home], [away]]
    return fit_form(with_keepers(games, starter), OPTIONS).forecast.chances[0]


def test_a_starter_who_has_just_returned_is_assumed_and_rated_above_the_backup():
    returned = np.r_[np.tile([0] * 12 + [1] * 6, 3), [1] * 4, 0]
    blank = chances(returned, BLANK)
    np.testing.assert_allclose(chances(returned, 0, 0), blank, atol=1e-12)
    assert np.mean(chances(returned, 1)) < np.mean(blank) - 0.05


def test_players_who_take_turns_are_averaged():
    games, starter = league(np.arange(DAYS - 1) % 5, BLANK)
    starter[1] = starter[0]
    players = fit_form(with_keepers(games, starter), OPTIONS).seasons[2001].players
    assert len(players["player"]) == 60
    np.testing.assert_allclose(players["start_chance"], 0.2)


def test_players_are_rated_against_the_average_starter():
    games, starter = league(np.r_[np.tile([0] * 12 + [1] * 6, 3), [0] * 5], BLANK)
    players = fit_form(with_keepers(games, starter), OPTIONS).seasons[2001].players
    backup = np.array([name.endswith("-1") for name in players["player"]])
    assert [name[:3] for name in players["player"]] == list(players["team"])
    assert players["starts"].sum() == 12 * (DAYS - 1)
    assert players["starts"] @ players["effect"] == pytest.approx(0, abs=1e-6)
    assert players["effect"][backup].mean() < players["effect"][~backup].mean() - 0.3
    np.testing.assert_array_equal(players["start_chance"], ~backup)
