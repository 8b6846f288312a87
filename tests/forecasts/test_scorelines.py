import numpy as np
import pytest

from headtohead.forecasts.scorelines import Scorelines
from headtohead.leagues.season import LOSS, OVERTIME_LOSS, OVERTIME_WIN, TIE, WIN
from headtohead.ratings.model.likelihoods import ChanceArrays
from league_seasons import source_of

PAST = "A 2-1 B OT, A 1-0 B, B 3-1 A, A 0-5 B, A 1-1 B"


def played(chance, assumed=None, typical=0.7):
    def chances(win):
        return ChanceArrays(*(np.full((40_000, 1), each) for each in (win, 0.0, 1 - win)))

    source = source_of(f"{PAST}, A v B", {"points": {"win": 2, "overtime_loss": 1}})
    scorelines = Scorelines.like(source.past_results(None), chances(typical), add_ties=True)
    generator = np.random.default_rng(0)
    records, weight = scorelines.play(source.as_of(None), chances(chance), assumed or {}, generator)
    home, away = records.draw_scores(slice(None))
    return records.results[:, 0], (home - away)[:, 0], weight


def test_a_typical_game_ends_as_the_leagues_games_do_and_keeps_its_forecast():
    results, margins, _ = played(0.5, typical=0.5)
    shares = [np.mean(np.abs(margins) == size) for size in (0, 1, 2, 5)]
    assert shares == pytest.approx([0.2, 0.4, 0.2, 0.2], abs=0.01)

    results, margins, _ = played(0.7)
    assert np.mean((results < TIE) + (results == TIE) / 2) == pytest.approx(0.7, abs=0.01)
    assert np.mean(results == TIE) == pytest.approx(0.2, abs=0.01)
    assert (np.sign(margins) == np.sign(TIE - results)).all()
    assert set(margins[np.isin(results, [OVERTIME_WIN, OVERTIME_LOSS])]) == {-1, 1}


def test_favourites_win_by_more():
    _, margins, _ = played(0.85)
    assert margins[margins > 0].mean() > 1.3 * -margins[margins < 0].mean()


@pytest.mark.parametrize("result", [WIN, TIE, LOSS])
def test_an_assumed_result_is_weighted_by_its_chance(result):
    free, free_margins, _ = played(0.7)
    results, margins, weight = played(0.7, {0: result})
    same = np.sign(free - TIE) == np.sign(result - TIE)
    assert (np.sign(results - TIE) == np.sign(result - TIE)).all()
    assert weight.mean() == pytest.approx(same.mean(), abs=0.01)
    assert margins.mean() == pytest.approx(free_margins[same].mean(), abs=0.07)
