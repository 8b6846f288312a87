"""The templates, and the fingerprints that tell whether a page must be drawn again."""

from collections.abc import Callable, Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from headtohead.report import findings, limits, text, words

STATIC = Path(__file__).parent / "static"


def render(template: str, context: Mapping[str, Any]) -> str:
    return _templates().get_template(template).render(context)


def fingerprint(*shown: object) -> str:
    """A digest of what a page shows, and of the code that draws it."""
    return sha256(_code_digest() + repr(shown).encode()).hexdigest()[:16]


@cache
def _code_digest() -> bytes:
    files = sorted(path for path in STATIC.parent.rglob("*") if path.suffix in (".py", ".html"))
    return sha256(b"".join(path.read_bytes() for path in files)).digest()


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    filters: list[Callable[..., object]] = [
        *(text.signed, text.percent, text.chance, text.counted, text.ordinal, text.day),
        *(words.heading, words.model_title, words.method_name),
        *(words.goal_heading, words.goal_phrase, text.team_color, findings.ranked_apart),
    ]
    templates.filters.update({function.__name__: function for function in filters})
    templates.globals |= {"BASELINES": words.BASELINES, "FIXTURES_LISTED": limits.FIXTURES_LISTED}
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates
