"""How much the reader takes. `benchmarks/limits.py` reaches each limit in 6 GB of memory."""

from headtohead.errors import InputError

LIMITS = {
    "bytes": 2_000_000_000,
    "bytes of JSON or PGN": 400_000_000,
    "rows": 50_000_000,
    "rows in a league": 20_000_000,
    "columns": 20_000,
    "cells in a sheet": 20_000_000,
    "teams": 1_000_000,
    "characters in a name": 100_000,
    "games in one row": 10**12,
    "entries in contests": 20_000_000,
    "counted games in a league": 2_000_000,
}


def refuse_past_limit(source: str, count: float, what: str) -> None:
    if count > LIMITS[what]:
        raise InputError(source, None, f"has more {what} than the limit of {LIMITS[what]:,}.")
