"""Chances through a season, a line each, named where they end."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from headtohead.report.charts.axes import TICK_SIZE, Axis, date_ticks, draw_grid, percent_label
from headtohead.report.charts.canvas import ACCENT, GREEN, RIVAL, Canvas, shorten, text_width
from headtohead.report.charts.chart import Chart
from headtohead.report.text import chance

_LINE_HEIGHT = 13
_SPARE_COLORS = (ACCENT, RIVAL, GREEN, "#aa3377", "#c9a400", "#00a5b5", "#8a63d2", "#888888")


class OddsLine(NamedTuple):
    label: str
    color: str
    days: list[int]  # as ordinals
    chances: list[float]

    @classmethod
    def of(cls, label: str, color: str, weeks: Sequence[Mapping[str, Any]], goal: str) -> Self:
        """From rows of marts.odds_history."""
        days = [week["as_of"].toordinal() for week in weeks]
        return cls(label, color, days, [week[f"p_{goal}"] for week in weeks])


def odds_chart(lines: Sequence[OddsLine], title: str, width: float) -> Chart:
    canvas, height = Canvas(width), max(min(0.62 * width, 250), 40 + _LINE_HEIGHT * len(lines))
    lines = sorted(_told_apart(lines), key=lambda line: -line.chances[-1])
    labels = [
        f"{shorten(line.label, 0.27 * width, TICK_SIZE)} {chance(line.chances[-1])}"
        for line in lines
    ]
    room = max(text_width(label, TICK_SIZE) for label in labels) + 24
    days = [day for line in lines for day in line.days]
    x, y = Axis(min(days), max(days), 36, width - room), Axis(0, 1, height - 24, 8)
    draw_grid(canvas, x, date_ticks(x), y, y.ticks(percent_label, 30))
    heights = _spread([y(line.chances[-1]) for line in lines], y.start)
    for line, label, label_y in reversed(list(zip(lines, labels, heights, strict=True))):
        points = [(x(day), y(value)) for day, value in zip(line.days, line.chances, strict=True)]
        canvas.line(points, line.color, 2)
        canvas.line([points[-1], (x.end + 10, label_y)], line.color)
        canvas.dot((x.end + 10, label_y), line.color, 3)
        canvas.text((x.end + 17, label_y), label, size=TICK_SIZE)
    return canvas.finish(height, title)


def _told_apart(lines: Sequence[OddsLine]) -> list[OddsLine]:
    """Give a spare colour to a line whose own looks like an earlier line's."""
    drawn: list[OddsLine] = []
    for line in lines:
        taken = [bytes.fromhex(other.color[1:]) for other in drawn]
        free = (
            color
            for color in (line.color, *_SPARE_COLORS)
            if all(math.dist(bytes.fromhex(color[1:]), other) > 85 for other in taken)
        )
        drawn.append(line._replace(color=next(free, line.color)))
    return drawn


def _spread(heights: list[float], floor: float) -> list[float]:
    """Move labels, given from the top down, until none overlaps another or lies below `floor`."""
    spread: list[float] = []
    for below, height in zip(range(len(heights) - 1, -1, -1), heights, strict=True):
        clear = max(height, spread[-1] + _LINE_HEIGHT) if spread else height
        spread.append(min(clear, floor - below * _LINE_HEIGHT))
    return spread
