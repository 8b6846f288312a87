"""A project: a folder with a `headtohead.toml`, and a `warehouse/` for all that is written."""

import hashlib
import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import Field, field_validator

from headtohead.errors import HeadToHeadError, InputError, suggestion
from headtohead.settings.base import Settings
from headtohead.settings.league import League

SETTINGS_FILE = "headtohead.toml"
PROJECT_VARIABLE = "HEADTOHEAD_PROJECT"
LONGEST_NAME = 100
_DEVICES = r"con|prn|aux|nul|(com|lpt)\d"  # no folder can be called so on Windows


def slug(name: str) -> str:
    """A form of any name that is safe as a path or a key, even where letter case is ignored."""
    if re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) and not re.fullmatch(_DEVICES, name):
        return name
    plain = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:30]
    return f"{plain or 'x'}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"


class ProjectSettings(Settings):
    schedule: str | None = None
    timezone: str = "UTC"
    leagues: dict[str, League] = Field(default_factory=dict)

    @field_validator("leagues")
    @classmethod
    def _names_are_usable(cls, leagues: dict[str, League]) -> dict[str, League]:
        for league, settings in leagues.items():
            for name in (league, *settings.models, *settings.brackets):
                if not (name.strip() and name.isprintable() and len(name) <= LONGEST_NAME):
                    raise ValueError(
                        f"{name!r} cannot be a name. A league, model or bracket needs one of 1 to "
                        f"{LONGEST_NAME} printable characters."
                    )
            if "..." in league or "|" in league:
                raise ValueError(
                    f'"{league}" holds "..." or "|", which a Dagster partition cannot.'
                )
        return leagues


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

    def build_folder(self, league: str) -> Path:
        return self.private / "leagues" / slug(league)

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
