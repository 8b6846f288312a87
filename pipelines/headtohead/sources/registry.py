"""Every source, by the name that `source = "..."` gives it."""

from headtohead.sources import file, nflverse, nhl, retrosheet, uscho
from headtohead.sources.base import Source

SOURCES: dict[str, Source] = {
    "retrosheet": retrosheet.SOURCE,
    "nflverse": nflverse.SOURCE,
    "nhl": nhl.SOURCE,
    "uscho": uscho.SOURCE,
    "file": file.SOURCE,
}
