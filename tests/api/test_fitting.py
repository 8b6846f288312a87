import inspect
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import headtohead
from headtohead import HeadToHeadError, fit
from headtohead.settings.model import ModelOptions


def beats(*games):
    return pd.DataFrame([tuple(game) for game in games], columns=["winner", "loser"])


def abilities(result):
    return result.rankings.set_index("team").ability.to_dict()


def test_seven_wins_in_ten():
    row = fit(beats(*["AB"] * 7, *["BA"] * 3), reference="b").coefficients.iloc[0]
    assert (row.term, round(row.estimate, 3), round(row.se, 3)) == ("A", 0.847, 0.690)


def test_a_chain_gets_finite_abilities_from_the_prior():
    result = fit(beats("AB", "BC"))
    assert result.overview["method"] == "hierarchical"
    assert result.rankings.team.tolist() == ["A", "B", "C"]
    assert result.rankings.ability.abs().max() < 3


def test_components_are_not_compared():
    result = fit(beats("AB", *["BA"] * 3, *["CD"] * 3, "DC"))
    assert result.overview["components"] == 2
    assert result.predict("A", "B") == pytest.approx(0.25)
    with pytest.raises(HeadToHeadError, match="different components"):
        result.predict("A", "C")


def test_a_newcomer_has_a_finite_interval():
    rankings = fit(beats(*["AB"] * 30, *["BA"] * 20, "NA", "AN")).rankings.set_index("team")
    newcomer = rankings.loc["N"]
    assert -5 < newcomer.ability_low < newcomer.ability < newcomer.ability_high < 5


GAME = st.tuples(st.permutations("ABCDE"), st.sampled_from([0, 0.5, 1]), st.booleans())


@given(st.lists(GAME, min_size=1, max_size=30), st.permutations("VWXYZ"), st.randoms())
def test_order_sides_and_names_do_not_matter(games, names, random):
    renamed = dict(zip("ABCDE", names, strict=True))
    plain = [(teams[0], teams[1], result) for teams, result, _ in games]
    mixed = [
        (renamed[b], renamed[a], 1 - result) if swap else (renamed[a], renamed[b], result)
        for (a, b, *_), result, swap in games
    ]
    random.shuffle(mixed)
    one, other = (
        abilities(fit(pd.DataFrame(rows, columns=["first", "second", "result"])))
        for rows in (plain, mixed)
    )
    assert {renamed[team]: value for team, value in one.items()} == pytest.approx(other, abs=1e-4)


SEASONS = """season,stage,home,away,result
2023,regular,A,B,H
2023,regular,A,C,A
2024,regular,B,A,H
2024,post,B,D,H
2024,post,B,E,
"""


@pytest.mark.parametrize(
    ("options", "teams"),
    [
        ({}, "ABCD"),
        ({"season": 2023}, "ABC"),
        ({"season": "2024-25"}, "ABD"),
        ({"season": 2024, "stages": "regular"}, "AB"),
    ],
)
def test_the_whole_file_is_fitted_unless_a_part_is_asked_for(options, teams):
    assert "".join(sorted(fit(io.StringIO(SEASONS), **options).rankings.team)) == teams


def test_the_reading_says_what_was_left_out():
    assert fit(io.StringIO(SEASONS)).reading == (
        "Read the stream as home=home, away=away, result=result. "
        "Left out line 6, which has no result."
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"season": 2020}, "seasons run from 2023 to 2024"),
        ({"priors": 1}, 'Did you mean "prior"'),
        ({"game_covariates": "rest"}, 'no column "rest"'),
        ({"reference": "Z"}, "Z"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(HeadToHeadError, match=message):
        fit(io.StringIO(SEASONS), **options)


def test_dates_are_asked_about_only_by_a_model_that_uses_them():
    frame = beats("AB", "BA", "AB").assign(date=["01/02/2024", "02/03/2024", "03/04/2024"])
    assert fit(frame).overview["games"] == 3
    with pytest.raises(HeadToHeadError, match="date_order"):
        fit(frame, dynamic=True)
    assert fit(frame, dynamic=True, date_order="day-first").overview["method"] == "dynamic"


def test_margins_reach_the_model():
    rows = [("A", "B", 30, 0), ("B", "A", 1, 0)] * 5
    frame = pd.DataFrame(rows, columns=["team1", "team2", "score1", "score2"])
    assert abilities(fit(frame))["A"] == pytest.approx(0, abs=1e-9)
    assert abilities(fit(frame, margins=True))["A"] > 0.05


def test_team_data_and_neighbours_may_be_frames():
    games = beats(*["AB", "BC", "AC"] * 4, "BA", "CB")
    sizes = pd.DataFrame({"size": [3, 2, 1], "name": ["Al", "Bo", "Cy"]}, index=["a", "b", "c"])
    result = fit(games, team_data=sizes, team_covariates="size")
    assert result.coefficients.set_index("term").estimate["size"] > 0.3
    assert result.rankings.name.tolist() == ["Al", "Bo", "Cy"]

    edges = pd.DataFrame([("A", "B"), ("B", "C"), ("C", "D")], columns=["from", "to"])
    spatial = fit(games, prior="spatial", adjacency=edges)
    assert abilities(spatial)["D"] < 0
    assert sorted(np.concatenate(spatial.clusters.teams.tolist())) == list("ABCD")


def test_every_model_option_is_a_keyword():
    assert set(inspect.signature(fit).parameters) > set(ModelOptions.model_fields)


def test_importing_the_package_loads_nothing_heavy():
    script = f"import sys, {headtohead.__name__}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "headtohead" in loaded.split()
    assert not {"dagster", "duckdb", "numpy", "pandas"} & set(loaded.split())
