"""A league's model of form, as users meet it: players, draws, earlier days and new results."""

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import headtohead
from headtohead import HeadToHeadError
from headtohead.cli.app import app
from headtohead.ratings.dynamic import walk
from headtohead.ratings.dynamic.kalman import KalmanFilter
from projects import CLUB, make_project, publish_directly, query, tables
from simulated_league import simulated_league, with_keepers, with_margins

FORM = 'models.form = { dynamic = true, margins = true, players = ["keeper"] }\n'
DAY = "2002-03-10"


def simulated_file():
    """Two seasons of 20 days, the last three to come. Each side's backup keeper is far worse."""
    backup = np.random.default_rng(0).random((2, 240)) < 0.15
    games, _ = simulated_league(
        seasons=2, days=20, shift=lambda *_: 2.0 * np.diff(1 * backup.T)[:, 0]
    )
    to_come = np.arange(240) >= 222
    games = with_keepers(with_margins(games, np.where(to_come, np.nan, games.margin)), 1 * backup)
    frame = pd.DataFrame({"season": games.season, "date": games.date.astype(str)} | games.columns)
    frame["home"], frame["away"] = games.teams[games.first], games.teams[games.second]
    frame["home_score"], frame["away_score"] = np.maximum([games.margin, -games.margin], 0)
    frame.loc[to_come, ["home_keeper", "away_keeper"]] = None
    return frame


GAMES = simulated_file()
HOME, AWAY = GAMES.iloc[222][["home", "away"]]


def published(folder, games=GAMES, settings=FORM):
    project = make_project(folder, CLUB + settings, {"club.csv": games.to_csv(index=False)})
    publish_directly(project)
    return project


def blanked_after(day):
    later = ["home_score", "away_score", "home_keeper", "away_keeper"]
    return GAMES.assign(**{column: GAMES[column].where(GAMES.date <= day) for column in later})


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    return published(tmp_path_factory.mktemp("form"))


@pytest.fixture
def games_taken(monkeypatch):
    taken, take = [], KalmanFilter.take

    def counting(beliefs, block):
        taken.extend(range(block.start, block.stop))
        return take(beliefs, block)

    monkeypatch.setattr(KalmanFilter, "take", counting)
    return taken


def command(project, *arguments):
    result = CliRunner().invoke(app, ["-C", str(project.folder), *arguments])
    assert result.exit_code == 0, result.exception
    return result


def home_chance(project, **options):
    return headtohead.predict("club", HOME, AWAY, at=HOME, project=project.folder, **options).win[0]


def test_predict_gives_the_fixture_without_redoing_history_and_says_so(league, games_taken):
    [(chance, margin, low, high)] = query(
        league,
        f"""select p_home, expected_margin, margin_low, margin_high from marts.predictions
        where home = '{HOME}' order by date limit 1""",
    )
    assert home_chance(league) == pytest.approx(chance, abs=1e-12)
    assert len(games_taken) <= 64
    assert low < margin < high
    said = command(league, "predict", "club", HOME, AWAY, "--at", HOME).stderr
    assert f"their game of 2002-03-18.\n{HOME}'s expected margin is {margin:+.1f}" in said
    assert (
        f"where {HOME} has a chance of {chance:.3f}"
        in command(league, "predict", "club", HOME, AWAY).stderr
    )


def test_naming_the_assumed_player_changes_nothing_and_a_backup_costs(league):
    sql = "select player from marts.players where season = 2002 and team = '{}' order by {} desc"
    [(assumed,), *_] = query(league, sql.format(HOME, "start_chance"))
    assert home_chance(league, players={HOME: assumed}) == pytest.approx(home_chance(league))
    for series in ({}, {"pattern": "2-2-1"}):
        usual, backup, unknown = (
            home_chance(league, players={HOME: name}, **series)
            for name in (f"{HOME}-0", f"{HOME}-1", "newcomer")
        )
        assert max(backup, unknown) < usual
    asked = ["predict", "club", AWAY, HOME, "--at", HOME, "--player", f"{HOME}={HOME}-1"]
    rows = json.loads(command(league, *asked, "--format", "json").stdout)
    assert rows[1]["win"] == pytest.approx(home_chance(league, players={HOME: f"{HOME}-1"}))


def test_a_series_with_the_assumed_player_is_the_series_without(league):
    sql = f"select arg_max(player, start_chance) from marts.players where team = '{HOME}'"
    [(assumed,)] = query(league, sql + " and season = 2002")
    with_him = home_chance(league, pattern="2-2-1", players={HOME: assumed})
    assert with_him == pytest.approx(home_chance(league, pattern="2-2-1"), abs=0.01)


def test_mistakes_in_naming_a_player_are_explained(league):
    with pytest.raises(HeadToHeadError, match='no player "T0-0"'):
        home_chance(league, players={HOME: "T0-0"})
    other = next(team for team in GAMES.home if team not in (HOME, AWAY))
    with pytest.raises(HeadToHeadError, match="is not playing"):
        home_chance(league, players={other: "T00-0"})


def test_as_of_a_day_is_a_file_cut_there(league, tmp_path):
    cut = published(tmp_path, blanked_after(DAY))
    for model in ("form", "hierarchical"):
        then = home_chance(league, as_of=DAY, model=model)
        assert then == pytest.approx(home_chance(cut, model=model), abs=1e-9)
        assert then != pytest.approx(home_chance(league, model=model), abs=1e-3)
    for model in ("form", "home"):
        asked = ["show", "club", "--model", model]
        then, whole = (
            pd.DataFrame(json.loads(command(project, *asked, *more, "--format", "json").stdout))
            for project, more in ((league, ["--as-of", DAY]), (cut, []))
        )
        pd.testing.assert_frame_equal(then, whole, check_like=True, check_dtype=False, atol=1e-6)
    then, whole = command(league, "show", "club", "--as-of", DAY), command(cut, "show", "club")
    assert then.stderr.splitlines()[-1] == whole.stderr.splitlines()[-1]


def test_a_weeks_moves_are_its_results_and_not_a_change_of_player(league):
    [(team, change)] = query(
        league,
        """select team, sum(day_change) from marts.rating_history where date >= '2002-03-12'
        group by team order by 2 desc limit 1""",
    )
    assert f"results to 2002-03-17): {team} {change:+.2f}" in command(league, "show", "club").stderr


def test_new_results_extend_the_stored_fit_to_the_same_tables(tmp_path, monkeypatch, games_taken):
    monkeypatch.setattr(walk, "REPLAYED_GAMES", 30)
    published(tmp_path / "extended", blanked_after("2002-03-15"))
    games_taken.clear()
    extended = published(tmp_path / "extended")
    assert min(games_taken) > 120
    assert tables(extended) == tables(published(tmp_path / "scratch"))


def test_a_promoted_clubs_first_game_is_forecast(tmp_path):
    opener = {"season": 2003, "date": "2003-03-01", "home": "Promoted", "away": AWAY}
    project = published(tmp_path, pd.concat([GAMES[:222], pd.DataFrame([opener])]))
    frame = headtohead.predict("club", "Promoted", AWAY, at="Promoted", project=tmp_path)
    assert frame.attrs["season"] == 2003
    assert [(frame.win[0],)] == query(project, "select p_home from marts.predictions")
    assert 0.02 < headtohead.predict("club", "newcomer", AWAY, project=tmp_path).win[0] < 0.98


@pytest.mark.parametrize("settings", ["", FORM])
def test_where_draws_are_common_default_forecasts_give_their_chance(tmp_path, settings):
    goals = {column: GAMES[column] // 4 for column in ("home_score", "away_score")}
    project = published(tmp_path, GAMES.assign(**goals), settings)
    [(share,)] = query(project, "select avg((outcome = 'tie')::integer) from core.games")
    [(forecast,)] = query(project, "select avg(p_tie) from marts.predictions")
    assert forecast == pytest.approx(share, abs=0.08)
    frame = headtohead.predict("club", HOME, AWAY, project=tmp_path)
    assert frame.win.sum() + frame.tie[0] == pytest.approx(1)
    assert frame.tie[0] > 0.02
    assert headtohead.predict("club", HOME, AWAY, model="home", project=tmp_path).tie[0] == 0
