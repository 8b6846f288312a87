"""Forecasts of real games, against published figures."""

import pytest

import headtohead
from projects import make_project, publish_directly, query

FORM = 'dynamic = true, margins = true, stages = ["regular", "post"]'
BOX_SCORE = ["hits", "home_runs", "walks", "strikeouts"]
FROZEN_FOUR = ["Wisconsin", "Ohio State", "Cornell", "Minnesota"]


def league(folder, source, path, more=f"models.form = {{ {FORM} }}"):
    project = make_project(folder, f"[leagues.real]\nsource = '{source}'\npath = '{path}'\n{more}")
    publish_directly(project)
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


@pytest.mark.slow
def test_form_on_the_nfl(shared, tmp_path):
    models = f"""
        models.basic = {{ {FORM} }}
        models.form = {{ {FORM}, game_covariates = ["rest"], players = ["qb"] }}
    """
    project = league(tmp_path, "nflverse", shared / "data/nflverse", models)
    scores = log_losses(project, seasons="2010-2020")
    assert scores.games["form"] == 2_930
    assert scores.log_loss["basic"] <= 0.626
    assert scores.log_loss["form"] <= 0.6183
    assert scores.margin_error["form"] <= 10.5
    assert scores.margin_error["market"] == pytest.approx(10.196, abs=1e-3)
    assert scores.log_loss["market"] == pytest.approx(0.6093, abs=2e-4)
    assert query(project, "select count(p_home) from marts.predictions") == [(79,)]

    def kansas_city(**options):
        return headtohead.predict("real", "KC", "HOU", at="KC", project=tmp_path, **options).win[0]

    assert kansas_city(players={"HOU": "Stroud"}) == pytest.approx(kansas_city())
    assert kansas_city(players={"HOU": "Davis Mills"}) > kansas_city()
    assumed = "select name from marts.players where (season, team, start_chance) = (2025, 'CIN', 1)"
    assert query(project, assumed) == [("Joe Burrow",)]


@pytest.mark.slow
def test_form_on_the_premier_league(shared, tmp_path):
    form = f'models.form = {{ {FORM}, signals = ["shots", "shots_on_target", "corners"] }}'
    scores = log_losses(
        league(tmp_path, "file", shared / "data/football", form), seasons="2017-2023"
    )
    assert scores.all_games["form"] == 2_660
    assert scores.rps["form"] <= 0.198
    assert scores.rps["market"] == pytest.approx(0.1923, abs=1e-4)


@pytest.mark.slow
def test_form_on_mlb_with_pitchers_and_box_scores(shared, tmp_path):
    more = f"""
        seasons = "2000-2022"
        [leagues.real.models]
        form = {{ {FORM}, players = ["pitcher"], signals = {BOX_SCORE} }}
    """
    project = league(tmp_path, "retrosheet", shared / "data/retrosheet", more)
    assert log_losses(project, seasons="2016-2022").log_loss["form"] <= 0.6740


@pytest.mark.slow
def test_form_on_a_tennis_circuit(shared, tmp_path):
    path = shared / "data/tennis/atp_1991_2017.csv.gz"
    scores = log_losses(
        league(tmp_path, "file", path, "models.form.dynamic = true"), since="2011-08-28"
    )
    assert scores.games["form"] == 189_549
    assert scores.log_loss["form"] <= 0.549


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "path"),
    [("retrosheet", "retrosheet"), ("file", "results/international_football.csv")],
)
def test_form_beats_the_baselines_since_2000(shared, tmp_path, source, path):
    project = league(tmp_path, source, shared / "data" / path)
    assert log_losses(project, since="2000-01-01").log_loss.idxmin() == "form"
