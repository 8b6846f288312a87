"""A league of races or ballots: its placings, and the chances in a field."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError
from headtohead.modelling.forecaster import choose_model
from headtohead.modelling.games import as_numpy
from headtohead.names import choose
from headtohead.ratings.contest_fit import ContestFit
from headtohead.ratings.data.comparisons import Table
from headtohead.ratings.data.placings import Placings
from headtohead.ratings.methods import fit_model
from headtohead.reader import read_team_data
from headtohead.settings.forecasts import MatchSettings
from headtohead.settings.league import League
from headtohead.settings.model import ModelOptions
from headtohead.warehouse.database import literal
from headtohead.warehouse.reading import choose_season


def read_placings(
    connection: DuckDBPyConnection, league: str, options: ModelOptions, season: int
) -> Placings:
    rows = connection.sql(f"""
        select
            dense_rank() over (order by length(contest_id), contest_id) as contest, team, judge,
            coalesce(place::double, 'infinity') as place
        from core.placings
        where league = {literal(league)} and season = {season}
            and stage in {literal(options.stages)}
        order by contest, place, team
    """).to_arrow_table()
    if not len(rows):
        raise HeadToHeadError(f"{league} has no {' or '.join(options.stages)} results in {season}.")
    teams, facts = pc.unique(rows["team"]).sort(), options.team_data
    ids = as_numpy(teams)
    return Placings(
        ids,
        as_numpy(rows["contest"]),
        as_numpy(pc.index_in(rows["team"], teams)),
        as_numpy(rows["place"]),
        as_numpy(rows["judge"]) if rows["judge"].null_count < len(rows) else None,
        read_team_data(facts, ids, options.team_covariates) if facts else None,
    )


def fit_for_forecasts(
    connection: DuckDBPyConnection, name: str, league: League | None, request: MatchSettings
) -> tuple[ContestFit, dict[str, object]]:
    """The fit, and which it is."""
    for option in ("best_of", "pattern", "as_of", "players"):
        if getattr(request, option):
            raise HeadToHeadError(f"{name} holds races or ballots, which take no {option}.")
    season = choose_season(connection, name, request.season)
    model, options = choose_model(league, request.model)
    fit = fit_model(read_placings(connection, name, options, season), options, lenient=True)
    assert isinstance(fit, ContestFit)
    return fit, {"league": name, "season": season, "model": model}


def field_chances(fit: ContestFit, typed: Sequence[str]) -> Table:
    names = {team: team for team in fit.teams}
    field = np.array([choose("entrant", each, names) for each in typed], object)
    return fit.win_chances(fit.teams.searchsorted(field))
