"""How much the reader takes. Each limit lies well above real use."""

from headtohead.errors import InputError

LIMITS = {
    "bytes": 4_000_000_000,
    "rows": 100_000_000,
    "columns": 20_000,
    "cells in a sheet": 100_000_000,
    "teams": 2_000_000,
    "characters in a name": 100_000,
    "games in one row": 10**12,
    "entries in contests": 20_000_000,
    "counted games in a league": 2_000_000,
}


def refuse_past_limit(source: str, count: float, what: str) -> None:
    if count > LIMITS[what]:
        raise InputError(source, None, f"has more {what} than the limit of {LIMITS[what]:,}.")
