"""Each check fails when the table before it is spoiled, and then the league is not published."""

import pytest

from headtohead.errors import HeadToHeadError
from headtohead.modelling.assets import graph
from headtohead.warehouse.build import open_build
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.publishing import publish

CHECKS = [check for checks in graph().checks.values() for check in checks]
SPOILERS = {
    "rows_are_well_formed": "update staging.games set problem = 'torn' where source_line = 1",
    "game_keys_are_unique": "insert into staging.games from staging.games limit 1",
    "no_team_plays_itself": "update staging.games set away = home where source_line = 1",
    "every_row_is_accounted_for": "delete from core.games where date = '2024-04-01'",
    "downloads_keep_their_games": "insert into plan.published_results values ('', 2024, 'post', 1)",
    "team_keys_are_unique": "insert into core.teams from core.teams limit 1",
    "matchups_add_up_to_games": "update core.matchups set ties = 1",
    "ranking_keys_are_unique": "update marts.rankings set team = 'AAA'",
    "wins_equal_losses": "update fits.rankings set wins = wins + 1 where rank = 1",
    "fits_converged": "update fits.rankings set ability = 'inf' where rank = 1",
    "expected_wins_equal_actual": "update fits.teams set expected_wins = expected_wins + 0.1",
    "sites_rules_match": "insert into plan.sites (league, rule, wording) values ('ball', 1, '')",
    "leagues_have_games": "delete from core.teams",
    "contests_are_well_formed": "insert into core.placings (source_file) values ('races.csv')",
    "seasons_are_whole": "update staging.games set partial = true",
    "aliases_match": "insert into plan.aliases values ('ball', 'ZZZ', 'AAA')",
}


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.name)
def test_each_check_can_fail(check, project, monkeypatch):
    before = project.published.read_bytes()
    monkeypatch.setattr(graph(), "checks_for", lambda *_: [check])
    with open_build(LeaguePlan(project, "ball"), graph()) as build:
        assert build.check(check) == []
        build.connection.execute(SPOILERS[check.name])
        assert (problems := build.check(check))
        if check.blocking:
            with pytest.raises(HeadToHeadError, match=f"the check {check.name} failed"):
                publish(build)
        else:
            assert set(publish(build).warnings) == set(problems)
    assert project.published.read_bytes() == before
