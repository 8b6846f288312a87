"""The built-in rules against the leagues' own tables, and against nflseedR."""

import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from headtohead.leagues.playoffs import Playoffs, favourites
from headtohead.leagues.ranking import REASONS, Ranking
from headtohead.leagues.season import UNPLAYED
from headtohead.leagues.standings import ranking_so_far
from headtohead.modelling.seasons import LeagueSeason
from headtohead.modelling.standings import season_table
from league_seasons import league_with, records_of, stored, warehouse
from projects import built, make_project

NFLSEEDR_STEPS = {
    "Head-To-Head Win PCT": {"head_to_head"},
    "Head-To-Head Sweep": {"head_to_head_sweep"},
    "Division Win PCT": {"division_record"},
    "Common Games Win PCT": {"common_games", "four_common_games"},
    "Conference Win PCT": {"conference_record"},
    "SOV": {"strength_of_victory"},
    "SOS": {"strength_of_schedule"},
    "Conference Points Rank": {"conference_scoring_rank"},
    "League Points Rank": {"league_scoring_rank"},
}
MLB_SEEDS = {
    2022: "HOU NYA CLE TOR SEA TBA LAN ATL SLN NYN SDN PHI",
    2023: "BAL HOU MIN TBA TEX TOR ATL LAN MIL PHI MIA ARI",
    2024: "NYA CLE HOU BAL KCA DET LAN PHI MIL SDN ATL NYN",
}


def seasons_of(games, rules):
    games = games.assign(game_id=games.get("game_id", np.arange(len(games)).astype(str)))
    defaults = {"stage": "regular", "overtime": None}
    name = stored(games.assign(**{k: games.get(k, v) for k, v in defaults.items()}))
    return lambda year: LeagueSeason(warehouse(), name, league_with(rules), year)


def table(source, day=None):
    return pd.DataFrame(season_table(source, day)).set_index("team")


def assert_same(ours, theirs, columns):
    theirs = theirs.rename(columns=columns)[list(columns.values())]
    assert ours.loc[theirs.index, theirs.columns].to_dict("index") == theirs.to_dict("index")


def assert_plays_the_real_playoff(season):
    """Every real series is met, with the first game where the rules put it."""
    hosts = {}

    def referee(first, second, site, row, played):
        assert not played.any()
        for one, game in zip(first[row >= 0], row[row >= 0], strict=True):
            hosts[game] = not site or (season.playoff.home[game] == one) == (site > 0)
        return favourites(first, second, site, row, played)

    assert Playoffs(ranking_so_far(season), referee).met.all()
    assert all(hosts.values())


@pytest.fixture(scope="module")
def nfl(shared):
    games = pd.read_csv(shared / "data/nflverse/schedules/games.csv")
    games = games.rename(columns={"gameday": "date", "home_team": "home", "away_team": "away"})
    games["stage"] = np.where(games.game_type == "REG", "regular", "post")
    columns = ["game_id", "season", "date", "stage", "home", "away", "home_score", "away_score"]
    return seasons_of(games[columns], "nfl")


def test_nfl_tables_are_nflseedrs(nfl, shared):
    expected = pd.read_csv(shared / "expected/nfl_standings.csv").set_index("team")
    same = ("division", "wins", "losses", "ties", "draft_rank")
    columns = {"conf": "conference", "div_rank": "division_rank", "conf_rank": "seed"}
    assert expected.season.nunique() == 16
    for year, theirs in expected.groupby("season"):
        ours = table(nfl(year))
        assert_same(ours, theirs, columns | {name: name for name in same})
        assert set(ours.index[ours.playoffs]) == set(theirs.index[theirs.exit != "REG"])
        for team, step in theirs.div_tie_broken_by.dropna().items():
            assert ours.decided_by[team] in NFLSEEDR_STEPS[step.partition(" (")[0]]


def test_nfl_rules_give_every_real_playoff(nfl):
    for year in range(2002, 2025):
        assert_plays_the_real_playoff(nfl(year).as_of(None))


def test_random_nfl_seasons_ranked_all_at_once_are_nflseedrs(nfl, shared):
    scores = pd.read_csv(shared / "expected/nfl_random_scores.csv.gz")
    expected = pd.read_csv(shared / "expected/nfl_random_standings.csv.gz")
    assert expected.trial.nunique() == 194
    for year, games in scores.groupby(scores.game_id.str[:4].astype(int)):
        season = nfl(year).as_of(date(year, 1, 1))
        listed = np.isin(season.regular.game_id, games.game_id)
        season = replace(season, regular=season.regular[listed])
        assert (season.regular.result == UNPLAYED).all()
        home, away = (
            games.pivot(index="trial", columns="game_id", values=side)[season.regular.game_id]
            for side in ("home_score", "away_score")
        )
        lots = np.random.default_rng(0).random((len(home), 32))
        ranking = Ranking(records_of(season, home, away), lots)

        theirs = expected[expected.trial.isin(home.index)].pivot(index="trial", columns="team")
        assert (ranking.division_rank == theirs.div_rank[season.teams]).all(axis=None)
        assert (ranking.seed == theirs.conf_rank[season.teams]).all(axis=None)
        assert REASONS.index("lots") not in ranking.reasons["conference"]


@pytest.fixture(scope="module")
def nhl(shared):
    columns = ["date", "away", "away_score", "home", "home_score", "overtime"]
    path = shared / "data/results/hockey_reference_2024.csv"
    games = pd.read_csv(path, header=0, usecols=[0, 2, 3, 4, 5, 6], names=columns)
    games["overtime"] = games.overtime.str[-2:]
    return seasons_of(games.assign(season=2024), "nhl")(2024)


def test_the_nhls_own_table_of_a_day_in_march(nhl, shared):
    theirs = pd.read_csv(shared / "expected/nhl_2025-03-10.csv")
    theirs.index = theirs.name.str.replace("é", "e")
    ours = table(nhl, date(2025, 3, 10)).fillna({"wild_card_rank": 0})
    names = theirs.columns.drop(["team", "name", "regulation_wins"])
    assert_same(ours, theirs, dict(zip(names, names, strict=True)))


def test_an_nhl_file_that_marks_no_playoff_ends_after_82_games(nhl, shared):
    theirs = pd.read_csv(shared / "expected/nhl_2024_final.csv").set_index("team")
    ours = table(nhl)
    assert list(ours.index) == list(theirs.index)
    assert_same(ours, theirs, {"gp": "games", "otl": "overtime_losses", "pts": "points"})
    assert set(ours.index[ours.playoffs]) == set(theirs.first_round_opponent.dropna())
    assert_plays_the_real_playoff(nhl.as_of(None))


@pytest.mark.parametrize("year", MLB_SEEDS)
def test_mlb_seeds_and_postseasons(shared, year):
    logs = shared / "data/retrosheet/gamelogs"
    names = ["date", "away", "home", "away_score", "home_score"]
    parts = [
        pd.read_csv(logs / f"gl{part}.zip", header=None, usecols=[0, 3, 6, 9, 10], names=names)
        .assign(stage="regular" if part == year else "post")
        for part in (year, "wc", "dv", "lc", "ws")
    ]  # fmt: skip
    games = pd.concat(parts).assign(date=lambda g: pd.to_datetime(g.date.astype(str)))
    source = seasons_of(games[games.date.dt.year == year].assign(season=year), "mlb")(year)
    ours = table(source).sort_values(["conference", "seed"])
    theirs = pd.read_csv(shared / "expected/mlb_playoff_teams.csv").query(f"season == {year}")

    assert " ".join(ours.index[ours.playoffs]) == MLB_SEEDS[year]
    assert set(ours.index[ours.division_rank == 1]) == set(theirs.team[theirs.won_division == "Y"])
    if year < 2024:
        assert_plays_the_real_playoff(source.as_of(None))


def test_ten_premier_league_tables(shared):
    expected = pd.read_csv(shared / "expected/premier_league_tables.csv")
    names = {"HomeTeam": "home", "AwayTeam": "away", "FTHG": "home_score", "FTAG": "away_score"}
    assert expected.season.nunique() == 10
    for year, theirs in expected.groupby("season"):
        path = shared / f"data/football/E0_{year % 100}{year % 100 + 1}.csv"
        games = pd.read_csv(path, usecols=["Date", *names]).dropna().rename(columns=names)
        games["date"] = pd.to_datetime(games.pop("Date"), dayfirst=True, format="mixed")
        ours = table(seasons_of(games.assign(season=year), "premier_league")(year))
        columns = ["position", "wins", "draws", "losses", "goals_for", "goals_against", "points"]
        own = ["place", "wins", "ties", "losses", "scored", "allowed", "points"]
        assert ours[own].to_numpy().tolist() == theirs[columns].to_numpy().tolist()


def test_the_cookbooks_krach_on_womens_college_hockey(shared, tmp_path):
    cookbook = (Path(__file__).parents[2] / "docs/cookbook.md").read_text("utf-8")
    settings, _, query = re.findall(r"```.*?\n(.*?)```", cookbook.partition("KRACH")[2], re.S)[:3]
    source = f"source = 'uscho'\npath = '{shared}/data/uscho/wd1hockey_2024_2025.csv'\n"
    with built(make_project(tmp_path, f"[leagues.hockey]\n{source}{settings}"), "hockey") as build:
        ratings = [round(krach, 1) for _, krach in build.execute(query).fetchall()]
    assert ratings == [8816.8, 1719.0, 1490.4]
