"""Tables as plain text, for the terminal and for a fit's summary."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

MEASURED_ROWS = 10_000


def aligned(
    rows: Iterable[Sequence[str]], right: Sequence[bool], gap: str = " ", rule: str = ""
) -> Iterator[str]:
    """Yield a line per row. `right` marks the right-aligned columns; `rule` underlines row one.

    Only the first rows are measured, so that any number can stream through. A later cell that is
    wider than its column pushes its neighbours aside: nothing is ever cut.
    """
    rest = iter(rows)
    first = list(islice(rest, MEASURED_ROWS))
    widths = [max(map(_width, column)) for column in zip(*first, strict=True)]
    if rule:
        first.insert(1, [rule * width for width in widths])
    for row in chain(first, rest):
        cells = zip(row, widths, right, strict=True)
        yield gap.join(_padded(*cell) for cell in cells).rstrip()


def _padded(cell: str, width: int, right: bool) -> str:
    padding = " " * (width - _width(cell))
    return padding + cell if right else cell + padding


def _width(cell: str) -> int:
    """The width on a terminal, where a Chinese character takes two places."""
    if cell.isascii():
        return len(cell)
    from rich.cells import cell_len

    return cell_len(cell)
