"""Any results file as a league, through the reader behind `rank` and `fit`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from headtohead.errors import InputError
from headtohead.settings.league import League
from headtohead.sources.base import Source, SourceFile, files_under

if TYPE_CHECKING:
    import pyarrow as pa


def find(path: Path, league: League) -> list[SourceFile]:
    if path.is_dir():
        raise InputError(path, None, 'it is a folder, and source = "file" takes one results file.')
    return [SourceFile(each) for each in files_under(path)]


def read_games(file: SourceFile, league: League) -> pa.Table:
    import duckdb

    from headtohead.reader import load_games

    models = league.models.values()
    by_date = any(model.dynamic for model in models) or any(rule.date for rule in league.sites)
    with duckdb.connect() as scratch:
        load_games(
            scratch,
            file.path,
            league.columns,
            league.covariates,
            "games",
            signed=[name for model in models for name in model.game_covariates],
            labels=league.labels,
            sheet=league.sheet,
            date_order=league.date_order,
            dates_matter=by_date or league.backtest is not None,
        )
        return scratch.sql("from games").to_arrow_table()


SOURCE = Source(
    title="Results files",
    credit="",
    columns={
        "date": "date",
        "season": "integer",
        "stage": "varchar",
        "home": "varchar",
        "away": "varchar",
        "home_score": "double",
        "away_score": "double",
        "outcome": "varchar",
        "neutral": "boolean",
        "sides": "varchar",
        "judge": "varchar",
        "notes": "varchar",
        "details": "map(varchar, varchar)",
        "set_aside": "varchar",
    },
    find=find,
    read_games=read_games,
)
