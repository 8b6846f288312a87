"""Seasons and knockouts played out, from a project's published warehouse."""

import datetime
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from headtohead.api.forecasting import Folder, as_frame, open_forecaster
from headtohead.api.standings import with_whole_numbers
from headtohead.modelling.assumptions import describe
from headtohead.modelling.brackets import bracket_draws, bracket_odds
from headtohead.modelling.odds import SeasonOdds
from headtohead.modelling.seasons import LeagueSeason
from headtohead.settings.forecasts import BracketSettings
from headtohead.settings.odds import SimulateSettings
from headtohead.settings.project import Project
from headtohead.warehouse.reading import require_teams


def simulate(
    league: str,
    *,
    draws: int = 10_000,
    seed: int = 0,
    model: str | None = None,
    season: int | None = None,
    as_of: str | datetime.date | None = None,
    assume: str | Sequence[str] = (),
    project: Folder = ".",
) -> pd.DataFrame:
    """Play out the season and its playoff by the league's rules, and give each team's odds.

    `assume` takes "TEAM", which then wins its next game, or "GAME_ID=TEAM".
    """
    request = SimulateSettings.parse(
        {"draws": draws, "seed": seed, "model": model, "season": season, "as_of": as_of}
    )
    settings = Project.at(Path(project)).leagues
    with open_forecaster(project, league, request) as forecaster:
        name = forecaster.league
        require_teams(forecaster.connection, name, "simulate")
        source = LeagueSeason(forecaster.connection, name, settings[name], forecaster.season)
        typed = [assume] if isinstance(assume, str) else assume
        odds = SeasonOdds(source, forecaster, request, typed)
        table = odds.table()
    places = enumerate(table.pop("place_chances").T, start=1)
    frame = as_frame(forecaster, table | {f"place_{place}": chances for place, chances in places})
    frame.attrs["rules"] = source.rules.name
    frame.attrs["assumed"] = describe(odds.assumed, odds.season)
    return with_whole_numbers(frame)


def bracket(
    league: str,
    teams: Sequence[str],
    *,
    host: str | None = None,
    higher_seed_hosts: bool = False,
    best_of: int | None = None,
    pattern: str | None = None,
    draws: int | None = None,
    seed: int = 0,
    model: str | None = None,
    season: int | None = None,
    project: Folder = ".",
) -> pd.DataFrame:
    """Give each team's chance to reach each round; `teams` are in seed order.

    With `draws`, give that many simulated tournaments instead, a row per game.
    """
    rules = BracketSettings.parse(
        {"teams": teams, "host": host, "higher_seed_hosts": higher_seed_hosts}
        | {"best_of": best_of, "pattern": pattern, "model": model, "season": season}
        | ({} if draws is None else {"draws": draws, "seed": seed})
    )
    with open_forecaster(project, league, rules) as forecaster:
        if draws is not None:
            return as_frame(forecaster, bracket_draws(forecaster, rules))
        odds = bracket_odds(forecaster, rules)
        by_round = {name: odds["chance"][odds["round"] == name] for name in odds["round"]}
        return as_frame(forecaster, {"team": odds["team"][odds["round_number"] == 1], **by_round})
