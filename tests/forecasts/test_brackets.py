from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import binom, norm

from headtohead.errors import HeadToHeadError
from headtohead.forecasts.brackets import Bracket
from headtohead.forecasts.series import match_chances, series_chances
from headtohead.ratings.methods import fit_model
from headtohead.settings.forecasts import BracketSettings, SeriesSettings
from headtohead.settings.model import ModelOptions
from simulated_league import simulated_league

TWO_THREE_TWO = SeriesSettings(pattern="2-3-2").hosted_games


@pytest.fixture(scope="module")
def mle():
    return fit_model(simulated_league(seasons=1)[0], ModelOptions(prior="none"))


@pytest.fixture(scope="module")
def bayes():
    return fit_model(simulated_league(seasons=1, days=8)[0], ModelOptions(prior=1.0))


@given(st.integers(0, 3).flatmap(lambda n: st.tuples(*[st.floats(0, 1)] * (2 * n + 1))))
def test_a_series_adds_up_every_way_to_win_it(chances):
    expected = sum(
        np.prod(np.where(won, chances, 1 - np.array(chances)))
        for won in product([True, False], repeat=len(chances))
        if sum(won) > len(chances) / 2
    )
    assert series_chances([np.array([each]) for each in chances]) == pytest.approx([expected])


def test_a_home_pattern_alternates_from_the_host(mle):
    assert TWO_THREE_TWO == (True, True, False, False, False, True, True)
    home, away = (mle.chances(0, 1, site).win for site in (1, -1))
    expected = sum(binom.pmf(won, 4, home) * binom.sf(3 - won, 3, away) for won in range(5))
    assert match_chances(mle, 0, 1, 1, TWO_THREE_TWO)[0] == pytest.approx(expected)
    assert match_chances(mle, 1, 0, -1, TWO_THREE_TWO)[2] == pytest.approx(expected)


def test_one_draw_of_abilities_holds_for_a_whole_series(bayes):
    best, worst = bayes.abilities.argmax(), bayes.abilities.argmin()
    gaps = norm(*bayes.gap(best, worst, 0)).ppf(np.arange(0.5, 20_000) / 20_000)
    found = match_chances(bayes, best, worst, 0, (True,) * 7)[0]
    assert found == pytest.approx(binom.sf(3, 7, expit(gaps)).mean(), abs=1e-3)
    assert found < binom.sf(3, 7, expit(gaps).mean()) - 0.01


def test_four_teams_by_hand(mle):
    def beats(one, other):
        return mle.chances(one, other, (one == 3) - (other == 3)).win

    _, final, champion = Bracket(np.arange(4), host=3).chances(mle)
    assert final == pytest.approx([beats(0, 3), beats(1, 2), beats(2, 1), beats(3, 0)])
    assert champion[0] == pytest.approx(
        final[0] * (final[1] * beats(0, 1) + final[2] * beats(0, 2))
    )


@pytest.mark.parametrize("size", range(2, 13))
def test_top_seeds_get_the_byes_and_each_round_is_full(mle, size):
    bracket = Bracket(np.arange(size), higher_seed_hosts=True)
    chances = bracket.chances(mle)
    byes = len(bracket.slots) - size
    assert list(chances[1] == 1) == [True] * byes + [False] * (size - byes)
    assert chances[1:].sum(axis=1) == pytest.approx(2 ** np.arange(len(chances) - 1)[::-1])
    assert bracket.rounds[-2:] == ["final", "champion"]


@pytest.mark.parametrize(
    "rules", [{}, {"host": 4}, {"higher_seed_hosts": True, "hosted_games": TWO_THREE_TWO}]
)
def test_simulated_tournaments_agree_with_the_exact_chances(bayes, rules):
    bracket = Bracket(np.array([7, 2, 9, 0, 4, 5]), **rules)
    games = pd.DataFrame(bracket.draws(bayes, 30_000, seed=1))
    series = games[games.game == 1]
    for number, exact in enumerate(bracket.chances(bayes)[2:], start=2):
        winners = series.series_winner[series.round_number == number]
        assert np.bincount(winners, minlength=6) / 30_000 == pytest.approx(exact, abs=0.01)


def test_a_simulated_series_ends_when_it_is_won(mle):
    bracket = Bracket(np.arange(3), higher_seed_hosts=True, hosted_games=TWO_THREE_TWO)
    games = pd.DataFrame(bracket.draws(mle, 200, seed=5))
    series = games.assign(won=games.winner == games.series_winner).groupby(["draw", "round_number"])
    assert set(series.won.sum()) == {4}
    assert series.won.last().all()
    assert (games.host == games.lower_seed).equals(games.game.isin([3, 4, 5]))
    assert games.equals(pd.DataFrame(bracket.draws(mle, 200, seed=5)))
    assert not games.equals(pd.DataFrame(bracket.draws(mle, 200, seed=6)))


def test_too_many_simulated_games_are_refused(mle):
    with pytest.raises(HeadToHeadError, match="the limit is 10,000,000"):
        Bracket(np.arange(12)).draws(mle, 10_000_000, seed=0)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"best_of": 4}, "odd number"),
        ({"best_of": 5, "pattern": "2-3-2"}, "has 7 games"),
        ({"pattern": "HHAAA"}, "not of the form 2-3-2"),
        ({"pattern": "2-3-2"}, "only where the higher seed hosts"),
        ({"host": "A", "higher_seed_hosts": True}, "choose one"),
    ],
)
def test_rules_that_make_no_bracket_are_explained(rules, message):
    with pytest.raises(HeadToHeadError, match=message):
        BracketSettings.parse({"teams": ["A", "B"], **rules})
