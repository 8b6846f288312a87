"""The page that follows a league across its seasons."""

import math
from collections.abc import Sequence
from functools import partial
from statistics import fmean

from headtohead.report.charts.canvas import team_color
from headtohead.report.charts.chart import Chart
from headtohead.report.charts.scatter import calibration_chart
from headtohead.report.charts.timeline import Estimate, Timeline
from headtohead.report.findings import cautions_across, ranked_apart
from headtohead.report.reading import Record, Season, grouped
from headtohead.report.season_page import Drawing

MOST_FRANCHISES = 120
_Z_95 = 1.959964
_FRANCHISE_CHART = (340, 130)


def league_context(seasons: Sequence[Season], backtests: list[Record]) -> Record:
    home_effects = [
        Estimate(season.year, effect, effect - _Z_95 * se, effect + _Z_95 * se)
        for season in seasons
        if (effect := season.fit["home_effect"]) is not None
        and (se := season.fit["home_effect_se"]) is not None
    ]
    spreads = [Estimate(season.year, *[ability_spread(season)] * 3) for season in seasons]
    franchises = grouped((team for season in seasons for team in season.teams), "franchise")
    active = {team["franchise"]: franchises[team["franchise"]] for team in seasons[-1].teams}
    former = [path for name, path in franchises.items() if name not in active and len(path) > 1]
    return {
        "seasons": seasons,
        "home_effects": _drawing(home_effects, "The home effect by season"),
        "spreads": _drawing(spreads, "The spread of abilities by season"),
        "active": _franchise_charts(list(active.values())),
        "former": _franchise_charts(sorted(former, key=len, reverse=True)),
        "cautions": cautions_across(seasons),
        "backtests": backtests,
        "calibration": partial(calibration_chart, seasons[-1].calibration),
    }


def ability_spread(season: Season) -> float:
    """The abilities' sd. Luck widens plain estimates and a prior narrows them: undo either."""
    teams = season.teams
    noise = fmean((team["se"] or 0) ** 2 for team in teams)
    variance = fmean(team["ability"] ** 2 for team in teams)
    variance += noise if season.fit["bayesian"] else -noise
    centres = season.fit["components"] if ranked_apart(season.fit) else 1
    return math.sqrt(max(variance, 0) * len(teams) / max(len(teams) - centres, 1))


def _drawing(path: list[Estimate], title: str) -> Drawing | None:
    if len(path) < 2:
        return None
    frame = Timeline.around(path)
    return lambda width: frame.draw(path, title, (width, 260))


def _franchise_charts(franchises: list[list[Record]]) -> list[tuple[Record, Record, Chart]]:
    """Return each franchise's latest season, its best season and its path."""
    franchises = franchises[:MOST_FRANCHISES]
    paths = [
        [Estimate(t["season"], t["ability"], t["ability_low"], t["ability_high"]) for t in seasons]
        for seasons in franchises
    ]
    if not any(len(path) > 1 for path in paths):
        return []
    frame = Timeline.around([step for path in paths for step in path])
    return [
        (
            seasons[-1],
            max(seasons, key=lambda team: team["ability"]),
            frame.draw(
                path, seasons[-1]["name"], _FRANCHISE_CHART, team_color(seasons[-1]["color"])
            ),
        )
        for seasons, path in zip(franchises, paths, strict=True)
    ]
