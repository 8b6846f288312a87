"""Tables as plain text, for the terminal and for a fit's summary."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import call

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
    pads = [str.rjust if is_right else str.ljust for is_right in right]
    for row in chain(first, rest):
        lengths = widths
        if not all(map(str.isascii, row)):
            lengths = [w + len(cell) - _width(cell) for cell, w in zip(row, widths, strict=True)]
        yield gap.join(map(call, pads, row, lengths)).rstrip()


def _width(cell: str) -> int:
    """The width on a terminal, where a Chinese character takes two places."""
    if cell.isascii():
        return len(cell)
    from rich.cells import cell_len

    return cell_len(cell)
