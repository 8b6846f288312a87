"""Every real league in one project, against figures from outside it."""

import pandas as pd
import pytest

from headtohead.warehouse.reading import open_warehouse
from mirror import files_of, league_at, serving
from projects import make_project, publish_directly, query

SETTINGS = """
[leagues.mlb]
source = "retrosheet"
path = "{data}/retrosheet"

[leagues.listed]
source = "retrosheet"
path = "{data}/retrosheet"
seasons = 2024
venues = "listed"
models.plain.reference = "ANA"

[leagues.nfl]
source = "nflverse"
path = "{data}/nflverse/schedules/games.csv"

[leagues.nhl]
source = "nhl"
path = "{data}/nhl"

[leagues.uscho]
source = "uscho"
path = "{data}/uscho/wd1hockey_2024_2025.csv"
sites = [
    {{ notes = "IceBreaker" }},
    {{ notes = "Smashville" }},
    {{ notes = "East/West", host = "Minnesota" }},
    {{ notes = "Nutmeg", host = "Sacred Heart" }},
    {{ notes = "Beanpot", host = "Northeastern" }},
]
"""
NO_ODDS = "simulate = false\n"
CASE = "if(league = 'listed', 'mlb_2024_listed', league || '_' || season) as case"


@pytest.fixture(scope="module")
def project(shared, tmp_path_factory):
    # R's standard errors take no account of ties.
    as_r = 'models.home.errors = "model"\nmodels.plain.errors = "model"\n' + NO_ODDS + "source ="
    settings = SETTINGS.format(data=shared / "data").replace("source =", as_r)
    project = make_project(tmp_path_factory.mktemp("real"), settings)
    assert not publish_directly(project)
    return project


@pytest.fixture(scope="module")
def compare(project, shared):
    def joined(name, sql, keys):
        with open_warehouse(project.published) as connection:
            ours = connection.sql(sql).df()
        expected = pd.read_csv(shared / "expected" / name, keep_default_na=False, na_values="")
        return expected.merge(ours, on=keys, suffixes=("", "_ours"))

    return joined


def test_abilities_agree_with_bradleyterry2(compare):
    both = compare(
        "abilities.csv", f"select {CASE}, * from marts.rankings", ["case", "model", "team"]
    )
    assert len(both) == 276
    for column, tolerance in {"ability": 1e-5, "se": 1e-4, "quasi_se": 1e-3}.items():
        known = both.dropna(subset=column)
        assert list(known[f"{column}_ours"]) == pytest.approx(list(known[column]), abs=tolerance)


def test_fits_agree_with_bradleyterry2(compare):
    neutral = "select sum(neutral::int) from core.games as g where outcome is not null"
    same = "(g.league, g.season, stage) = (fits.league, fits.season, 'regular')"
    sql = f"select {CASE}, *, ({neutral} and {same}) as neutral_games from marts.fits"
    both = compare("fits.csv", sql, ["case", "model"])
    assert len(both) == 9
    for column in (
        "games",
        "neutral_games",
        "teams",
        "components",
        "home_effect",
        "home_effect_se",
    ):
        expected = pytest.approx(list(both[column]), abs=1e-5, nan_ok=True)
        assert list(both[f"{column}_ours"]) == expected


def test_a_season_with_an_unbeaten_team_agrees_with_nuts(compare):
    sql = f"""
        select {CASE}, team as term, ability as mean, se as sd from marts.rankings where model = 'home'
        union all
        select {CASE}, '(home_effect)', home_effect, home_effect_se from marts.fits where model = 'home'
    """  # noqa: E501
    both = compare("posteriors.csv", sql, ["case", "term"])
    assert len(both) == 33
    assert ((both["mean_ours"] - both["mean"]).abs() < 0.1 * both["sd"]).all()
    assert list(both["sd_ours"]) == pytest.approx(list(both["sd"]), rel=0.07)


def test_every_mlb_record_matches_the_lahman_database(compare):
    sql = "from marts.win_pct_comparison where league = 'mlb' and model = 'home'"
    both = compare("mlb_standings.csv", sql, ["season", "team"])
    assert len(both) == 3065
    assert list(both.wins) == list(both.wins_ours)
    assert list(both.losses) == list(both.losses_ours)


def test_the_figures_of_baumers_sds_355(project):
    terms = query(
        project, "select model, term, estimate, se from marts.coefficients where league = 'listed'"
    )
    term = {(model, name): figures for model, name, *figures in terms}
    assert term["plain", "LAN"] == pytest.approx([0.918751, 0.230787], abs=5e-7)
    assert term["plain", "CHA"][0] == pytest.approx(-0.587249, abs=5e-7)
    assert term["home", "LAN"][0] == pytest.approx(0.91924, abs=5e-6)
    assert term["home", "home_effect"][0] == pytest.approx(0.09057, abs=5e-6)
    fits = "select model, round(deviance, 1), round(null_deviance, 1), round(aic) from marts.fits"
    assert query(project, f"{fits} where league = 'listed' order by 1") == [
        ("home", 709.4, 823.3, 1701),
        ("plain", 714.2, 823.3, 1704),
    ]
    assert query(project, "select count(*) from core.matchups where league = 'listed'") == [(660,)]


def test_every_row_and_oddity_is_accounted_for(project):
    def count(rest):
        return query(project, f"select count(*) from {rest}")[0][0]

    assert count("core.games where league = 'mlb' and stage = 'regular'") == 233_642 - 28
    assert count("core.set_aside where league = 'mlb'") == 28
    assert (
        count("core.games where league = 'mlb' and season = 2020 and stage = 'post' and neutral")
        == 35
    )
    assert count("core.games where league = 'nfl' and outcome is null") == 79
    assert count("core.games where league = 'nhl'") == 1312
    assert count("core.teams where league in ('nfl', 'nhl') and name = team") == 0


def test_downloads_give_the_same_games_as_local_files(project, shared, tmp_path):
    sources = {"mlb": "retrosheet", "nfl": "nflverse", "nhl": "nhl"}
    files = {k: v for s in sources.values() for k, v in files_of(shared / "data" / s).items()}
    with serving(files) as site:
        settings = (
            league_at(site, source, 2024, name) + NO_ODDS for name, source in sources.items()
        )
        downloaded = make_project(tmp_path, "".join(settings))
        publish_directly(downloaded)
    games = f"""
        select * exclude (source_file) from core.games
        where season = 2024 and league in {list(sources)} order by league, game_id
    """
    assert len(query(downloaded, games)) == 2429 + 285 + 1312
    assert query(downloaded, games) == query(project, games)
