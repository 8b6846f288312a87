"""Forecasts of real games, against published figures."""

import pytest

import headtohead
from projects import make_project, query, run_cleanly

FORM = 'dynamic = true, margins = true, stages = ["regular", "post"]'
FROZEN_FOUR = ["Wisconsin", "Ohio State", "Cornell", "Minnesota"]


def league(folder, source, path, more=f"models.form = {{ {FORM} }}"):
    project = make_project(folder, f"[leagues.real]\nsource = '{source}'\npath = '{path}'\n{more}")
    run_cleanly(project)
    return project


def log_losses(project, **period):
    return headtohead.backtest("real", project=project.folder, **period).set_index("model")


def test_the_frozen_four_of_deshpandes_lecture(shared, tmp_path):
    league(tmp_path, "file", shared / "data/results/college_hockey_lecture.csv", "")
    options = {"model": "home", "project": tmp_path}
    hosted = headtohead.bracket("real", FROZEN_FOUR, host="Minnesota", **options).round(4)
    seeded = headtohead.bracket("real", FROZEN_FOUR, higher_seed_hosts=True, **options).round(4)
    assert (hosted.final[0], hosted.champion[0], seeded.champion[0]) == (0.8452, 0.7135, 0.7980)
    games = [
        headtohead.predict("real", *FROZEN_FOUR[:2], at=at, **options).win[0].round(4)
        for at in (*FROZEN_FOUR[:2], None)
    ]
    assert games == [0.8595, 0.7667, 0.8176]


def test_form_beats_fivethirtyeight_on_the_nfl(shared, tmp_path):
    models = f"""
        models.basic = {{ {FORM} }}
        models.form = {{ {FORM}, game_covariates = ["rest"], players = ["qb"] }}
    """
    project = league(tmp_path, "nflverse", shared / "data/nflverse", models)
    scores = log_losses(project, seasons="2010-2020")
    assert scores.games["form"] == 2_930
    assert scores.log_loss["basic"] <= 0.626
    assert scores.log_loss["form"] <= 0.619
    assert scores.log_loss["market"] == pytest.approx(0.6093, abs=2e-4)
    assert query(project, "select count(p_home) from marts.predictions") == [(79,)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "path"),
    [("retrosheet", "retrosheet"), ("file", "results/international_football.csv")],
)
def test_form_beats_the_baselines_since_2000(shared, tmp_path, source, path):
    project = league(tmp_path, source, shared / "data" / path)
    assert log_losses(project, since="2000-01-01").log_loss.idxmin() == "form"
