"""Small invented files, each of a kind that people really have and that is easily misread."""

from pathlib import Path

import pytest

from headtohead.errors import InputError

CASES = Path(__file__).parent / "cases"
EVEN = "1-1-0 1-1-0 1-1-0"
BY_NUMBER = {"first": 3, "location": 4, "score1": 5, "second": 6, "score2": 8}


def records(games):
    """Wins, losses and ties, in the order of the teams' names."""
    one, other = games.first_wins, games.second_wins
    totals = games.by_team(one, other), games.by_team(other, one), games.by_team(*[games.ties] * 2)
    return " ".join("-".join(f"{n:g}" for n in team) for team in zip(*totals, strict=True))


@pytest.mark.parametrize(
    ("name", "options", "expected", "hosted"),
    [
        ("mirror_one_missing.csv", {}, "2-1-0 1-2-1 1-1-1", 5),
        ("stadium_neutral.csv", {}, "3-1-0 2-2-0 1-3-0", 4),
        ("stadium_neutral.csv", {"stages": "regular"}, "2-1-0 2-2-0 1-2-0", 4),
        ("playoff_in_week.csv", {"stages": "regular"}, EVEN, 3),
        ("stage_words.csv", {"stages": "regular"}, EVEN, 3),
        ("stage_words.csv", {"stages": "post"}, "2-0-0 0-1-0 0-1-0", 2),
        ("seasons_merged.csv", {"season": 2009}, EVEN, 0),
        ("seasons_merged.csv", {"season": "2009/10"}, "0-2-0 2-0-0 1-1-0", 0),
        ("winner_unplayed.csv", {}, EVEN, 3),
        ("status_codes.csv", {}, EVEN, 3),
        ("weight_column.csv", {"columns": {"count": "weight"}}, "11-2-0 5-6-0 2-10-0", 0),
        ("weight_column.csv", {"columns": {"count": ""}}, "2-2-0 2-2-0 2-2-0", 0),
        ("repeated_game_id.csv", {}, EVEN, 3),
        ("dash_is_draw.csv", {}, "1-2-1 1-1-1 1-0-2", 5),
        ("dash_is_draw.csv", {"columns": {"result": "vencedor"}}, "1-2-1 1-1-1 1-0-2", 5),
        ("merged_names.csv", {}, "0-2-0 1-1-0 4-4-0 2-0-0 0-1-0 1-0-0", 0),
        (
            "team1_is_home.csv",
            {"columns": {"home": "Team 1", "away": "Team 2"}},
            "2-1-0 1-2-0 1-1-0",
            4,
        ),
        ("matchup_log.csv", {}, EVEN, 3),
        ("score_array.json", {}, "1-0-1 1-1-0 0-1-1", 0),
        ("games.pgn", {}, "1-1-0 0-1-1 1-0-1", 0),
        ("retired_winner.csv", {}, "5-3-0 4-4-0 2-4-0", 0),
        ("shootout_brackets.csv", {}, "2-0-0 0-2-0 1-1-0", 3),
        ("margin_result.csv", {"columns": {"margin": "result"}}, "1-1-1 2-1-0 0-1-1", 4),
        ("probability_result.csv", {}, "1.7-0.3-0 0.85-1.15-0 0.45-1.55-0", 0),
        ("signed_location.csv", {"columns": BY_NUMBER}, "1-2-0 2-1-0 1-1-0", 3),
        ("years_no_season.csv", {"season_starts": "01-01", "season": 2018}, "1-1-0 2-0-0 0-2-0", 3),
        ("winner_text.csv", {}, "1-2-0 1-1-0 2-1-0", 0),
        ("bout_column.csv", {"columns": {"matchup": "BOUT"}}, "1-0-1 1-1-0 0-2-0 1-0-1", 0),
        ("headerless_ladder.csv", {"columns": {"first": 2, "second": 3, "result": 10}}, EVEN, 0),
        ("counted_19m.csv", {}, "9.5e+06-9.5e+06-0 9.5e+06-9.5e+06-0", 1),
    ],
)
def test_records(selected, name, options, expected, hosted):
    games = selected(CASES / name, **options).comparisons
    assert (records(games), games.at_home.sum()) == (expected, hosted)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("one_two_coding.csv", 'Took "1" as a win for area1; "2" as a win for area2.'),
        ("merged_names.csv", 'Merged "(1) Lee" and "(2) Lee" (--names exact'),
        ("team1_is_home.csv", "No home effect was fitted"),
        ("team1_is_home.csv", '--column "home=Team 1" --column "away=Team 2"'),
        ("repeated_game_id.csv", "line 4, which repeats an earlier game"),
        ("winner_text.csv", "winner=Winner Text"),
    ],
)
def test_the_reading_says_what_it_took(selected, name, words):
    assert words in selected(CASES / name).reading


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("weight_column.csv", '--column "count=weight"'),
        ("margin_result.csv", '--column "margin=result"'),
        ("bout_column.csv", 'Its headers are "EVENT", "BOUT", "OUTCOME", "METHOD", "DETAILS"'),
        ("headerless_ladder.csv", "no header.*by number"),
        ("signed_location.csv", "no header.*by number"),
        ("stray_cell.xlsx", "column CA and row 1,000,000"),
    ],
)
def test_questions_and_refusals(selected, name, message):
    with pytest.raises(InputError, match=message):
        selected(CASES / name)


def test_results_in_the_future(selected):
    fixtures = (CASES / "future_0_0.csv").read_text().replace("2030", "2130")
    assert selected(fixtures).comparisons.played.sum() == 6
    mistyped = fixtures.replace("2025-03-08", "2125-03-08")
    with pytest.raises(InputError, match="line 3: the result is dated 2125-03-08"):
        selected(mistyped)
    assert selected(mistyped, labels={"future": "unplayed"}).comparisons.played.sum() == 5
    as_given = {"future": "played", "0-0": "tie"}
    assert selected(mistyped, labels=as_given).comparisons.played.sum() == 12


def test_real_playoffs_and_overtime(selected, shared):
    results = shared / "data" / "results"
    nfl = selected(results / "football_reference_2024.csv", stages="regular").comparisons
    assert nfl.played.sum() == 32 * 17 / 2
    nhl = selected(results / "hockey_reference_2024.csv", overtime_win=0.5).comparisons
    assert nhl.overtime.sum() == 210 + 4 + 77  # OT, 2OT and SO
