"""A league's table, from a project's published warehouse."""

import datetime
from pathlib import Path

import pandas as pd

from headtohead.modelling.as_of import season_as_of
from headtohead.modelling.seasons import LeagueSeason
from headtohead.modelling.standings import COLUMNS, season_table
from headtohead.settings.odds import StandingsSettings
from headtohead.settings.project import Project
from headtohead.warehouse.reading import choose_season, open_warehouse, require_teams


def standings(
    league: str,
    *,
    season: int | None = None,
    as_of: str | datetime.date | None = None,
    project: str | Path = ".",
) -> pd.DataFrame:
    """Give the regular season's table by the league's rules, which `frame.attrs` names.

    A column that the rules do not have is empty.
    """
    request = StandingsSettings.parse({"season": season, "as_of": as_of})
    found = Project.at(Path(project))
    name = found.league_name(league)
    with open_warehouse(found.published) as connection:
        require_teams(connection, name, "A table of standings")
        year = choose_season(connection, name, request.season)
        if request.as_of and request.season is None:
            year = season_as_of(connection, name, request.as_of)
        source = LeagueSeason(connection, name, found.leagues[name], year)
        table, whole = season_table(source, request.as_of), source.is_whole
    frame = pd.DataFrame({column: table.get(column) for column in COLUMNS})
    frame.attrs = {"league": name, "season": year, "rules": source.rules.name, "whole": whole}
    return with_whole_numbers(frame)


def with_whole_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Points and scores may have halves, but seldom do."""
    for column in ("points", "scored", "allowed"):
        if column in frame and frame[column].dtype == float and (frame[column] % 1 == 0).all():
            frame[column] = frame[column].astype(int)
    return frame
