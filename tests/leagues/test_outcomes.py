import itertools

import numpy as np
import pytest

from headtohead.leagues import outcomes
from headtohead.leagues.ranking import Ranking
from headtohead.leagues.season import LOSS, TIE, WIN
from league_seasons import records_of, source_of

GROUPS = {"divisions": {"N": list("ABCD"), "S": list("EFGH")}}
RULES = [
    {"points": {"win": 3, "tie": 1}, "zones": {"middle": "3-5", "down": "last 2"}},
    {**GROUPS, "playoff": {"teams": 3, "per_division": 1, "division_winners_first": True}},
    {**GROUPS, "playoff": {"teams": 5, "per_division": 2}},
    {**GROUPS, "playoff": {"teams": 3, "per_division": 1, "lineup": ["B1", "A1", "WC1"]}},
    {"conferences": GROUPS["divisions"], "playoff": {"teams": 3}},
]


def random_season(generator, rules, left):
    pairs = generator.permutation(list(itertools.combinations("ABCDEFGH", 2)))
    scores = [f"{a}-{b}" for a, b in generator.integers(4, size=(len(pairs) - left, 2))]
    lines = [f"{a} {s} {b}" for (a, b), s in zip(pairs, scores + ["v"] * left, strict=True)]
    steps = ["head_to_head", "goal_difference", "wins"]
    return source_of(",".join(lines), {**rules, "tiebreakers": steps}).as_of(None)


@pytest.mark.parametrize("enumerated", [0, 3**8])
@pytest.mark.parametrize("rules", RULES)
def test_what_is_called_settled_is_the_same_in_every_ending(rules, enumerated, monkeypatch):
    monkeypatch.setattr(outcomes, "MOST_ENDINGS", enumerated)
    generator, proofs = np.random.default_rng(0), 0
    for left in (0, 1, 3, 5):
        season = random_season(generator, rules, left)
        results = np.array(list(itertools.product([WIN, TIE, LOSS], repeat=left)) * 8, np.int8)
        margin = generator.integers(1, 9, size=results.shape) * 1.0
        records = records_of(season, margin * (results == WIN), margin * (results == LOSS))
        ranking = Ranking(records, generator.random((len(results), 8)))
        happened = outcomes.outcomes(ranking) | {"place": ranking.place[..., None] == range(1, 9)}
        for name, settled in outcomes.settled(season, {}).items():
            assert (happened[name] == happened[name][0]).all(axis=0)[settled].all(), name
            proofs += settled.sum() * (name != "place")
    assert proofs > 4 * 8  # on average, an outcome for each team


def test_a_clinch_by_a_tiebreaker_is_proved_unless_scores_could_undo_it():
    games = "A 1-0 B, A 0-1 C, B 0-1 C, C 0-1 D, C 0-1 D, C 0-1 D, D 0-1 A, D 0-1 B, D 0-1 B, A v C"

    def first_is_settled(step, assumed):
        rules = {"points": {"win": 1, "tie": 0}, "tiebreakers": [step]}
        season = source_of(games.replace("A v C", "B v C, A 0-1 C"), rules).as_of(None)
        return outcomes.settled(season, assumed)["place"][0].all()

    assert first_is_settled("head_to_head", {0: LOSS})
    assert not first_is_settled("goal_difference", {0: LOSS})
