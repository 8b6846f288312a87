import json

import pytest

from mirror import refusal, zipped
from projects import BALL, log, log_row, make_project, publish_directly, query

NFL = '[leagues.nfl]\nsource = "nflverse"\npath = "games.csv"\n'
NFL_HEADER = "game_id,season,game_type,gameday,home_team,away_team,home_score,away_score,location\n"
COLLEGE = '[leagues.college]\nsource = "uscho"\npath = "college.csv"\n'
SCHEDULE = """Day,Date,Time,Opponent,OppScore,Home,HomeScore,OT,Notes,Type
Fri.,9/20/2024,3:00 ET,Guests,1,North,4,NA,NA,EX
Sat.,10/5/2024,3:00 ET,South,2,North,2,OT,SOU wins SO 1-0,NC
Sun.,10/6/2024,3:00 ET,North,3,South,1,NA,Winter Cup,NC
Mon.,1/6/2025,3:00 ET,East St.,3,South,1,NA,NOR wins SO 1-0Winter Cup,NC
Tue.,1/7/2025,3:00 ET,East,0,North,1,NA,NA,NC
Fri.,3/21/2025,3:00 ET,East,NA,North,NA,NA,NCAA W Tournament,NC
"""


def test_retrosheet_forfeits_parks_and_suspended_games(tmp_path):
    odd = [
        log_row("20240901", "AAA", "BBB", 9, 1, forfeit="V"),
        log_row("20240902", "AAA", "BBB", 9, 1, forfeit="T"),
        "\n",
        log_row("20240903", "AAA", "BBB", 3, 3, park="FAR01"),
        log_row("20240904", "AAA", "BBB", 5, 2, park="BBB01"),
        log_row("20240905", "AAA", "BBB", 5, 2, completion="20240920,,1,1,30"),
    ]
    postseason = log_row("20241020", "CCC", "DDD", 1, 0) + log_row("19991020", "CCC", "DDD", 1, 0)
    files = {
        "logs/GL2024.TXT": log(2024) + "".join(odd) + " \r\n\x1a",
        "logs/post/glws.txt": postseason,
    }
    project = make_project(tmp_path, BALL, files)
    publish_directly(project)
    late = "select home, home_score, outcome, neutral, stage, day(known_on) from core.games"
    assert query(project, f"{late} where month(date) >= 9 order by date") == [
        ("AAA", 9, "away", False, "regular", 1),
        ("AAA", 3, "tie", True, "regular", 3),
        ("BBB", 2, "away", False, "regular", 4),
        ("AAA", 5, "home", False, "regular", 20),
        ("CCC", 1, "home", False, "post", 20),
    ]
    assert query(project, "from core.set_aside") == [
        ("ball", "logs/GL2024.TXT", 62, "ruled no decision", 2024)
    ]
    publish_directly(make_project(tmp_path, BALL + 'venues = "listed"'))
    assert query(project, "select count(*) from core.games where neutral or swapped") == [(0,)]


def test_retrosheet_names_follow_the_season_and_a_zip_beside_its_text_counts_once(tmp_path):
    names = "OAK,AAA,AL,,Old,Town,,4/1/1990,9/1/2023,,\nOAK,AAA,AL,,New,Town,,4/1/2024,,,\n"
    files = {f"logs/gl{year}.txt": log(year) for year in (2023, 2024)}
    project = make_project(tmp_path, BALL, files | {"logs/CurrentNames.csv": names})
    (tmp_path / "logs/gl2024.zip").write_bytes(zipped("gl2024.txt", log(2024)))
    publish_directly(project)
    assert query(project, "select name, franchise, color from core.teams where team = 'AAA'") == [
        ("Old Town", "OAK", "#003831"),
        ("New Town", "OAK", "#003831"),
    ]
    assert query(project, "select count(*) from core.games") == [(120,)]


def test_retrosheet_fixtures_stand_in_until_the_log_is_out(tmp_path):
    fixtures = (
        "Date,Num,Day,Visitor,League,Game,Home,League,Game,Day/Night,Location,Postponed,Makeup\n"
        "20250401,0,Tuesday,AAA,NL,1,BBB,NL,1,n,BBB01,,\n"
    )
    files = {"logs/gl2024.txt": log(2024), "logs/2025schedule.csv": fixtures}
    project = make_project(tmp_path, BALL, files)
    publish_directly(project)
    seasons = "select season, games, played from meta.seasons order by 1"
    assert query(project, seasons) == [(2024, 60, 60), (2025, 1, 0)]
    (tmp_path / "logs/gl2025.txt").write_text(log(2025))
    publish_directly(project)
    assert query(project, seasons) == [(2024, 60, 60), (2025, 60, 60)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (log_row("20240901", "AAA", "BBB", "x", 1), 'the home score "x" is not a whole number'),
        (log_row("20240901", "AAA", "BBB", 1, "2.5"), 'the visiting score "2.5" is not a whole'),
        (log_row("20241301", "AAA", "BBB", 2, 1), 'the date "20241301" is not a date'),
        (log_row("20230901", "AAA", "BBB", 2, 1), 'the date "20230901" is not in the season'),
        (log_row("20240901", "AAA", "", 2, 1), "a team is missing"),
        (log_row("20240901", "AAA", "BBB", 2, 1, forfeit="Q"), 'the forfeit code "Q"'),
        ("20240901,0,Sun\n", "it has 3 fields, not 161"),
    ],
)
def test_a_malformed_log_row_is_named_with_its_line(tmp_path, row, cause):
    project = make_project(tmp_path, BALL, {"logs/gl2024.txt": log(2024) + "\n" + row})
    assert f"logs/gl2024.txt, line 62: {cause}" in refusal(project)
    assert not project.published.exists()


def test_nflverse_neutral_unplayed_and_changed_ids(tmp_path):
    games = NFL_HEADER + (
        "a,2015,REG,2015-09-13,STL,SD,20,17,Home\n"
        "b,2020,SB,2021-02-07,LA,LAC,3,9,Neutral\n"
        "c,2021,REG,2021-09-12,LA,LV,,,Home\n"
    )
    teams = "team_abbr,team_name,team_color\nLAR,Los Angeles Rams,#003594\n"
    project = make_project(tmp_path, NFL, {"games.csv": games, "teams_colors_logos.csv": teams})
    publish_directly(project)
    assert query(project, "select stage, outcome, neutral from core.games order by game_id") == [
        ("regular", "home", False),
        ("post", "away", True),
        ("regular", None, False),
    ]
    rams = "select distinct team, name, color from core.teams where franchise = 'LA' order by 1"
    assert query(project, rams) == [
        ("LA", "Los Angeles Rams", "#003594"),
        ("STL", "St. Louis Rams", "#003594"),
    ]
    # That season has one game, where maximum likelihood has no answer.
    fitted = "select team, method from marts.rankings join marts.fits using (season, model)"
    assert query(project, f"{fitted} where model = 'home' order by rank") == [
        ("STL", "hierarchical"),
        ("SD", "hierarchical"),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,2020,REG,2020-09-13,KC,LV,20,,Home", "only one side has a score"),
        ("a,2020,REG,2020-09-13,KC,LV,2o,1,Home", '"2o" is not a number'),
        ("a,2020,REG,2020-09-13,KC,LV,2.5,1,Home", '"2.5" is not a possible home_score'),
        ("a,20x0,REG,2020-09-13,KC,LV,2,1,Home", 'the season "20x0" is not a year'),
        ("a,2020,REG,2020-09-13,KC,LV,2,1,Moon", 'the location "Moon" is not Home or Neutral'),
        ("a,2020,REG,soon,KC,LV,2,1,Home", '"soon" is not a date'),
    ],
)
def test_a_malformed_nflverse_row_is_named_with_its_line(tmp_path, row, cause):
    project = make_project(tmp_path, NFL, {"games.csv": NFL_HEADER + row})
    assert f"games.csv, line 2: {cause}" in refusal(project)


def nhl_game(number, state="OFF", scores=(3, 2), **changes):
    sides = zip(("homeTeam", "awayTeam"), ("UTA", "BOS"), scores, strict=True)
    return {
        "id": number,
        "season": 20242025,
        "gameType": 2,
        "gameState": state,
        "gameScheduleState": "OK",
        "neutralSite": False,
        **changes,
        **{side: {"abbrev": team, "score": score} for side, team, score in sides},
    }


def test_nhl_states_types_and_overlapping_replies(tmp_path):
    first = [
        nhl_game(1, neutralSite=True, gameOutcome={"lastPeriodType": "SO"}),
        nhl_game(2, "LIVE"),
        nhl_game(3, "LIVE"),
        nhl_game(4, "FUT", gameScheduleState="CNCL"),
        nhl_game(5, gameType=1),
        nhl_game(6, gameType=19),
    ]
    second = [nhl_game(3, "FINAL", (3, 4)), nhl_game(7, gameType=3)]
    files = {
        f"nhl/{name}": json.dumps({"gameWeek": [{"date": "2025-01-05", "games": games}]})
        for name, games in {"z.json": first, "2025-01-05": second}.items()
    }
    project = make_project(tmp_path, '[leagues.nhl]\nsource = "nhl"\npath = "nhl"', files)
    publish_directly(project)
    games = "select game_id, season, stage, outcome, neutral from core.games order by 1"
    assert query(project, games) == [
        ("1", 2024, "regular", "home", True),
        ("2", 2024, "regular", None, False),
        ("3", 2024, "regular", "away", False),
        ("7", 2024, "post", "home", False),
    ]
    assert query(project, "select source_line, reason from core.set_aside order by 1") == [
        (3, "listed again in another reply"),
        (4, "cancelled"),
        (5, "preseason"),
        (6, "not a league game (gameType 19)"),
    ]
    (tmp_path / "nhl/z.json").write_text("<html>")
    assert "z.json, line 1: it is not JSON" in refusal(project)


def test_uscho_with_sites_and_aliases(tmp_path):
    settings = COLLEGE + (
        'aliases = { "east st." = "East", Nobody = "North" }\n'
        'colors = { north = "AA0000" }\n'
        'sites = [{ notes = "winter cup", host = "north" },'
        ' { date = 2025-01-07, teams = ["East St.", "North"] }, { notes = "Beanpot" }]'
    )
    project = make_project(tmp_path, settings, {"college.csv": SCHEDULE})
    warnings = publish_directly(project)
    games = "select season, stage, home, away, outcome, neutral from core.games order by date"
    assert query(project, games) == [
        (2024, "regular", "North", "South", "tie", False),
        (2024, "regular", "North", "South", "home", False),
        (2024, "regular", "South", "East", "away", True),
        (2024, "regular", "North", "East", "home", True),
        (2024, "post", "North", "East", None, False),
    ]
    assert query(project, "select source_line, reason from core.set_aside") == [(2, "exhibition")]
    assert query(project, "select color from core.teams where team = 'North'") == [("#aa0000",)]
    assert sorted(line.removeprefix("college: ") for line in warnings) == [
        'Sites rule 3 ({"notes":"Beanpot"}) matches no game.',
        'The alias "Nobody" matches no team.',
    ]
    assert publish_directly(project) == warnings
    (tmp_path / "college.csv").write_text(SCHEDULE.splitlines()[0])
    assert "college.csv: it holds no games" in refusal(project)


def test_nflverse_overtime_spread_and_quarterbacks(tmp_path, stage):
    (tmp_path / "games.csv").write_text(
        NFL_HEADER.replace("\n", ",overtime,spread_line,home_qb_name\n")
        + "a,2020,REG,2020-09-13,KC,LV,20,17,Home,1,-3.5,Jo Doe\n"
        + "b,2020,REG,2020-09-20,KC,LV,20,17,Home,0,NA,NA\n"
    )
    staged = stage(source="nflverse", path="games.csv")
    assert staged.rows("game_id, overtime, market_margin, details['home_qb_name']") == [
        ("a", "OT", -3.5, "Jo Doe"),
        ("b", None, None, None),
    ]


def test_nhl_overtime_and_the_playoffs_of_2020(tmp_path, stage):
    endings = {"2020-03-11": "REG", "2020-08-01": "OT", "2020-09-28": "SO", "2021-01-13": "OT"}
    games = (
        nhl_game(day, "LIVE" if day > "2021" else "OFF", gameOutcome={"lastPeriodType": ending})
        for day, ending in endings.items()
    )
    week = [{"date": game["id"], "games": [game]} for game in games]
    (tmp_path / "week.json").write_text(json.dumps({"gameWeek": week}))
    staged = stage(source="nhl", path="week.json")
    assert [row[1:] for row in staged.rows("date, overtime, neutral_reason is not null")] == [
        (None, False),
        ("OT", True),
        ("SO", True),
        (None, False),
    ]


def test_uscho_overtime_and_placeholders(tmp_path, stage):
    (tmp_path / "college.csv").write_text(
        "Date,Opponent,OppScore,Home,HomeScore,OT,Notes\n"
        "1/13/2025,North,1,Oregon,2,0 OT,\n"
        "1/14/2025,North,2,Hill/Dale,2,OT,NOR wins SO 1-0Winter Cup\n"
        "1/15/2025,NORTH.,,Hill/Dale,,,\n"
        "1/16/2025,North,,LIU or Army,,,\n"
        "1/16/2025,SLU / FSU,,North,,,\n"
        "1/17/2025,SLU/FSU,,North,,,\n"
        "1/18/2025,TBD,,TBD,,,\n"
    )
    staged = stage(source="uscho", path="college.csv")
    assert staged.rows("source_line, overtime") == [(2, "OT"), (3, "SO"), (4, None)]
    assert staged.rows("distinct away") == [("North",)]
    assert staged.rows("distinct set_aside", "source_line > 4") == [
        ("the teams are not yet known",)
    ]


@pytest.mark.parametrize("header", ["", "...4", "Location"])
def test_uscho_marks_a_neutral_site_with_vs(tmp_path, stage, header):
    games = (f"1/13/2025,North,1,{mark},South,2\n" for mark in ("@", "vs", "VS.", "", "near"))
    text = f"Date,Opponent,OppScore,{header},Home,HomeScore\n" + "".join(games)
    (tmp_path / "college.csv").write_text(text)
    staged = stage(source="uscho", path="college.csv")
    assert staged.rows("source_line", "neutral_reason is not null") == [(3,), (4,)]
    assert staged.rows("problem", "problem is not null") == [('the site "near" is not @ or vs',)]
