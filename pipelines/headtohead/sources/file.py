"""Any results files as a league, through the reader behind `rank` and `fit`."""

from __future__ import annotations

import glob
from pathlib import Path
from typing import TYPE_CHECKING

from headtohead.errors import InputError
from headtohead.settings.league import League
from headtohead.sources.base import Source, SourceFile, files_under

if TYPE_CHECKING:
    import pyarrow as pa

    from headtohead.sources.http import Publisher

# What counts as a results file in a folder. One that is named or matched may end in anything.
_ENDINGS = (
    *(".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".pgn", ".parquet"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".gz"),
)


def find(path: Path, league: League) -> list[SourceFile]:
    """The file at a path, the results files in a folder, or the matches of a glob."""
    is_glob = not path.exists() and any(mark in str(path) for mark in "*?[")
    found = set()
    for match in _matches(path) if is_glob else [path]:
        for file in files_under(match):
            is_results = file.suffix.lower() in _ENDINGS and file.stem.lower() not in (
                "readme",
                "license",
            )
            hidden = any(part.startswith(".") for part in file.relative_to(match).parts)
            if file == match or (is_results and not hidden):
                found.add(file)
    if not found:
        raise InputError(
            path, None, "no file matches it." if is_glob else "it holds no results file."
        )
    return [SourceFile(file) for file in sorted(found)]


def _matches(pattern: Path) -> list[Path]:
    # Only the part that does not exist is a pattern: a project's own folder may hold brackets.
    folder = next(parent for parent in pattern.parents if parent.exists())
    names = glob.glob(str(pattern.relative_to(folder)), root_dir=folder, recursive=True)  # noqa: PTH207
    return [folder / name for name in names]


def download(publisher: Publisher, league: League) -> list[SourceFile]:
    def verify(path: Path) -> None:
        read_games(SourceFile(path), league)

    addresses = list(dict.fromkeys(league.urls))
    return [SourceFile(publisher.fetch_url(url, verify)) for url in publisher.each(addresses)]


def read_games(file: SourceFile, league: League) -> pa.Table:
    from headtohead.reader import load_games

    models = list(league.models.values())
    by_date = any(model.dynamic for model in models) or any(rule.date for rule in league.sites)
    return load_games(file.path, league, models, by_date or league.backtest is not None)


SOURCE = Source(
    title="Results files",
    credit="",
    columns={
        "date": "date",
        "season": "integer",
        **dict.fromkeys(("stage", "home", "away", "home_key", "away_key"), "varchar"),
        **dict.fromkeys(("home_partner", "home_partner_key"), "varchar"),
        **dict.fromkeys(("away_partner", "away_partner_key", "contest"), "varchar"),
        **dict.fromkeys(("number", "contest_number"), "integer"),
        **dict.fromkeys(("place", "home_score", "away_score", "margin", "home_share"), "double"),
        **dict.fromkeys(("outcome", "overtime"), "varchar"),
        "neutral": "boolean",
        **dict.fromkeys(("sides", "judge", "prompt", "notes"), "varchar"),
        **dict.fromkeys(("market_home_win", "market_tie"), "double"),
        "details": "map(varchar, varchar)",
        "set_aside": "varchar",
    },
    find=find,
    read_games=read_games,
    download=download,
)
