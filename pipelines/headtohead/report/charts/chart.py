"""A finished chart, and the forms that it can take."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from headtohead.errors import HeadToHeadError
from headtohead.report.text import escape

PIXELS_PER_UNIT = 2


def check_chart_path(path: str | PathLike[str]) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg", ".html"):
        raise HeadToHeadError(f"{path}: a chart's file name must end in .png, .svg or .html.")


@dataclass(frozen=True)
class Chart:
    title: str
    svg: str = field(repr=False)

    @property
    def png(self) -> bytes:
        import resvg_py
        from font_source_sans_pro import font_directory

        # We bring a font, since on a machine with none the text would be left out silently.
        return resvg_py.svg_to_bytes(
            self.svg,
            zoom=PIXELS_PER_UNIT,
            font_dirs=[font_directory],
            sans_serif_family="Source Sans Pro",
        )

    @property
    def html(self) -> str:
        return (
            '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f'<link rel="icon" href="data:,"><title>{escape(self.title)}</title>'
            "<style>svg { display: block; margin: auto; max-width: 100%; height: auto }</style>"
            f"\n{self.svg}\n</html>\n"
        )

    @property
    def markdown(self) -> str:
        """An image that carries its own data."""
        return f"![chart](data:image/svg+xml;base64,{b64encode(self.svg.encode()).decode()})"

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .png, .svg or .html file."""
        check_chart_path(path)
        file = Path(path)
        if file.suffix.lower() == ".png":
            file.write_bytes(self.png)
        else:
            file.write_text(self.svg if file.suffix.lower() == ".svg" else self.html, "utf-8")

    def _repr_svg_(self) -> str:
        return self.svg


Drawing = Callable[[float], Chart]  # a page draws each chart at desktop and phone widths
