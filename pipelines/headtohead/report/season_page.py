"""The page of one league's season."""

import math
from collections.abc import Callable
from functools import partial

from headtohead.report import findings
from headtohead.report.charts.abilities import MEANINGS, MOST_TEAMS_DRAWN, abilities_panel
from headtohead.report.charts.canvas import team_color
from headtohead.report.charts.chart import Chart
from headtohead.report.charts.scatter import calibration_chart, record_chart
from headtohead.report.charts.timeline import Estimate, Timeline
from headtohead.report.picker import short_name
from headtohead.report.reading import Record, Season, grouped

Drawing = Callable[[float], Chart]  # pages draw each chart at a desk's width and at a phone's

MOST_TEAMS_LISTED = 2000
MOST_TEAMS_COMPARED = 48
_SMALL_CHART = (190, 120)


def season_context(season: Season) -> Record:
    teams = season.teams[:MOST_TEAMS_LISTED]
    flattered, hidden = findings.schedule_effects(season)
    home_effect = season.fit["home_effect"]
    return {
        "season": season,
        "fit": season.fit,
        "teams": teams,
        "apart": findings.ranked_apart(season.fit),
        "leaders": [team for team in teams if team["rank"] == 1],
        "home_chance": None if home_effect is None else _even_match(season.fit),
        "drawn": min(len(teams), MOST_TEAMS_DRAWN),
        "abilities": {
            scale: (meaning, partial(abilities_panel, teams[:MOST_TEAMS_DRAWN], scale=scale))
            for scale, meaning in MEANINGS.items()
        },
        "records": _record_drawing(teams, [*flattered, *hidden]),
        "flattered": flattered,
        "hidden": hidden,
        "comparisons": _comparisons(season),
        "history": _history(season),
        "brackets": grouped(season.brackets, "bracket"),
        "calibration": partial(calibration_chart, season.calibration),
        "cautions": findings.cautions(season),
    }


def _even_match(fit: Record) -> float:
    """The home side's share of the decided games between equals."""
    edge = fit["home_effect"]
    threshold = fit["tie_parameter"] or 0 if fit["tie_rule"] == "ordinal" else 0
    win, loss = (1 / (1 + math.exp(threshold - lead)) for lead in (edge, -edge))
    return float(win / (win + loss))


def _record_drawing(teams: list[Record], notable: list[Record]) -> Drawing | None:
    played = [team for team in teams if team["win_pct"] is not None]
    by_interest = {t["team"]: t for t in [*played[:5], *notable, *played[-3:], *played]}
    labelled = [
        {**team, "label": short_name(team), "games": findings.games_played(team)}
        for team in by_interest.values()
    ]
    return partial(record_chart, labelled) if labelled else None


def _comparisons(season: Season) -> list[Record]:
    shown = season.teams[:MOST_TEAMS_COMPARED]
    own = {team["team"]: team for team in shown}
    comparisons = []
    for model, fit in season.fits.items():
        others = [other for other in season.rankings[model] if other["team"] in own]
        if all(other["ability"] == own[other["team"]]["ability"] for other in others):
            continue
        if findings.ranked_apart(fit) == findings.ranked_apart(season.fit):
            summary = findings.rank_changes(shown, others)
        else:
            summary = "Only one of the two ranks the groups together, so places are not compared."
            others = [{**other, "rank": own[other["team"]]["rank"]} for other in others]
        comparisons.append(
            {
                "model": model,
                "title": findings.comparison_title(season.fit, fit),
                "summary": summary,
                "teams": len(shown),
                "drawing": partial(abilities_panel, shown, beside=others),
            }
        )
    return comparisons


def _history(season: Season) -> list[tuple[Record, Chart]]:
    if not season.history:
        return []
    paths = {
        row["team"]: [Estimate(int(day), *rest) for day, *rest in row["path"]]
        for row in season.history
    }
    ranked = season.rankings[season.history[0]["model"]]
    teams = [team for team in ranked if team["team"] in paths][:MOST_TEAMS_COMPARED]
    frame = Timeline.around([step for t in teams for step in paths[t["team"]]], daily=True)
    return [
        (
            team,
            frame.draw(paths[team["team"]], team["name"], _SMALL_CHART, team_color(team["color"])),
        )
        for team in teams
    ]
