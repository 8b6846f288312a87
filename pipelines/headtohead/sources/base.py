"""What a source is: a way to find its files, and a way to read them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from headtohead.errors import HeadToHeadError, InputError
from headtohead.settings.league import League

if TYPE_CHECKING:
    import pyarrow as pa

    from headtohead.sources.http import Publisher


class SourceFile(NamedTuple):
    path: Path
    kind: str = "games"
    season: int | None = None  # set where the file holds one season, so that others can be skipped
    url: str | None = None  # where it was downloaded from, in its safe form
    notice: str = ""  # to be shown with its data, beside the source's credit
    logs: tuple[Path, ...] = ()  # other files that reading this one consults


class Team(NamedTuple):
    team: str
    franchise: str | None = None
    name: str | None = None
    color: str | None = None
    first_season: int = 0


@dataclass(frozen=True)
class Source:
    title: str
    credit: str
    columns: dict[str, str]  # of its raw table, beside league, source_file and source_line
    find: Callable[[Path, League], list[SourceFile]]
    read_games: Callable[[SourceFile, League], pa.Table]
    read_teams: Callable[[list[SourceFile]], Iterable[Team]] = lambda files: ()
    url: str = ""
    download: Callable[[Publisher, League], list[SourceFile]] | None = None
    # Further files for `in_season`, given those found or downloaded.
    in_season: Callable[[list[SourceFile], Publisher, League], list[SourceFile]] | None = None
    warnings: Callable[[list[SourceFile], League], Iterable[str]] = lambda files, league: ()

    # What models may use. A player or a signal X is the two columns home_X and away_X.
    players: tuple[str, ...] = ()
    signals: tuple[str, ...] = ()
    covariates: tuple[str, ...] = ()


def files_under(path: Path) -> Iterator[Path]:
    """The file itself, or the visible files of a folder and its subfolders."""
    if not path.exists():
        raise InputError(path, None, "there is no such file or folder.")
    for found in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if found.is_file() and not found.name.startswith((".", "~$")):
            yield found


def seasons_to_download(league: League, first: int) -> list[int]:
    return [year for year in range(first, date.today().year + 1) if league.wants(year)]


def require_released_seasons(league: League, found: Collection[int], where: object) -> None:
    """A season after the last one found is not yet released. An earlier gap is an error."""
    surely_out = date.today().year - 2
    if not found and (league.seasons is None or league.seasons[0] <= surely_out):
        raise HeadToHeadError(f"{where} has no games for the seasons asked for.")
    missing = [year for year in league.seasons or () if year < max(found, default=0)]
    if missing := [year for year in missing if year not in found]:
        raise HeadToHeadError(
            f"{where} lacks the season {missing[0]}. Supply it, or leave it out of `seasons`."
        )


def missing_seasons(league: League, found: Collection[int], opening_month: int) -> list[int]:
    """The seasons that were asked for and have begun, but were not found.

    With no `seasons`, a download asks for all from the first one found, and a folder for no more
    than its last.
    """
    today = date.today()
    latest = today.year if today.month >= opening_month else today.year - 1
    if league.path and league.seasons is None:
        latest = max(found, default=0)
    wanted = league.seasons or range(min(found, default=latest), latest + 1)
    return [season for season in wanted if season <= latest and season not in found]


def text_at(reply: Any, keys: tuple[str, ...]) -> str | None:
    """A value deep in a JSON reply, or None where any key on the way is absent."""
    for key in keys:
        reply = reply.get(key) if isinstance(reply, dict) else None
    return None if reply is None else str(reply)
