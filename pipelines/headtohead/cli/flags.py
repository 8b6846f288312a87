"""Flags that follow from the declarations of settings."""

from inspect import Parameter
from typing import Annotated, Any, get_origin

from typer import Option

from headtohead.errors import HeadToHeadError
from headtohead.settings.base import Settings
from headtohead.settings.model import is_list


def flags(settings: type[Settings]) -> list[Parameter]:
    """A parameter for Typer from each field. A table of keys is a flag that may be repeated."""
    parameters = []
    for name, field in settings.model_fields.items():
        kind: Any = bool | None if field.annotation is bool else str | None
        spellings = []
        if get_origin(field.annotation) is dict:
            kind, spellings = list[str] | None, [_repeated_flag(name)]
        option = Option(*spellings, metavar=field.title, help=field.description)
        parameters.append(
            Parameter(
                name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind, option]
            )
        )
    return parameters


def values(settings: type[Settings], typed: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, with lists and tables split."""
    given = {name: typed[name] for name in settings.model_fields if typed[name] is not None}
    for name, value in given.items():
        if is_list(settings, name):
            given[name] = [part.strip() for part in value.split(",") if part.strip()]
        elif isinstance(value, list):
            given[name] = dict(_pair(settings, name, each) for each in value)
    return given


def _repeated_flag(name: str) -> str:
    return "--" + name.removesuffix("s").replace("_", "-")


def _pair(settings: type[Settings], name: str, typed: str) -> tuple[str, str]:
    """Split KEY=VALUE. A label may hold an equals sign, and so may a header."""
    key, equals, value = typed.rpartition("=") if name == "labels" else typed.partition("=")
    if not equals:
        shape = settings.model_fields[name].title or "KEY=VALUE"
        raise HeadToHeadError(f'{_repeated_flag(name)} takes a pair, {shape}, not "{typed}".')
    return key.strip(), value.strip()
