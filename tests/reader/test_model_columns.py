import pytest

from headtohead.errors import InputError


def columns(selection):
    return {name: values.tolist() for name, values in selection.comparisons.columns.items()}


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("winner,loser,location,rest / P,Q,H,2 / P,Q,A,3", [2, -3]),
        ("winner,loser,location,winner_rest,loser_rest / P,Q,H,7,4 / P,Q,A,7,4", [3, -3]),
        ("Winner,Loser,WRest,LRest / P,Q,7,4", [3]),
        ("home,away,result,away_rest,home_rest / P,Q,A,7,4", [-3]),
        ("home,away,winner,winner_rest,loser_rest / P,Q,Q,7,4 / P,Q,P,7,4", [-3, 3]),
        ("game_id,team,site,pts,rest / 1,P,A,1,7 / 1,Q,H,0,4", [-3]),
    ],
)
def test_a_game_covariate_favours_the_host_or_else_the_first_side(selected, content, values):
    assert columns(selected(content, game_covariates="rest")) == {"rest": values}


def test_a_covariate_of_the_winner_alone_is_refused(selected):
    with pytest.raises(InputError, match=r'gives the result away.*"rank"'):
        selected("Winner,Loser,WRank,LRank / P,Q,1,2", game_covariates="WRank")


@pytest.mark.parametrize(
    "content",
    [
        "date,HomeTeam,AwayTeam,FTR,HS,AS,HST,AST / 2024-01-01,P,Q,H,9,4,3,1",
        "date,away,home,result,away_shots,home_shots / 2024-01-01,Q,P,H,4,9",
        "date,winner,loser,location,winner_shots,loser_shots / 2024-01-01,Q,P,A,4,9",
        "date,winner,loser,location,home_shots,away_shots / 2024-01-01,Q,P,A,9,4",
        "date,team,opponent,site,result,shots,opp_shots / 2024-01-01,Q,P,A,L,4,9",
        "date,game_id,team,site,goals,shots / 2024-01-01,1,Q,A,0,4 / 2024-01-01,1,P,H,1,9",
    ],
)
def test_signals_follow_their_sides(selected, content):
    read = selected(content, dynamic=True, margins=True, signals="shots")
    assert columns(read) == {"home_shots": [9], "away_shots": [4]}


def test_prompts_and_clusters(selected):
    read = selected(
        "question_id,topic,a,b,winner / q1,x,P,Q,a / ,y,P,Q,b / q1,x,P,Q,a", cluster="topic"
    )
    assert read.comparisons.prompt.tolist() == [0, -1, 0]
    assert columns(read) == {"topic": ["x", "y", "x"]}
