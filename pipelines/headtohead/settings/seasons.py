"""Seasons as people write them."""

import re
from collections.abc import Iterable
from itertools import groupby

LAST_SEASON = 2200  # where an open range such as "2015-" ends


def parse_seasons(given: object) -> tuple[int, ...]:
    """Read 2024, [2023, 2024], "2015-2025" or "2015-"."""
    if isinstance(given, list | tuple) and given:
        return tuple(sorted({season for part in given for season in parse_seasons(part)}))
    match = re.fullmatch(r"(\d{1,4})(?:([-–])(\d{1,4})?)?", str(given).replace(" ", ""))
    if match:
        first = int(match[1])
        last = int(match[3] or LAST_SEASON) if match[2] else first
        if first <= last:
            return tuple(range(first, last + 1))
    raise ValueError(
        f'"{given}" names no seasons. A season is the year in which it starts: '
        'write 2024, [2023, 2024], "2015-2025" or "2015-".'
    )


def name_seasons(seasons: Iterable[int]) -> str:
    """Write 2020, 2022, 2023 and 2024 as "2020, 2022-2024"."""
    runs = groupby(enumerate(sorted(seasons)), lambda pair: pair[1] - pair[0])
    spans = ([season for _, season in run] for _, run in runs)
    return ", ".join(f"{span[0]}-{span[-1]}" if span[1:] else str(span[0]) for span in spans)
