"""An estimate through seasons or days, with its interval."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple, Self

from headtohead.report.charts.axes import Axis, date_ticks, draw_grid, number_label
from headtohead.report.charts.canvas import ACCENT, Canvas
from headtohead.report.charts.chart import Chart, Drawing
from headtohead.report.text import signed

_MOST_DOTS = 30


class TimePoint(NamedTuple):
    time: int  # a season, or a date's ordinal
    value: float
    low: float
    high: float

    @classmethod
    def of_season(cls, team: Mapping[str, Any]) -> Self:
        return cls(team["season"], team["ability"], team["ability_low"], team["ability_high"])


@dataclass(frozen=True)
class TimeFrame:
    """A frame that charts share, to be compared by eye. It stretches for one that leaves it."""

    times: tuple[int, int]
    values: tuple[float, float]
    daily: bool = False

    @classmethod
    def around(cls, steps: Sequence[TimePoint], *, daily: bool = False) -> Self:
        """Fit zero and all but the most extreme intervals."""
        times = [step.time for step in steps]
        lows, highs = sorted(step.low for step in steps), sorted(step.high for step in steps)
        cut = len(steps) // 50
        values = [0, lows[cut], highs[-1 - cut]]
        return cls((min(times), max(times)), (min(values), max(values)), daily)

    def draw(
        self, path: Sequence[TimePoint], title: str, size: tuple[float, float], color: str = ACCENT
    ) -> Chart:
        width, height = size
        canvas = Canvas(width)
        x = Axis.around(self.times, 36, width - 12, 0.02)
        y = Axis.around([*self.values, *(step.value for step in path)], height - 22, 6)
        x_ticks = date_ticks(x) if self.daily else x.ticks("{:.0f}".format, 42, least_step=1)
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


def path_chart(
    path: Sequence[TimePoint], title: str, color: str = ACCENT, *, daily: bool = False
) -> Drawing | None:
    """One path in a frame of its own, if it has more than one point."""
    if len(path) < 2:
        return None
    frame = TimeFrame.around(path, daily=daily)
    return lambda width: frame.draw(path, title, (width, min(0.62 * width, 250)), color)


def _unbroken_runs(path: Sequence[TimePoint]) -> list[Sequence[TimePoint]]:
    """Split at missing seasons, where a line would invent values."""
    runs = groupby(enumerate(path), key=lambda pair: pair[1].time - pair[0])
    return [[step for _, step in run] for _, run in runs]
