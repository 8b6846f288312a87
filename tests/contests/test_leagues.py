import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import headtohead
from contests.simulated import abilities, doubles, judged, races, random_pairs
from headtohead.cli.app import app
from headtohead.errors import HeadToHeadError
from projects import built, make_project, publish_directly, query

SETTINGS = """
[leagues.padel]
source = "file"
path = "padel.csv"
aliases = { Nick = "P001" }
models.form.dynamic = true

[leagues.karts]
source = "file"
path = "karts.csv"

[leagues.essays]
source = "file"
path = "essays.csv"
models.home.split_half = true
"""
RNG = np.random.default_rng(0)
PADEL = doubles(RNG, players=8, games=60, singles=0.2)[0]
PADEL = PADEL.assign(date=pd.date_range("2024-01-01", periods=60))
PADEL.loc[57:, ["player1", "partner1", "player2", "partner2", "result"]] = [
    *("P001", "P000", "P002", "P003"),
    None,
]
KARTS = races(RNG, entrants=8, races=30, size=6, places=[1, 2, 2, 4, "DNF", "DNF"])[0]
TRUTH = abilities(RNG, 10, 1.0)
ESSAYS = judged(RNG, TRUTH, random_pairs(RNG, TRUTH, 200), judges=8)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    tables = {
        "padel": PADEL.replace({"partner1": {"P001": "Nick"}}),
        "karts": KARTS,
        "essays": ESSAYS,
    }
    files = {f"{name}.csv": table.to_csv(index=False) for name, table in tables.items()}
    made = make_project(tmp_path_factory.mktemp("contests"), SETTINGS, files)
    assert publish_directly(made) == []
    return made


def printed(project, *arguments):
    arguments = ["-C", str(project.folder), *arguments]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


@pytest.mark.parametrize(("league", "table"), [("padel", PADEL), ("karts", KARTS)])
def test_a_league_ranks_as_fit_does(project, league, table):
    where = f"where league = '{league}' and model = 'home' order by team"
    stored = query(project, f"select ability, se, wins from marts.rankings {where}")
    direct = headtohead.fit(table).rankings.sort_values("team")[["ability", "se", "wins"]]
    assert np.array(stored) == pytest.approx(direct.to_numpy(float), abs=1e-6)
    for empty in ("standings", "season_odds"):
        assert query(project, f"from marts.{empty} where league = '{league}'") == []
    assert query(project, f"select schedule_strength from marts.win_pct_comparison {where}")[0] == (
        None,
    )


def test_placings_are_published_and_are_no_games(project):
    first = "select place, entrants from core.placings where contest = '0' order by place"
    assert query(project, first) == [(1, 6), (2, 6), (2, 6), (4, 6), (None, 6), (None, 6)]
    assert query(project, "from core.games where league = 'karts'") == []
    assert query(project, "select played from meta.seasons where league = 'karts'") == [(30,)]
    assert (
        "30 contests"
        in CliRunner().invoke(app, ["-C", str(project.folder), "show", "karts"]).stderr
    )
    assert publish_directly(project, "karts") == []


def test_predict_takes_pairs_and_fields(project):
    predict = lambda *a, **k: headtohead.predict(*a, project=project.folder, **k)  # noqa: E731
    direct = headtohead.fit(PADEL).predict("P000/P001", "P002/P003")
    pairs = predict("padel", "p001/P000", "P002/P003", model="home")
    assert pairs.win.tolist() == pytest.approx([direct, 1 - direct])
    [(chance,), *_] = query(
        project, "select p_home from marts.predictions where home_partner = 'P001'"
    )
    assert predict("padel", "P000/P001", "P002/P003").win[0] == pytest.approx(chance, abs=0.01)
    series = predict("padel", "P000/P001", "P002/P003", best_of=3).win[0]
    assert abs(series - 0.5) > abs(chance - 0.5)
    field = ["P000", "P001", "P002"]
    expected = headtohead.fit(KARTS, prior="hierarchical").win_chances(field)
    assert predict("karts", *field).win.to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-3)
    assert len(printed(project, "predict", "karts", *field, "--format", "csv").splitlines()) == 4


@pytest.mark.parametrize(("league", "reason"), [("padel", "has doubles"), ("karts", "holds races")])
def test_what_makes_no_sense_is_refused(project, league, reason):
    calls = [headtohead.standings, headtohead.simulate]
    calls += [lambda name, project: headtohead.bracket(name, ["P000", "P001"], project=project)]
    for call in calls + [headtohead.backtest] * (league == "karts"):
        with pytest.raises(HeadToHeadError, match=reason):
            call(league, project=project.folder)


def test_a_study_is_published_and_goes_on(project):
    direct = headtohead.fit(ESSAYS, split_half=True)
    home = "where league = 'essays' and model = 'home'"
    [(split_half,)] = query(project, f"select split_half from marts.fits {home}")
    assert split_half == pytest.approx(direct.overview["split_half"], abs=0.03)
    for table, key, frame in (
        ("rankings", "team", direct.item_fit),
        ("judges", "judge", direct.judges),
    ):
        stored = dict(query(project, f"select {key}, outfit from marts.{table} {home}"))
        assert stored == pytest.approx(dict(zip(frame[key], frame.outfit, strict=True)), abs=1e-5)
    for league in ("essays", "karts"):
        assert (
            len(printed(project, "next", league, "--count", "3", "--format", "csv").splitlines())
            == 4
        )


def test_the_report_speaks_of_partners_places_and_judges(project):
    printed(project, "report")
    pages = {path: path.read_text("utf-8") for path in project.folder.rglob("*.html")}

    def text(league, kind):
        return " ".join(page for path, page in pages.items() if path.match(f"{league}*/{kind}"))

    assert "P000 and P001" in text("padel", "2024.html")
    assert "with P001" in text("padel", "teams/*")
    assert "8 entrants and 30 contests" in text("karts", "0.html")
    assert "unplaced" in text("karts", "teams/*")
    assert "The least consistent judges" in text("essays", "0.html")
    assert "What the records miss" not in text("padel", "*") + text("karts", "*")


@pytest.mark.parametrize(
    ("more", "files", "message"),
    [
        ('aliases = { B = "A" }', {}, '"A" is in this contest twice'),
        ("", {"all/games.csv": "winner,loser\nA,B\n"}, "a league of its own"),
        ("models.form.dynamic = true", {}, "cannot be fitted with dynamic"),
    ],
)
def test_faults_of_a_league_of_races(tmp_path, more, files, message):
    settings = f'[leagues.club]\nsource = "file"\npath = "all"\n{more}\n'
    made = make_project(tmp_path, settings, {"all/races.csv": "1st,2nd,3rd\nA,B,C\n", **files})
    with pytest.raises(HeadToHeadError, match=message), built(made, "club"):
        pass
