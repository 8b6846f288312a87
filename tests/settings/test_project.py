import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from headtohead.errors import HeadToHeadError
from headtohead.settings.project import slug
from headtohead.settings.seasons import parse_seasons
from projects import BALL, CLUB, make_project


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('shedule = "0 9 * * *"', '"shedule" is not an option. Did you mean "schedule"?'),
        (BALL + "season = 2024", 'leagues.ball: "season" is not an option. Did you mean "seasons"'),
        (BALL + "models.b.priors = 1", 'leagues.ball.models.b: "priors" is not an option. Did'),
        (BALL + 'seasons = "2024-25"', '"2024-25" names no seasons'),
        (BALL + 'url = "http://localhost"', "give path or url, not both"),
        (BALL + 'sites = [{ host = "A" }]', "sites, entry 1: a sites rule needs notes"),
        (BALL + 'aliases = { A = "B", B = "C" }', '"B" is itself an alias'),
        (BALL + 'sheet = "x"', 'sheet applies only to source = "file"'),
        ('[leagues.x]\nsource = "uscho"', "needs a path"),
        ("[leagues.x]", "leagues.x.source: Field required"),
        ("a = 1\nb =", "line 2"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, settings, message):
    with pytest.raises(HeadToHeadError, match=r"^headtohead\.toml: ") as error:
        _ = make_project(tmp_path, settings + "\n").leagues
    assert message in str(error.value)


def test_seasons_in_each_spelling():
    assert parse_seasons(2024) == parse_seasons("2024") == (2024,)
    assert parse_seasons([2024, "2020-2021"]) == (2020, 2021, 2024)
    assert parse_seasons("2015-")[:2] == (2015, 2016)


def test_home_and_plain_always_exist_and_can_be_changed(tmp_path):
    league = make_project(tmp_path, BALL + 'models.plain.ties = "drop"').leagues["ball"]
    assert list(league.models) == ["home", "plain"]
    assert (league.models["plain"].ties, league.models["plain"].home_effect) == ("drop", False)
    assert league.path == tmp_path / "logs"


@pytest.mark.parametrize("name", ["", " ", "a\\nb", "x" * 101, "a...b"])
def test_a_name_that_cannot_be_a_key_is_refused(tmp_path, name):
    project = make_project(tmp_path, CLUB.replace("club]", f'"{name}"]'))
    with pytest.raises(HeadToHeadError, match="cannot"):
        project.league_name(name)


@given(st.text(), st.text())
def test_any_two_names_get_safe_and_different_folders(one, other):
    for pair in ((one, other), (one, one.swapcase())):
        assert all(re.fullmatch("[a-z0-9_]{1,40}", slug(name)) for name in pair)
        assert len(set(map(slug, pair))) == len(set(pair))
