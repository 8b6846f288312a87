"""The page of one league's season."""

import math
from functools import partial
from statistics import fmean

from headtohead.report import findings, limits
from headtohead.report.charts.abilities import ability_label, comparison_chart
from headtohead.report.charts.axes import Axis, number_label
from headtohead.report.charts.chart import Chart, Drawing
from headtohead.report.charts.odds import OddsLine, odds_chart
from headtohead.report.charts.scatter import calibration_chart, record_chart
from headtohead.report.charts.timeline import TimeFrame, TimePoint
from headtohead.report.outlook import SeasonOutlook
from headtohead.report.reading import PublishedLeague, PublishedSeason, Record
from headtohead.report.text import team_color
from headtohead.report.words import goal_heading, short_name

_SMALL_CHART = (190, 120)
_WHOLE_RACE, _CONTENDERS = 8, 5
_RACE_WIDTH = 290


def season_context(
    league: PublishedLeague, season: PublishedSeason, outlook: SeasonOutlook, picker: Record
) -> Record:
    teams, fit = season.teams, season.fit
    flattered, hidden = findings.schedule_effects(season)
    by_schedule = not (league.kind["doubles"] or league.kind["contests"])
    ends = (team[end] for team in teams for end in ("ability_low", "ability_high"))
    axis = Axis.around([0, *ends], 0, 100, pad=0.02)  # in percent of a cell's width
    return {
        "season": season,
        "outlook": outlook,
        "picker": picker,
        "unpublished": _unpublished_models(season, outlook, picker),
        "races": _races(outlook),
        "fit": fit,
        "teams": teams,
        "apart": findings.ranked_apart(fit),
        "leaders": [team for team in teams if team["rank"] == 1],
        "home_share": None if fit["home_effect"] is None else _home_share(fit),
        "axis": axis,
        "ticks": {"log-odds": axis.ticks(number_label, 14), "odds": axis.odds_ticks(16)},
        "ability_label": ability_label,
        "records": _record_drawing(teams, [*flattered, *hidden]) if by_schedule else None,
        "disputed": _disputed(teams),
        "study": league.kind["judged"] or fit["split_half"] is not None,
        "flattered": flattered,
        "hidden": hidden,
        "comparisons": _comparisons(season),
        "form": _form(league, season),
        "calibration": partial(calibration_chart, season.calibration),
        "cautions": findings.cautions(season),
    }


def _unpublished_models(
    season: PublishedSeason, outlook: SeasonOutlook, picker: Record
) -> list[str]:
    """The models that the page names but that have no fit of this season to describe."""
    brackets = (entrants[0][0] for entrants in outlook.brackets.values())
    rows = [*outlook.schedule.games[:1], *outlook.standings[:1], *brackets]
    named = {row["model"] for row in rows if "model" in row} | {picker["models"][0]["name"]}
    return sorted(named - set(season.fits))


def _disputed(teams: list[Record]) -> list[Record]:
    judged = [team for team in teams if team["infit"] is not None]
    worst = sorted(judged, key=lambda team: -team["infit"])[: limits.MISFITS_LISTED]
    return [team | {"games": findings.games_played(team)} for team in worst]


def _home_share(fit: Record) -> float:
    """The home side's share between equals: of wins, or of points if a tie counts as half."""
    edge = fit["home_effect"]
    threshold = fit["tie_parameter"] or 0 if fit["tie_rule"] == "ordinal" else 0
    win, loss = (1 / (1 + math.exp(threshold - lead)) for lead in (edge, -edge))
    return float(win / (win + loss))


def _races(outlook: SeasonOutlook) -> list[tuple[str, Chart]]:
    """Chart the main odds in each division or, without divisions, each kind of odds."""
    if outlook.moved_since is None:
        return []
    races = [
        (division, outlook.goals[0], teams)
        for divisions in outlook.conferences.values()
        for division, teams in divisions.items()
        if division
    ] or [(goal_heading(goal), goal, outlook.standings) for goal in outlook.goals]
    charts = []
    for title, goal, teams in races:
        lines = [
            OddsLine.of(short_name(t), team_color(t["color"]), outlook.history[t["team"]], goal)
            for t in teams
            if t["team"] in outlook.history
        ]
        if len(lines) > _WHOLE_RACE:
            lines.sort(key=lambda line: -line.chances[-1] - fmean(line.chances) / 4)
            lines = lines[:_CONTENDERS]
        if lines:
            charts.append((title, odds_chart(lines, title, _RACE_WIDTH if len(races) > 3 else 360)))
    return charts


def _record_drawing(teams: list[Record], notable: list[Record]) -> Drawing | None:
    played = [team for team in teams if team["win_pct"] is not None]
    by_interest = {t["team"]: t for t in [*played[:5], *notable, *played[-3:], *played]}
    labelled = [
        {**team, "label": short_name(team), "games": findings.games_played(team)}
        for team in by_interest.values()
    ]
    return partial(record_chart, labelled) if labelled else None


def _comparisons(season: PublishedSeason) -> list[Record]:
    shown = season.teams[: limits.TEAMS_COMPARED]
    own = {team["team"]: team for team in shown}
    comparisons = []
    for model, fit in season.fits.items():
        others = [other for other in season.rankings[model] if other["team"] in own]
        if all(other["ability"] == own[other["team"]]["ability"] for other in others):
            continue
        if findings.ranked_apart(fit) == findings.ranked_apart(season.fit):
            summary = findings.rank_changes(shown, others, season.words.team)
        else:
            summary = "Only one of the two ranks the groups together, so places are not compared."
            others = [{**other, "rank": own[other["team"]]["rank"]} for other in others]
        drawing = partial(comparison_chart, shown, others)
        comparisons.append(
            {"model": model, "summary": summary, "teams": len(shown), "drawing": drawing}
        )
    return comparisons


def _form(league: PublishedLeague, season: PublishedSeason) -> list[tuple[Record, Chart]]:
    ranked = season.rankings.get(league.form_model or "", [])[: limits.TEAMS_COMPARED]
    paths = [
        (team, [TimePoint(int(day), *rest) for day, *rest in league.form[key]])
        for team in ranked
        if (key := (season.year, team["team"])) in league.form
    ]
    if not paths:
        return []
    frame = TimeFrame.around([step for _, path in paths for step in path], daily=True)
    return [
        (team, frame.draw(path, team["name"], _SMALL_CHART, team_color(team["color"])))
        for team, path in paths
    ]
