"""The whole file is accounted for: evidence is used or asked about, and each answer works."""

import random
from datetime import date, timedelta

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from headtohead.errors import InputError
from headtohead.reader.formats import delimited

SCORES = "home,away,hg,ag"
THREE = ["2024-01-01,P,Q,2,1", "2024-01-02,Q,R,3,0", "2024-01-03,R,P,1,4"]
MIRRORS = ["2024-01-01,Q,P,1,2", "2024-01-02,R,Q,0,3", "2024-01-03,P,R,4,1"]


@pytest.mark.parametrize(
    ("content", "story"),
    [
        (f"{SCORES},on_neutral_ice / P,Q,1,0,yes / P,Q,1,0,no", "P>Q @P>Q"),
        (f"{SCORES},neutral_zone_faceoffs / P,Q,1,0,14", "@P>Q"),
        (f"{SCORES},ground / P,Q,1,0,Neutral / P,Q,1,0,", "P>Q @P>Q"),
        (f"{SCORES},St / P,Q,0,0,FT / P,Q,0,0,PST", "@P=Q @P?Q"),
        (
            f"{SCORES},info / P,Q,0,0,Game postponed (rain) / P,Q,1,0,Postponed from 3 May",
            "@P?Q @P>Q",
        ),
        (f"{SCORES},cancelled / P,Q,0,0,1 / P,Q,0,0,0", "@P?Q @P=Q"),
        (f"{SCORES},home_penalties,away_penalties / P,Q,1,0,4,2 / P,Q,1,1,3,5", "@P>Q @P=Q"),
        (f"{SCORES},home_pens,away_pens / P,Q,1,0,, / P,Q,1,1,3,5", "@P>Q @P<Q"),
        ("winner,loser,result / P,Q,KO / P,Q,No Contest", "P>Q P?Q"),
        (f"{SCORES},state / P,Q,0,0,post / P,Q,0,0,pre", "@P=Q @P?Q"),
        (f"{SCORES},state / P,Q,1,0,TX / P,Q,0,0,NY", "@P>Q @P=Q"),
        ("team,opponent,gf,ga / P,Q,20,10 / Q,P,10,20 / P,R,3,7 / R,P,7,3", "P>Q P<R"),
        ("id,date,team,opponent,result / 1,2024-01-01,P,Q,W / 2,2024-01-01,Q,P,L", "P>Q"),
        ("winner,loser,referee / P,Q,R / Q,R,P / R,P,Q", "P>Q Q>R R>P"),
        ("winner,loser / org/p,org/q / org/q,lab/r", "org/p>org/q org/q>lab/r"),
        ("winner,loser,weight / P,Q,1 / Q,R,1", "P>Q Q>R"),
        ("id,winner,loser / 1,P,Q / 1,Q,P", "P>Q Q>P"),
        ("vote_id,judge,winner,loser / 1,Ann,P,Q / 1,Bo,P,Q", "P>Q P>Q"),
        ("season,game_id,winner,loser / 2023,1,P,Q / 2024,1,Q,P", "P>Q Q>P"),
        ("game_id,winner,loser / ,P,Q / ,Q,P / 1,P,R", "P>Q Q>P P>R"),
        (f"game_id,{SCORES} / 1,P,Q,, / 1,P,Q,2,0", "@P>Q"),
        ("game_id,team,matchup,pts / 1,P,P @ Q,3 / 2,R,R @ P,1 / 1,Q,Q @ P,2", "P>Q"),
        ("Title / game_id,team,result / 1,P,W / game_id,team,result / ,, / 1,Q,L", "P>Q"),
    ],
)
def test_evidence_with_one_meaning_is_used(told, content, story):
    assert told(content) == story


@pytest.mark.parametrize(
    ("content", "question", "answer", "story"),
    [
        (
            f"{SCORES},Lage / " + "P,Q,1,0,aus / " * 3 + "P,Q,0,0,verlegt / " * 3,
            "status=Lage",
            {"columns": {"status": "Lage"}, "labels": {"aus": "played", "verlegt": "unplayed"}},
            "@P>Q @P>Q @P>Q @P?Q @P?Q @P?Q",
        ),
        (
            f"{SCORES} / P,Q,0,0 / P,Q,99,87 / P,Q,80,81",
            "line 2: 0-0 is unlikely",
            {"labels": {"0-0": "unplayed"}},
            "@P?Q @P>Q @P<Q",
        ),
        (
            SCORES + " / P,Q,1,0" * 4 + " / P,Q,0,0" * 5,
            "line 6: 0-0 is unlikely",
            {"labels": {"0-0": "tie"}},
            " ".join(["@P>Q"] * 4 + ["@P=Q"] * 5),
        ),
        (
            "a,b,a_won,b_won / P,Q,0,0 / P,Q,1,0 / P,Q,0,0",
            "neither side won",
            {"labels": {"0-0": "tie"}},
            "P=Q P>Q P=Q",
        ),
        ("score,away,home / 2-1,P,Q", "either side", {"labels": {"1-0": "home"}}, "@Q>P"),
        ("score,away,home / 2-1,P,Q", "1-0=away", {"labels": {"1-0": "away"}}, "@Q<P"),
        (
            f"{SCORES},status / P,Q,0,0,Z9",
            'line 2: "Z9" is not a status',
            {"labels": {"z9": "unplayed"}},
            "@P?Q",
        ),
        (f"{SCORES},status / P,Q,0,0,Z9", "--column status=", {"columns": {"status": ""}}, "@P=Q"),
        (
            f"{SCORES},notes / P,Q,1,0,Abandoned",
            "has a score, but",
            {"labels": {"Abandoned": "played"}},
            "@P>Q",
        ),
        (
            f"{SCORES},notes / P,Q,1,0,Abandoned",
            "or unplayed",
            {"labels": {"Abandoned": "unplayed"}},
            "@P?Q",
        ),
        (
            "winner,loser,z / P,Q,H / P,Q,A",
            "location=z",
            {"columns": {"location": "z"}},
            "@P>Q @Q<P",
        ),
        (
            "winner,loser,wloc / P,Q,H / P,Q,A / P,Q,X",
            "not a location",
            {"labels": {"X": "neutral"}},
            "@P>Q @Q<P P>Q",
        ),
        (
            f"game_id,{SCORES} / 1,P,Q,1,0 / 1,P,Q,2,0",
            "line 3.*also on line 2",
            {"columns": {"game_id": ""}},
            "@P>Q @P>Q",
        ),
        (
            "a,b,winner / P,Q,- / Q,R,Q / P,R,-",
            'line 2: "-" stands',
            {"labels": {"-": "tie"}},
            "P=Q Q>R P=R",
        ),
        (
            "a,b,winner / P,Q, / Q,R,Q / P,R,",
            "nothing is a tie",
            {"labels": {"": "unplayed"}},
            "P?Q Q>R P?R",
        ),
        (
            "winner,loser,wpts,lpts / P,Q,, / Q,R,2,1",
            "line 2: the winner has no",
            {"labels": {"unscored": "played"}},
            "P>Q Q>R",
        ),
        (
            "winner,loser,wpts,lpts / P,Q,, / Q,R,2,1",
            "unscored=unplayed",
            {"labels": {"unscored": "unplayed"}},
            "P?Q Q>R",
        ),
        (
            " / ".join(["date,team1,team2,score1,score2", *THREE, *MIRRORS]),
            "--listed twice",
            {"listed": "twice"},
            "P>Q Q>R R<P",
        ),
        (
            " / ".join([f"date,{SCORES}", *THREE * 2]),
            "--listed twice",
            {"listed": "twice"},
            "@P>Q @Q>R @R<P",
        ),
        (
            " / ".join([f"date,{SCORES}", *THREE * 2]),
            "--listed once",
            {"listed": "once"},
            " ".join(["@P>Q @Q>R @R<P"] * 2),
        ),
    ],
)
def test_evidence_with_two_is_asked_about(told, content, question, answer, story):
    with pytest.raises(InputError, match=question):
        told(content)
    assert told(content, **answer) == story


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("game_id,team,result / 1,P,W / 1,Q,L / 1,R,L", 'line 4: the game "1" has a third side'),
        ("game_id,team,result / 1,P,W / 1,Q,W", "line 3.*also on line 2"),
        ("wine_a,wine_b,best,worst / Ux,Vy,A,B / Vy,Wz,B,A", 'point at the columns "wine_a"'),
        (
            "chosen,rejected / " + " / ".join(f"yes {n},no {n}" for n in range(30)),
            "60 teams in only 30",
        ),
        (
            " / ".join(["date,team,opponent,gf,ga", *THREE, *MIRRORS[:2], "2024-01-03,P,R,0,1"]),
            "line 7: line 4 gives",
        ),
    ],
)
def test_refusals(games, content, message):
    with pytest.raises(InputError, match=message):
        games(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stages": "regular"}, "no column that tells the regular season"),
        ({"season_starts": "07-01"}, "no date column for --season-starts"),
        ({"date_order": "day-first"}, "no date column for --date-order"),
        ({"labels": {"1": "first"}}, "no result column for --label"),
        ({"sheet": "Games"}, "is not a workbook"),
    ],
)
def test_an_option_needs_a_column_to_act_on(selected, options, message):
    with pytest.raises(InputError, match=message):
        selected("week,winner,loser / 1,P,Q / 2,Q,P", **options)


def test_an_unknown_stage_is_asked_about(selected):
    content = "game_type,winner,loser / 2,P,Q / 3,Q,P / 2,P,Q"
    with pytest.raises(InputError, match='line 2: "2" is not a stage'):
        selected(content, stages="regular")
    labels = {"2": "regular", "3": "post"}
    assert selected(content, stages="regular", labels=labels).comparisons.played.sum() == 2


def simulated(seed, teams, count):
    chance = random.Random(seed)
    for number in range(count):
        sides = chance.sample([f"Team {letter}" for letter in "KLMNOPQRSTUV"[:teams]], 2)
        yield date(2020, 1, 1) + timedelta(number), *sides, *chance.choices(range(5), k=2)


def test_draws_on_the_last_day_are_results(games):
    rows = [f"2024-01-0{day},P,Q,1,0" for day in range(1, 10)] + ["2024-01-09,Q,R,0,0"] * 4
    assert games(" / ".join([f"date,{SCORES}", *rows])).tally.ties.sum() == 4


def as_log(rows, dated=True):
    log = pd.DataFrame(rows, columns=["date", "team", "opponent", "gf", "ga"])
    return log if dated else log.drop(columns="date")


@given(st.integers(0, 10**6), st.integers(3, 12), st.booleans(), st.booleans())
def test_logs_count_each_game_once_despite_gaps_and_nicknames(games, seed, teams, dated, nicknames):
    played = list(simulated(seed, teams, 150))
    # Without dates, two rows that each lack their mirror image may pass for a pair.
    rows = played + [(day, b, a, y, x) for day, a, b, x, y in played[5 * dated :]]
    if nicknames and dated:
        rows = [(day, a, f"The {ord(b[-1])}s", x, y) for day, a, b, x, y in rows]
    random.Random(seed).shuffle(rows)
    assert len(games(as_log(rows, dated)).rows) == 150


@given(st.integers(0, 10**6), st.integers(3, 12), st.booleans())
def test_separate_games_are_not_taken_for_mirror_images(games, seed, teams, dated):
    assert len(games(as_log(list(simulated(seed, teams, 400)), dated)).rows) == 400


@pytest.mark.parametrize("prefix", ["", "g"])
@pytest.mark.parametrize("form", ["bulk", "frame", "parquet"])
def test_a_key_that_repeats_late_is_found(games, monkeypatch, form, prefix):
    monkeypatch.setattr(delimited, "_BULK_BYTES", 0)
    keys = [f"{prefix}{n}" if prefix else n for n in [*range(1500), 7]]
    frame = pd.DataFrame({"game_id": keys, "winner": "P", "loser": "Q"})
    save = {"bulk": lambda f: f.to_csv(index=False).encode(), "parquet": pd.DataFrame.to_parquet}
    for rows in (frame, frame[:-1]):
        assert len(games(save.get(form, lambda f: f)(rows)).rows) == 1500
