from datetime import date

import pytest

from headtohead.errors import InputError
from headtohead.reader import load_games
from headtohead.settings.model import ModelOptions
from headtohead.settings.reading import ReadSettings


@pytest.fixture
def load(tmp_path):
    def run(content, names, dates_matter=True, **model):
        path = tmp_path / "games.csv"
        path.write_text(content.replace(" / ", "\n"))
        table = load_games(path, ReadSettings(), [ModelOptions.parse(model)], dates_matter)
        rows = table.sort_by("source_line").to_pylist()
        return [tuple(row.get(name) for name in names.split()) for row in rows]

    return run


def test_every_row_is_a_game_or_set_aside(load):
    content = (
        "date,team,opponent,site,gf,ga,stage,rest,notes,judge,prompt,ot"
        " / 2024-12-30,P,Q,A,3,1,Playoffs,2,Cup,Ann,7,2OT / Week 2 / 2025-01-04,P,R,N,,,,,,,,"
        " / 2024-08-01,P,R,H,1,0,Preseason,,,,,"
    )
    assert load(content, "date season stage home away home_score outcome neutral set_aside") == [
        (date(2024, 12, 30), 2024, "post", "Q", "P", 1, "away", False, None),
        (*[None] * 8, "does not name two sides"),
        (date(2025, 1, 4), 2024, "regular", "P", "R", None, None, True, None),
        (*[None] * 8, "is an exhibition"),
    ]
    others = load(content, "judge prompt overtime notes details", game_covariates=["rest"])
    assert others[0] == ("Ann", "7", "OT", "Cup", [("rest", "-2")])
    assert others[2] == (None, None, None, None, [("rest", None)])


def test_a_knockouts_rounds_are_no_stages(load):
    content = "winner,loser,round / P,Q,R32 / P,R,R16 / P,S,R16 / P,T,SF / P,U,F"
    assert set(load(content, "stage")) == {("regular",)}


def test_counts_become_games(load):
    rows = load("a,b,wins_a,wins_b,ties / P,Q,2,0,1", "outcome neutral sides season")
    assert sorted(rows) == [(outcome, True, "listed", 0) for outcome in ("home", "home", "tie")]


def test_a_row_that_counts_no_games_is_set_aside(load):
    rows = load("a,b,wins_a,wins_b / P,Q,1,0 / P,R,0,0", "outcome set_aside")
    assert rows == [("home", None), (None, "counts no games")]


@pytest.mark.parametrize(
    ("counts", "message"),
    [("1.5,0.5", "line 2: a league counts whole games"), ("9500000,9500000", "19,000,000 games")],
)
def test_counts_that_a_league_cannot_store_are_refused(load, counts, message):
    with pytest.raises(InputError, match=message):
        load(f"a,b,wins_a,wins_b / P,Q,{counts}", "outcome")


def test_shares_and_margins_are_kept(load):
    assert load("a,b,result / P,Q,0.25 / P,Q,0.5 / P,Q,", "outcome home_share") == [
        ("away", 0.25),
        ("tie", 0.5),
        (None, None),
    ]
    assert load("team,opponent,site,margin / P,Q,A,-3", "home outcome margin") == [("Q", "home", 3)]


def test_open_dates_are_asked_about_only_where_they_matter(load):
    content = "winner,loser,date / P,Q,01/02/2024"
    assert load(content, "date season", dates_matter=False) == [(None, 2024)]
    with pytest.raises(InputError, match="date_order"):
        load(content, "date")


@pytest.mark.parametrize(
    ("content", "market"),
    [
        ("home,away,FTR,B365H,B365D,B365A,PSCH,PSCD,PSCA / P,Q,H,3,3,3,2,4,4", (2 / 3, 0.25)),
        ("home,away,FTR,B365H,B365D,B365A,PSCH,PSCD,PSCA / P,Q,H,3,3,3,,,", (0.5, 1 / 3)),
        ("away,home,result,away_odds,draw_odds,home_odds / P,Q,H,4,4,2", (2 / 3, 0.25)),
        ("Winner,Loser,WLoc,PSW,PSL / P,Q,A,1.25,5", (0.2, None)),
        ("home,away,result,home_odds,away_odds / P,Q,H,150,130", (None, None)),
    ],
)
def test_decimal_odds_give_the_market(load, content, market):
    assert load(content, "market_home_win market_tie") == [pytest.approx(market)]
