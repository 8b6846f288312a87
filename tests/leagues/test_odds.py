"""Odds from a published warehouse. The rules are read anew each time, so one run serves all."""

import itertools
import random
from collections import Counter
from datetime import date, timedelta
from math import prod

import numpy as np
import pytest
from typer.testing import CliRunner

import headtohead
from headtohead.cli.app import app
from headtohead.modelling.odds import lacks_fixtures
from league_seasons import source_of
from projects import CLUB, built, make_project, publish_directly, query

TEAMS = "ABCDEF"
LEFT = ["AB", "CD", "EF", "BC", "DA", "FC"]
SETTINGS = """
[leagues.club]
source = "file"
path = "club.csv"
models.draws = { ties = "davidson" }
models.form = { dynamic = true, margins = true, players = ["keeper"] }
[leagues.club.rules]
"""
TABLE = """
points = { win = 3, tie = 1 }
tiebreakers = ["head_to_head"]
zones = { champion = "1", down = "last 2" }
"""
PLAYOFF = """
tiebreakers = ["goal_difference", "goals_for"]
playoff = { teams = 3, rounds = [{ pattern = "1-1-1" }, { host = "neutral" }] }
"""


def games():
    chance = random.Random(4)
    pairs = [a + b for a, b in itertools.permutations(TEAMS, 2) if a + b not in LEFT]
    chance.shuffle(pairs)
    played = [(*pair, chance.randrange(3), chance.randrange(3)) for pair in pairs]
    return played, [(*pair, "", "") for pair in LEFT]


def results_file(rows, playoff=()):
    lines = ["date,stage,home,away,home_score,away_score,home_keeper,away_keeper"]
    for number, row in enumerate([*rows, *playoff]):
        stage = "regular" if number < len(rows) else "post"
        keepers = [f"{team}{number % 3}" if row[2] != "" else "" for team in row[:2]]
        day = date(2024, 1, 1) + timedelta(2 * number)
        lines.append(",".join(map(str, [day, stage, *row, *keepers])))
    return "\n".join(lines) + "\n"


def published(folder, rules, rows, playoff=()):
    project = make_project(folder, SETTINGS + rules, {"club.csv": results_file(rows, playoff)})
    publish_directly(project)
    return project


@pytest.fixture(scope="module")
def midway(tmp_path_factory):
    played, left = games()
    return published(tmp_path_factory.mktemp("midway"), TABLE, played + left)


@pytest.fixture(scope="module")
def in_playoff(tmp_path_factory):
    """A is first, and has a bye. C, the third seed, has won its first game at B's."""
    rows = [
        (*pair, *((2, 0) if pair[0] < pair[1] else (0, 1)))
        for pair in itertools.permutations(TEAMS, 2)
    ]
    rows += [("F", "A", 1, 0), ("E", "B", 1, 0), ("D", "C", 1, 0), ("C", "F", 1, 0)]
    playoff = [("B", "C", 0, 1), ("C", "B", "", "")]
    return published(tmp_path_factory.mktemp("playoff"), PLAYOFF, rows, playoff)


def simulate(project, rules, **options):
    project.settings_file.write_text(SETTINGS + rules)
    return headtohead.simulate("club", project=project.folder, **options).set_index("team")


def chances(project, home, away, at, model):
    odds = headtohead.predict("club", home, away, at=at, model=model, project=project.folder)
    return odds.win[0], odds.tie[0], odds.win[1]


def exact_places(project, assumed=None):
    """Every result of every game, and every way for the lots to fall, written out plainly."""
    played = [(h, a, (x > y) - (x < y)) for h, a, x, y in games()[0]]
    options = [
        list(zip((1, 0, -1), chances(project, *pair, pair[0], "draws"), strict=True))
        for pair in LEFT
    ]
    if assumed:
        options[assumed[0]] = [(assumed[1], 1.0)]

    def points(rows, team):
        return sum((0, 1, 3)[1 + (r if team == h else -r)] for h, a, r in rows if team in (h, a))

    places = {team: np.zeros(6) for team in TEAMS}
    for ending in itertools.product(*options):
        rows = played + [(*pair, result) for pair, (result, _) in zip(LEFT, ending, strict=True)]
        total = {team: points(rows, team) for team in TEAMS}
        among = [row for row in rows if total[row[0]] == total[row[1]]]
        key = {team: (total[team], points(among, team)) for team in TEAMS}
        level = Counter(key.values())
        for team in TEAMS:
            ahead = sum(other > key[team] for other in key.values())
            share = prod(chance for _, chance in ending) / level[key[team]]
            places[team][ahead : ahead + level[key[team]]] += share
    return np.array(list(places.values()))


@pytest.mark.parametrize(("assume", "forced"), [((), None), ("D", (1, -1))])
def test_odds_equal_an_exact_enumeration(midway, assume, forced):
    odds = simulate(midway, TABLE, model="draws", draws=60_000, assume=assume).sort_index()
    exact, ours = exact_places(midway, forced), odds.filter(regex="^place_").to_numpy()

    assert (np.abs(ours - exact) <= 4 * np.sqrt(exact * (1 - exact) / 60_000) + 2e-9).all()
    assert (ours == 0).any()
    assert (exact[ours == 0] == 0).all()
    assert odds.p_down.to_numpy() == pytest.approx(ours[:, 4:].sum(axis=1))
    assert odds.p_champion.equals(odds.p_first)


def test_a_model_without_ties_still_draws_them(midway):
    odds = simulate(midway, TABLE, model="home", draws=20_000)
    tie_share = np.mean([x == y for *_, x, y in games()[0]])
    points_a_game = (odds.expected_points - odds.points).sum() / len(LEFT)
    assert 3 - points_a_game == pytest.approx(tie_share, abs=0.04)


def test_games_are_forecast_as_in_the_predictions(midway):
    odds = simulate(midway, "seasons = 2000", draws=40_000)
    expected = odds.wins.astype(float)
    for home, away, p_home, p_away in query(
        midway, "select home, away, p_home, p_away from marts.predictions"
    ):
        expected[home] += p_home
        expected[away] += p_away
    assert odds.expected_wins.to_numpy() == pytest.approx(expected.to_numpy(), abs=0.02)


def test_as_of_equals_a_file_that_was_cut_there(midway, tmp_path):
    played, left = games()
    cut = published(
        tmp_path, TABLE, played[:15] + [(*row[:2], "", "") for row in played[15:]] + left
    )
    day = date(2024, 1, 1) + timedelta(2 * 14)
    earlier, same = simulate(midway, TABLE, as_of=day, draws=500), simulate(cut, TABLE, draws=500)

    assert earlier.drop(columns="name").to_numpy() == pytest.approx(
        same.drop(columns="name").to_numpy(), abs=0.005
    )
    assert headtohead.standings("club", as_of=str(day), project=midway.folder).equals(
        headtohead.standings("club", project=cut.folder)
    )


def test_a_playoff_under_way_keeps_its_results(in_playoff):
    odds = simulate(in_playoff, PLAYOFF, model="home", draws=40_000)
    at_c, at_b = (chances(in_playoff, "B", "C", host, "home")[0] for host in "CB")
    a_beats = {team: chances(in_playoff, "A", team, None, "home")[0] for team in "BC"}
    through = at_c * at_b

    assert odds.p_final["B"] == pytest.approx(through, abs=0.01)
    assert odds.p_champion["A"] == pytest.approx(
        through * a_beats["B"] + (1 - through) * a_beats["C"], abs=0.01
    )
    assert list(odds.loc["A", ["p_playoffs", "p_bye", "p_final"]]) == [1, 1, 1]
    assert list(odds.loc["D", ["p_playoffs", "p_final", "p_champion"]]) == [0, 0, 0]

    odds = simulate(in_playoff, PLAYOFF, model="home", draws=40_000, assume=["B", "A"])
    b_loses_the_final = at_b * a_beats["B"]
    given_a_wins = b_loses_the_final / (b_loses_the_final + (1 - at_b) * a_beats["C"])
    assert odds.p_final["B"] == pytest.approx(given_a_wins, abs=0.01)
    assert odds.p_champion["A"] > 0.999


def test_a_playoff_that_the_rules_do_not_give_has_no_odds(in_playoff):
    odds = simulate(in_playoff, "playoff = { teams = 2 }", draws=100)
    assert odds.p_champion.isna().all()


def test_a_chance_that_never_came_up_is_not_printed_as_impossible(midway):
    simulate(midway, TABLE, draws=1)
    printed = CliRunner().invoke(
        app, ["-C", str(midway.folder), "simulate", "club", "--draws", "1"]
    )
    assert ">99.9%" in printed.stdout
    assert "<0.1%" in printed.stdout


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        (TABLE, {"assume": "Q"}, 'no team "Q"'),
        (TABLE, {"assume": ["A", "B"]}, "in two ways"),
        (TABLE, {"assume": ["E", "E"]}, "E has no further game"),
        (TABLE, {"assume": "nothing=A"}, 'no game "nothing"'),
        ("round_robin = 3", {"assume": ["E", "E"]}, "have no dates"),
        (TABLE, {"as_of": "1 May"}, "YYYY-MM-DD"),
        ("games = 38", {}, "has 38 games a team in 2024, but its source lists 10"),
    ],
)
def test_what_cannot_be_simulated_is_explained(midway, rules, options, message):
    with pytest.raises(headtohead.HeadToHeadError, match=message):
        simulate(midway, rules, **options)


def test_a_run_publishes_the_commands_odds_with_a_column_for_each_zone(midway):
    odds = simulate(midway, TABLE)
    stored = query(midway, "select team, p_champion, p_down, p_playoffs from marts.season_odds")
    assert stored == [(team, row.p_champion, row.p_down, None) for team, row in odds.iterrows()]


def test_the_history_is_the_odds_as_of_each_week(midway):
    rows = "select as_of, list(expected_points order by team) from marts.odds_history"
    history = query(midway, f"{rows} group by as_of order by as_of")
    days = [day for day, _ in history]
    assert days == [date(2024, 1, 7) + timedelta(7 * week) for week in range(6)] + [
        date(2024, 2, 16)
    ]
    for (day, points), draws in (history[2], 2_000), (history[-1], 10_000):
        odds = simulate(midway, TABLE, as_of=day, draws=draws).sort_index()
        assert points == pytest.approx(list(odds.expected_points), abs=0.02)


def test_leverage_is_what_assuming_each_result_gives(midway):
    rows = "select game_id, team, goal, if_home_wins, if_away_wins from marts.leverage"
    leverage = query(midway, f"{rows} where home = 'C' and away = 'D'")
    given = [simulate(midway, TABLE, assume=f"{leverage[0][0]}={team}") for team in "CD"]
    assert len(leverage) == len(TEAMS)
    assert max(abs(home - away) for *_, home, away in leverage) > 0.1
    for _, team, goal, *either in leverage:
        assert either == pytest.approx([odds[f"p_{goal}"][team] for odds in given], abs=0.04)


def test_in_a_playoff_leverage_is_for_the_title(in_playoff):
    rows = "select goal, if_home_wins, if_away_wins from marts.leverage where team = 'B'"
    ((goal, if_c_wins, if_b_wins),) = query(in_playoff, rows)
    assert goal == "champion"
    assert if_c_wins < 1e-6 < if_b_wins


def test_a_new_result_leaves_earlier_weeks_alone_and_a_correction_does_not(tmp_path):
    played, left = games()
    settings = CLUB + "simulate = { draws = 50 }\n[leagues.club.rules]\n"

    def history(rows, rules=TABLE):
        project = make_project(tmp_path, settings + rules, {"club.csv": results_file(rows)})
        with built(project, "club") as build:
            work = "select work from audit.assets where asset = 'marts.odds_history'"
            return build.execute(work).fetchall()[0][0], build.table("marts.odds_history").df()

    _, before = history(played + left)
    played.append((*left.pop(0)[:2], 1, 0))
    work, after = history(played + left)
    assert work == "simulated 0 of 6 weeks"
    assert after[:-6].equals(before[:-6])

    played[15] = (*played[15][:2], 9, 0)
    assert history(played + left)[0] == "simulated 2 of 6 weeks"
    work, after = history(played + left, 'zones = { up = "1-2" }')
    assert "p_down" not in after
    assert after.p_up.sum() == pytest.approx(2 * 7)


def test_a_round_robin_waits_for_its_teams_to_be_known():
    def lacks(games):
        return lacks_fixtures(source_of(games, "premier_league").as_of(None))

    assert lacks("A 1-0 B")
    assert not lacks("A 1-0 B, C 1-0 D, B 1-0 C")


def test_abilities_are_drawn_anew_for_each_season(midway):
    def spread(model):
        odds = simulate(midway, "round_robin = 20", model=model, draws=2_000)
        return (odds.wins_high - odds.wins_low).mean()

    assert spread("hierarchical") > 1.5 * spread("home")


@pytest.mark.parametrize(
    "setting", ["simulate = false", "models.form = { stages = ['post'], prior = 1.0 }"]
)
def test_a_run_goes_on_without_odds_that_are_turned_off_or_cannot_be_made(tmp_path, setting):
    played, left = games()
    files = {"club.csv": results_file(played + left)}
    project = make_project(tmp_path, f"{CLUB}rules = {{}}\n{setting}", files)
    publish_directly(project)
    assert len(query(project, "from marts.standings")) == len(TEAMS)
    assert not query(project, "from marts.season_odds union all by name from marts.leverage")
