from collections import Counter

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import headtohead
from contests.simulated import abilities, covered, doubles, judged, races, random_pairs, study
from headtohead.cli.app import app
from headtohead.errors import HeadToHeadError

SMALL_SPREAD = pytest.mark.xfail(reason="the reliability is understated by 0.047", strict=True)


def simulated(items=30, count=900, judges=20, seed=0):
    rng = np.random.default_rng(seed)
    truth = abilities(rng, items, 1.0)
    return judged(rng, truth, random_pairs(rng, truth, count), judges), truth


def uses(pairs):
    return Counter([*pairs["first"], *pairs["second"]])


def test_infit_and_outfit_follow_their_formulas():
    table, _ = simulated()
    result = headtohead.fit(table, prior="none")
    ability = result.rankings.set_index("team").ability
    p = 1 / (1 + np.exp(table.second.map(ability) - table["first"].map(ability)))
    table = table.assign(square=((table.result == "first") - p) ** 2, variance=p * (1 - p))
    item, judge = result.item_fit.iloc[0], result.judges.iloc[0]
    for row, its in (
        (item, table[table[["first", "second"]].eq(item.team).any(axis=1)]),
        (judge, table[table.judge == int(judge.judge)]),
    ):
        assert row.games == len(its)
        assert row.infit == pytest.approx(its.square.sum() / its.variance.sum())
        assert row.outfit == pytest.approx((its.square / its.variance).mean())


def test_an_item_that_is_judged_at_random_fits_worst():
    table, _ = simulated(count=3000)
    its = table[["first", "second"]].eq("P007").any(axis=1)
    table.loc[its, "result"] = np.random.default_rng(1).choice(["first", "second"], its.sum())
    assert headtohead.fit(table).item_fit.team[0] == "P007"


def test_split_half_is_what_two_independent_studies_of_half_the_size_give():
    table, truth = simulated(items=100, count=3000)
    rng = np.random.default_rng(1)
    halves = [judged(rng, truth, random_pairs(rng, truth, 1500)) for _ in range(4)]
    fits = pd.concat(
        [headtohead.fit(h, prior=1.0).rankings.set_index("team").ability for h in halves], axis=1
    )
    expected = fits.corr().to_numpy()[np.triu_indices(4, 1)].mean()
    assert headtohead.fit(table).overview["split_half"] is None
    found = headtohead.fit(table, split_half=True).overview["split_half"]
    assert found == pytest.approx(expected, abs=0.05)
    ballots, _ = races(rng, races=200)
    assert 0.9 < headtohead.fit(ballots, split_half=True).overview["split_half"] < 1
    with pytest.raises(HeadToHeadError, match="at least two judges"):
        headtohead.fit(table.drop(columns="judge"), split_half=True)


def test_published_split_halves(shared):
    published = pd.read_csv(shared / "expected/judgements_published.csv", index_col=0)
    paths = {path.stem: path for path in (shared / "data/judgements").glob("*.csv")}
    paths["Bramley2018_2"] = shared / "data/results/essay_judgements.csv"
    studies = published[~published.adaptivity & published.index.isin(paths)]
    found = [
        headtohead.fit(paths[s], split_half=True).overview["split_half"] for s in studies.index
    ]
    print(studies.assign(ours=found)[["median_split_corr", "ours"]])
    assert len(found) > 2
    assert found == pytest.approx(studies.median_split_corr.to_numpy(), abs=0.08)


def test_a_batch_is_spread_over_the_items_and_repeats_no_pair():
    result = headtohead.fit(simulated()[0])
    assert set(uses(result.next_pairs(15)).values()) == {1}
    many = result.next_pairs(60)
    assert set(uses(many).values()) <= {3, 4, 5}
    assert len({frozenset(pair) for pair in many.to_numpy()}) == 60
    pd.testing.assert_frame_equal(many, result.next_pairs(60))


@pytest.mark.parametrize("items", [12, 450])
def test_groups_are_joined_and_new_items_taken_first(items):
    parts = [simulated(items // 3, 4 * items, 0, seed)[0] for seed in range(3)]
    for part, letter in zip(parts, "ABC", strict=True):
        part[["first", "second"]] = letter + part[["first", "second"]]
    table = pd.concat(parts)
    result = headtohead.fit(table, prior=1.0)
    pairs = result.next_pairs(4, items=["new", "newer", "ap000"])
    joined = headtohead.fit(pd.concat([table, pairs.assign(result="first")]), prior=1.0).overview
    assert (result.overview["components"], joined["components"]) == (3, 1)
    assert joined["teams"] == items + 2


def test_the_least_known_item_comes_first():
    table, _ = simulated(count=3000)
    its = table[["first", "second"]].eq("P007").any(axis=1)
    assert "P007" in uses(headtohead.fit(pd.concat([table[~its], table[its][:4]])).next_pairs(1))
    with pytest.raises(HeadToHeadError, match="these games are doubles"):
        headtohead.fit(doubles(np.random.default_rng(0))[0]).next_pairs(1)


@pytest.mark.parametrize("header", ["", "item\n"])
def test_a_study_begins_from_a_list(tmp_path, header):
    (items := tmp_path / "items.txt").write_text(header + "ant\nbee one\ncat\ndog\n")
    arguments = ["next", "--items", str(items), "--count", "2", "--format", "csv"]
    head, *pairs = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout.splitlines()
    assert head == "first,second"
    assert sorted(",".join(pairs).split(",")) == ["ant", "bee one", "cat", "dog"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sd", "rounds"), [pytest.param(0.5, 10, marks=SMALL_SPREAD), (1.0, 10), (2.0, 10)]
)
def test_intervals_and_reliability_stay_honest_on_the_pairs_of_next(sd, rounds):
    found = []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        truth = abilities(rng, 60, sd)
        result = headtohead.fit(study(rng, truth, rounds))
        true_reliability = result.rankings.set_index("team").ability.corr(truth) ** 2
        found.append(
            [
                covered(result, truth),
                result.overview["reliability"],
                true_reliability,
                result.fit.bayesian,
            ]
        )
    coverage, claimed, real, _ = np.mean(found, axis=0)
    print(np.mean(found, axis=0).round(3))
    assert 0.93 <= coverage <= 0.97
    assert claimed == pytest.approx(real, abs=0.04)
