import io
from pathlib import Path

import numpy as np
import pytest

from headtohead.errors import InputError
from headtohead.ratings.data.doubles import side_names
from headtohead.reader.selection import select_games
from headtohead.settings.model import ModelOptions
from headtohead.settings.reading import ReadSettings


def read(content, season=None, **options):
    source = io.BytesIO(content.replace(" | ", "\n").encode())
    return select_games(source, ReadSettings.parse(options), ModelOptions(), season)


def games(content, **options):
    found = read(content, **options).comparisons
    first, second = (side_names(found.teams, found.members[:, side]) for side in (0, 1))
    signs = np.array(["=", ">", "<"])[(found.first_wins - found.second_wins).astype(int)]
    rows = zip(found.at_home, first, signs, second, strict=True)
    return " ".join(f"{'@' * bool(home)}{one}{sign}{other}" for home, one, sign, other in rows)


def orders(content, **options):
    found, stories = read(content, **options).comparisons, []
    for rows in np.split(found.order, found.starts[1:]):
        place, names = found.place[rows], found.teams[found.entrant[rows]]
        signs = ["", *np.where(place[1:] == place[:-1], "=", ">")]
        stories.append("".join(sign + name for sign, name in zip(signs, names, strict=True)))
    return " ".join(stories)


@pytest.mark.parametrize(
    ("content", "story"),
    [
        ("winner,winner_partner,loser,loser_partner | Q,P,R,S", "P/Q>R/S"),
        ("winner_1,winner_2,loser_1,loser_2 | 1,2,3,4", "1/2>3/4"),
        ("Loser 1,Loser 2,Winner 1,Winner 2 | P,Q,R,S", "R/S>P/Q"),
        ("player1,player2,player3,player4,score1,score2 | 1,2,3,4,7,10", "1/2<3/4"),
        (
            "player1,player2,partner1,partner2,score1,score2 | P,R,Q,S,2,1 | P,R,,,1,1",
            "P/Q>R/S P=R",
        ),
        (
            "team1_player1,team1_player2,team2_player1,team2_player2,"
            "winner | P,Q,R,S,2 | P,R,Q,S,1",
            "P/Q<R/S P/R>Q/S",
        ),
        ("away1,home1,away2,home2,home_score,away_score | P,R,Q,S,2,1", "@R/S>P/Q"),
        ("player1_home,player2_home,player1_away,player2_away,result | P,Q,R,S,away", "@P/Q<R/S"),
        (
            "red_attack,red_defence,blue_attack,blue_defence,blue_score,red_score | P,Q,R,S,10,3",
            "P/Q<R/S",
        ),
        (
            "red_1,red_2,green_1,green_2,green_score,red_score | P,Q,R,S,1,0 | R,S,Q,P,0,1",
            "P/Q<R/S R/S>P/Q",
        ),
        ("red_1,red_2,green_1,green_2,winner | P,Q,R,S,green | R,S,Q,P,red", "P/Q<R/S R/S>P/Q"),
        ("team1,team2,winner,umpire1,umpire2,umpire3 | P,Q,Q,X,Y,Z", "P<Q"),
        (
            "blue_2,red_1,red_2,blue_1,red_score,blue_score | R,P,Q,S,1,0 | P,S,R,Q,0,1",
            "R/S<P/Q P/Q>R/S",
        ),
        ("player4,player2,player3,player1,score1,score2 | S,Q,R,P,1,0", "P/Q>R/S"),
        ("player1,player2,partner2,partner1,score1,score2 | P,R,S,Q,1,0", "P/Q>R/S"),
        (
            "team_1_player_1,team_1_player_2,team_2_player_1,team_2_player_2,margin | P,Q,R,S,-1",
            "P/Q<R/S",
        ),
        ("winner1,winner2,loser1,loser2 | P,Q,R,S | ,P,,R", "P/Q>R/S P>R"),
        ("a1,a2,b1,b2,score_a,score_b | P,Q,R,S,6,3", "P/Q>R/S"),
        ("winner,loser | P/Q,R/S | Q / p,R | R/Q,P/S", "P/Q>R/S P/Q>R Q/R>P/S"),
        ("team1,team2,winner | P & Q,R & S,S & R | Q & R,P & S,Q & R", "P/Q<R/S Q/R>P/S"),
    ],
)
def test_doubles_are_read_with_no_options(content, story):
    assert games(content) == story


def test_marks_and_partners_can_be_named():
    models = "winner,loser | meta/llama,qwen/max | meta/muse,qwen/max"
    assert read(models).comparisons.partners is None
    assert read("winner,loser | P/Q,R/S | Q/R,P/S", partners="none").comparisons.partners is None
    assert games("winner,loser | Q-P,R-S", partners="-") == "P/Q>R/S"
    roles = {"winner": "w", "partner1": "x", "loser": "y", "partner2": "z"}
    assert games("w,y,x,z | P,R,Q,S", columns=roles) == "P/Q>R/S"


@pytest.mark.parametrize("name", ["doubles_colours.csv", "doubles_four_players.csv"])
def test_each_partner_has_the_sides_record(name):
    found = read((Path(__file__).parents[1] / "reader/cases" / name).read_text()).comparisons
    assert found.by_team(found.first_wins, found.second_wins).tolist() == [3, 2, 2, 1]
    assert found.by_team(found.second_wins, found.first_wins).tolist() == [1, 2, 2, 3]


@pytest.mark.parametrize(
    ("content", "story"),
    [
        ("race,driver,place | 1,Q,2 | 2,R,1 | 1,P,1 | 1,R,3 | 2,P,2", "P>Q>R R>P"),
        ("race,team,driver,position | 1,X,P,1st | 1,X,Q,T2 | 1,Y,R,=2 | 1,Y,S,4", "P>Q=R>S"),
        ("contest,team,place | a,P,DNF | a,Q,1 | a,R,Ret | a,S,DNS | a,T,2", "Q>T>P=R"),
        ("voter,candidate,rank | 1,P,1 | 1,Q, | 1,R, | 2,P, | 2,Q,", "P>Q=R"),
        ("race,runner,time | 1,P,1:02.5 | 1,Q,59.9 | 1,R,1:00:00", "Q>P>R"),
        ("season,race,driver,place | 2023,M,P,1 | 2023,M,Q,2 | 2024,M,P,2 | 2024,M,Q,1", "P>Q Q>P"),
        ("game_id,player,score | 1,P,3 | 1,Q,12 | 1,R,7", "Q>R>P"),
        ("rank1,rank2,rank3 | P,Q,R | S,P,", "P>Q>R S>P"),
        ("rank_2,rank_1,rank_3,count | 7,8,9,2", "8>7>9 8>7>9"),
        ("first,second,third | P,Q,R", "P>Q>R"),
        ("1st choice,2nd choice,3rd choice | P,Q,R | S,,", "P>Q>R>S S>P=Q=R"),
        ("item_a,item_b,item_c,item_d,best,worst | P,Q,R,S,C,A", "R>Q=S>P"),
        ("option1,option2,option3,best,worst | P,Q,R,q,P", "Q>R>P"),
        ("option1,option2,option3,chosen | P,Q,R,3", "R>P=Q"),
        (
            "player1,player2,player3,player4,score1,score2,score3,score4"
            " | P,Q,R,S,1,4,3,3 | P,Q,R,,3,2,1,",
            "Q>R=S>P P>Q>R",
        ),
        ("respondent,Tea,Milk,Juice | 1,2,1,3 | 2,1,,", "Milk>Tea>Juice Tea>Juice=Milk"),
    ],
)
def test_contests_are_read_with_no_options(content, story):
    assert orders(content) == story


def test_the_unranked_came_last_or_were_absent_and_the_reading_says_which():
    short = "rank1,rank2,rank3 | P,Q,R | S,P,"
    assert "took no part" in read(short).reading
    assert orders(short, unranked="last") == "P>Q>R>S S>P>Q=R"
    assert orders(short.replace("rank", "choice"), unranked="absent") == "P>Q>R S>P"
    seasons = "season,choice1,choice2,choice3 | 2023,P,Q,R | 2023,Q,, | 2024,S,P,"
    assert orders(seasons) == "P>Q>R Q>P=R S>P"
    assert orders(seasons, season=2024) == "S>P"


def test_columns_of_contests_can_be_named():
    content = "hole,who,strokes | 1,P,5 | 1,Q,3 | 1,R,4"
    roles = {"contest": "hole", "team": "who"}
    assert orders(content, columns=roles | {"place": "strokes"}) == "Q>R>P"
    assert orders(content, columns=roles | {"score": "strokes"}) == "P>R>Q"


def test_rows_that_are_left_out_have_a_reason():
    reading = read("race,driver,place | 1,P,1 | 1,Q,2 | 1,R,DNS | 2,P,1 | 3,P, | 3,Q,").reading
    for part in ("line 4, which names an entrant who did not", "line 5, which has only one"):
        assert part in reading
    assert "line 6, which has no result, and 1 more" in reading


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("winner1,winner2,loser1,loser2 | P,Q,R,S | P,Q,q,S", 'line 3: "Q" is named twice'),
        ("winner,loser | P/Q,R/S | Q/R,P/S | P/Q/T,R/S", "line 4.*more than two players"),
        ("race,driver,place | 1,P,1 | 1,Q,2 | 1,p,3", "line 4.*already, on line 2"),
        ("race,driver,place | 1,P,1 | 1,Q,secnod", 'line 3: "secnod" is not a place'),
        ("race,driver,place | 1,P,1 | ,Q,2", "line 3: the contest is missing"),
        ("race,driver,place | 1,P,1 | 1,Q,0 | 2,P,1 | 2,Q,2", "line 3: 0 is no place"),
        ("race,driver,time | 1,P,1:30:02 | 1,Q,+5.4 | 1,R,+9", "line 3.*is a gap"),
        ("rank1,rank2,rank3 | P,Q,P", 'line 2: "P" is named twice'),
        ("rank1,rank2,rank3,count | P,Q,R,0.5", "line 2.*no whole number"),
        ("rank1,rank2,rank3,count | P,Q,R,1e12", "than the limit"),
        (
            "item1,item2,item3,best,worst | P,Q,R,P,Q | P,Q,R,X,Q | P,Q,R,R,Q",
            'line 3: "X" is none of',
        ),
        ("item1,item2,item3,best,worst | P,Q,R,P,P", "line 2: the best is also the worst"),
        ("player1,player2,player3 | P,Q,R", "nothing shows their order"),
        ("game,player,score | 1,P,10 | 1,Q,10 | 1,R,4 | 1,S,4", "seem to form two sides"),
    ],
)
def test_refusals(content, message):
    with pytest.raises(InputError, match=message):
        read(content)
