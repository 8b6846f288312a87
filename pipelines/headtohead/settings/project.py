"""A project: a folder with a `headtohead.toml`, and a `warehouse/` for all that is written."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import Field

from headtohead.errors import HeadToHeadError, InputError, suggestion
from headtohead.settings.base import Settings
from headtohead.settings.league import League

SETTINGS_FILE = "headtohead.toml"


class ProjectSettings(Settings):
    schedule: str | None = None
    timezone: str = "UTC"
    leagues: dict[str, League] = Field(default_factory=dict)


@dataclass(frozen=True)
class Project:
    folder: Path

    @classmethod
    def at(cls, folder: Path | str) -> "Project":
        project = cls(Path(folder).resolve())
        if not project.settings_file.is_file():
            raise HeadToHeadError(
                f"There is no {SETTINGS_FILE} in {project.folder}. Name a project with "
                "`headtohead -C FOLDER`, or make one with `headtohead init` or `headtohead demo`."
            )
        return project

    @cached_property
    def settings(self) -> ProjectSettings:
        try:
            written = tomllib.loads(self.settings_file.read_text(encoding="utf-8-sig"))
            return ProjectSettings.parse(written, self.folder)
        except ValueError as error:
            raise InputError(SETTINGS_FILE, None, str(error)) from None

    @property
    def leagues(self) -> dict[str, League]:
        return self.settings.leagues

    def league_name(self, typed: str) -> str:
        """Return the league's name as the settings spell it."""
        for name in sorted(self.leagues, key=lambda name: name != typed):
            if name.casefold() == typed.casefold():
                return name
        hint = suggestion(typed, self.leagues) or f" It has: {', '.join(self.leagues) or 'none'}."
        raise HeadToHeadError(f'{SETTINGS_FILE} has no league "{typed}".{hint}')

    def label(self, path: Path) -> str:
        """Name a file so that the name still holds when the project moves."""
        return (path.relative_to(self.folder) if self.folder in path.parents else path).as_posix()

    @property
    def settings_file(self) -> Path:
        return self.folder / SETTINGS_FILE

    @property
    def warehouse(self) -> Path:
        return self.folder / "warehouse"

    @property
    def published(self) -> Path:
        return self.warehouse / "headtohead.duckdb"

    @property
    def private(self) -> Path:
        return self.warehouse / "private"

    @property
    def report(self) -> Path:
        return self.warehouse / "report"
