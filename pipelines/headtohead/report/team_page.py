"""The page of one franchise: its latest season, and those before."""

from functools import partial
from itertools import groupby, pairwise

from headtohead.report import limits, queries
from headtohead.report.charts.canvas import ACCENT, GREEN, MUTED, RIVAL
from headtohead.report.charts.odds import OddsLine, odds_chart
from headtohead.report.charts.timeline import TimePoint, path_chart
from headtohead.report.findings import ranked_apart
from headtohead.report.outlook import FixtureList, SeasonOutlook
from headtohead.report.reading import PublishedLeague, Record, grouped
from headtohead.report.text import team_color
from headtohead.report.words import goal_heading

_OTHER_GAMES = 4
_GOAL_COLORS = (ACCENT, RIVAL, GREEN, MUTED)


def read_team_pages(
    league: PublishedLeague, outlooks: dict[int, SeasonOutlook]
) -> dict[str, Record]:
    """Return, by file, all that each page shows."""
    if not league.seasons:
        return {}
    latest = {franchise: path[-1] for franchise, path in league.franchises.items()}
    rows = league.rows(
        queries.TEAM_GAMES,
        franchises=list(latest),
        seasons=[team["season"] for team in latest.values()],
        most=limits.GAMES_OF_A_TEAM,
    )
    games = grouped(rows, "franchise")
    placings = grouped(_placings(league, list(latest.values())), "team")
    seasons = {season.year: season for season in league.seasons}
    standings = {
        (year, row["franchise"]): row for year in outlooks for row in outlooks[year].standings
    }
    players = league.rows(queries.PLAYERS, model=league.form_model, most=limits.PLAYERS_OF_A_TEAM)
    rosters = {
        key: list(rows) for key, rows in groupby(players, lambda p: (p["season"], p["team"]))
    }

    pages = {}
    for franchise, team in latest.items():
        season, outlook = seasons[team["season"]], outlooks[team["season"]]
        standing = standings.get((season.year, franchise))
        key, schedule = (season.year, team["team"]), outlook.schedule
        sample = [game for game in games[franchise] if game["model"]][:1]
        pages[league.team_pages[franchise]] = {
            "team": team,
            "season": {"title": season.title, "file": season.file},
            "apart": ranked_apart(season.fit),
            "halved": any(season.halves_ties(game["model"]) for game in sample),
            "standing": standing,
            "goals": outlook.goals if standing else [],
            "weeks": outlook.history.get(standing["team"], []) if standing else [],
            "headline": _headline(standing, outlook) if standing and outlook.goals else None,
            "results": [_result(game) for game in reversed(games[franchise]) if game["outcome"]],
            "placings": placings[team["team"]],
            "fixtures": [_fixture(g, schedule) for g in games[franchise] if not g["outcome"]],
            "elsewhere": _games_elsewhere(standing["team"], schedule) if standing else [],
            "form": league.form.get(key, []),
            "form_model": league.form_model,
            "players": rosters.get(key, []),
            "path": league.franchises[franchise],
            "names": former_names(league.franchises[franchise]),
        }
    return pages


def _placings(league: PublishedLeague, teams: list[Record]) -> list[Record]:
    if not league.kind["contests"]:
        return []
    return league.rows(
        queries.PLACINGS,
        teams=[team["team"] for team in teams],
        seasons=[team["season"] for team in teams],
        most=limits.GAMES_OF_A_TEAM,
    )


def team_charts(page: Record) -> Record:
    color = team_color(page["team"]["color"])
    form = [TimePoint(int(day), *rest) for day, *rest in page["form"]]
    path = list(map(TimePoint.of_season, page["path"]))
    goals = [goal for goal in page["goals"] if goal not in ("bye", "final")]
    lines = [
        OddsLine.of(goal_heading(goal), line_color, page["weeks"], goal)
        for goal, line_color in zip(goals, _GOAL_COLORS, strict=False)
    ]
    return {
        "odds_chart": len(page["weeks"]) > 1 and partial(odds_chart, lines, "Odds week by week"),
        "form_chart": path_chart(form, "Ability day by day", color, daily=True),
        "path_chart": path_chart(path, "Ability by season", color),
    }


def former_names(path: list[Record]) -> list[tuple[str, int]]:
    """Each name before the present one, with its last season, latest first."""
    changes = (old for old, new in pairwise(path) if old["name"] != new["name"])
    return [(old["name"], old["season"]) for old in changes][::-1]


def _headline(standing: Record, outlook: SeasonOutlook) -> Record:
    """The chance that a team's fans watch: the playoffs, or else the one most in doubt."""
    goals = ["playoffs"] if "playoffs" in outlook.goals else outlook.goals
    goal = min(goals, key=lambda goal: abs(standing[f"p_{goal}"] - 0.5))
    weeks = {row["as_of"]: row[f"p_{goal}"] for row in outlook.history.get(standing["team"], [])}
    now, since = standing[f"p_{goal}"], outlook.moved_since
    return {"goal": goal, "now": now, "before": weeks.get(since, now), "since": since}


def _result(game: Record) -> Record:
    won = (game["outcome"] == "home") == game["first"]
    return game | {
        "result": "tie" if game["outcome"] == "tie" else "win" if won else "loss",
        "score": (game["home_score"], game["away_score"])[:: 1 if game["first"] else -1],
    }


def _fixture(game: Record, schedule: FixtureList) -> Record:
    margin = game["expected_margin"]
    return game | {
        "win": game["p_home" if game["first"] else "p_away"],
        "margin": margin if margin is None or game["first"] else -margin,
        "stake": schedule.stake(game, game["team"], first=game["first"]),
    }


def _games_elsewhere(team: str, schedule: FixtureList) -> list[Record]:
    """The week's other games that matter most to a team, each with the side that would help it."""
    found = []
    for game in schedule.week:
        stake = schedule.stake(game, team, first=True)
        if stake and team not in (game["home"]["team"], game["away"]["team"]):
            first = stake["win"] > stake["loss"]
            friend, foe = (game["home"], game["away"])[:: 1 if first else -1]
            helped = schedule.stake(game, team, first=first) or {}
            found.append({**helped, "date": game["date"], "friend": friend, "foe": foe})
    return sorted(found, key=lambda game: -game["swing"])[:_OTHER_GAMES]
