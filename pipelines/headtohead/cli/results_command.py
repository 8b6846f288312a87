"""Commands that read a results file, and so take every option of the reader and of a model."""

from collections.abc import Callable
from inspect import Signature, signature
from typing import Any

import typer
from typer.core import TyperCommand


def with_every_option(command: Callable[..., None]) -> type[TyperCommand]:
    """The command's last parameter takes the options, which `options_of` then tidies."""

    class Command(TyperCommand):
        """Builds the flags only on use, since their declarations import pydantic."""

        def make_context(self, *arguments: Any, **keywords: Any) -> Any:
            from headtohead.cli.flags import flags
            from headtohead.settings.model import ModelOptions
            from headtohead.settings.reading import ReadSettings

            def run(**typed: Any) -> None:
                command(**typed)

            *own, _ = signature(command).parameters.values()
            declared = [*own, *flags(ReadSettings), *flags(ModelOptions)]
            run.__signature__ = Signature(declared)  # type: ignore[attr-defined]
            app = typer.Typer(add_completion=False, rich_markup_mode=None)
            app.command(self.name, help=self.help)(run)
            return typer.main.get_command(app).make_context(*arguments, **keywords)

    return Command


def options_of(typed: dict[str, Any]) -> dict[str, Any]:
    from headtohead.cli.flags import values
    from headtohead.settings.model import ModelOptions
    from headtohead.settings.reading import ReadSettings

    return values(ReadSettings, typed) | values(ModelOptions, typed)
