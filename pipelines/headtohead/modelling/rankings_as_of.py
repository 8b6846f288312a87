"""What `show` would have printed at the end of an earlier day. The model is fitted again."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from headtohead.errors import HeadToHeadError
from headtohead.modelling.fit_tables import published_rankings
from headtohead.modelling.forecaster import FORM, Forecaster
from headtohead.ratings.data.comparisons import Table
from headtohead.ratings.fit import Fit
from headtohead.ratings.inference.ranks import rank
from headtohead.ratings.methods import fit_model
from headtohead.settings.forecasts import MatchSettings
from headtohead.settings.league import League
from headtohead.warehouse.database import fetch, literal
from headtohead.warehouse.rankings import DAYS_OF_MOVES, Rankings, Record
from headtohead.warehouse.reading import require_games


def rankings_as_of(
    connection: DuckDBPyConnection, name: str, league: League, request: Mapping[str, Any]
) -> Rankings:
    require_games(connection, name, "--as-of")
    then = Forecaster.of(connection, name, league, MatchSettings.parse(dict(request)))
    if then.latest_with_results != then.season:
        raise HeadToHeadError(f"{name} had no results to rank in {then.season} by {then.day}.")
    if then.options.dynamic:
        fit = then.fit()
    else:
        fit = fit_model(then.results, then.options, lenient=True, with_glm=False)
    key = {"league": name, "season": then.season, "model": then.model}
    [credit] = fetch(connection, f"select credit from meta.leagues where league = {literal(name)}")
    about = {"as_of": then.day, "one_scale": fit.one_scale, "note": fit.estimate.note}
    teams = [key | team for team in _records(then, _team_table(fit))]
    return Rankings(key | fit.overview | about | credit, teams, _last_week(then, league))


def _team_table(fit: Fit) -> Table:
    """Give the columns of marts.rankings and marts.win_pct_comparison."""
    table, games, abilities = published_rankings(fit), fit.model.games, fit.abilities
    place = fit.teams.searchsorted(table["team"])
    played = games.by_team(games.played, games.played)[place]
    played[played == 0] = np.nan
    win_pct = (table["wins"] + table["ties"] / 2) / played
    faced = games.by_team(abilities[games.second], abilities[games.first])
    if games.partners is not None:  # partners matter as much as opponents
        faced[:] = np.nan
    return table | {
        "win_pct": win_pct,
        "win_pct_rank": rank(np.nan_to_num(win_pct, nan=-1), fit.model.scale(fit.one_scale)[place])[
            1
        ],
        "balanced_win_pct": fit.balanced_win_pct[place],
        "schedule_strength": faced[place] / played,
    }


def _last_week(then: Forecaster, league: League) -> list[Record]:
    dynamic = [model for model, options in league.models.items() if options.dynamic]
    if not dynamic:
        return []
    model = min(dynamic, key=lambda model: (model != then.model, model != FORM, model))
    if model != then.model:
        options = league.models[model]
        then = Forecaster(then.connection, then.league, then.season, model, options, then.day)
    if then.latest_with_results != then.season:
        return []
    history = then.form().seasons[then.season].history
    recent = history["date"] > history["date"].max() - DAYS_OF_MOVES
    rows = _records(then, {name: values[recent] for name, values in history.items()})
    return [row | {"model": model, "day_change": row["change"]} for row in rows]


def _records(then: Forecaster, table: Table) -> list[Record]:
    columns: Table = {}
    for name, values in table.items():
        columns |= then.named(values) if name == "team" else {name: values}
    arrays = {name: pa.array(values, from_pandas=True) for name, values in columns.items()}
    records: list[Record] = pa.table(arrays).to_pylist()
    return records
