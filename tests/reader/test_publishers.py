"""Invented games, laid out as well-known publishers lay out theirs."""

import json

import pytest


def fixture(number, home, away, goals, status="FT", penalty=(None, None), won=(None, None)):
    sides = ("home", "away")
    return {
        "fixture": {
            "id": number,
            "date": f"2024-05-0{number}T19:00:00+00:00",
            "venue": {"name": "The Park"},
            "status": {"short": status},
        },
        "league": {"id": 9, "season": 2023, "round": "Regular Season - 1"},
        "teams": {
            side: {"id": ord(name), "name": name, "winner": flag}
            for side, name, flag in zip(sides, (home, away), won, strict=True)
        },
        "goals": dict(zip(sides, goals, strict=True)),
        "score": {
            "halftime": {"home": 0, "away": 1},
            "penalty": dict(zip(sides, penalty, strict=True)),
        },
    }


def match(home, away, winner, goals, status="FINISHED"):
    return {
        "utcDate": "2024-08-16T19:00:00Z",
        "status": status,
        "stage": "REGULAR_SEASON",
        "homeTeam": {"id": ord(home), "name": home, "tla": home * 3},
        "awayTeam": {"id": ord(away), "name": away, "tla": away * 3},
        "score": {"winner": winner, "fullTime": {"home": goals[0], "away": goals[1]}},
    }


def round_of(name, *scores):
    return {"name": name, "matches": [{"team1": "P", "team2": "Q", **each} for each in scores]}


FILES = {
    "API-Football": (
        json.dumps(
            {
                "errors": [],
                "response": [
                    fixture(1, "P", "Q", (2, 1), won=(True, False)),
                    fixture(2, "Q", "R", (1, 1), "PEN", (3, 4), (False, True)),
                    fixture(3, "R", "P", (0, 0)),
                    fixture(4, "P", "R", (1, 0), "1H", won=(True, False)),
                ],
            }
        ),
        "@P>Q @Q<R @R=P @P?R",
    ),
    "football-data.org": (
        json.dumps(
            {
                "matches": [
                    match("P", "Q", "AWAY_TEAM", (0, 1)),
                    match("Q", "R", "DRAW", (2, 2)),
                    match("R", "P", None, (None, None), "TIMED"),
                ]
            }
        ),
        "@P<Q @Q=R @R?P",
    ),
    "openfootball's cups": (
        json.dumps(
            {
                "rounds": [
                    round_of("Matchday 1", {"score": {"ft": [0, 1]}}, {"score": [0, 0]}, {}),
                    round_of(
                        "Final",
                        {"score": {"ft": [1, 1], "et": [2, 1]}},
                        {"score": {"ft": [0, 0], "et": [0, 0], "p": [2, 4]}},
                    ),
                ]
            }
        ),
        "P<Q P=Q P?Q P>Q P<Q",
    ),
    "TheSportsDB": (
        "idEvent,strHomeTeam,strAwayTeam,intHomeScore,intAwayScore,dateEvent,strStatus"
        " / 1,P,Q,1,3,2024-01-02,Match Finished / 2,Q,P,0,0,2024-01-09,Not Started",
        "@P<Q @Q?P",
    ),
    "FBref's team logs": (
        "Date,Comp,Round,Venue,Result,GF,GA,Opponent,Referee,Team"
        " / 2024-08-17,League,Matchweek 1,Home,W,2,0,Birch Utd,Z,Alder Rovers"
        " / 2024-08-24,Cup,Final,Neutral,D,1 (3),1 (4),Birch Utd,Y,Alder Rovers"
        " / 2024-08-17,League,Matchweek 1,Away,L,0,2,Alder,Z,Birch United"
        " / 2024-08-24,Cup,Final,Neutral,D,1 (4),1 (3),Alder,Y,Birch United",
        "@Alder Rovers>Birch United Alder Rovers<Birch United",
    ),
    "FiveThirtyEight's NBA history": (
        "gameorder,game_id,_iscopy,year_id,date_game,is_playoffs,team_id,fran_id,pts,opp_id,"
        "opp_fran,opp_pts,game_location,game_result"
        " / 1,g1,0,1950,11/21/1949,0,P,Pines,66,Q,Quinces,68,H,L"
        " / 1,g1,1,1950,11/21/1949,0,Q,Quinces,68,P,Pines,66,A,W",
        "@P<Q",
    ),
    "an NHL table of teams' games": (
        "game_id,team_id,HoA,won,settled_in,head_coach,goals,shots"
        " / 11,4,away,FALSE,REG,Ash,4,27 / 11,16,home,TRUE,REG,Elm,7,28"
        " / 12,24,away,TRUE,SO,Oak,2,34 / 12,4,home,FALSE,SO,Ash,2,32",
        "@16>4 @4<24",
    ),
    "Oracle's Elixir, with a row for each player": (
        "gameid,year,playoffs,side,position,playername,teamname,ban1,ban2,ban3,result,kills"
        " / g1,2024,0,Blue,top,Ann,P,Ax,Bo,Cy,0,3 / g1,2024,0,Blue,mid,Bea,P,Ax,Bo,Cy,0,1"
        " / g1,2024,0,Red,top,Cal,Q,Bo,Di,Ax,1,5 / g1,2024,0,Red,mid,Dee,Q,Bo,Di,Ax,1,2",
        "P<Q",
    ),
    "one NBA team's log": (
        "Team_ID,Game_ID,GAME_DATE,MATCHUP,WL,W,L,PTS"
        ' / 7,002,"APR 14, 2024",PPP @ QQQ,W,1,1,124 / 7,001,"APR 12, 2024",PPP vs. RRR,L,0,1,99',
        "@QQQ<PPP @PPP<RRR",
    ),
    "CollegeFootballData": (
        "id,season,week,season_type,start_date,start_time_tbd,completed,neutral_site,"
        "home_id,home_team,home_points,away_id,away_team,away_points"
        " / 1,2024,1,regular,2024-08-24T16:00:00.000Z,false,true,true,5,P,21,6,Q,24"
        " / 2,2024,2,regular,2024-08-31T16:00:00.000Z,false,false,false,6,Q,0,5,P,0",
        "P<Q @Q?P",
    ),
    "Fixture Download": (
        "Match Number,Round Number,Date,Location,Home Team,Away Team,Result"
        " / 1,1,16/08/2024 20:00,The Park,P,Q,1 - 0 / 2,1,17/08/2024 12:30,The Lane,Q,P,",
        "@P>Q @Q?P",
    ),
    "World Cup matches, some listed twice": (
        "Year,Datetime,Stage,Home Team Name,Home Team Goals,Away Team Goals,Away Team Name,"
        "Half-time Home Goals,Half-time Away Goals,RoundID,MatchID"
        " / 2014,13 Jun 2014 - 13:00 ,Group A,P,1,0,Q,0,0,1,30"
        + " / 2014,08 Jul 2014 - 17:00 ,Semi-finals,Q,1,4,R,0,3,2,31"
        * 2,
        "@P>Q @Q<R",
    ),
    "Tennis-Data": (
        "Location,Date,Round,Winner,Loser,WRank,LRank,W1,L1,Wsets,Lsets,Comment,PSW,PSL"
        " / Elm,24/06/13,1st Round,P,Q,37,30,6,7,2,1,Completed,1.5,2.7"
        " / Elm,25/06/13,2nd Round,P,R,37,3,,,,,Walkover,3,1.4"
        " / Elm,26/06/13,The Final,Q,P,30,37,2,6,0,1,Disqualified,2,1.9",
        "P>Q P>R Q>P",
    ),
    "Lichess": (
        "id,rated,created_at,turns,victory_status,winner,white_id,white_rating,black_id"
        " / aB3x,TRUE,1.50421E+12,13,outoftime,white,p,1500,q"
        " / Ab3X,TRUE,1.50413E+12,16,draw,draw,q,1322,r",
        "p>q q=r",
    ),
    "IPL matches": (
        "id,season,date,match_type,venue,team1,team2,toss_winner,winner,result,result_margin,method"
        " / 1,2007/08,2008-04-18,League,Oval,P,Q,P,Q,runs,140,NA"
        " / 2,2007/08,2008-04-19,League,Oval,Q,R,Q,NA,no result,NA,NA"
        " / 3,2007/08,2008-06-01,Final,Oval,R,P,P,R,wickets,3,D/L",
        "P<Q Q?R R>P",
    ),
    "an annotated PGN": (
        '% exported\n[Event "Open, round 1"]\n[Date "1972.??.??"]\n[White "P, \\"Pat\\""]\n'
        '[Black "Q"]\n[WhiteTeam "X"]\n[BlackTeam "Y"]\n[Result "0-1"]\n\n'
        "1. e4 {\n[%clk 0:01]} 0-1\n\n"
        '[Date "1972.07.13"]\n[White "Q"]\n[Black "R"]\n[Result "*"]\n\n*\n',
        'P, "Pat"<Q Q?R',
    ),
}


@pytest.mark.parametrize("publisher", FILES)
def test_no_options_are_needed(told, publisher):
    content, story = FILES[publisher]
    assert told(content) == story


def test_masseys_row_for_each_side_is_read_by_number(told):
    content = (
        "739100,20240904,1,1,5,1,36 / 739100,20240904,1,2,6,-1,16"
        " / 739107,20240911,2,1,6,0,23 / 739107,20240911,2,2,7,0,24"
    )
    columns = {"game_id": 3, "team": 5, "location": 6, "score": 7}
    assert told(content, columns=columns) == "@5>6 6<7"


@pytest.mark.parametrize(
    ("publisher", "overtime"),
    [
        ("API-Football", [0, 2, 0, 0]),
        ("openfootball's cups", [0, 0, 0, 1, 2]),
        ("an NHL table of teams' games", [0, 2]),
    ],
)
def test_overtime(games, publisher, overtime):
    assert games(FILES[publisher][0]).overtime().tolist() == overtime
