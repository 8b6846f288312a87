"""The few SVG shapes that the charts are made of. Lengths are in pixels."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal
from unicodedata import east_asian_width

from headtohead.report.charts.chart import Chart
from headtohead.report.text import DEFAULT_COLOR, escape

# In dark mode, report.css replaces these four and white, and lightens every other colour.
INK, MUTED, RULE, GRID = "#1c2430", "#5d6775", "#9aa3af", "#e6e9ee"
ACCENT, RIVAL, GREEN = DEFAULT_COLOR, "#c2571a", "#1d7a4c"
FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
FONT_SIZE = 12

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]

_EMS = dict.fromkeys(" .,:;'|!()[]/-fijlrtI", 0.32) | dict.fromkeys("mwMW@%…", 0.92)


def _ems(letter: str) -> float:
    return 1.0 if east_asian_width(letter) in "WF" else 0.72 if letter.isupper() else 0.59


@lru_cache(4096)
def text_width(text: str, size: float = FONT_SIZE) -> float:
    """A generous estimate, since the reader's font is unknown."""
    return size * sum(_EMS.get(letter) or _ems(letter) for letter in text)


def shorten(text: str, room: float, size: float = FONT_SIZE) -> str:
    """Cut from the middle: long names often differ only in how they end."""
    width = text_width(text, size)
    if width <= room:
        return text
    for kept in range(int(len(text) * room / width), 2, -1):
        tail = max(kept * 2 // 5, 1)
        short = f"{text[: kept - tail].rstrip()}…{text[-tail:].lstrip()}"
        if text_width(short, size) <= room:
            return short
    return f"{text[:2]}…"


def _path(points: Iterable[Point]) -> str:
    return "M" + " ".join([f"{x:.1f},{y:.1f}" for x, y in points])


def _paint(part: str, color: str) -> str:
    """A style sheet can derive a colour from `currentColor`, but not from an attribute."""
    if color in (INK, MUTED, RULE, GRID):
        return f'{part}="{color}"'
    return f'{part}="currentColor" color="{color}"'


def _tooltip(text: str) -> str:
    return f"<title>{escape(text)}</title>" if text else ""


class Canvas:
    def __init__(self, width: float) -> None:
        self.width = width
        self._shapes: list[str] = []

    def line(
        self,
        points: Iterable[Point],
        color: str,
        width: float = 1,
        *,
        opacity: float = 1,
        dashed: bool = False,
    ) -> None:
        style = f' stroke-opacity="{opacity}"' if opacity < 1 else ""
        style += ' stroke-dasharray="5 5"' if dashed else ""
        self._shapes.append(
            f'<path d="{_path(points)}" fill="none" {_paint("stroke", color)} '
            f'stroke-width="{width}"{style}/>'
        )

    def area(self, outline: Iterable[Point], color: str, opacity: float = 0.16) -> None:
        self._shapes.append(
            f'<path d="{_path(outline)}Z" {_paint("fill", color)} opacity="{opacity}"/>'
        )

    def dot(
        self, at: Point, color: str, radius: float = 4.5, tooltip: str = "", *, hollow: bool = False
    ) -> None:
        # The dark rim keeps a pale team colour visible.
        paint = f'fill="#fff" stroke="{color}" stroke-width="1.5"' if hollow else (
            f'{_paint("fill", color)} stroke="{INK}" stroke-opacity=".35"'
        )  # fmt: skip
        self._shapes.append(
            f'<circle cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="{radius:.1f}" {paint}>'
            f"{_tooltip(tooltip)}</circle>"
        )

    def text(
        self,
        at: Point,
        text: str,
        anchor: Anchor = "start",
        color: str = INK,
        size: float = FONT_SIZE,
        *,
        bold: bool = False,
        halo: bool = False,
        room: float | None = None,
    ) -> None:
        """Write a line centred on the height of `at`, cut to fit `room`."""
        shown = text if room is None else shorten(text, room / (1.08 if bold else 1), size)
        style = f' text-anchor="{anchor}"' if anchor != "start" else ""
        style += f' fill="{color}"' if color != INK else ""
        style += f' font-size="{size}"' if size != FONT_SIZE else ""
        style += ' font-weight="700"' if bold else ""
        style += ' stroke="#fff" stroke-width="3" paint-order="stroke"' if halo else ""
        self._shapes.append(
            f'<text x="{at[0]:.1f}" y="{at[1] + 0.35 * size:.1f}"{style}>'
            f"{escape(shown)}{_tooltip(text if shown != text else '')}</text>"
        )

    def paragraph(self, at: Point, text: str, room: float, size: float = FONT_SIZE) -> float:
        """Write muted text over as many lines as it needs, and return the height reached."""
        x, y = at
        lines: list[str] = []
        for word in text.split():
            if lines and text_width(f"{lines[-1]} {word}", size) <= room:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        for line in lines:
            self.text((x, y), line, color=MUTED, size=size, room=room)
            y += 1.4 * size
        return y

    def band(
        self, xs: Sequence[float], lows: Sequence[float], highs: Sequence[float], color: str
    ) -> None:
        self.area([*zip(xs, lows, strict=True), *zip(xs[::-1], highs[::-1], strict=True)], color)

    def finish(self, height: float, title: str) -> Chart:
        size = f'width="{self.width:.0f}" height="{height:.0f}"'
        return Chart(
            title,
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
            f'viewBox="0 0 {self.width:.0f} {height:.0f}" role="img" aria-label="{escape(title)}" '
            f'font-family="{FONTS}" font-size="{FONT_SIZE}" fill="{INK}" '
            'stroke-linecap="round" stroke-linejoin="round">'
            f'<rect {size} fill="#fff"/>{"".join(self._shapes)}</svg>',
        )
