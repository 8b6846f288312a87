"""Published figures, and answers from R and NumPyro, each at its stated tolerance."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ratings.games import aligned, by_team, by_term, comparisons, fit


def approx(value, digits):
    return pytest.approx(value, abs=0.5001 * 10**-digits)


def read(shared, path):
    return pd.read_csv(shared / "data" / path)


def scored(home, away, margin, at_home=True):
    return comparisons(home, away, margin > 0, margin < 0, margin == 0, at_home)


def college_hockey(shared):
    rows = read(shared, "results/college_hockey_lecture.csv")
    return scored(rows.home, rows.away, rows.result.map({"H": 1, "A": -1}), rows.neutral == 0)


def premier_league(shared):
    rows = read(shared, "results/premier_league_2023.csv")
    return scored(rows.HomeTeam, rows.AwayTeam, rows.FTHG - rows.FTAG)


def llmfao(shared):
    rows = read(shared, "results/llmfao.csv")
    return comparisons(rows.left, rows.right, *(rows.winner == x for x in ("left", "right", "tie")))


def lizards(shared):
    rows, facts = (
        read(shared, "covariates/lizard_contests.csv"),
        read(shared, "covariates/lizards.csv"),
    )
    return comparisons(rows.winner, rows.loser, team_data={c: facts[c].to_numpy() for c in facts})


def nfl(shared, season):
    rows = read(shared, "nflverse/schedules/games.csv")
    rows = rows[(rows.season == season) & (rows.game_type == "REG")]
    return scored(rows.home_team, rows.away_team, rows.result, rows.location != "Neutral")


def nfl_scores(shared):
    rows = read(shared, "results/nfl_scores_2021.csv")
    won = rows.winner == "home"
    return comparisons(rows.home_team, rows.visiting_team, won, ~won, at_home=True)


def atp(shared):
    rows = read(shared, "results/atp_matches_2023.csv")
    return comparisons(
        *(rows[f"{side}_name"].str.split().str.join(" ") for side in ("winner", "loser"))
    )


def mlb_as_listed(shared, season):
    rows = pd.read_csv(shared / f"data/retrosheet/gamelogs/gl{season}.zip", header=None)
    return scored(rows[6], rows[3], rows[10] - rows[9])


CASES = {
    "college_hockey_lecture": college_hockey,
    "premier_league_2023": premier_league,
    "llmfao": llmfao,
    "lizards": lizards,
    "nfl_2007": lambda shared: nfl(shared, 2007),
    "nfl_2021": lambda shared: nfl(shared, 2021),
    "nfl_2024": lambda shared: nfl(shared, 2024),
    "mlb_1927": lambda shared: mlb_as_listed(shared, 1927),
    "mlb_2024_listed": lambda shared: mlb_as_listed(shared, 2024),
    "nfl_scores_2021": nfl_scores,
    "atp_matches_2023": atp,
}
MODELS = {"home": {}, "plain": {"home_effect": False}, "firth": {"prior": "firth"}}


@pytest.mark.parametrize(
    ("case", "model"),
    [
        ("college_hockey_lecture", "home"),
        ("premier_league_2023", "home"),
        ("nfl_2021", "home"),
        ("nfl_2024", "home"),
        ("mlb_1927", "home"),
        ("mlb_2024_listed", "home"),
        ("mlb_2024_listed", "plain"),
        ("llmfao", "plain"),
        ("lizards", "firth"),
    ],
)
def test_agrees_with_bradleyterry2_and_qvcalc(shared, case, model):
    fitted = fit(CASES[case](shared), errors="model", **MODELS[model])
    teams, wholes = (
        pd.read_csv(shared / f"expected/{name}.csv").set_index(["case", "model"]).sort_index()
        for name in ("abilities", "fits")
    )
    teams, whole = (
        teams.loc[case, model].set_index("team").loc[fitted.teams],
        wholes.loc[case, model],
    )
    tolerances = {"ability": 1e-3 if model == "firth" else 1e-5, "se": 1e-4, "quasi_se": 1e-3}
    for column, tolerance in tolerances.items():
        if teams[column].notna().all():
            np.testing.assert_allclose(aligned(fitted, column), teams[column], 0, tolerance)
    for name in ("games", "teams", "components", "home_effect", "home_effect_se"):
        expected = None if np.isnan(whole[name]) else pytest.approx(whole[name], abs=1e-5)
        assert fitted.overview[name] == expected


@pytest.mark.parametrize(
    ("case", "options"),
    [
        ("nfl_scores_2021", {"prior": "hierarchical", "sd_prior_mean": 10}),
        ("nfl_2007", {}),
        pytest.param("atp_matches_2023", {}, marks=pytest.mark.slow),
    ],
)
def test_posteriors_agree_with_nuts(shared, case, options):
    fitted = fit(CASES[case](shared), **options)
    nuts = pd.read_csv(shared / "expected/posteriors.csv").query("case == @case").set_index("term")
    teams, others = (
        nuts.loc[fitted.teams],
        nuts.drop(fitted.teams).rename(lambda term: term.strip("()")),
    )
    overview = fitted.overview
    assert overview["method"] == "hierarchical"
    assert np.abs((aligned(fitted, "ability") - teams["mean"]) / teams.sd).max() < 0.1
    np.testing.assert_allclose(aligned(fitted, "se"), teams.sd, rtol=0.07)
    for term, row in others.iterrows():
        assert overview[term] == pytest.approx(row["mean"], abs=0.1 * row.sd)
    if "home_effect" in others.index:
        assert overview["home_effect_se"] == pytest.approx(others.sd["home_effect"], rel=0.07)


def test_tennis_table(shared):
    table = (
        pd.read_csv(shared / "data/results/tennis_head_to_head.csv", index_col=0).stack().dropna()
    )
    winners, losers = zip(*table.index, strict=True)
    fitted = fit(comparisons(winners, losers, table.to_numpy()), reference="Wawrinka")
    published = {"Djokovic": 1.176122, "Federer": 1.135784, "Nadal": -0.061851, "Murray": -0.568519}
    assert by_term(fitted) == approx(published, 6)
    assert by_term(fitted, "se")["Djokovic"] == approx(0.499523, 6)
    assert fitted.overview["deviance"] == approx(4.396, 3)
    assert fitted.overview["null_deviance"] == approx(26.9, 1)
    assert fitted.overview["aic"] == approx(34.04, 2)


def test_mlb_2024(shared):
    games = mlb_as_listed(shared, 2024)
    plain, home = fit(games, home_effect=False, reference="ANA"), fit(games, reference="ANA")
    assert [by_term(plain)[team] for team in ("LAN", "CHA")] == approx([0.918751, -0.587249], 6)
    assert by_term(plain, "se")["LAN"] == approx(0.230787, 6)
    assert len(plain.residuals["home"]) == 660
    assert [plain.overview[x] for x in ("deviance", "null_deviance")] == approx([714.2, 823.3], 1)
    assert [by_term(home)[x] for x in ("home_effect", "LAN")] == approx([0.09057, 0.91924], 5)
    assert home.overview["deviance"] == approx(709.4, 1)
    assert [plain.overview["aic"], home.overview["aic"]] == approx([1704, 1701], 0)


def test_college_hockey(shared):
    fitted = fit(college_hockey(shared), reference="New Hampshire")
    terms = [by_term(fitted)[term] for term in ("home_effect", "Wisconsin", "Ohio State")]
    assert terms == approx([0.310785, 4.773946, 3.273501], 6)
    assert fitted.overview["home_effect_se"] == approx(0.09542, 5)
    assert len(fitted.residuals["home"]) == 476
    figures = [fitted.overview[name] for name in ("deviance", "null_deviance", "aic")]
    assert figures == approx([455.43, 817.92, 661.38], 2)
    sides = np.searchsorted(fitted.teams, ["Wisconsin", "Ohio State"])
    assert fitted.chances(*sides, [1, -1, 0]).win == approx([0.8595, 0.7667, 0.8176], 4)


def test_baseball_1987(shared):
    rows = read(shared, "results/baseball_1987.csv")
    fitted = fit(comparisons(*rows.T.to_numpy(), at_home=True), home_effect=False)
    for team, published in {
        "Boston": (1.107698, 0.333878),
        "Milwaukee": (1.581356, 0.343256),
    }.items():
        assert (by_term(fitted)[team], by_term(fitted, "se")[team]) == approx(published, 6)


def test_nfl_2021_agrees_with_brms_and_bpcs(shared):
    learned = fit(nfl_scores(shared), prior="hierarchical", sd_prior_mean=10).overview
    interval = [learned[f"ability_sd{end}"] for end in ("", "_low", "_high")]
    assert interval == pytest.approx([0.54, 0.25, 0.86], abs=0.03)
    fixed = fit(nfl_scores(shared), prior=0.5)
    found = [
        *(by_team(fixed)[team] for team in ("LAR", "TB", "JAX")),
        by_term(fixed)["home_effect"],
    ]
    assert found == pytest.approx([0.658, 0.521, -0.699, 0.063], abs=0.02)


def test_atp_leaders(shared):
    leaders = [name.split()[-1] for name in fit(atp(shared)).rankings["team"][:4]]
    assert leaders == ["Djokovic", "Alcaraz", "Medvedev", "Sinner"]


def test_lizard_covariates(shared):
    published = {
        "throat.PC1": (-0.087, 0.041),
        "throat.PC3": (0.373, 0.153),
        "head.length": (-1.38, 0.74),
        "SVL": (0.17, 0.14),
    }
    fitted = fit(lizards(shared), team_covariates=list(published))
    for term, (estimate, se) in published.items():
        assert by_term(fitted)[term] == pytest.approx(estimate, abs=se)
    assert fitted.overview["ability_sd"] > 1.11
    assert np.isfinite(fitted.rankings["se"]).sum() == 77


@pytest.mark.parametrize(
    ("ties", "expected"),
    [("davidson", (0.504179, 0.729400, 2.405967)), ("ordinal", (0.382290, 0.596530, 1.793551))],
)
def test_premier_league_draws(shared, ties, expected):
    fitted = fit(premier_league(shared), ties=ties)
    found = [fitted.overview[name] for name in ("home_effect", "tie_parameter")]
    assert [*found, by_team(fitted)["Man City"]] == approx(expected, 6)


def test_school_preferences_by_english(shared):
    rows = read(shared, "covariates/school_preferences.csv").dropna(subset="win1")
    games = comparisons(rows.school1, rows.school2, rows.win1, rows.win2, rows.tied)
    games = replace(games, columns={"ENG": rows.ENG.to_numpy(object)})
    fitted = fit(games, judge_covariates="ENG", reference="Barcelona", errors="model")
    assert fitted.overview["games"] == 4454
    expected = {"London": (1.011115, 0.086321), "St.Gallen:ENG=poor": (0.588480, 0.155093)}
    for term, figures in expected.items():
        assert (by_term(fitted)[term], by_term(fitted, "se")[term]) == approx(figures, 6)


def test_dar_es_salaam_agrees_with_bsbt(shared):
    rows, edges = (read(shared, f"spatial/dar_{x}.csv") for x in ("comparisons", "adjacency_edges"))
    borders = tuple(edges[end].astype(str).to_numpy(object) for end in edges)
    fitted = fit(comparisons(rows.richest, rows.poorest, neighbours=borders), prior="spatial")
    bsbt = pd.read_csv(shared / "expected/dar_es_salaam.csv", dtype={"id": str}).set_index("id")
    assert np.corrcoef(fitted.abilities, bsbt["mean"][fitted.teams])[0, 1] > 0.998
