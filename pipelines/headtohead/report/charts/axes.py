"""From values to pixels, and where to put the ticks."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Self

from headtohead.report.charts.canvas import GRID, MUTED, RULE, Canvas

Ticks = list[tuple[float, str]]

TICK_SIZE = 11
_ROUND_ODDS = (1.1, 1.25, 1.5, 2, 3, 5, *(10.0**power for power in range(1, 30)))


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float  # the pixel of `low`
    end: float

    @classmethod
    def around(cls, values: Iterable[float], start: float, end: float, pad: float = 0.04) -> Self:
        finite = [value for value in values if math.isfinite(value)] or [0.0]
        low, high = min(finite), max(finite)
        margin = pad * (high - low) if high - low > 1e-6 else 0.1
        return cls(low - margin, high + margin, start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        inside = 0 if share < 0 else 1 if share > 1 else share  # quicker than min and max
        return self.start + inside * (self.end - self.start)

    def ticks(self, label: Callable[[float], str], apart: float, least_step: float = 0) -> Ticks:
        """Round values, about `apart` pixels or more from each other."""
        wanted = max(self._span_of(apart), least_step)
        power = 10 ** math.floor(math.log10(wanted))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= wanted)
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(value, label(value)) for value in (round(n * step, 10) for n in multiples)]

    def odds_ticks(self, apart: float) -> Ticks:
        """Round odds, on an axis of their logarithms."""
        ticks, last = [(0.0, "1")], 0.0
        for odds in _ROUND_ODDS:
            if math.log(odds) - last >= self._span_of(apart):
                last = math.log(odds)
                ticks += [(last, f"{odds:g}"), (-last, f"{1 / odds:.2g}")]
        return [tick for tick in ticks if self.low <= tick[0] <= self.high]

    def _span_of(self, pixels: float) -> float:
        return (self.high - self.low) * pixels / abs(self.end - self.start)


def number_label(value: float) -> str:
    return f"{value:+g}".replace("-", "−") if value else "0"


def percent_label(value: float) -> str:
    return f"{100 * value:g}%"


@lru_cache(16)  # a page's small charts share one axis
def date_ticks(axis: Axis) -> Ticks:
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


def draw_grid(canvas: Canvas, x: Axis, x_ticks: Ticks, y: Axis, y_ticks: Ticks) -> None:
    for value, label in x_ticks:
        canvas.line([(x(value), y.start), (x(value), y.end)], GRID)
        canvas.text((x(value), y.start + 12), label, "middle", MUTED, TICK_SIZE)
    for value, label in y_ticks:
        canvas.line([(x.start, y(value)), (x.end, y(value))], GRID if value else RULE)
        canvas.text((x.start - 5, y(value)), label, "end", MUTED, TICK_SIZE)
