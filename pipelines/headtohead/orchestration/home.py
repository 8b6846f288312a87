"""Where a project's Dagster instance lives. This imports no Dagster."""

from pathlib import Path

from headtohead.locations import DAGSTER_SETTINGS
from headtohead.settings.project import Project

PROJECT_VARIABLE = "HEADTOHEAD_PROJECT"
DEFINITIONS_MODULE = "headtohead.orchestration.definitions"


def dagster_home(project: Project) -> Path:
    """Make the folder, with the project's own dagster.yaml if it has one, or else ours."""
    home = project.warehouse / "dagster"
    home.mkdir(parents=True, exist_ok=True)
    own = project.folder / "dagster.yaml"
    settings = (own if own.exists() else DAGSTER_SETTINGS).read_bytes()
    copy = home / "dagster.yaml"
    if not copy.exists() or copy.read_bytes() != settings:
        copy.write_bytes(settings)
    return home
