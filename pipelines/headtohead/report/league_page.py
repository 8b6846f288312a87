"""The page that follows a league across its seasons."""

import math
from functools import partial

from headtohead.report import limits
from headtohead.report.charts.chart import Chart
from headtohead.report.charts.scatter import calibration_chart
from headtohead.report.charts.timeline import TimeFrame, TimePoint, path_chart
from headtohead.report.findings import cautions_across, ranked_apart
from headtohead.report.reading import PublishedLeague, Record
from headtohead.report.text import team_color

_Z_95 = 1.959964
_FRANCHISE_CHART = (340, 130)


def league_context(league: PublishedLeague) -> Record:
    seasons = league.seasons
    home_effects = [
        TimePoint(season.year, effect, effect - _Z_95 * se, effect + _Z_95 * se)
        for season in seasons
        if (effect := season.fit["home_effect"]) is not None
        and (se := season.fit["home_effect_se"]) is not None
    ]
    spreads = [TimePoint(season.year, *[ability_spread(season.fit)] * 3) for season in seasons]
    paths = league.franchises.values()
    active = [path for path in paths if path[-1]["season"] == seasons[-1].year]
    former = [path for path in paths if path[-1]["season"] < seasons[-1].year and len(path) > 1]
    return {
        "seasons": seasons,
        "home_effects": path_chart(home_effects, "Home advantage by season"),
        "spreads": path_chart(spreads, "The spread of abilities by season"),
        "active": _franchise_charts(active),
        "former": _franchise_charts(sorted(former, key=len, reverse=True)),
        "cautions": cautions_across(seasons),
        "calibration": partial(calibration_chart, league.calibration),
    }


def ability_spread(fit: Record) -> float:
    """The abilities' sd. Luck widens plain estimates and a prior narrows them: undo either."""
    variance = fit["mean_square"] + fit["mean_variance"] * (1 if fit["bayesian"] else -1)
    centres = fit["components"] if ranked_apart(fit) else 1
    return math.sqrt(max(variance, 0) * fit["teams"] / max(fit["teams"] - centres, 1))


def _franchise_charts(franchises: list[list[Record]]) -> list[tuple[Record, Record, Chart]]:
    """Return each franchise's latest season, its best season and its path."""
    franchises = franchises[: limits.FRANCHISES_DRAWN]
    paths = [list(map(TimePoint.of_season, seasons)) for seasons in franchises]
    if not any(len(path) > 1 for path in paths):
        return []
    frame = TimeFrame.around([step for path in paths for step in path])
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
