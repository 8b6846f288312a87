import pytest

from headtohead.errors import InputError


@pytest.mark.parametrize(
    "labels",
    [
        *("H A D", "home away tie", "HOME Visiting Draw", "1 0 0.5", "1.0 0.0 0.5", "1 2 X"),
        *("1 -1 0", "W L T", "win loss tied", "P q tie.", "home_win away_win draw", "true false D"),
        *("2-1 0-3 1-1", "first second equal"),
    ],
)
def test_labels(told, labels):
    rows = " / ".join(f"P,Q,{label}" for label in labels.split())
    assert told(f"home,away,result / {rows}") == "@P>Q @P<Q @P=Q"


@pytest.mark.parametrize(
    ("content", "story"),
    [
        ("home,away,result / A,B,A / B,A,B / B,A,A", "@A>B @B>A @B<A"),
        ("home,away,result / A,B,A / A,B,H", "@A<B @A>B"),
        ("a,b,winner / B,A,A", "B<A"),
        ("first,second,winner / NA,None,NA / NA,None,None", "NA>None NA<None"),
        ("player1,player2,winner / 7,1,1 / 8,9,2 / 8,9,0", "7>1 8<9 8=9"),
        ("player1,player2,winner / 7,1,1.0 / 8,9,8.0", "7<1 8>9"),
        ("left,right,choice / P,Q,L / P,Q,R", "P>Q P<Q"),
        ("left,right,result / P,Q,L / P,Q,W", "P<Q P>Q"),
        ("model_0,model_1,label / P,Q,0 / P,Q,1", "P>Q P<Q"),
        ("home,away,hg,ag,result / P,Q,1,1,A / P,Q,1,1, / P,Q,,,H", "@P<Q @P=Q @P>Q"),
        ("home,away,hg,ag,result / P,Q,1,0,2 / P,Q,1,1,1 / P,Q,0,1,0", "@P>Q @P=Q @P<Q"),
        ("home,away,hg,ag,result / P,Q,3,0,1 / P,Q,1,1,0", "@P>Q @P=Q"),
        ("home,away,hg,ag / P,Q,10,9 / P,Q,NA,NA / P,Q,-,-", "@P>Q @P?Q @P?Q"),
        ("a;b;score_a;score_b / P;Q;9,5;10 / P;Q;1.204,5;980", "P<Q P>Q"),
        ('a,b,score_a,score_b / P,Q,"1,204",980', "P>Q"),
    ],
)
def test_the_whole_column_settles_what_a_cell_means(told, content, story):
    assert told(content) == story


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("home,away,result / P,Q,H / P,Q,awya", 'line 3: the result "awya" is not one I know'),
        ("first,second,winner / P,Q,P / P,Q,Q / P,R,Q", 'line 4: the result "Q" is not one'),
        ("home,away,winner / A,B,B / B,C,C / B,C,A", 'line 4: the result "A" is not one'),
        ("home,away,result / P,Q,1 / P,Q,0 / P,Q,0 / P,Q,7", 'line 5: the result "7"'),
        ("home,away,result / P,Q,1 / P,Q,0 / P,Q,2", "more than one way.*--label"),
        ("team1,team2,winner / P,Q,1 / P,Q,0", "more than one way.*--label"),
        ("player0,player1,y / P,Q,1 / P,Q,0", "more than one way.*--label"),
        ("a,b,winner / P,Q,1 / P,Q,0", "more than one way.*--label"),
        ("a,b,result / B,A,A", "winner's name or a label.*--column winner=HEADER"),
        ("home,away,hg,ag,result / P,Q,1,0,A", 'line 2: the result "A" contradicts the score 1-0'),
        ("home,away,hg,ag,result / P,Q,1,0,D", "contradicts"),
        ("winner,loser,wscore,lscore / P,Q,2,0 / P,Q,0,2", "line 3: the winner has the lower"),
        ("home,away,hg,ag / P,Q,1,", "line 2: the score 1-nothing lacks one side"),
        ("Winner/tie,Loser/tie,Pts,Pts / P,Q,2,1 / P,Q,,1", "line 3.*lacks one side"),
        ("home,away,hg,ag / P,Q,1,inf", 'line 2: "inf" is not a number'),
        ("a;b;wins_a;wins_b / P;Q;980;3 / P;R;1.204;2", 'line 3: "1.204" could be 1204'),
        ("a,b,wins_a,wins_b / P,Q,1,-1", '"-1" is negative'),
        ("home,away,result,neutral / P,Q,H,maybe", '"maybe" does not say whether'),
        ("winner,loser,wloc / P,Q,H / P,Q,A / P,Q,Z", 'line 4: "Z" is not a location'),
    ],
)
def test_nothing_is_guessed(games, content, message):
    with pytest.raises(InputError, match=message):
        games(content)


def test_options_answer_what_was_asked(told):
    labels = {"0": "first", "1": "second", "Meh": "tie", "?!": "unplayed"}
    content = "a,b,winner / P,Q,1 / P,Q,0 / P,Q,meh / P,Q,?!"
    assert told(content, labels=labels) == "P<Q P>Q P=Q P?Q"
    assert told("a,b,result / B,A,A", columns={"winner": "result"}) == "B<A"
    assert told("a,b,result / B,A,A", columns={"result": "result"}) == "B>A"
