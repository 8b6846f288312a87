"""Abilities with their intervals, a row per team."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from headtohead.errors import HeadToHeadError
from headtohead.ratings.data.comparisons import Table
from headtohead.report.charts.axes import TICK_SIZE, Axis, number_label
from headtohead.report.charts.canvas import GRID, MUTED, RULE, Canvas, text_width
from headtohead.report.charts.chart import Chart
from headtohead.report.text import signed, team_color

Row = Mapping[str, Any]
Scale = Literal["log-odds", "odds"]

MOST_TEAMS_DRAWN = 500
MEANINGS: dict[Scale, str] = {
    "log-odds": "Log-odds of beating an average opponent, with 95% intervals",
    "odds": "Odds of beating an average opponent, with 95% intervals",
}
_MARGIN = 20
_ROWS_PER_PANEL = 70
_MOST_PANELS = 4
_VALUE_WIDTH = 44


def abilities_chart(
    rankings: Table,
    title: str = "Abilities",
    *,
    scale: Scale = "log-odds",
    top: int | None = None,
    credit: str = "",
) -> Chart:
    """Draw a table in rank order as a picture that stands alone. Long lists run in columns."""
    if scale not in MEANINGS:
        raise HeadToHeadError(f'the scale is "log-odds" or "odds", not "{scale}".')
    if top is not None and top < 1:
        raise HeadToHeadError(f"top must be at least 1, not {top}.")
    most, total = min(top or MOST_TEAMS_DRAWN, MOST_TEAMS_DRAWN), len(rankings["team"])
    columns = {name: list(rankings[name][:most]) for name in rankings}
    teams = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    for team in teams:
        team["name"] = str(team.get("name") or team["team"])
    headings = group_headings(list(rankings["component"]), list(rankings["rank"]))

    panels = min(math.ceil(len(teams) / _ROWS_PER_PANEL), _MOST_PANELS)
    longest = min(max(text_width(team["name"]) for team in teams), 380)
    panel_width = longest + (500 if panels == 1 else 330)
    canvas = Canvas(panels * (panel_width + 2 * _MARGIN))
    room = canvas.width - 2 * _MARGIN
    canvas.text((_MARGIN, 28), title, size=18, bold=True, room=room)
    part = f". The first {len(teams):,} of {total:,}" if len(teams) < total else ""
    start = canvas.paragraph((_MARGIN, 51), f"{MEANINGS[scale]}{part}.", room)
    rows = _Rows(canvas, teams, scale, headings, panel_width, longest)
    each = math.ceil(len(teams) / panels)
    bottom = max(
        rows.draw(
            teams[n * each : (n + 1) * each], _MARGIN + n * (panel_width + 2 * _MARGIN), start
        )
        for n in range(panels)
    )
    return canvas.finish(canvas.paragraph((_MARGIN, bottom + 14), credit, room, 10), title)


def comparison_chart(teams: Sequence[Row], beside: Sequence[Row], width: float) -> Chart:
    """The same rows fitted to a page's width. Those of a second model, `beside`, are hollow."""
    headings = group_headings([t["component"] for t in teams], [t["rank"] for t in teams])
    canvas = Canvas(width)
    names = sorted(text_width(team["name"]) for team in teams)
    room = min(names[-1 - len(names) // 50], 0.42 * width)  # a rare long name is cut instead
    stacked = names[len(names) * 4 // 5] > room
    others = {other["team"]: other for other in beside}
    rows = _Rows(canvas, teams, "log-odds", headings, width, None if stacked else room, others)
    return canvas.finish(rows.draw(teams, 0, 0), "Abilities under two models")


def group_headings(components: Sequence[int], ranks: Sequence[int]) -> dict[int, str]:
    """Name the components where each is ranked by itself, and so has its own first place."""
    groups = set(components)
    led = {component for component, rank in zip(components, ranks, strict=True) if rank == 1}
    if len(groups) == 1 or led != groups:
        return {}
    return {number: f"Group {number}, ranked by itself" for number in groups}


def _interval(team: Row) -> tuple[float, float, float]:
    """A fit made without standard errors has bare estimates."""
    low, ability, high = team["ability_low"], team["ability"], team["ability_high"]
    return (ability,) * 3 if low is None or math.isnan(low) else (low, ability, high)


def ability_label(ability: float, scale: Scale) -> str:
    if scale == "log-odds":
        return signed(ability)
    odds = math.exp(min(ability, 700))
    return f"{odds:.2f}" if 0.1 <= odds < 10 else f"{odds:.3g}" if odds >= 10 else f"{odds:.2g}"


@dataclass(frozen=True)
class _Rows:
    canvas: Canvas
    teams: Sequence[Row]  # those of all panels, which share one range
    scale: Scale
    headings: Mapping[int, str]
    width: float
    name_width: float | None  # None: each name takes a line above its interval
    others: Mapping[str, Row] | None = None

    @property
    def _rank_width(self) -> float:
        return text_width(str(len(self.teams)))

    @property
    def _height(self) -> float:
        return 23 + (17 if self.name_width is None else 0)

    def draw(self, teams: Sequence[Row], left: float, top: float) -> float:
        """Draw one panel, and return the height reached."""
        axis = self._axis(left)
        y = top + 8
        for component in dict.fromkeys(t["component"] for t in teams) if self.headings else [None]:
            group = [team for team in teams if component in (None, team["component"])]
            if component is not None:
                self.canvas.text((left, y + 4), self.headings[component], bold=True)
                y += 22
            self._draw_grid(axis, y, y + 10 + len(group) * self._height, long=len(group) > 20)
            y += 10
            for team in group:
                self._draw_team(team, axis, left, y)
                y += self._height
            y += 32 if len(group) > 20 else 16
        return y - 8

    def _axis(self, left: float) -> Axis:
        rows = [*self.teams, *(self.others or {}).values()]
        ends = [end for row in rows for end in _interval(row)]
        start = (
            left + self._rank_width + 8 + (0 if self.name_width is None else self.name_width + 8)
        )
        return Axis.around([0, *ends], start, left + self.width - _VALUE_WIDTH, 0.02)

    def _draw_grid(self, axis: Axis, top: float, bottom: float, *, long: bool) -> None:
        apart = min(max((axis.end - axis.start) / 7, 27), 48)
        ticks = axis.odds_ticks(apart) if self.scale == "odds" else axis.ticks(number_label, apart)
        for value, label in ticks:
            x = axis(value)
            self.canvas.line([(x, top + 10), (x, bottom)], GRID if value else RULE)
            for y in (top, bottom + 11) if long else (top,):
                self.canvas.text((x, y), label, "middle", MUTED, TICK_SIZE)

    def _draw_team(self, team: Row, axis: Axis, left: float, top: float) -> None:
        canvas, right = self.canvas, left + self.width
        y = top + self._height - 11
        name_y, name_x = top + 14 if self.name_width is None else y, left + self._rank_width + 8
        canvas.text((left + self._rank_width, name_y), str(team["rank"]), "end", MUTED, TICK_SIZE)
        room = self.name_width or right - name_x
        canvas.text((name_x, name_y), team["name"], room=room, halo=self.name_width is None)
        color = team_color(team.get("color"))
        if self.others is None or team["team"] not in self.others:
            self._draw_interval(team, axis, y, color, hollow=False)
            value = ability_label(team["ability"], self.scale)
        else:
            other = self.others[team["team"]]
            self._draw_interval(team, axis, y - 4, color, hollow=False)
            self._draw_interval(other, axis, y + 4, MUTED, hollow=True)
            climb = team["rank"] - other["rank"]
            value = f"{'↑' if climb > 0 else '↓'} {abs(climb)}" if climb else ""
        canvas.text((right - 1, y), value, "end", MUTED, TICK_SIZE)

    def _draw_interval(self, team: Row, axis: Axis, y: float, color: str, *, hollow: bool) -> None:
        low, ability, high = _interval(team)
        thickness, radius = (2, 3.2) if self.others else (4, 4.5)
        self.canvas.line([(axis(low), y), (axis(high), y)], color, thickness, opacity=0.4)
        shown = [ability_label(value, self.scale) for value in (ability, low, high)]
        tooltip = f"{team['name']}: {shown[0]} ({shown[1]} to {shown[2]})"
        self.canvas.dot((axis(ability), y), color, radius, tooltip, hollow=hollow)
