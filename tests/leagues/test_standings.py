from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headtohead.errors import HeadToHeadError
from headtohead.leagues import tiebreakers
from headtohead.leagues.ranking import Ranking
from headtohead.settings.rules import BUILT_IN, TIEBREAKERS, Rules
from league_seasons import league_with, records_of, source_of, table_of

FOOTBALL = {"points": {"win": 3, "tie": 1}}
TWO_DIVISIONS = {"divisions": {"N": ["A", "B", "C"], "S": ["X", "Y", "Z"]}}


def order(games, **rules):
    return "".join(table_of(games, rules).index)


# In each, A and B have the same record, and the step alone puts B first.
@pytest.mark.parametrize(
    ("step", "games"),
    [
        ("head_to_head", "B 1-0 A, A 1-0 X, Y 1-0 B"),
        ("head_to_head_sweep", "B 1-0 A, A 1-0 X, Y 1-0 B"),
        ("beat_all_others", "B 1-0 A, B 1-0 A, A 1-0 B, A 1-0 X, Y 1-0 B"),
        ("head_to_head_balanced", "A 1-0 B, A 0-1 B, B 1-0 A, A 1-0 X, Y 1-0 B"),
        ("head_to_head_goal_difference", "A 1-0 B, B 3-0 A"),
        ("head_to_head_goals_for", "A 1-0 B, B 3-0 A"),
        ("head_to_head_away_goals", "A 2-1 B, B 1-0 A"),
        ("wins", "A 0-0 X, A 0-0 X, X 1-0 Y, B 1-0 Y, Z 1-0 B"),
        ("away_wins", "A 1-0 X, Y 0-1 B"),
        ("regulation_wins", "A 1-0 X OT, B 1-0 Y"),
        ("regulation_and_overtime_wins", "A 1-0 X SO, B 1-0 Y OT"),
        ("fewer_games", "A 1-0 X, A 1-0 X, B 1-0 Y"),
        ("division_record", "A 1-0 X, C 1-0 A, B 1-0 C, Y 1-0 B, Z 1-0 C"),
        ("record_outside_division", "B 1-0 X, C 1-0 B, A 1-0 C, Y 1-0 A, Z 1-0 C"),
        ("late_conference_record", "A 1-0 X, Y 1-0 A, A 1-0 X, Y 1-0 B, B 1-0 X, B 1-0 X"),
        ("common_games", "X 1-0 A, B 1-0 X, A 1-0 Y, Z 1-0 B, X 1-0 Y"),
        ("common_goal_difference", "A 1-0 X, B 2-0 X, A 9-0 Y, B 1-0 Z"),
        ("strength_of_victory", "A 1-0 X, B 1-0 Y, Y 1-0 X"),
        ("strength_of_schedule", "X 1-0 A, Y 1-0 B, Y 1-0 X"),
        ("goal_difference", "A 5-4 X, B 2-0 Y"),
        ("conference_goal_difference", "A 5-4 X, B 2-0 Y"),
        ("goals_for", "A 2-0 X, B 5-4 Y"),
        ("goals_against", "A 5-4 X, B 1-0 Y"),
        ("away_goals", "A 5-0 X, Y 0-1 B"),
        ("league_scoring_rank", "A 2-1 X, B 3-1 Y"),
        ("conference_scoring_rank", "A 2-1 X, B 3-1 Y"),
    ],
)
def test_each_tiebreaker_decides_and_is_named(step, games):
    table = table_of(games, {"tiebreakers": [step], **TWO_DIVISIONS})
    assert table.win_pct["A"] == table.win_pct["B"]
    assert table.division_rank["B"] < table.division_rank["A"]
    assert table.decided_by["B"] == step


def test_every_tiebreaker_in_the_language_is_a_function():
    assert all(callable(getattr(tiebreakers, step)) for step in TIEBREAKERS)


def test_common_games_may_need_to_be_four():
    games = "X 1-0 A, B 1-0 X, A 1-0 Y, Z 1-0 B, X 1-0 Y"
    assert table_of(games, {"tiebreakers": ["four_common_games"]}).decided_by["B"] == "lots"


def test_three_ways_to_go_on_with_a_tie_of_three():
    # Goal difference parts A. Of the other two, C won their game and B scored more.
    games = "A 9-0 C, B 5-4 A, C 1-0 B, C 9-0 X, B 9-8 X, A 1-0 X"
    steps = {"tiebreakers": ["head_to_head", "goal_difference", "goals_for"]}
    assert order(games, **steps) == "ABCX"
    assert order(games, **steps, restart=True) == "ACBX"

    # Now it parts all three at once, which only one_at_a_time does not accept.
    games = games.replace("B 9-8 X", "B 9-6 X")
    assert order(games, **steps, restart=True) == "ABCX"
    assert order(games, **steps, one_at_a_time=["league"]) == "ACBX"


def test_points_overtime_and_zones():
    points = {"win": 3, "overtime_win": 2, "overtime_loss": 1}
    zones = {"champion": 1, "europe": "1-2", "down": "last 1"}
    table = table_of("A 2-1 B OT, B 3-0 C, C 1-0 A SO, A 1-0 B", {"points": points, "zones": zones})
    assert table.points.to_dict() == {"A": 6, "B": 4, "C": 2}
    assert list(table.loc["B", ["wins", "losses", "overtime_losses"]]) == [1, 1, 1]
    assert list(table.zones) == ["champion, europe", "europe", "down"]


def test_a_dated_adjustment_waits_for_its_day():
    rules = {**FOOTBALL, "adjustments": {"2024": {"a": {"2024-01-02": -4}, "B": 1}}}
    games = "A 1-0 B, A 0-0 B, A v B"
    assert table_of(games, rules, date(2024, 1, 1)).points.to_dict() == {"A": 3, "B": 1}
    assert table_of(games, rules).points.to_dict() == {"B": 2, "A": 0}


def test_a_season_outside_the_rules_is_plain_and_counts_as_the_engine_does():
    games = "A 2-1 B, B 0-0 C, C 3-0 A, A 1-0 B, D v A, D 1-0 B | C 1-0 D"
    day = date(2024, 1, 5)
    plain, own = table_of(games, {"seasons": "2025-", **FOOTBALL}, day), table_of(games, {}, day)
    assert set(plain.pop("rules")) == {"plain"}
    assert plain.equals(own[plain.columns].astype(plain.dtypes))


def test_changes_hold_for_their_seasons():
    assert league_with("nfl").rules_in(2019).playoff.byes == 2
    assert league_with("NFL").rules_in(2020).playoff.byes == 1
    assert league_with("nfl").rules_in(2001) is None
    assert league_with({"extends": "nfl", "games": 3}).rules_in(2010).games == 3


def test_a_division_winner_qualifies_ahead_of_a_better_wild_card():
    playoff = {"teams": 3, "per_division": 1, "division_winners_first": True}
    games = "A 1-0 B, A 1-0 X, B 1-0 Y, B 1-0 X, B 1-0 C, C 1-0 Y, C 1-0 X, X 1-0 Y, Y 1-0 Z"
    table = table_of(games, {**TWO_DIVISIONS, "playoff": playoff}).sort_values("seed")
    assert "".join(table.index[:4]) == "AXBC"
    assert list(table.playoffs) == [True] * 3 + [False] * 3


def test_a_round_robin_is_filled_in_home_and_away():
    season = source_of("A 1-0 B, C 0-0 A, B v A", {"round_robin": 2}).as_of(None)
    assert sorted(season.to_come.game_id) == ["A v C", "B v C", "C v B", "g3"]


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.booleans(), st.booleans())
def test_many_endings_rank_as_each_does_alone(seed, restart, singly):
    generator = np.random.default_rng(seed)
    steps = [str(step) for step in generator.permutation(TIEBREAKERS)[:6]]
    levels = ["draft", *["division", "conference", "league"] * singly]
    rules = {"tiebreakers": steps, "restart": restart, "one_at_a_time": levels, "round_robin": 1}
    season = source_of("A v X, B v Y, C v Z", {**rules, **TWO_DIVISIONS}).as_of(None)
    home, away = generator.integers(3, size=(2, 8, len(season.to_come))).astype(float)
    lots = generator.random((8, 6))

    def places(rows):
        return Ranking(records_of(season, home[rows], away[rows]), lots[rows]).place

    together = places(slice(None))
    assert (np.sort(together) == np.arange(1, 7)).all()
    assert (together == np.vstack([places([row]) for row in range(8)])).all()


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_rules_name_each_of_their_teams(name):
    rules = Rules.parse({"extends": name})
    assert {team for teams in rules.divisions.values() for team in teams} <= rules.names.keys()
    assert rules.in_season(2024).name == name


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("nhk", 'no built-in rules "nhk". Did you mean "nhl"'),
        ("ours.toml", "ours.toml: No such file"),
        ({"tiebreakers": ["goal_diff"]}, 'Did you mean "goal_difference"'),
        ({"tiebreakers": ["division_rank"]}, "needs one_at_a_time"),
        ({"points": {"win": 3, "draw": 1}}, '"draw" is not an option'),
        ({"zones": {"Top 4; --": "1-4"}}, "becomes a column"),
        ({"zones": {"top": "4-1"}}, "names no places"),
        ({"zones": {"champion": 1}, "playoff": {"teams": 2}}, "p_champion is already a column"),
        ({"adjustments": {"2024": {"A": -1}}}, "need points"),
        ({**FOOTBALL, "adjustments": {"2024": {"Q": -1}}}, '"Q", which does not play'),
        ({"divisions": {"N": ["A"]}}, '2024, the rules put "B" in no division'),
        ({"divisions": {"N": ["A", "B"], "S": ["B"]}}, '"B" is listed twice'),
        ({**TWO_DIVISIONS, "conferences": {"E": ["N"]}}, '"S" is in no conference'),
        ({"playoff": {"teams": 4, "rounds": [{}, {}, {}]}}, "has 2 rounds, not 3"),
        ({"playoff": {"teams": 4, "per_division": 1}}, "there are none"),
        ({**TWO_DIVISIONS, "playoff": {"teams": 2, "per_division": 2}}, "get 4 places"),
        ({"playoff": {"teams": 2, "lineup": ["A1", "WC1"]}}, "each of WC1, WC2 once"),
        ({"changes": {"2020": {"point": {}}}}, "changes for 2020"),
    ],
)
def test_mistakes_in_the_rules_are_named(rules, message):
    with pytest.raises(HeadToHeadError, match=message):
        table_of("A 1-0 B", rules)
