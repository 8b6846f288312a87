"""Each check fails when the table before it is spoiled, and then nothing of the league changes."""

import shutil

import pytest

from headtohead.settings.project import Project
from headtohead.warehouse import graph
from headtohead.warehouse.build import Build
from headtohead.warehouse.events import Checked
from headtohead.warehouse.refresh import Request, refresh
from projects import log, run_cleanly, tables, two_leagues

SPOILERS = {
    "rows_are_well_formed": "update staging.games set problem = 'torn' where source_line = 1",
    "game_keys_are_unique": "insert into staging.games from staging.games limit 1",
    "no_team_plays_itself": "update staging.games set away = home where source_line = 1",
    "every_row_is_accounted_for": "delete from core.games where date = '2024-04-01'",
    "downloads_keep_their_games": "insert into plan.guarded_seasons values ('ball', 2024, 100)",
    "team_keys_are_unique": "insert into core.teams from core.teams limit 1",
    "matchups_add_up_to_games": "update core.matchups set ties = 1",
    "ranking_keys_are_unique": "update marts.rankings set team = 'AAA'",
    "wins_equal_losses": "update marts.rankings set wins = wins + 1 where rank = 1",
    "fits_converged": """update fits.results
        set rankings = [struct_update(team, ability := 'inf'::double) for team in rankings]""",
    "expected_wins_equal_actual": """update fits.results
        set teams = [struct_update(t, expected_wins := t.expected_wins + 0.1) for t in teams]""",
    "sites_rules_match": "insert into plan.sites (league, rule, wording) values ('ball', 1, '')",
    "leagues_have_games": "delete from meta.seasons",
    "aliases_match": "insert into plan.aliases values ('ball', 'ZZZ', 'AAA')",
}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    run_cleanly(project := two_leagues(tmp_path_factory.mktemp("checks")))
    return project


@pytest.mark.parametrize("check", graph.checks(), ids=lambda check: check.name)
def test_each_check_can_fail(check, published, tmp_path, monkeypatch):
    project = Project.at(shutil.copytree(published.folder, tmp_path / "copy"))
    (project.folder / "logs/gl2024.txt").write_text(log(2024, seed=1))
    make = Build.make

    def make_and_spoil(build, asset):
        make(build, asset)
        if asset.name == check.asset:
            build.connection.execute(SPOILERS[check.name])

    monkeypatch.setattr(Build, "make", make_and_spoil)
    events = list(refresh(project, Request()))
    failed = [event.check for event in events if isinstance(event, Checked) and event.problems]
    assert failed == [check.name]
    assert bool(events[-1].failed) == check.blocking
    assert (tables(project) == tables(published)) == check.blocking
