import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from headtohead.errors import HeadToHeadError
from headtohead.settings.project import Project
from headtohead.warehouse import build, plan, staging
from projects import (
    BALL,
    CLUB,
    log,
    make_project,
    publish_directly,
    query,
    results,
    run,
    run_cleanly,
    tables,
    two_leagues,
    write_to,
)

MODELS = {
    "fixed": "prior = 0.5",
    "plain": 'ties = "drop"',
    "form": "dynamic = true",
    "all": 'stages = ["regular", "post"]',
}
EDITS = st.one_of(
    st.tuples(st.just("log"), st.sampled_from([2022, 2023]), st.sampled_from([None, 0, 1, 2])),
    st.tuples(st.just("model"), st.sampled_from(sorted(MODELS)), st.booleans()),
    st.tuples(st.just("club"), st.sampled_from([None, 30, 40]), st.sampled_from([1, 2])),
    st.tuples(st.just("extra"), st.sampled_from(['venues = "listed"', "seasons = 2024", ""])),
    st.tuples(st.just("post"), st.integers(1, 3)),
)


def fits_made_by_a_run(project, through=publish_directly, **options):
    began = plan.utc_now()
    through(project, **options)
    made = "select distinct league, season from meta.fits where refreshed_at > '{}' order by all"
    return query(project, made.format(began))


@settings(max_examples=3)
@given(st.lists(st.lists(EDITS, min_size=1, max_size=3), min_size=2, max_size=3))
def test_a_run_after_any_edits_equals_a_run_from_scratch(rounds):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name) / "edited"
        publish_directly(project := two_leagues(folder))
        models, club, extra = {}, CLUB, ""
        for edits in rounds:
            for edit in edits:
                match edit:
                    case "log", season, None:
                        (folder / f"logs/gl{season}.txt").unlink(missing_ok=True)
                    case "log", season, seed:
                        (folder / f"logs/gl{season}.txt").write_text(log(season, seed))
                    case "post", games:
                        autumn = log(2023, 9, games).replace("202304", "202310")
                        (folder / "logs/glws.txt").write_text(autumn)
                    case "model", model, wanted:
                        models[model] = f"[leagues.ball.models.{model}]\n{MODELS[model]}\n" * wanted
                    case "club", games, seasons:
                        club = CLUB if games else ""
                        text = results(games=games or 1, seasons=(2024, 2025)[:seasons])
                        (folder / "club.csv").write_text(text)
                    case "extra", extra:
                        pass
            publish_directly(
                make_project(folder, f"{club}{BALL}{extra}\n{''.join(models.values())}")
            )
        fresh = shutil.copytree(folder, f"{name}/fresh", ignore=shutil.ignore_patterns("warehouse"))
        publish_directly(scratch := Project.at(fresh))
        assert tables(project) == tables(scratch)


def test_only_what_changed_is_redone(tmp_path, monkeypatch):
    run_cleanly(project := two_leagues(tmp_path))
    assert not run_cleanly(project).published

    (tmp_path / "logs/gl2023.txt").write_text(log(2023, seed=1))
    assert fits_made_by_a_run(project) == [("ball", 2023)]
    said = query(project, "select arg_max(message, finished_at) from meta.runs")
    assert said == [("games played: 120, files read: 1 of 2, fits made: 2 of 4",)]

    (tmp_path / "club.csv").write_text(results(seasons=(2024, 2025)))
    assert fits_made_by_a_run(project) == [("club", 2025)]
    assert len(fits_made_by_a_run(project, run_cleanly, force=True)) == 4

    for module in (plan, build):
        monkeypatch.setattr(module, "code_fingerprint", lambda: "a later release")
    assert len(fits_made_by_a_run(project)) == 4


def test_the_builds_may_be_deleted_or_damaged(project):
    before = tables(project)
    shutil.rmtree(project.build_folder("club"))
    next(project.build_folder("ball").glob("*.duckdb")).write_text("damaged")
    project.published.unlink()
    publish_directly(project)
    assert tables(project) == before


def test_a_file_rewritten_after_its_checksum_was_taken_is_never_published(project, monkeypatch):
    path, read = project.folder / "club.csv", staging.read_and_keep

    def rewritten_and_restored(*arguments):
        path.write_text(results(games=30))
        tables = read(*arguments)
        path.write_text(results(games=50))
        return tables

    path.write_text(results(games=50))
    with monkeypatch.context() as patched:
        patched.setattr(staging, "read_and_keep", rewritten_and_restored)
        with pytest.raises(HeadToHeadError, match="changed while it was being read"):
            publish_directly(project, "club")
    publish_directly(project, "club")
    assert query(project, "select played from meta.seasons where league = 'club'") == [(50,)]


def test_a_league_renamed_by_mistake_drops_nothing(project):
    make_project(project.folder, BALL + CLUB.replace("club.csv", "typo.csv").replace("club", "new"))
    assert list(run(project).failed) == ["new"]
    assert query(project, "select league from meta.leagues order by 1") == [("ball",), ("club",)]


def test_a_local_source_that_loses_games_or_a_season_says_so_once(project):
    (project.folder / "logs/gl2023.txt").unlink()
    (project.folder / "logs/gl2024.txt").write_text(log(2024, games=45))
    assert run_cleanly(project).warnings == [
        "ball: The season 2023 is gone, with its 60 results.",
        "ball: The season 2024 has 45 results, down from 60.",
    ]
    assert run_cleanly(project).warnings == []


def test_naming_a_league_leaves_the_others_as_they_are(project):
    before = tables(project, "ball")
    (project.folder / "club.csv").write_text(results(seed=1))
    make_project(project.folder, CLUB)
    assert list(run_cleanly(project, "CLUB").refreshed) == ["club"]
    assert tables(project, "ball") == before
    assert run_cleanly(project).warnings == [
        'club: Dropped the league "ball", which has left the settings.'
    ]
    assert query(project, "select distinct league from core.games") == [("club",)]


def test_a_bad_file_keeps_its_leagues_last_good_tables(project):
    ball, club = tables(project, "ball"), tables(project, "club")
    (project.folder / "logs/gl2024.txt").write_text(log(2024) * 2)
    (project.folder / "club.csv").write_text(results(seed=1))
    assert list(run(project).failed) == ["ball"]
    assert tables(project, "ball") == ball
    assert tables(project, "club") != club
    assert query(project, "select league from meta.runs where status = 'failed'") == [("ball",)]
    assert list(run(project).failed) == ["ball"]


def test_edits_to_our_own_tables_are_not_built_upon(project):
    before = tables(project)
    write_to(project, "delete from core.games where season = 2023; drop table marts.residuals")
    publish_directly(project, "club")
    assert list(run_cleanly(project).refreshed) == ["ball"]
    assert tables(project) == before
