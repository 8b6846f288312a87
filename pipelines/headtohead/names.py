"""When two spellings are one name, and how a name that someone typed is found."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from headtohead.errors import HeadToHeadError, suggestion

PARTNER_MARK = "/"  # between the two players of a side, wherever we write or are given one

_PLAIN = str.maketrans("‘’ʼ“”‐‑–—−⁄", "'''\"\"-----/")
_PLAIN |= {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # full-width ASCII


def fold(text: str) -> str:
    """Reduce text to what stays the same in any letter case and on any keyboard."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_PLAIN)
    return text.casefold()


def without_decimal(name: str) -> str:
    """A DataFrame with a blank among its ids writes 7 as 7.0."""
    return name[:-2] if name.endswith(".0") and name[:-2].isdigit() else name


def name_key(name: str) -> str:
    """Names agree in any case and Unicode form, and so do "St." and "St", and 7 and 7.0."""
    return without_decimal(fold(name).removesuffix(".") or name)


def name_finder(names: Iterable[str]) -> Callable[[str], list[int]]:
    """Return a search for the position of a name: its own, or else those of its other spellings."""
    exact = {name: position for position, name in enumerate(names)}

    @cache
    def by_key() -> dict[str, list[int]]:
        positions = defaultdict(list)
        for name, position in exact.items():
            positions[name_key(name)].append(position)
        return positions

    return lambda name: [exact[name]] if name in exact else by_key().get(name_key(name), [])


def players_of(side: str, is_known: Callable[[str], object]) -> list[str]:
    """Split a typed side such as "Ann/Bo", unless the whole of it is someone's name."""
    return [side] if is_known(side) else [name.strip() for name in side.split(PARTNER_MARK)]


def choose(kind: str, typed: str, names: Mapping[str, str]) -> str:
    """Find the id of a team or a model, given its id or its name in any spelling."""
    if typed in names:
        return typed
    key = name_key(typed)
    by_id = [each for each in names if name_key(each) == key]
    matches = by_id or [each for each, name in names.items() if name_key(name) == key]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise HeadToHeadError(f'"{typed}" could be {" or ".join(matches)}. Give its id.')
    hint = suggestion(typed, [*names, *names.values()][:10_000])
    listed = f" There are: {', '.join(names)}." if 0 < len(names) <= 12 else ""
    raise HeadToHeadError(f'There is no {kind} "{typed}".{hint or listed}')
