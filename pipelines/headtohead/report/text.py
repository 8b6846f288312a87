"""Names, numbers and colours as readers see them."""

import html
import re
from datetime import date
from hashlib import sha256

DEFAULT_COLOR = "#1f5fa8"

_HEX_COLOR = re.compile(r"#?([0-9a-fA-F]{6})")
# XML forbids most control characters, even escaped.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NO_FILE_NAME = re.compile(r"|con|prn|aux|nul|com\d|lpt\d")  # empty, or a device on Windows


def escape(text: str) -> str:
    return html.escape(_UNPRINTABLE.sub(" ", text))


def team_color(color: object) -> str:
    found = _HEX_COLOR.fullmatch(str(color))
    return f"#{found[1]}" if found else DEFAULT_COLOR


def signed(value: float, digits: int = 2) -> str:
    text = f"{value:+.{digits}f}"
    return text[1:] if float(text) == 0 else text.replace("-", "−")


def percent(value: float, digits: int = 0, *, simulated: bool = False) -> str:
    """Round a chance, but never to a certainty that it lacks. No simulation proves one."""
    least = 10**-digits
    if value in (0, 1) and not simulated:
        return f"{value:.0%}"
    if 100 * value < least:
        return f"<{least:g}%"
    if 100 * value > 100 - least:
        return f">{100 - least:g}%"
    return f"{value:.{digits}%}"


def chance(value: float) -> str:
    """A chance in whole percents, with a decimal at either end, where it matters."""
    return percent(value, 0 if 0.01 <= value <= 0.99 else 1).replace(".0%", "%")


def plural(noun: str) -> str:
    return noun + ("es" if noun.endswith("ch") else "s")


def counted(number: float, noun: str) -> str:
    return f"{number:,.10g} {noun if number == 1 else plural(noun)}"


def day(when: date, *, year: bool = True) -> str:
    return f"{when.day} {when:%b} {when.year}" if year else f"{when.day} {when:%b}"


def slug(name: str, digits: int) -> str:
    """A name that is safe in any path or address, on any system, and that no other name shares."""
    plain = re.sub(r"[^a-z0-9_-]+", "-", name.lower())[:60]
    if plain == name and not _NO_FILE_NAME.fullmatch(name):
        return name
    return f"{plain}-{sha256(name.encode()).hexdigest()[:digits]}"


def ordinal(number: int) -> str:
    suffixes = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{suffixes.get(number % 10, 'th')}"
