import io

import numpy as np
import pandas as pd
import pytest

from headtohead.errors import InputError
from headtohead.reader import read_neighbours, read_rows, read_team_data


def file(content):
    return io.StringIO(content.replace(" / ", "\n"))


def test_rows_come_under_the_names_asked_for():
    rows = read_rows(
        file("Title / GAME ID;x / 007;a / ; / game id;x / NA;b"), ["game_id"], ["x", "y"]
    )
    assert rows["game_id"].texts().tolist() == ["007", "NA"]
    assert rows.lines.tolist() == [3, 6]
    assert list(rows.columns) == ["game_id", "x"]


def test_team_data_is_numbers_or_categories():
    table = read_team_data(file("Teams / id;size;coat / p;1,5;Red / Q;NA;red / R;2;"), ["P", "Q"])
    assert table["id"].tolist() == ["P", "Q", "R"]
    np.testing.assert_array_equal(table["size"], [1.5, np.nan, 2])
    assert table["coat"].tolist() == ["Red", "Red", None]


def test_row_numbers_are_not_the_teams():
    assert list(read_team_data(file(",team,size / 0,P,1 / 1,Q,2"), ["P", "Q"])) == ["team", "size"]


def test_a_slip_among_numbers_matters_only_in_a_column_that_is_used():
    content = "team,size,age / " + " / ".join(f"T{i},{i},{i}" for i in range(9)) + " / P,1O,3"
    assert list(read_team_data(file(content), columns=["age"])) == ["team", "age"]
    with pytest.raises(InputError, match='line 11: "1O" is not a number'):
        read_team_data(file(content), columns=["size"])


def test_a_team_is_listed_once():
    with pytest.raises(InputError, match='line 3: "P" is listed twice'):
        read_team_data(file("team,size / P,1 / p,2"))


PATH = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize(
    "source",
    [
        "from,to / 1,2 / 2,3",
        "1,2 / 2,3",
        ",a,b / 7,1,2 / 8,2,3",
        "from,to,weight / 1,2,1 / 2,3,1 / 1,3,0",
        "0,1,0 / 1,0,1 / 0,1,0",
        "0 1 0 / 1 0 1 / 0 1 0",
        "V1,V2,V3 / 0,1,0 / 1,0,1 / 0,1,0",
        ",V1,V2,V3 / 1,0,1,0 / 2,1,0,1 / 3,0,1,0",
        ",3,2,1 / 1,0,1,0 / 2,1,0,1 / 3,0,1,0",
        pd.DataFrame({"a": [1, 2], "b": [2, 3]}),
        pd.DataFrame(PATH, [1, 2, 3], [1, 2, 3]),
        np.array(PATH),
        [(1, 2), (2, 3), (3, 2)],
    ],
)
def test_neighbours(source):
    first, second = read_neighbours(file(source) if isinstance(source, str) else source, ["1", "3"])
    assert {"".join(sorted(edge)) for edge in zip(first, second, strict=True)} == {"12", "23"}


def test_a_matrix_without_names_needs_numbered_areas():
    with pytest.raises(InputError, match='areas 1 to 3, but "P" is none of them'):
        read_neighbours(file("0,1,0 / 1,0,1 / 0,1,0"), ["P"])
