import itertools

import numpy as np
import pytest

from headtohead.leagues.playoffs import Playoffs
from headtohead.leagues.standings import ranking_so_far
from headtohead.modelling.odds import is_under_way
from league_seasons import source_of


def season_of(playoff, real="", teams="ABCDEF", **rules):
    """The teams finish in the order of the alphabet."""
    games = ",".join(f"{a} 1-0 {b}" for a, b in itertools.combinations(teams, 2))
    return source_of(f"{games} | {real}", {**rules, "playoff": playoff}).as_of(None)


def games_played(season, upsets=""):
    """List each game, with the side that has the home advantage first, and then the site."""
    played = []

    def referee(first, second, site, row, to_play):
        pairs = season.teams[first] + season.teams[second]
        played.extend(pair + "n+-"[site] for pair in pairs[to_play])
        return ~np.isin(pairs, upsets.split())

    Playoffs(ranking_so_far(season), referee)
    return " ".join(played)


def test_a_fixed_draw_and_a_reseeded_one():
    assert games_played(season_of({"teams": 6}), "CF") == "DE+ CF+ AD+ BF+ AB+"
    assert games_played(season_of({"teams": 6, "reseed": True}), "CF") == "DE+ CF+ AF+ BD+ AB+"


def test_a_series_travels_and_ends_when_it_is_won():
    rounds = [{"pattern": "1-2-2"}, {"host": "neutral"}]
    assert games_played(season_of({"teams": 3, "rounds": rounds})) == "BC+ BC- BC- ABn"


def test_real_games_are_not_played_again():
    season = season_of({"teams": 2, "rounds": [{"pattern": "2-3-2"}]}, "A 1-0 B, A 0-1 B, B 0-1 A")
    assert games_played(season) == "AB- AB-"


@pytest.mark.parametrize(("host", "final"), [("seed", "FB+"), ("record", "BF+")])
def test_a_lineup_pairs_by_division_and_home_may_go_by_record(host, final):
    divisions = {"one": list("FG"), "two": list("ABCDE")}
    playoff = {"teams": 4, "per_division": 1, "lineup": ["A1", "B1", "WC2", "WC1"]}
    season = season_of(
        {**playoff, "rounds": [{}, {"host": host}]}, "", "ABCDEFG", divisions=divisions
    )
    assert games_played(season, "AB") == f"AB+ FC+ {final}"


def test_three_conferences_give_the_best_champion_a_bye():
    conferences = {"x": ["C", "D"], "y": ["A", "F"], "z": ["B", "E"]}
    assert games_played(season_of({"teams": 2}, conferences=conferences)) == "CD+ AF+ BE+ BC+ AB+"


@pytest.mark.parametrize(
    ("real", "under_way"),
    [("", False), ("B v C", True), ("B 1-0 C", True), ("B 1-0 C, A 0-1 B", False)],
)
def test_a_season_is_under_way_until_it_has_a_champion(real, under_way):
    assert is_under_way(season_of({"teams": 3}, real)) == under_way
