import json
import re

import numpy as np
import pandas as pd
import pytest

import headtohead
from headtohead.modelling.games import read_games
from headtohead.warehouse.reading import open_warehouse
from projects import CLUB, make_project, publish_directly, query, results, run

MODELS = {
    "home": {},
    "bayes": {"prior": "hierarchical"},
    "fixed": {"prior": 2.0, "home_effect": "team"},
    "davidson": {"ties": "davidson"},
    "ordinal": {"ties": "ordinal", "prior": "hierarchical"},
    "form": {"dynamic": True, "margins": True},
}
TIES = "2024,2024-09-01,AAA,BBB,1,1\n2024,2024-09-02,CCC,DDD,2,2\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    settings = CLUB + "".join(
        f"models.{model}.{option} = {json.dumps(value)}\n"
        for model, options in MODELS.items()
        for option, value in options.items()
    )
    folder = tmp_path_factory.mktemp("tables")
    publish_directly(project := make_project(folder, settings, {"club.csv": results() + TIES}))
    return project


@pytest.mark.parametrize("model", MODELS)
def test_the_view_and_the_pipeline_agree_with_fit(project, model):
    fitted = headtohead.fit(project.folder / "club.csv", **MODELS[model])
    published = query(project, f"select team, ability from marts.rankings where model = '{model}'")
    expected = dict(zip(fitted.rankings.team, fitted.rankings.ability, strict=True))
    assert dict(published) == pytest.approx(expected, abs=1e-6)
    pairs = query(project, f"from marts.head_to_head where model = '{model}'")
    assert len(pairs) == 12
    for *_, team, opponent, home, away, neutral in pairs:
        chances = [fitted.predict(team, opponent, host) for host in (team, opponent, None)]
        assert [home, away, neutral] == pytest.approx(chances, abs=1e-5)


def test_win_pct_comparison_by_its_definitions(project):
    games = pd.read_csv(project.folder / "club.csv")
    ability = dict(query(project, "select team, ability from marts.rankings where model = 'home'"))
    rows = "select team, win_pct, balanced_win_pct, schedule_strength from marts.win_pct_comparison"
    for team, *found in query(project, f"{rows} where model = 'home'"):
        own = games[(games.home == team) | (games.away == team)]
        lead = np.where(own.home == team, 1, -1) * np.sign(own.home_score - own.away_score)
        gaps = np.array([ability[team] - ability[other] for other in ability if other != team])
        opponents = own.away.where(own.home == team, own.home).map(ability)
        expected = [(lead.mean() + 1) / 2, np.mean(1 / (1 + np.exp(-gaps))), opponents.mean()]
        assert found == pytest.approx(expected)


def test_groups_that_never_met_are_ranked_apart(tmp_path):
    text = "winner,loser\n" + "A,B\nB,A\nB,A\nC,D\nC,D\nD,C\n"
    publish_directly(project := make_project(tmp_path, CLUB, {"club.csv": text}))
    best = "select team from marts.win_pct_comparison where rank = 1 and win_pct_rank = 1"
    assert sorted(query(project, f"{best} and model = 'home'")) == [("B",), ("C",)]
    pairs = query(project, "select team || opponent from marts.head_to_head where model = 'home'")
    assert sorted(pairs) == [("AB",), ("BA",), ("CD",), ("DC",)]


def test_covariates_and_judges_reach_the_models(tmp_path):
    lines = results(games=80).splitlines()
    rows = [f"{line},{number % 3 - 1},judge {number % 2}" for number, line in enumerate(lines[1:])]
    files = {
        "club.csv": "\n".join([f"{lines[0]},rest,judge", *rows]),
        "sizes.csv": "team,size\nAAA,1\nBBB,2\nCCC,4\nDDD,\n",
    }
    model = 'game_covariates = ["rest"]\nteam_data = "sizes.csv"\nteam_covariates = ["size"]\n'
    project = make_project(tmp_path, f"{CLUB}[leagues.club.models.rich]\n{model}", files)
    publish_directly(project)
    fitted = headtohead.fit(
        tmp_path / "club.csv",
        game_covariates=["rest"],
        team_data=tmp_path / "sizes.csv",
        team_covariates=["size"],
    ).coefficients
    terms = dict(
        query(project, "select term, estimate from marts.coefficients where model = 'rich'")
    )
    assert {"rest", "size"} <= terms.keys()
    assert terms == pytest.approx(dict(zip(fitted.term, fitted.estimate, strict=True)), abs=1e-6)
    assert query(project, "select games from marts.judges where model = 'rich'") == [(40,), (40,)]
    (tmp_path / "sizes.csv").write_text("team,size\nAAA,9\nBBB,2\nCCC,4\nDDD,1\n")
    publish_directly(project)
    [(said,)] = query(project, "select arg_max(message, finished_at) from meta.runs")
    assert "fits made: 1 of 3" in said


def test_a_model_that_cannot_be_fitted_says_where(tmp_path):
    files = {"club.csv": "winner,loser\nA,B\n"}
    project = make_project(tmp_path, f'{CLUB}models.strict.prior = "none"', files)
    assert re.search(r"The model strict, season 0: .*\b[AB]\b", run(project).failure)


def test_every_table_and_column_has_a_comment(project):
    for kind, name in (("tables", "table"), ("views", "view"), ("columns", "column")):
        ours = f"from duckdb_{kind}() where database_name = 'headtohead' and not internal"
        assert query(project, f"select {name}_name {ours} and comment is null") == []
        assert query(project, f"select count(*) {ours}") > [(0,)]


def test_a_sites_rule_that_swaps_the_sides_takes_their_columns_along(tmp_path):
    text = "date,home,away,result,rest,home_qb,away_qb,notes\n2024-01-01,A,B,H,3,a,b,moved\n"
    model = 'models.form = { dynamic = true, game_covariates = ["rest"], players = ["qb"] }\n'
    settings = f'{CLUB}{model}sites = [{{ notes = "moved", host = "B" }}]'
    publish_directly(project := make_project(tmp_path, settings, {"club.csv": text}))
    with open_warehouse(project.published) as connection:
        games = read_games(connection, "club", project.leagues["club"].models["form"]).comparisons
    assert (games.teams[games.first[0]], games.second_wins[0]) == ("B", 1)
    columns = {name: values[0] for name, values in games.columns.items()}
    assert columns == {"rest": -3, "home_qb": "b", "away_qb": "a"}


def test_hosts_from_sites_rules_give_a_file_without_venues_a_home_effect(tmp_path):
    text = (
        "winner,loser,notes\n" + "A,B,at A\n" * 3 + "B,A,at A\n" + "B,A,at B\n" * 3 + "A,B,at B\n"
    )
    rules = 'sites = [{ notes = "at A", host = "A" }, { notes = "at B", host = "B" }]'
    publish_directly(project := make_project(tmp_path, CLUB + rules, {"club.csv": text}))
    fitted = query(project, "select home_effect from marts.fits where model = 'home'")
    assert fitted[0] == pytest.approx([np.log(3)])


def test_asking_for_a_season_that_the_source_lacks_is_reported(tmp_path):
    project = make_project(tmp_path, CLUB + "seasons = 2025", {"club.csv": results()})
    assert "no games in the seasons asked for" in publish_directly(project)[0]
