from datetime import date

import duckdb
import pytest

from headtohead.errors import InputError
from headtohead.reader import load_games


@pytest.fixture
def load(tmp_path):
    def run(content, select, keep=(), **options):
        path = tmp_path / "games.csv"
        path.write_text(content.replace(" / ", "\n"))
        with duckdb.connect() as connection:
            load_games(connection, path, {}, keep, "games", **options)
            return connection.sql(f"select {select} from games order by source_line").fetchall()

    return run


def test_every_row_is_a_game_or_set_aside(load):
    content = (
        "date,team,opponent,site,gf,ga,stage,rest,notes,judge"
        " / 2024-12-30,P,Q,A,3,1,Playoffs,2,Cup,Ann / Week 2 / 2025-01-04,P,R,N,,,,,,"
    )
    assert load(content, "*", ["rest"], signed=["rest"]) == [
        (
            *(2, date(2024, 12, 30), 2024, "post", "Q", "P", 1, 3, "away", False, "venues"),
            *("Ann", "Cup", {"rest": "-2.0"}, None),
        ),
        (3, *[None] * 13, "does not name two sides"),
        (
            *(4, date(2025, 1, 4), 2024, "regular", "P", "R", None, None, None, True, "venues"),
            *(None, None, {"rest": None}, None),
        ),
    ]


def test_counts_become_games(load):
    rows = load("a,b,wins_a,wins_b,ties / P,Q,2,0,1", "outcome, neutral, sides, season")
    assert sorted(rows) == [(outcome, True, "listed", 0) for outcome in ("home", "home", "tie")]


def test_a_row_that_counts_no_games_is_set_aside(load):
    rows = load("a,b,wins_a,wins_b / P,Q,1,0 / P,R,0,0", "outcome, set_aside")
    assert rows == [("home", None), (None, "counts no games")]


def test_half_games_are_refused(load):
    with pytest.raises(InputError, match="line 2: a league counts whole games"):
        load("a,b,wins_a,wins_b / P,Q,1.5,0.5", "*")


def test_open_dates_are_asked_about_only_where_they_matter(load):
    content = "winner,loser,date / P,Q,01/02/2024"
    assert load(content, "date, season", dates_matter=False) == [(None, 2024)]
    with pytest.raises(InputError, match="date_order"):
        load(content, "*")
