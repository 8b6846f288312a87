import csv
import io
import json
import subprocess
import sys

import pandas as pd
import pytest
from typer.testing import CliRunner

from headtohead import HeadToHeadError, fit
from headtohead.cli.app import app
from headtohead.settings.model import ModelOptions

# Ben Baumer's SDS 355 notes.
TENNIS = """,Djokovic,Federer,Murray,Nadal,Wawrinka
Djokovic,,9,14,9,4
Federer,6,,5,5,7
Murray,3,0,,2,2
Nadal,2,1,4,,4
Wawrinka,3,2,2,3,
"""


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, ["rank", *map(str, arguments)], stdin, catch_exceptions=False)


def through_rank(path, **options):
    flags = [
        part
        for name, value in options.items()
        for part in (
            f"--{name.replace('_', '-')}",
            ",".join(value) if type(value) is list else value,
        )
    ]
    printed = json.loads(run(path, *flags, "--format", "json").stdout)
    tables = (pd.DataFrame(printed[name]) for name in ("rankings", "coefficients"))
    return printed["fit"], *tables


def through_fit(path, **options):
    result = fit(pd.read_csv(path, keep_default_na=False), **options)
    return result.overview, result.rankings, result.coefficients


@pytest.fixture(params=[through_rank, through_fit])
def fitted(request):
    """The overview, the rankings by team and the coefficients by term, through each interface."""

    def both(path, **options):
        overview, rankings, coefficients = request.param(path, **options)
        return overview, rankings.set_index("team"), coefficients.set_index("term")

    return both


def digits(figure):
    """Match a published figure to the digits shown."""
    return pytest.approx(float(figure), abs=0.51 * 10 ** -len(figure.partition(".")[2]))


def test_tennis(fitted, tmp_path):
    (tmp_path / "tennis.csv").write_text(TENNIS)
    overview, _, terms = fitted(tmp_path / "tennis.csv", reference="Wawrinka")
    published = ("1.176122", "1.135784", "-0.568519", "-0.061851")
    assert terms.estimate.tolist() == list(map(digits, published))
    assert terms.se["Djokovic"] == digits("0.499523")
    deviances = [overview[name] for name in ("deviance", "null_deviance", "aic")]
    assert deviances == list(map(digits, ("4.396", "26.9", "34.04")))


def test_baseball_1987(fitted, shared):
    path = shared / "data/results/baseball_1987.csv"
    terms = fitted(path, home_effect=False, reference="Baltimore")[2]
    assert terms.loc["Boston"].tolist() == [digits("1.107698"), digits("0.333878")]
    assert terms.loc["Milwaukee"].tolist() == [digits("1.581356"), digits("0.343256")]


def test_college_hockey(fitted, shared):
    path = shared / "data/results/college_hockey_lecture.csv"
    overview, _, terms = fitted(path, reference="New Hampshire")
    assert terms.loc["home_effect"].tolist() == [digits("0.310785"), digits("0.09542")]
    assert terms.estimate["Wisconsin"] == digits("4.773946")
    assert terms.estimate["Ohio State"] == digits("3.273501")
    deviances = [overview[name] for name in ("deviance", "null_deviance", "aic")]
    assert deviances == list(map(digits, ("455.43", "817.92", "661.38")))


def test_college_hockey_chances(shared):
    result = fit(shared / "data/results/college_hockey_lecture.csv")
    chances = [
        result.predict("Wisconsin", "Ohio State", at) for at in ("Wisconsin", "Ohio State", None)
    ]
    assert chances == list(map(digits, ("0.8595", "0.7667", "0.8176")))


@pytest.mark.parametrize(
    "case",
    [
        *("college_hockey_lecture", "premier_league_2023", "llmfao", "hockey_reference_2024"),
        *("basketball_reference_2023", "football_reference_2024"),
    ],
)
def test_files_agree_with_bradleyterry2(fitted, shared, case):
    overview, rankings, _ = fitted(shared / f"data/results/{case}.csv", errors="model")
    summary = pd.read_csv(shared / "expected/fits.csv").set_index("case").loc[case]
    teams = pd.read_csv(shared / "expected/abilities.csv").query("case == @case").set_index("team")
    assert (overview["games"], overview["teams"]) == (summary.games, summary.teams)
    assert (overview["home_effect"] or 0) == pytest.approx(summary.fillna(0).home_effect, abs=1e-5)
    for column, tolerance in {"ability": 1e-5, "se": 1e-4, "quasi_se": 1e-3}.items():
        assert rankings[column].to_dict() == pytest.approx(teams[column].to_dict(), abs=tolerance)


def test_a_tennis_season_with_unbeaten_players(fitted, shared):
    overview, rankings, _ = fitted(shared / "data/results/atp_matches_2023.csv")
    assert (overview["teams"], overview["components"]) == (440, 20)
    assert [name.split()[-1] for name in rankings.index[:4]] == [
        *("Djokovic", "Alcaraz", "Medvedev", "Sinner")
    ]


def test_nfl_2021_under_a_fixed_prior(fitted, shared):
    overview, rankings, _ = fitted(shared / "data/results/nfl_scores_2021.csv", prior=0.5)
    found = [*rankings.ability[["LAR", "TB", "JAX"]], overview["home_effect"]]
    assert found == pytest.approx([0.658, 0.521, -0.699, 0.063], abs=0.02)


@pytest.mark.parametrize(
    ("ties", "figures"),
    [
        ("davidson", ("0.504179", "0.729400", "2.405967")),
        ("ordinal", ("0.382290", "0.596530", "1.793551")),
    ],
)
def test_premier_league_draws(fitted, shared, ties, figures):
    overview, rankings, _ = fitted(shared / "data/results/premier_league_2023.csv", ties=ties)
    found = [overview["home_effect"], overview["tie_parameter"], rankings.ability["Man City"]]
    assert found == list(map(digits, figures))


def test_judges_who_speak_english(fitted, shared):
    path = shared / "data/covariates/school_preferences.csv"
    overview, _, terms = fitted(
        path, judge_covariates=["ENG"], reference="Barcelona", errors="model"
    )
    assert overview["games"] == 4454
    assert terms.loc["London"].tolist() == [digits("1.011115"), digits("0.086321")]
    assert terms.loc["St.Gallen:ENG=poor"].tolist() == [digits("0.588480"), digits("0.155093")]


def test_lizards(fitted, shared):
    published = {
        "throat.PC1": (-0.087, 0.041),
        "throat.PC3": (0.373, 0.153),
        "head.length": (-1.38, 0.74),
        "SVL": (0.17, 0.14),
    }
    folder = shared / "data/covariates"
    _, rankings, terms = fitted(
        folder / "lizard_contests.csv",
        team_data=folder / "lizards.csv",
        team_covariates=[*published],
    )
    assert len(rankings) == 77
    for term, (estimate, se) in published.items():
        assert terms.estimate[term] == pytest.approx(estimate, abs=se)


def test_dar_es_salaam(shared):
    folder = shared / "data/spatial"
    rankings = through_rank(
        folder / "dar_comparisons.csv",
        prior="spatial",
        adjacency=folder / "dar_adjacency_edges.csv",
    )[1]
    published = pd.read_csv(shared / "expected/dar_es_salaam.csv", dtype={"id": str})
    assert rankings.set_index("team").ability.corr(published.set_index("id")["mean"]) > 0.998


def test_every_model_option_is_a_flag():
    shown = run("-h").stdout.split()
    assert {f"--{name.replace('_', '-')}" for name in ModelOptions.model_fields} <= set(shown)


def test_the_list_of_commands_needs_no_heavy_import():
    script = [sys.executable, "-X", "importtime", "-m", "headtohead", "--help"]
    done = subprocess.run(script, capture_output=True, text=True)
    assert "Rank any results file" in done.stdout
    assert not {"pydantic", "numpy"} & set(done.stderr.split())


def test_rows_go_to_standard_output_and_the_reading_to_standard_error():
    done = run("-", stdin=TENNIS)
    assert done.stdout.splitlines()[2].split()[:3] == ["1", "Djokovic", "0.840"]
    assert done.stderr.splitlines() == [
        "Read standard input as a square table of wins, row over column.",
        "87 games, 5 teams, method mle.",
    ]


def test_a_name_stays_text_in_a_spreadsheet():
    done = run("--format", "csv", stdin="winner,loser\n=1+1,B\nB,=1+1\n=1+1,B\n")
    best, worst = csv.DictReader(io.StringIO(done.stdout))
    assert (best["team"], best["name"]) == ("'=1+1", "'=1+1")
    assert float(worst["ability"]) == pytest.approx(-0.34657, abs=1e-5)


def test_columns_labels_and_other_tables():
    content = "who,u=x,v,said\nJo,A,B,>\nJo,A,B,=\nAl,A,B,<\n"
    columns = ("first=u=x", "second=v", "result=said", "judge=who")
    flags = [
        *(f"--column={pair}" for pair in columns),
        *(f"--label={pair}" for pair in (">=first", "<=second", "==tie")),
    ]
    judges = json.loads(run(*flags, "--show", "judges", "--format", "json", stdin=content).stdout)
    assert {row["judge"]: row["games"] for row in judges} == {"Jo": 2, "Al": 1}
    assert "Residual deviance" in run(*flags, "--show", "summary", stdin=content).stdout


def test_a_plot_is_saved(tmp_path):
    run("--plot", tmp_path / "tennis.svg", stdin=TENNIS)
    assert "Wawrinka" in (tmp_path / "tennis.svg").read_text()


@pytest.mark.parametrize("spelling", ["games.html", "link.html"])
def test_a_plot_never_overwrites_the_results(tmp_path, spelling):
    games = tmp_path / "games.html"
    games.write_text(TENNIS)
    (tmp_path / "link.html").hardlink_to(games)
    with pytest.raises(HeadToHeadError, match="would overwrite"):
        run(games, "--plot", tmp_path / spelling)
    assert games.read_text() == TENNIS


def test_a_mistake_gets_one_message_and_a_failing_exit(command):
    done = command("rank", "-", input="home,away,result\nA,B,H\nA,B,awya\n")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith('standard input, line 3: the result "awya" is not one I know')
    assert done.stderr.count("\n") == 1
