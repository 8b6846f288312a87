import numpy as np
import pytest

from headtohead.forecasts.fixtures import fixture_chances
from headtohead.forecasts.seasons import simulate_season
from headtohead.ratings.data.subsets import select
from headtohead.ratings.methods import fit_model
from headtohead.settings.model import ModelOptions
from simulated_league import simulated_league, with_margins


def part_played(played, **options):
    games, _ = simulated_league(seasons=1)
    margin = np.where(np.abs(games.margin) == 1, 0, games.margin)
    games = with_margins(games, np.where(np.arange(len(margin)) < played, margin, np.nan))
    return fit_model(select(games, np.arange(played)), ModelOptions(**options)), games


def by_team(table):
    return {name: values[np.argsort(table["team"])] for name, values in table.items()}


@pytest.mark.parametrize("ties", ["half", "davidson"])
def test_expected_wins_add_up_the_chances_of_the_games_left(ties):
    fit, games = part_played(120, prior=1.0, ties=ties)
    odds = by_team(simulate_season(fit, games, 20_000, seed=0))
    win, _, loss = fixture_chances(fit, games) * (games.played == 0)

    assert odds["expected_wins"] == pytest.approx(odds["wins"] + games.by_team(win, loss), abs=0.1)
    assert set(odds["wins"] + odds["losses"] + odds["ties"] + odds["remaining"]) == {40}
    assert odds["place_chances"].sum(axis=0) == pytest.approx(np.ones(12))
    assert odds["place_chances"].sum(axis=1) == pytest.approx(np.ones(12))


def test_abilities_are_drawn_anew_for_each_season():
    fit, games = part_played(18, prior=1.0)
    odds = simulate_season(fit, games, 5_000, seed=0)
    widest_with_known_abilities = 2 * 1.96 * np.sqrt(37 / 4) + 1
    assert (odds["wins_high"] - odds["wins_low"]).min() > widest_with_known_abilities


def test_a_finished_season_has_its_standings_and_level_teams_share_places():
    fit, games = part_played(240)
    odds = simulate_season(fit, games, 4_000, seed=0)
    lead = odds["wins"] - odds["losses"]
    place = [(lead > own).sum() + ((lead == own).sum() + 1) / 2 for own in lead]

    assert len(set(lead)) < len(lead)
    assert odds["expected_place"] == pytest.approx(place, abs=0.05)
    assert list(odds["wins_low"]) == list(odds["wins"]) == list(odds["wins_high"])
