import pytest

from headtohead.errors import InputError


def days(games, *cells, **options):
    rows = "\n".join(f"P\tQ\t{cell}" for cell in cells)
    return games(f"winner\tloser\tdate\n{rows}".encode(), **options).dates().astype(str).tolist()


@pytest.mark.parametrize(
    "spelling",
    [
        *(
            "2024-03-15",
            "2024/3/15",
            "20240315",
            "15/03/2024",
            "3/15/24",
            "15.03.2024",
            "15-Mar-24",
        ),
        *("Fri Mar 15 2024", "Friday, March 15th, 2024", "15 March 2024", "15. März 2024"),
        *("2024-03-15T23:30:00-05:00", "2024-03-15 00:00:00", "3/15/2024 7:30 PM", "45366"),
        *("1710500000", "1710500000.25", "1710500000000", "2024年3月15日", "15MAR2024"),
        "mar. 15 mars 2024",
    ],
)
def test_spellings(games, spelling):
    assert days(games, spelling, "") == ["2024-03-15", "NaT"]


def test_one_date_settles_the_whole_column(games):
    assert days(games, "01/02/24", "13/02/24") == ["2024-02-01", "2024-02-13"]
    assert days(games, "01/02/24", "02/13/24") == ["2024-01-02", "2024-02-13"]


def test_an_open_order_is_asked_about(games):
    with pytest.raises(InputError, match=r"line 3.*2024-02-01 or 2024-01-02.*--date-order"):
        days(games, "01/01/2024", "01/02/2024")
    assert days(games, "01/02/2024", date_order="month-first") == ["2024-01-02"]


@pytest.mark.parametrize("bad", ["02/13/2024", "2024-02-30", "soon", "March 2024"])
def test_a_bad_date_names_its_line(games, bad):
    with pytest.raises(InputError, match=f'line 4: "{bad}" is not a date'):
        days(games, "13/02/2024", "14/02/2024", bad)


@pytest.mark.parametrize("season", ["2023", "2023.0", "2023-24", "2023/2024", "23/24", "20232024"])
def test_a_season_is_the_year_in_which_it_starts(games, season):
    assert games(f"winner,loser,season / P,Q,{season}").seasons().tolist() == [2023]


def test_without_a_season_column_the_first_date_gives_one(games):
    dated = games("winner,loser,date / P,Q,01/02/2024 / P,Q,03/11/2023 / P,Q,")
    assert dated.seasons().tolist() == [2023] * 3
    assert games("winner,loser / P,Q").seasons().tolist() == [0]


def test_a_start_cuts_dates_into_seasons(games):
    content = "a,b,result,date / P,Q,1,2023-07-14 / P,Q,1,2023-07-15 / P,Q,1,2024-01-01 / P,Q,,"
    assert games(content, season_starts="7-15").seasons().tolist() == [2022, 2023, 2023, 2023]


def test_a_short_year_is_not_put_in_the_future(games):
    assert days(games, "15/03/65") == ["1965-03-15"]
