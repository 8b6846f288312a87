"""Every source, by the name that `source = "..."` gives it.

To add one, write `sources/NAME.py` with a `SOURCE`, and `sql/staging/NAME.sql` over `raw.NAME`.
"""

from importlib import import_module

from headtohead.settings.source import SOURCE_NAMES
from headtohead.sources.base import Source

SOURCES: dict[str, Source] = {
    name: import_module(f"headtohead.sources.{name}").SOURCE for name in SOURCE_NAMES
}
