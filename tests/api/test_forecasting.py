"""Forecasts as users get them: from Python, from the commands and from the published tables."""

import json
from datetime import date

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import headtohead
from headtohead import HeadToHeadError
from headtohead.cli.app import app
from projects import CLUB, make_project, publish_directly, query, results

FIXTURES = "2024,2024-09-01,AAA,BBB,,\n2024,2024-09-02,CCC,AAA,,\n2024,2024-09-03,DDD,NEW,,\n"
GAMES = results(games=60, seasons=(2023, 2024)) + FIXTURES
FORM = "models.form = { dynamic = true, margins = true }\n"
FORECASTS = """
simulate = { draws = 500 }
backtest = { seasons = 2024 }
brackets.cup = { teams = ["AAA", "BBB", "CCC"], higher_seed_hosts = true, draws = 50, seed = 3 }
"""


def built(folder, settings="", games=GAMES):
    project = make_project(folder, CLUB + settings, {"club.csv": games})
    publish_directly(project)
    return project


@pytest.fixture(scope="module")
def with_form(tmp_path_factory):
    return built(tmp_path_factory.mktemp("form"), FORM + FORECASTS)


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return built(tmp_path_factory.mktemp("bare"))


def printed(project, *arguments):
    result = CliRunner().invoke(app, ["-C", str(project.folder), *arguments, "--format", "json"])
    assert result.exit_code == 0, result.exception
    return pd.DataFrame(json.loads(result.stdout))


def test_forecasts_use_form_or_else_a_prior(with_form, bare):
    def forecast(project, **options):
        return headtohead.predict("CLUB", "aaa", "bbb", project=project.folder, **options)

    assert forecast(with_form).attrs == {"league": "club", "season": 2024, "model": "form"}
    assert forecast(bare).attrs["model"] == "hierarchical"
    assert abs(forecast(bare).win[0] - 0.5) < abs(forecast(bare, model="home").win[0] - 0.5)


@pytest.mark.parametrize(("model", "season"), [("home", 2024), ("form", 2024), ("form", 2023)])
def test_predict_agrees_with_the_head_to_head_view(with_form, model, season):
    [expected] = query(
        with_form,
        f"""select p_home, p_away, p_neutral from marts.head_to_head
        where (model, season, team, opponent) = ('{model}', {season}, 'BBB', 'CCC')""",
    )
    asked = ["predict", "club", "BBB", "CCC", "--model", model, "--season", str(season)]
    found = [printed(with_form, *asked, *at) for at in (["--at", "BBB"], ["--at", "ccc"], [])]
    assert [frame.win[0] for frame in found] == pytest.approx(expected, abs=1e-3)
    assert list(found[0].columns) == ["team", "win", "tie"]
    assert found[0].win.sum() == pytest.approx(1)


@pytest.mark.parametrize("name", ["with_form", "bare"])
def test_every_game_to_come_is_predicted_even_for_a_new_team(name, request):
    project = request.getfixturevalue(name)
    rows = query(project, "select home, away, p_home, p_away from marts.predictions order by date")
    assert [row[:2] for row in rows] == [("AAA", "BBB"), ("CCC", "AAA"), ("DDD", "NEW")]
    for home, away, *chances in rows:
        asked = headtohead.predict("club", home, away, at=home, project=project.folder)
        assert chances == pytest.approx(list(asked.win), abs=1e-9)


@pytest.mark.parametrize("settings", ["", FORM])
@pytest.mark.parametrize(
    "games",
    [
        results(games=1) + FIXTURES,
        results(games=20, seasons=(2023,)) + FIXTURES,
        results(games=20) + "2024,,AAA,BBB,,\n" * 3,
    ],
    ids=["one result", "a season not begun", "undated fixtures"],
)
def test_thin_seasons_are_predicted(tmp_path, settings, games):
    rows = query(built(tmp_path, settings, games), "select p_home from marts.predictions")
    assert len(rows) == 3
    assert all(0.02 < chance < 0.98 for (chance,) in rows)


def test_unconfigured_forecasts_leave_their_tables_empty(bare):
    for table in ("bracket_odds", "bracket_draws", "season_odds", "backtests", "calibration"):
        assert query(bare, f"from marts.{table}") == []


def test_a_declared_bracket_is_the_commands(with_form):
    asked = ["bracket", "club", "AAA", "BBB", "CCC", "--higher-seed-hosts"]
    odds = printed(with_form, *asked).set_index("team")
    assert list(odds.columns) == ["semifinal", "final", "champion"]
    rows = query(with_form, "select team, round, chance from marts.bracket_odds")
    assert len(rows) == 9
    assert [odds.loc[row[:2]] for row in rows] == pytest.approx([row[2] for row in rows])

    draws = printed(with_form, *asked, "--draws", "50", "--seed", "3")
    stored = query(
        with_form, "select * exclude (league, season, model, bracket) from marts.bracket_draws"
    )
    assert len(stored) == 100
    assert sorted(stored) == sorted(draws.itertuples(index=False, name=None))


def test_a_bracket_that_cannot_be_played_names_itself(tmp_path):
    settings = CLUB + 'brackets.cup.teams = ["AAA", "BBD"]'
    with pytest.raises(HeadToHeadError, match='cup: There is no team "BBD"'):
        publish_directly(make_project(tmp_path, settings, {"club.csv": GAMES}))


def test_season_odds_are_the_commands(with_form):
    odds = printed(with_form, "simulate", "club", "--draws", "500")
    stored = query(with_form, "select expected_wins, place_chances from marts.season_odds")
    assert odds.expected_wins.sum() == pytest.approx(63)
    assert [wins for wins, _ in stored] == pytest.approx(list(odds.expected_wins))
    np.testing.assert_allclose([places for _, places in stored], odds.filter(regex="^place_"))


def test_backtests_are_the_commands(with_form):
    scores = printed(with_form, "backtest", "club", "--seasons", "2024")
    stored = query(with_form, "select * exclude (league, season, baseline) from marts.backtests")
    assert list(scores.model) == ["form", "elo", "home_wins", "win_pct"]
    pd.testing.assert_frame_equal(scores, pd.DataFrame(stored, columns=scores.columns))
    pd.testing.assert_frame_equal(
        scores, printed(with_form, "backtest", "club", "--since", "2024-01-01")
    )
    assert query(with_form, "select distinct sum(games) from marts.calibration group by model") == [
        (60,)
    ]


def test_scores_and_calibration_by_hand(tmp_path):
    games = "date,home,away,home_score,away_score\n" + "".join(
        f"{date(2024, 1, day)},A,B,{score}\n"
        for day, score in enumerate(["1,0", "1,1", "1,0", "0,1"], 1)
    )
    built(tmp_path, games=games)
    winners = np.array([10 / 20, 11 / 21, 10 / 22])  # with 20 phantom games, and without the tie

    scores = headtohead.backtest("club", project=tmp_path).set_index("model").loc["home_wins"]
    expected = [3, -np.log(winners).mean(), np.mean((1 - winners) ** 2), 1.5 / 3]
    tie = np.array([0, 0, 1 / 22, 1 / 23])
    win = np.array([10 / 20, 11 / 21, 11 / 21, 12 / 22]) * (1 - tie)
    rps = np.mean((win - [1, 0, 1, 0]) ** 2 + (1 - win - tie - [0, 0, 0, 1]) ** 2) / 2
    assert list(scores) == pytest.approx([*expected, 4, rps, np.nan], nan_ok=True)
    bins = headtohead.backtest("club", calibration=True, project=tmp_path).set_index("model")
    expected = [0.5, 0.6, 3, np.mean([10 / 20, 11 / 21, 12 / 22]), 2 / 3]
    assert list(bins.loc["home_wins"]) == pytest.approx(expected)


def test_later_results_change_no_earlier_score(tmp_path, with_form):
    changed = results(games=60, seasons=(2023,)) + results(1, 60).partition("\n")[2]
    before, after = (
        headtohead.backtest("club", by_season=True, project=project.folder).set_index("season")
        for project in (with_form, built(tmp_path, FORM, changed))
    )
    pd.testing.assert_frame_equal(before.loc[2023], after.loc[2023], check_exact=True)
    assert not before.loc[2024].equals(after.loc[2024])


@pytest.mark.parametrize(
    ("function", "arguments", "options", "message"),
    [
        ("predict", ["AAB", "CCC"], {}, 'There is no team "AAB". Did you mean "AAA"'),
        ("predict", ["AAA", "aaa"], {}, "cannot play itself"),
        ("predict", ["AAA", "BBB"], {"at": "CCC"}, "CCC is not playing"),
        ("predict", ["AAA", "BBB"], {"pattern": "2-3-2"}, "needs the team that is at home first"),
        ("predict", ["AAA", "BBB"], {"model": "hom"}, 'Did you mean "home"'),
        ("predict", ["AAA", "BBB"], {"season": 1990}, "has no season 1990"),
        ("predict", ["AAA", "BBB"], {"as_of": "1999-01-01"}, "its first is of 2023-04-01"),
        ("predict", ["AAA", "BBB"], {"players": {"AAA": "Ann"}}, "has no `players`"),
        ("bracket", [["AAA"]], {}, "at least two teams"),
        ("simulate", [], {"draws": 0}, "draws"),
        ("backtest", [], {"seasons": "1990-1999"}, "no decided games in that period"),
        ("backtest", [], {"since": "May"}, "YYYY-MM-DD"),
        ("backtest", [], {"seasons": 2024, "since": "2024-01-01"}, "not both"),
    ],
)
def test_mistakes_are_explained(bare, function, arguments, options, message):
    with pytest.raises(HeadToHeadError, match=message):
        getattr(headtohead, function)("club", *arguments, project=bare.folder, **options)
