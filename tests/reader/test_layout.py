import pytest

from headtohead.errors import HeadToHeadError

LAYOUTS = {
    "home,away,home_score,away_score / P,Q,2,1 / Q,R,0,0 / R,P,,": "@P>Q @Q=R @R?P",
    "Away Team,Away Goals,Home Team,Home Goals / P,2,Q,1": "@Q<P",
    "HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTHG,HTAG,HS,AS / P,Q,1,2,A,1,0,9,3": "@P<Q",
    "Home,Away,HG,AG,Res / P,Q,1,1,D": "@P=Q",
    "Visitor,G,Home,G / P,4,Q,1": "@Q<P",
    "Team,Score,Team,Score / P,4,Q,1": "P>Q",
    "Heim;Gast;Ergebnis / P;Q;2:1 (0:1)": "@P>Q",
    "Home,xG,Score,xG,Away / P,0.3,0–3,1.9,Q / Q,1,(4) 1–1 (3),1,R": "@P<Q @Q>R",
    "Visitor,Score,Home / P,3-1,Q": "@Q<P",
    "home_team,away_team,home,away,result / P,Q,1,0,H": "@P>Q",
    "home,away,score1,score2 / P,Q,1,2": "@P<Q",
    "home,away,home_win / P,Q,1 / Q,R,0": "@P>Q @Q<R",
    "home,away,away_won / P,Q,true / Q,R,false": "@P<Q @Q>R",
    "home,away,home_win,draw / P,Q,0,1 / Q,R,0,0": "@P=Q @Q<R",
    "home,away,home_win,home_score,away_score / P,Q,0,1,1": "@P=Q",
    "home,away,home_score,away_score,result / P,Q,2,1,1 / Q,R,0,2,-2 / R,P,1,1,0": "@P>Q @Q<R @R=P",
    "home,away,home_score,away_score,result / P,Q,2,1,OT / Q,R,0,2,REG": "@P>Q @Q<R",
    "home,away,winner,loser / P,Q,Q,P": "@P<Q",
    "home,away,result,neutral / P,Q,H,TRUE / P,Q,H,no": "P>Q @P>Q",
    "home,away,result,neutral / P,Q,H,N / P,Q,H,": "P>Q @P>Q",
    "home,away,result,neutral / P,Q,H,N / P,Q,H,Y": "@P>Q P>Q",
    "home,away,result,location / P,Q,H,Neutral / P,Q,H,Home": "P>Q @P>Q",
    "home,away,result,venue / P,Q,H,Anfield": "@P>Q",
    "away,,home,winner / P,@,Q,P": "@Q<P",
    "home.wins,away.wins,home.team,away.team / 2,1,P,Q": "@P>><Q",
    "WTeamID,WScore,LTeamID,LScore,WLoc / 11,70,12,60,A / 11,70,13,60,N": "@12<11 11>13",
    "Winner/tie,,Loser/tie,Pts,Pts / P,@,Q,9,3 / P,,R,6,6 / Q,N,R,,": "@Q<P @P=R Q?R",
    "Winner,Pts,,Loser,Pts / (1) P,9,@,Q,3 / (4) P,6,,(9) R,0": "@Q<P @P>R",
    "winner,loser,winner_score,loser_score / P,Q,2,2": "P>Q",
    "Winner,Loser,WPts,LPts / P,Q,900,4000 / Q,R,10,20": "P>Q Q>R",
    "winner,loser,draw / P,Q,0 / P,Q,1": "P>Q P=Q",
    "winner,loser,result / P,Q,KO / P,Q,Draw": "P>Q P=Q",
    "winner,loser,n / P,Q,2 / Q,R,1": "P>>Q Q>R",
    "n,winner,loser / 1,P,Q / 2,Q,R": "P>Q Q>R",
    "home,away,hg,ag,status / P,Q,0,0,Scheduled / P,Q,1,0,Live / P,Q,0,0,Final": "@P?Q @P?Q @P=Q",
    "home,away,score / P,Q,1-1 (3-4 pens) / P,Q,2-1 aet": "@P<Q @P>Q",
    "img1,img2,label / P,Q,left / P,Q,right": "P>Q P<Q",
    "winner,loser,count / P,Q,3": "P>>>Q",
    "winner,loser,home_team / P,Q,Q / P,Q,P / P,Q,": "@Q<P @P>Q P>Q",
    "candidate_not_chosen,candidate_chosen / 5,7": "7>5",
    "model_a,model_b,winner / P,Q,model_b / P,Q,tie (bothbad) / P,Q,both_bad": "P<Q P=Q P=Q",
    "model_a,model_b,winner_model_a,winner_model_b,winner_tie / P,Q,0,0,1": "P=Q",
    "model_x,model_y,winner,left,right / 1,2,right,P,Q": "P<Q",
    "item_a,item_b,p1,p2,choice / P,Q,0.4,0.6,B": "P<Q",
    "wine_1,wine_2,preferred / P,Q,q": "P<Q",
    "White,Black,Result / P,Q,1-0 / P,Q,½-½ / P,Q,1/2-1/2 / P,Q,0-1 / P,Q,*": "P>Q P=Q P=Q P<Q P?Q",
    "R_fighter,B_fighter,Winner / P,Q,Blue": "P<Q",
    "team1,team2,toss_winner,winner,result / P,Q,P,Q,runs / P,Q,P,NA,no result": "P<Q P?Q",
    "team1,team2,score1,score2,neutral / P,Q,1,0,0 / P,Q,1,0,1": "@P>Q P>Q",
    "player1,player2,win1,win2,tied / P,Q,1,0,2 / P,Q,,,": "P>==Q P?Q",
    "team,opponent,won,lost / P,Q,2,1": "P>><Q",
    "team,opponent,home,result / P,Q,0,W 3-1 / P,R,1,L 2-0": "@Q<P @P<R",
    "Tm,,Opp,W/L / P,@,Q,L-wo / P,,R,W": "@Q>P @P>R",
    "team,opponent,venue,gf,ga / P,Q,Away,1,0": "@Q<P",
    ",P,Q,R / P,,2,0 / Q,1,-,1 / R,0,0,x": "P>>Q Q>P Q>R",
    "P,Q / P,0,2 / Q,1,0": "P>>Q Q>P",
    ",W,L,Total,note / W,0,2,2,x / L,1,0,1,y / Total,1,2,3,": "W>>L L>W",
    ",,, / ,,P,Q / ,P,0,2 / ,Q,1,0": "P>>Q Q>P",
    "#,Player,P,Q / 1,P,,2 / 2,Q,1,": "P>>Q Q>P",
    "Q,P, / 2,0,P / 0,1,Q": "P>>Q Q>P",
    "winner,model_a,model_b / model_a,1,2 / model_b,1,3": "1>2 1<3",
    "a,b,winner / P,Q,a / P,R,b": "P>Q P<R",
    "a,b,winner / 1,2,a / 1,3,b / 2,3,a / 2,3,b": "1>2 1<3 2>3 2<3",
    "winner,A,B / A,0,2 / B,1,0": "A>>B B>A",
    ",New.York,Q / New York,0,1 / Q,0,0": "New York>Q",
}


@pytest.mark.parametrize(("content", "story"), LAYOUTS.items())
def test_usual_layouts_need_no_options(told, content, story):
    assert told(content) == story


@pytest.mark.parametrize(
    ("content", "columns", "story"),
    [
        ("up,down / P,Q", {"winner": "UP", "loser": "down"}, "P>Q"),
        ("u,v,took / P,Q,Q", {"home": "u", "away": "v", "winner": "took"}, "@P<Q"),
        ("u,v,z,z / P,Q,1,2", {"first": "u", "second": "v", "score1": "4", "score2": "3"}, "P>Q"),
        ("home,away,hg,ag / P,Q,1,2", {"first": "away", "second": "home"}, "Q>P"),
        ("home,away,result / P,Q,H", {"first": "away", "second": "home"}, "Q<P"),
        ("team1,team2,score1,score2 / P,Q,1,2", {"home": "team2", "away": "team1"}, "@Q>P"),
        ("home,away,result,neutral / P,Q,H,1", {"neutral": ""}, "@P>Q"),
        ("P,Q / Q,R", {"winner": "1", "loser": "2"}, "P>Q Q>R"),
        ("2,1 / 3,2", {"winner": "1", "loser": "2"}, "2>1 3>2"),
        ("up,down / Q,R", {"winner": "1", "loser": "2"}, "Q>R"),
        ("Results / up,down / Q,R", {"winner": "up", "loser": "down"}, "Q>R"),
    ],
)
def test_columns_name_the_rest(told, content, columns, story):
    assert told(content, columns=columns) == story


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("up,down / P,Q", 'headers are "up", "down".*--column home=HEADER'),
        ("Team,W,L / P,10,2 / Q,2,10", "no two columns look like the sides"),
        ("home,away,kickoff / P,Q,noon", "no column says who won.*--column result=HEADER"),
        ("team1,team2,player_a,player_b,result / P,Q,R,S,1", 'could be "team1".*or "player_a"'),
        ("chosen,rejected,chosen_model,rejected_model / Hi,Ho,P,Q", "sides could be"),
        ("away,home,score1,score2 / P,Q,1,2", "--column score1=HEADER"),
        ("p1,p2,wins1,wins2,points1,points2 / P,Q,3,1,50,60", "one game.*or a count of games"),
        (",P,Q,R / P,0,1,2 / Q,1,0,2", 'the column "R" has no row'),
        (",P,Q / P,0,1 / Q,1,0 / R,1,1", 'line 4: the row "R" has no column'),
    ],
)
def test_what_cannot_be_told_is_asked(games, content, message):
    with pytest.raises(HeadToHeadError, match=message):
        games(content)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"hom": "home"}, 'Did you mean "home"'),
        ({"result": "reslt"}, 'no column "reslt". Did you mean "result"'),
        ({"home": "home"}, "add --column away=HEADER"),
        ({"home": "home", "away": "home"}, "cannot be the same column"),
        ({"score1": "g"}, 'columns 4 and 5 are all "g"'),
    ],
)
def test_mistaken_columns_are_explained(games, columns, message):
    with pytest.raises(HeadToHeadError, match=message):
        games("home,away,result,g,g / P,Q,H,1,0", columns=columns)


def test_a_game_in_both_teams_logs_counts_once(games, told):
    log = "date,team,opponent,site,result / 2024-01-01,P,Q,H,W / 2024-01-01,Q,P,A,L"
    assert told(log) == "@P>Q"
    assert games(log).account.set_aside["lists a game again, from the other side"].tolist() == [3]
    assert told(log.replace("01,Q", "02,Q")) == "@P>Q @P>Q"
