"""Names and numbers as readers see them."""

import html
import re

# XML forbids most control characters, even escaped.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    return html.escape(_UNPRINTABLE.sub(" ", text))


def signed(value: float, digits: int = 2) -> str:
    text = f"{value:+.{digits}f}"
    return text[1:] if float(text) == 0 else text.replace("-", "−")


def percent(chance: float, digits: int = 0, *, simulated: bool = False) -> str:
    """Round a chance, but never to a certainty that it lacks. No simulation proves one."""
    least = 10**-digits
    if chance in (0, 1) and not simulated:
        return f"{chance:.0%}"
    if 100 * chance < least:
        return f"<{least:g}%"
    if 100 * chance > 100 - least:
        return f">{100 - least:g}%"
    return f"{chance:.{digits}%}"


def counted(number: float, noun: str) -> str:
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"


def ordinal(number: int) -> str:
    suffixes = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{suffixes.get(number % 10, 'th')}"
