"""Retrosheet's logs, and the Stats API standing in for them."""

import gzip
import json
import zipfile

import pytest

from headtohead.errors import HeadToHeadError
from headtohead.sources import game_logs
from mirror import league_at, zipped
from projects import make_project, publish_directly, query

REGULAR = "api/v1/schedule?sportId=1&season={}&gameType=R"
POST = "api/v1/schedule?sportId=1&season={}&gameType=F,D,L,W"
IDS = {"BOS": 111, "NYA": 147, "ATH": 133, "?": 4944}


def row(day, home="BOS", away="NYA", **given):
    width, fields = game_logs.LOG
    known = {"date": day, "number": 0, "home": home, "away": away, "park": f"{home}01"}
    known |= {"home_score": 2, "away_score": 1, **given}
    cells = {(fields | game_logs.DETAILS)[name]: value for name, value in known.items()} | {5: "AL"}
    return ",".join(str(cells.get(position, "")) for position in range(1, width + 1)) + "\n"


def listing(key, day, state="F", home="BOS", away="NYA", pitchers=(), **changes):
    teams = {
        "home": {"team": {"id": IDS[home]}, "score": 2, "isWinner": state != "R"},
        "away": {"team": {"id": IDS[away]}, "score": 1, "isWinner": state == "R"},
    }
    for side, (number, name) in zip(teams, pitchers, strict=False):
        teams[side]["probablePitcher"] = {"id": number, "fullName": name}
    return {
        "gamePk": key,
        "gameType": "R",
        "officialDate": f"2025-{day}",
        "status": {"abstractGameState": "Final", "codedGameState": state},
        "teams": teams,
        "venue": {"id": IDS[home]},
        **changes,
    }


def reply(*games):
    return json.dumps({"dates": [{"games": games}]}).encode()


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs/gl1990.txt").write_text(row(19900401) + row(19901001))
    return tmp_path / "logs"


@pytest.fixture
def in_season(site, logs, stage, today):
    today(2025, 10, 20)
    settings = {"source": "retrosheet", "path": "logs", "in_season": True, "seasons": "2025-"}
    return lambda **more: stage(**settings | {"in_season_url": site.url} | more)


def test_each_state_of_a_game_counts_once(site, in_season):
    site.files[REGULAR.format(2025)] = reply(
        listing(1, "04-02", "D"),
        listing(1, "04-02", doubleHeader="S", gameNumber=2),
        listing(11, "04-02", doubleHeader="S", gameNumber=1),
        listing(2, "04-03", resumeGameDate="2025-06-01"),
        listing(2, "04-03", resumedFromDate="2025-04-03"),
        listing(3, "04-04", "C"),
        listing(4, "04-05", "R"),
        listing(5, "04-06", "U"),
        listing(6, "04-07", "D"),
        listing(7, "04-07", "I"),
        listing(8, "04-08", "S", home="ATH"),
    )
    site.files[POST.format(2025)] = reply(
        listing(9, "10-01", gameType="D"), listing(10, "10-28", "S", away="?", gameType="W")
    )
    staged = in_season()
    assert staged.rows("game_id, stage, home_score, ruling, known_on::text") == [
        ("ATH202504080", "regular", None, None, None),
        ("BOS202504021", "regular", 2, None, None),
        ("BOS202504022", "regular", 2, None, None),
        ("BOS202504030", "regular", 2, None, "2025-06-01"),
        ("BOS202504050", "regular", 2, "away", None),
        ("BOS202504060", "regular", None, None, None),
        ("BOS202504070", "regular", None, None, None),
        ("BOS202504070-6", "regular", None, None, None),
        ("BOS202510010", "post", 2, None, None),
    ]
    assert staged.rows("set_aside", "set_aside is not null") == [
        ("cancelled",),
        ("listed again",),
        ("postponed",),
        ("the teams are not yet known",),
    ]
    assert not staged.rows("problem", "problem is not null or neutral_reason is not null")
    assert "Retrosheet" in staged.found.credit
    assert "MLB Advanced Media" in staged.found.credit


@pytest.mark.parametrize(
    ("game", "problem"),
    [
        (listing(1, "04-02", "Z"), 'game 1 has the unknown codedGameState "Z"'),
        (listing(1, "04-02", away="?"), "game 1 has a team that is not one of the thirty clubs"),
        (listing(1, "04-02", status={}), "a game lacks its gamePk, gameType or codedGameState"),
        (listing(1, "04-31"), 'the date "20250431" is not a date written as yyyymmdd'),
    ],
)
def test_a_listing_that_is_not_understood_is_a_problem(site, in_season, game, problem):
    site.files[REGULAR.format(2025)] = reply(game)
    assert in_season().rows("problem") == [(problem,)]


def test_retrosheet_takes_over_as_far_as_its_logs_go(site, logs, in_season, monkeypatch):
    def sources():
        site.seen.clear()
        staged = in_season()
        assert not staged.rows("1", "neutral_reason is not null")
        return [name[:4] for _, name in staged.rows("date, source_file")]

    monkeypatch.setitem(game_logs.SHORT_SEASONS, 2025, 3)
    days = ("04-01", "07-01", "09-28")
    site.files[REGULAR.format(2025)] = reply(*(listing(day, day) for day in days))
    site.files[POST.format(2025)] = reply(listing(4, "10-19", gameType="W"))
    assert sources() == ["spor"] * 4
    (logs / "gl2025.txt").write_text(row(20250401) + row(20250701))
    assert sources() == ["gl20", "gl20", "spor", "spor"]
    assert in_season().rows("distinct partial") == [(False,)]
    (logs / "gl2025.txt").write_text(row(20250401) + row(20250701) + row(20250928))
    assert sources() == ["gl20", "gl20", "gl20", "spor"]
    assert [request.path for request in site.seen] == [POST.format(2025)]
    (logs / "glws.txt").write_text(row(20251019))
    assert sources() == ["gl20", "gl20", "gl20", "glws"]
    assert not site.seen
    assert "MLB Advanced Media" not in in_season().found.credit


def test_without_in_season_the_api_is_not_asked_and_the_gap_is_named(site, stage, today):
    today(2025, 7, 1)
    site.files["gamelogs/gl2024.zip"] = zipped("gl2024.txt", row(20240401))
    found = stage(source="retrosheet", url=site.url, seasons="2024-").found
    assert found.warnings[0].startswith("There are no results for 2025. Retrosheet publishes")
    assert not [request for request in site.seen if "api" in request.path]
    today(2025, 2, 1)
    assert not stage(source="retrosheet", url=site.url, seasons="2024-").found.warnings


def test_a_folder_with_a_gap_says_so(logs, stage):
    (logs / "gl1993.txt").write_text(row(19931001))
    warnings = stage(source="retrosheet", path="logs").found.warnings
    assert warnings == ["There are no results for 1991-1992."]


def test_a_log_that_stops_short_is_marked_and_keeps_its_later_fixtures(logs, stage):
    (logs / "gl1991.txt").write_text(row(19910401) + row(19910701))
    (logs / "1991schedule.csv").write_text(
        "".join(f"1991{day},0,,NYA,AL,1,BOS,AL,1,n,BOS01,,\n" for day in ("0331", "0701", "0901"))
    )
    assert stage(source="retrosheet", path="logs").rows("date::text, home_score, partial") == [
        ("1990-04-01", 2, False),
        ("1990-10-01", 2, False),
        ("1991-04-01", 2, True),
        ("1991-07-01", 2, True),
        ("1991-09-01", None, True),
    ]


def test_details_are_read_only_for_a_model_that_uses_them(logs, stage):
    figures = {"home_hits": 9, "home_doubles": 2, "home_triples": 1, "home_home_runs": 3}
    starter = {"home_pitcher": "doe-j001", "home_pitcher_name": "Jo Doe"}
    (logs / "gl1990.txt").write_text(row(19901001, away_hits=-1, **figures, **starter))

    def details(**model):
        models = {"m": {"dynamic": True, **model}}
        return stage(source="retrosheet", path="logs", models=models).rows("details")[0][0]

    assert details() is None
    assert details(game_covariates=["home_total_bases", "away_hits"], players=["pitcher"]) == {
        "home_total_bases": "22",
        **starter,
        **dict.fromkeys(["away_hits", "away_pitcher", "away_pitcher_name"]),
    }
    with pytest.raises(HeadToHeadError, match='Did you mean "away_pitcher"'):
        details(players=["pitchr"])


def test_probable_pitchers_take_retrosheets_ids(site, logs, in_season):
    starters = [
        ("BOS", "garcl001", "Luis Garcia"),
        ("NYA", "garcl002", "Luis Garcia"),
        ("BOS", "boydm001", "Matt Boyd"),
        ("NYA", "mccul001", "Lance McCullers"),
    ]
    log = (row(20241001, t, "ATH", home_pitcher=i, home_pitcher_name=n) for t, i, n in starters)
    (logs / "gl2024.txt").write_text("".join(log))
    site.files[REGULAR.format(2025) + "&hydrate=probablePitcher"] = reply(
        listing(1, "04-01", "S", pitchers=[(1, "Luis García"), (2, "Luis Garcia")]),
        listing(2, "04-02", "S", pitchers=[(3, "Matthew Boyd"), (4, "Mark Boyd")]),
        listing(
            3, "04-03", "S", away="ATH", pitchers=[(5, "Lance McCullers Jr."), (2, "Luis Garcia")]
        ),
        listing(4, "04-04", "S"),
    )
    staged = in_season(seasons="2024-", models={"m": {"dynamic": True, "players": ["pitcher"]}})
    pitchers = "day(date), details['home_pitcher'], details['away_pitcher']"
    assert staged.rows(pitchers, "season = 2025") == [
        (1, "garcl001", "garcl002"),
        (2, "boydm001", "mlb4"),
        (3, "mccul001", "mlb2"),
        (4, None, None),
    ]


@pytest.mark.parametrize("season", [2024, 2025])
def test_the_real_api_gives_the_games_of_the_real_log(shared, site, stage, in_season, season):
    saved = shared / f"data/mlb_statsapi/schedule_{season}.json.gz"
    site.files[REGULAR.format(season)] = gzip.decompress(saved.read_bytes())
    columns = "game_id, date, known_on, home, away, home_score, away_score, swapped, partial"
    columns += ", neutral_reason is null, problem"
    logged = stage(source="retrosheet", path=shared / "data/retrosheet", seasons=season)
    # The saved reply for 2025 lacks the two games in Tokyo.
    wanted = f"season = {season} and date not between '2025-03-18' and '2025-03-19'"
    assert in_season(seasons=season).rows(columns) == logged.rows(columns, wanted)


def test_a_real_log_is_partial_only_once_it_is_cut(shared):
    for season in (1871, 1918, 1932, 1981, 1994, 1995, 2002, 2020, 2025):
        with zipfile.ZipFile(shared / f"data/retrosheet/gamelogs/gl{season}.zip") as archive:
            lines = archive.read(archive.namelist()[0]).rstrip(game_logs.PADDING).split(b"\n")
        assert not game_logs.stops_short(season, b"\n".join(lines))
        assert game_logs.stops_short(season, b"\n".join(lines[: len(lines) * 3 // 4]))


def test_the_real_2024_ranks_alike_before_and_after_its_log_appears(shared, site, tmp_path):
    def published():
        publish_directly(project)
        [(credit, partial)] = query(
            project, "select credit, partial from meta.leagues join meta.seasons using (league)"
        )
        ranks = "select model, team, rank, round(ability, 9), round(se, 9) from marts.rankings"
        return "MLB Advanced Media" in credit, partial, query(project, f"{ranks} order by all")

    saved = shared / "data/mlb_statsapi/schedule_2024.json.gz"
    site.files[REGULAR.format(2024)] = gzip.decompress(saved.read_bytes())
    settings = (
        league_at(site, "retrosheet", 2024) + f'in_season = true\nin_season_url = "{site.url}"'
    )
    project = make_project(tmp_path, settings)
    *notes, from_api = published()
    assert (notes, len(from_api)) == ([True, False], 60)
    site.files["gamelogs/gl2024.zip"] = (
        shared / "data/retrosheet/gamelogs/gl2024.zip"
    ).read_bytes()
    assert published() == (False, False, from_api)
