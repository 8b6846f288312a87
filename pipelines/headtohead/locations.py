"""Where the files lie that the package reads: in it once built, and at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
_ROOT = PACKAGE if (PACKAGE / "sql").is_dir() else PACKAGE.parents[1]

SQL_FOLDER = _ROOT / "sql"
STARTER_SETTINGS = _ROOT / "headtohead.toml"
DAGSTER_SETTINGS = _ROOT / "dagster.yaml"
