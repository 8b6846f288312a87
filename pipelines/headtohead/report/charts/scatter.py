"""Ability against win percentage, and forecasts against what happened."""

import math
from collections.abc import Sequence

import numpy as np

from headtohead.report.charts.abilities import Row
from headtohead.report.charts.axes import TICK_SIZE, Axis, draw_grid, number_label, percent_label
from headtohead.report.charts.canvas import (
    ACCENT,
    MUTED,
    RULE,
    Anchor,
    Canvas,
    Point,
    shorten,
    text_width,
)
from headtohead.report.charts.chart import Chart
from headtohead.report.text import counted, percent, signed, team_color

Box = tuple[float, float, float, float]  # left, top, right, bottom

_CROWD = 48
_LABEL_SIZE = 10.5
_DIRECTIONS = ((1, 0), (-1, 0), (0, -1), (0, 1), (1, 1), (-1, -1), (1, -1), (-1, 1))


def record_chart(teams: Sequence[Row], width: float) -> Chart:
    """Give the teams in order of priority for a label."""
    canvas, height = Canvas(width), min(0.95 * width + 30, 470)
    x = Axis.around([team["win_pct"] for team in teams], 40, width - 10, 0.09)
    y = Axis.around([team["ability"] for team in teams], height - 40, 24, 0.07)
    x_ticks = [tick for tick in x.ticks(percent_label, 44) if 0 <= tick[0] <= 1]
    draw_grid(canvas, x, x_ticks, y, y.ticks(number_label, 40))
    _name_axes(canvas, x, "Win percentage", y, "Ability")
    _draw_trend(canvas, teams, x, y)
    radius = 2.8 if len(teams) > _CROWD else 4.5 if width > 400 else 3.8
    points = [(x(team["win_pct"]), y(team["ability"])) for team in teams]
    for team, point in zip(teams, points, strict=True):
        tooltip = f"{team['name']}: {percent(team['win_pct'], 1)}, {signed(team['ability'])}"
        canvas.dot(point, team_color(team["color"]), radius, tooltip)
    labelled = len(teams) if len(teams) <= _CROWD else int(width / 25)
    taken = [(px - radius, py - radius, px + radius, py + radius) for px, py in points]
    for team, point in zip(teams[:labelled], points, strict=False):
        label = shorten(team["label"], 0.3 * width, _LABEL_SIZE)
        _place_label(canvas, label, point, taken, (x.start, y.end, width, y.start))
    return canvas.finish(height, "Ability against win percentage")


def calibration_chart(bins: Sequence[Row], width: float) -> Chart:
    canvas, height = Canvas(width), min(width, 400)
    x, y = Axis(0, 1, 44, width - 18), Axis(0, 1, height - 40, 28)
    draw_grid(canvas, x, x.ticks(percent_label, 48), y, y.ticks(percent_label, 40))
    _name_axes(canvas, x, "Forecast chance", y, "How often it happened")
    canvas.line([(x(0), y(0)), (x(1), y(1))], RULE, dashed=True)
    points = [(x(row["forecast"]), y(row["observed"])) for row in bins]
    canvas.line(points, ACCENT, 1.5, opacity=0.5)
    most = max(row["games"] for row in bins)
    for row, point in zip(bins, points, strict=True):
        tooltip = (
            f"{counted(row['games'], 'game')}: forecast {percent(row['forecast'])}, "
            f"happened {percent(row['observed'])}"
        )
        canvas.dot(point, ACCENT, max(9 * math.sqrt(row["games"] / most), 2), tooltip)
    return canvas.finish(height, "Forecast chances against how often they came true")


def _name_axes(canvas: Canvas, x: Axis, x_name: str, y: Axis, y_name: str) -> None:
    canvas.text((x.end, y.start + 30), f"{x_name} →", "end", MUTED, TICK_SIZE)
    canvas.text((2, 9), f"↑ {y_name}", "start", MUTED, TICK_SIZE)


def _draw_trend(canvas: Canvas, teams: Sequence[Row], x: Axis, y: Axis) -> None:
    records = [team["win_pct"] for team in teams]
    if max(records) - min(records) < 1e-9:
        return
    # Weighted by games, or the many who are 0-1 would set the slope.
    weights = np.sqrt([team["games"] for team in teams])
    slope, intercept = np.polyfit(records, [team["ability"] for team in teams], 1, w=weights)
    ends = [min(records), max(records)]
    if slope:  # stop at the frame
        first, last = sorted((edge - intercept) / slope for edge in (y.low, y.high))
        ends = [max(ends[0], first), min(ends[1], last)]
    canvas.line([(x(end), y(intercept + slope * end)) for end in ends], RULE, 1.5, dashed=True)


def _place_label(canvas: Canvas, label: str, point: Point, taken: list[Box], frame: Box) -> None:
    """Take the nearest free spot, with a leader if it is far. With none, leave the label out."""
    half_width, half_height = text_width(label, _LABEL_SIZE) / 2, _LABEL_SIZE / 2 + 0.5
    for reach in (7, 16, 28):
        for dx, dy in _DIRECTIONS:
            step = reach / math.hypot(dx, dy)
            corner = (point[0] + dx * step, point[1] + dy * step)
            x, y = corner[0] + dx * half_width, corner[1] + dy * half_height
            box = (x - half_width, y - half_height, x + half_width, y + half_height)
            if _inside(box, frame) and not any(_overlap(box, other) for other in taken):
                if reach > 7:
                    canvas.line([point, corner], MUTED, 0.6)
                anchor: Anchor = "start" if dx > 0 else "end" if dx < 0 else "middle"
                canvas.text((corner[0], y), label, anchor, size=_LABEL_SIZE, halo=True)
                taken.append(box)
                return


def _inside(box: Box, frame: Box) -> bool:
    return box[0] >= frame[0] and box[1] >= frame[1] and box[2] <= frame[2] and box[3] <= frame[3]


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
