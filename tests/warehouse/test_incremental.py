import shutil
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from headtohead.settings.project import Project
from headtohead.warehouse import plan
from projects import (
    BALL,
    CLUB,
    log,
    make_project,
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


def fits_made_by_last_run(project):
    last = "select arg_max(run_id, finished_at) from meta.runs"
    made = f"select distinct league, season from meta.fits where run_id = ({last}) order by all"
    return query(project, made)


@settings(max_examples=8)
@given(st.lists(st.lists(EDITS, min_size=1, max_size=3), min_size=2, max_size=3))
def test_a_run_after_any_edits_equals_a_run_from_scratch(rounds):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name) / "edited"
        run_cleanly(project := two_leagues(folder))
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
            run_cleanly(make_project(folder, f"{club}{BALL}{extra}\n{''.join(models.values())}"))
        fresh = shutil.copytree(folder, f"{name}/fresh", ignore=shutil.ignore_patterns("warehouse"))
        run_cleanly(scratch := Project.at(fresh))
        assert tables(project) == tables(scratch)


def test_only_what_changed_is_redone(tmp_path, monkeypatch):
    run_cleanly(project := two_leagues(tmp_path))
    assert not run_cleanly(project).published

    (tmp_path / "logs/gl2023.txt").write_text(log(2023, seed=1))
    assert "seasons read: 1 of 2" in run_cleanly(project).refreshed["ball"]
    assert fits_made_by_last_run(project) == [("ball", 2023)]

    (tmp_path / "club.csv").write_text(results(seasons=(2024, 2025)))
    run_cleanly(project)
    assert fits_made_by_last_run(project) == [("club", 2025)]

    run_cleanly(project, force=True)
    assert len(fits_made_by_last_run(project)) == 4

    monkeypatch.setattr(plan, "code_fingerprint", lambda: "a later release")
    assert run_cleanly(project).published
    assert len(fits_made_by_last_run(project)) == 4


def test_naming_a_league_leaves_the_others_as_they_are(tmp_path):
    run_cleanly(project := two_leagues(tmp_path))
    before = tables(project, "ball")
    (tmp_path / "club.csv").write_text(results(seed=1))
    make_project(tmp_path, CLUB)
    assert list(run_cleanly(project, "CLUB").refreshed) == ["club"]
    assert tables(project, "ball") == before
    run_cleanly(project)
    assert query(project, "select distinct league from core.games") == [("club",)]


def test_a_bad_file_keeps_its_leagues_last_good_tables(tmp_path):
    run_cleanly(project := two_leagues(tmp_path))
    ball, club = tables(project, "ball"), tables(project, "club")
    (tmp_path / "logs/gl2024.txt").write_text(log(2024) * 2)
    (tmp_path / "club.csv").write_text(results(seed=1))
    assert list(run(project).failed) == ["ball"]
    assert tables(project, "ball") == ball
    assert tables(project, "club") != club
    assert query(project, "select league from meta.runs where status = 'failed'") == [("ball",)]
    assert list(run(project).failed) == ["ball"]


def test_edits_to_our_own_tables_are_not_built_upon(tmp_path):
    run_cleanly(project := two_leagues(tmp_path))
    before = tables(project)
    write_to(project, "delete from core.games where season = 2023; drop table marts.residuals")
    run_cleanly(project, "club")
    run_cleanly(project)
    assert tables(project) == before
