import pytest

from headtohead.errors import HeadToHeadError
from headtohead.settings.model import ModelOptions


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("prior", "0.5", 0.5),
        ("prior", 2, 2.0),
        ("prior", "Firth", "firth"),
        ("home_effect", "False", False),
        ("home_effect", "team", "team"),
        ("game_covariates", "rest", ("rest",)),
        ("stages", ["Post"], ("post",)),
        ("reference", 12, "12"),
    ],
)
def test_options_as_people_type_them(name, typed, meant):
    assert getattr(ModelOptions.parse({name: typed}), name) == meant


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"prior": "hierarchial"}, 'prior: "hierarchial" is not one of .* mean "hierarchical"'),
        ({"prior": -1}, "or a fixed sd: a number from"),
        ({"prior": float("nan")}, "or a fixed sd"),
        ({"prior": True}, "is not one of auto"),
        ({"prior": None}, 'write "none"'),
        ({"home_effect": "teams"}, 'not one of true, false, team. Did you mean "team"'),
        ({"ties": "rao"}, "not one of half, drop"),
        ({"sd_prior_mean": 0}, "is not a number from"),
        ({"prior": "none", "home_effect": "team"}, "pools the teams' home effects"),
        ({"prior": "firth", "ties": "davidson"}, "cannot model ties"),
        ({"prior": 0.5, "sd_prior_mean": 10}, "belongs to the hierarchical prior"),
        ({"adjacency": "map.csv"}, 'only by prior "spatial"'),
        ({"team_data": "teams.csv"}, "needs team_covariates"),
        ({"game_covariates": ["age"], "judge_covariates": ["age"]}, '"age" is named twice'),
        ({"players": ["qb"]}, "needs dynamic"),
    ],
)
def test_mistakes_get_plain_messages(given, message):
    with pytest.raises(HeadToHeadError, match=message):
        ModelOptions.parse(given)


def test_the_winners_and_losers_columns_enter_only_together():
    both = ModelOptions.parse({"game_covariates": ["winner_age", "rest", "loser_age"]})
    assert both.game_covariates == ("rest", "age")
    with pytest.raises(HeadToHeadError, match="gives the result away"):
        ModelOptions.parse({"game_covariates": "winner_age"})
