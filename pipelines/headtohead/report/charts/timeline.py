"""An estimate through seasons or days, with its interval."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import NamedTuple, Self

from headtohead.report.charts.axes import Axis, Ticks, draw_grid, number_label
from headtohead.report.charts.canvas import ACCENT, Canvas
from headtohead.report.charts.chart import Chart
from headtohead.report.text import signed

_MOST_DOTS = 30


class Estimate(NamedTuple):
    time: int  # a season, or a date's ordinal
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Timeline:
    """A frame that charts share, to be compared by eye. It stretches for one that leaves it."""

    times: tuple[int, int]
    values: tuple[float, float]
    daily: bool = False

    @classmethod
    def around(cls, steps: Sequence[Estimate], *, daily: bool = False) -> Self:
        """Fit zero and all but the most extreme intervals."""
        times = [step.time for step in steps]
        lows, highs = sorted(step.low for step in steps), sorted(step.high for step in steps)
        cut = len(steps) // 50
        values = [0, lows[cut], highs[-1 - cut]]
        return cls((min(times), max(times)), (min(values), max(values)), daily)

    def draw(
        self, path: Sequence[Estimate], title: str, size: tuple[float, float], color: str = ACCENT
    ) -> Chart:
        width, height = size
        canvas = Canvas(width)
        x = Axis.around(self.times, 36, width - 12, 0.02)
        y = Axis.around([*self.values, *(step.value for step in path)], height - 22, 6)
        x_ticks = _date_ticks(x) if self.daily else x.ticks("{:.0f}".format, 42, least_step=1)
        label = number_label if self.values[0] < 0 else "{:g}".format
        draw_grid(canvas, x, x_ticks, y, y.ticks(label, 22 if height < 200 else 36))
        for run in [path] if self.daily else _unbroken_runs(path):
            xs = [x(step.time) for step in run]
            lows, highs = [y(step.low) for step in run], [y(step.high) for step in run]
            points = [(x(step.time), y(step.value)) for step in run]
            if len(run) == 1:
                canvas.line([(xs[0], lows[0]), (xs[0], highs[0])], color, 4, opacity=0.25)
            else:
                canvas.band(xs, lows, highs, color)
                canvas.line(points, color, 1.7)
            if len(run) == 1 or (not self.daily and self.times[1] - self.times[0] < _MOST_DOTS):
                for step, point in zip(run, points, strict=True):
                    canvas.dot(point, color, 2.5, signed(step.value))
        return canvas.finish(height, title)


def _unbroken_runs(path: Sequence[Estimate]) -> list[Sequence[Estimate]]:
    """Split at missing seasons, where a line would invent values."""
    runs = groupby(enumerate(path), key=lambda pair: pair[1].time - pair[0])
    return [[step for _, step in run] for _, run in runs]


def _date_ticks(axis: Axis) -> Ticks:
    first, last = round(axis.low), round(axis.high)
    if last - first > 900:
        years = Axis(axis.low / 365.2425 + 1, axis.high / 365.2425 + 1, axis.start, axis.end)
        return [
            ((year - 1) * 365.2425, label) for year, label in years.ticks("{:.0f}".format, 42, 1)
        ]
    days = [date.fromordinal(day) for day in range(first, last + 1)]
    ticks = [(day.toordinal(), f"{day:%b}") for day in days if day.day == 1]
    if len(ticks) < 2:
        ticks = [(day.toordinal(), f"{day.day} {day:%b}") for day in days]
    room = max(int((axis.end - axis.start) / 46), 1)
    return list(ticks[:: -(-len(ticks) // room)])
