from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import headtohead
from contests.simulated import coverage, doubles
from headtohead.errors import HeadToHeadError
from projects import make_project, publish_directly

FIRST, SECOND = ["player1", "partner1"], ["player2", "partner2"]


def test_a_side_is_the_sum_of_its_players_as_in_a_glm():
    table, truth = doubles(np.random.default_rng(0), players=8, singles=0.3)
    signs = {
        p: table[FIRST].eq(p).any(axis=1) * 1 - table[SECOND].eq(p).any(axis=1)
        for p in truth.index[1:]
    }
    glm = sm.GLM(table.result == "first", pd.DataFrame(signs), sm.families.Binomial()).fit()
    ours = headtohead.fit(table, prior="none").coefficients
    assert ours.estimate.to_numpy() == pytest.approx(glm.params.to_numpy(), abs=1e-6)
    assert ours.se.to_numpy() == pytest.approx(glm.bse.to_numpy(), abs=1e-5)


def test_the_order_of_partners_and_their_layout_change_nothing():
    table, _ = doubles(np.random.default_rng(1), players=6, games=60)
    cells = {
        "first": table.partner1 + "/" + table.player1,
        "second": table.player2 + "/" + table.partner2,
    }
    ours, theirs = (
        headtohead.fit(table),
        headtohead.fit(pd.DataFrame(cells).assign(result=table.result)),
    )
    pd.testing.assert_frame_equal(ours.rankings, theirs.rankings)
    chance = ours.predict("P000/P001", "p002 / P003")
    assert chance == pytest.approx(1 - ours.predict(("P003", "P002"), ["P001", "P000"]))
    ability = ours.rankings.set_index("team").ability.sort_index().to_numpy()
    assert ours.contrast("P000/P001", "P002/P003").gap == pytest.approx(
        ability[:4] @ [1, 1, -1, -1]
    )
    assert ours.residuals.home.str.contains("/").all()
    with pytest.raises(HeadToHeadError, match="cannot play itself"):
        ours.predict("P000/P001", "P001/P002")


def test_partners_who_never_play_apart_are_not_told_apart():
    table, _ = doubles(np.random.default_rng(0), players=10, games=2000)
    table.loc[:400, FIRST] = ["Ann", "Bo"]
    result = headtohead.fit(table)
    ranked, sd = result.rankings.set_index("team"), result.overview["ability_sd"]
    assert ranked.ability["Ann"] == pytest.approx(ranked.ability["Bo"])
    assert result.contrast("Ann", "Bo").se > 2**0.5 * sd  # and wider for the doubt about the sd
    assert headtohead.fit(table, prior=0.5).contrast("Ann", "Bo").se == pytest.approx(2**0.5 * 0.5)
    assert ranked.se["Ann"] > 2 * ranked.se["P000"]
    assert "Ann/Bo never play apart" in result.headline
    with pytest.raises(HeadToHeadError, match="too few to tell every player"):
        headtohead.fit(table, prior="none")


def test_two_against_one_is_predicted_as_it_went():
    table, _ = doubles(np.random.default_rng(0), players=6, games=600, sd=0.01)
    table.loc[:299, ["partner2", "result"]] = [["", "first"]] * 240 + [["", "second"]] * 60
    assert headtohead.fit(table).predict("P000/P001", "P002") == pytest.approx(0.8, abs=0.07)


@pytest.mark.parametrize("options", [{"ties": "davidson"}, {"dynamic": True}, {"margins": True}])
def test_ties_and_form_recover_the_players(options):
    rng = np.random.default_rng(0)
    table, truth = doubles(rng, players=12, games=900, sd=0.7, singles=0.2)
    lead = np.where(table.pop("result") == "first", 1, -1) * rng.integers(0, 8, len(table))
    table = table.assign(
        score1=10 + lead, score2=10, date=pd.date_range("2020", periods=900, freq="4h")
    )
    assert headtohead.fit(table, **options).rankings.set_index("team").ability.corr(truth) > 0.9


def test_the_posterior_of_2019(shared):
    table = pd.read_csv(shared / "data/tennis/atp_doubles_2000_2019.csv.gz")
    expected = pd.read_csv(shared / "expected/doubles_2019.csv", index_col="player")
    result = headtohead.fit(table[table.date >= "2019"], prior=0.5)
    ours = result.rankings.set_index("team").loc[expected.index]
    assert ((ours.ability - expected["mode"]).abs() / expected.laplace_sd).max() < 1e-4
    assert (ours.se / expected.laplace_sd - 1).abs().max() < 0.07


@pytest.mark.slow
def test_form_beats_the_summed_elo(shared, tmp_path):
    path = shared / "data/tennis/atp_doubles_2000_2019.csv.gz"
    settings = f'[leagues.atp]\nsource = "file"\npath = "{path}"\nmodels.form.dynamic = true\n'
    publish_directly(make_project(tmp_path, settings))
    scores = headtohead.backtest("atp", since="2015-01-01", project=tmp_path).set_index("model")
    print(scores)
    assert scores.log_loss["form"] < min(0.6355, scores.log_loss["elo"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "shape", [{}, {"players": 8, "games": 60}, {"players": 80, "singles": 0.3}]
)
def test_intervals_cover(shape):
    assert 0.93 <= coverage(200, partial(doubles, **shape)) <= 0.97
