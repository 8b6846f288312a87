"""Several files as one league, and the same fit through a league as through `fit`."""

import pytest

import headtohead
from headtohead.errors import HeadToHeadError
from headtohead.reader.limits import LIMITS
from mirror import files_of, serving
from projects import built, make_project

HEADER = "date,home,away,hg,ag\n"
FILES = {
    "data/a.csv": HEADER + "2023-08-13,Pike,Otters,1,0\n2024-02-13,Otters,Pike,2,2\n",
    "data/old/b.csv": HEADER + "2024-08-13,Pike,Otters,0,3\n2024-08-20,Otters,Pike,,\n",
    "data/old/c.csv": "Date;Heim;Gast;Ergebnis\n20.08.2024;OTTERS;Pike;1:0\n",
    "data/README.md": "Our results.",
    "data/.cache/d.csv": "nothing",
}
BY_SEASON = "select season, count(*), count(outcome) from core.games group by all order by all"


def league(folder, keys, files=None):
    return built(make_project(folder, f'[leagues.club]\nsource = "file"\n{keys}\n', files), "club")


def test_games_are_numbered_in_their_season_by_file_line_and_outcome(tmp_path):
    files = {
        "data/a.csv": "season,home,away,hg,ag\n"
        "2024,P,Q,1,0\n2023,Q,P,1,1\n2024,P,P,1,0\n2024,Q,P,0,2",
        "data/b.csv": "season,home,away,home_wins,away_wins,ties\n2024,P,R,1,1,1\n2023,R,P,1,0,0",
    }
    with league(tmp_path, 'path = "data"', files) as tables:
        games = tables.sql("select concat_ws(' ', game_id, home, outcome) from core.games")
        assert sorted(game for (game,) in games.fetchall()) == [
            *("2023-1 Q tie", "2023-2 R home", "2024-1 P home", "2024-2 Q away"),
            *("2024-3 P away", "2024-4 P home", "2024-5 P tie"),
        ]


@pytest.mark.parametrize(("limit", "named"), [(1, r"\.csv"), (4, "club")])
def test_a_leagues_rows_are_limited_in_each_file_and_in_all(tmp_path, monkeypatch, limit, named):
    monkeypatch.setitem(LIMITS, "rows in a league", limit)
    refusal = pytest.raises(HeadToHeadError, match=f"{named}: has more rows in a league than")
    with refusal, league(tmp_path, 'path = "data"', FILES):
        pass


def test_a_folder_is_one_league_in_which_no_game_counts_twice(tmp_path):
    with league(tmp_path, 'path = "data"', FILES) as tables:
        assert tables.sql(BY_SEASON).fetchall() == [(2023, 2, 2), (2024, 2, 2)]
        assert tables.sql("select count(distinct team) from core.teams").fetchall() == [(2,)]
        assert tables.sql(
            "select source_file, source_line, reason from core.set_aside"
        ).fetchall() == [("data/old/b.csv", 3, "is also in data/old/c.csv")]


def test_a_glob_and_a_start_of_seasons(tmp_path):
    keys = 'path = "data/**/[ab].csv"\nseason_starts = "01-01"'
    with league(tmp_path / "[2024]", keys, FILES) as tables:
        assert tables.sql(BY_SEASON).fetchall() == [(2023, 1, 1), (2024, 3, 2)]
    with (
        pytest.raises(HeadToHeadError, match="no file matches"),
        league(tmp_path, 'path = "*.tsv"'),
    ):
        pass


def test_addresses_whose_files_share_a_name(tmp_path):
    files = {
        "23/E0.csv": FILES["data/a.csv"].encode(),
        "24/E0.csv": FILES["data/old/b.csv"].encode(),
    }
    with serving(files) as server:
        keys = f"url = {[f'{server.url}/{name}' for name in files]}\nrequests_per_second = 1000"
        with league(tmp_path, keys) as tables:
            assert tables.sql(BY_SEASON).fetchall() == [(2023, 2, 2), (2024, 2, 1)]
        files["24/E0.csv"] = b"<html>Down for the night</html>"
        with pytest.raises(HeadToHeadError, match="not the data"), league(tmp_path, keys):
            pass


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("a,b,result\nP,Q,0.8\nQ,R,0.65\nP,R,0.9\nR,P,0.5\nQ,P,0.3\n", {}),
        (
            "team,opponent,site,margin,ot,prompt\n"
            "P,Q,A,3,,1\nQ,R,H,1,OT,1\nR,P,N,2,,2\nP,Q,H,-1,SO,3\nR,Q,A,4,,3\nP,R,H,2,,4\nQ,P,H,1,,5\n",
            {"overtime_win": 0.75},
        ),
    ],
)
def test_a_league_fits_what_fit_does(tmp_path, content, options):
    model = "".join(f"\nmodels.home.{name} = {value}" for name, value in options.items())
    with league(tmp_path, f'path = "club.csv"{model}', {"club.csv": content}) as tables:
        query = "select ability, se from marts.rankings where model = 'home' order by team"
        published = tables.sql(query).df()
    fitted = headtohead.fit(tmp_path / "club.csv", **options).rankings.sort_values("team")
    assert published.to_numpy() == pytest.approx(fitted[["ability", "se"]].to_numpy(), abs=1e-6)


@pytest.mark.slow
def test_eleven_real_seasons_from_a_folder_and_from_a_server(tmp_path, shared):
    folder = shared / "data" / "football"
    query = "select * exclude (source_file) from core.games order by season, game_id"
    with league(tmp_path / "folder", f"path = '{folder}'") as tables:
        games = tables.sql(query).fetchall()
        seasons = tables.sql(BY_SEASON).fetchall()
        assert tables.sql("select count(market_tie) from core.games").fetchall() == [(len(games),)]
    assert seasons[:10] == [(year, 380, 380) for year in range(2014, 2024)]
    assert [season[0] for season in seasons[10:]] == [2024]
    with serving(files_of(folder)) as server:
        urls = [f"{server.url}/{name}" for name in sorted(server.files)]
        with league(tmp_path / "server", f"url = {urls}\nrequests_per_second = 1000") as tables:
            assert tables.sql(query).fetchall() == games
