"""Fit a league's models to the seasons whose games or settings changed."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
from duckdb import DuckDBPyConnection
from threadpoolctl import threadpool_limits

from headtohead.errors import ModelError
from headtohead.modelling.fit_tables import KEY, OVERVIEW, PARTS, overview_of, parts_of
from headtohead.modelling.games import read_games, read_seasons
from headtohead.modelling.posteriors import posterior_row
from headtohead.modelling.storing import insert
from headtohead.ratings.data.comparisons import Table
from headtohead.ratings.fit import Fit
from headtohead.ratings.methods import fit_model
from headtohead.settings.model import ModelOptions
from headtohead.warehouse.database import literal
from headtohead.warehouse.fingerprints import fingerprint
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.reading import choose
from headtohead.warehouse.steps import Asset, typed_columns


def _fit_league(connection: DuckDBPyConnection, plan: LeaguePlan) -> str:
    checksums = cache(partial(_input_checksums, connection, plan.name))
    stored = {
        row[0] for row in connection.execute("select fingerprint from fits.results").fetchall()
    }
    wanted: dict[str, dict[int, str]] = {}
    for model, options in plan.league.models.items():
        seasons, settings = checksums(options.stages), plan.model_fingerprint(model)
        # A dynamic model learns from every season, and meets a season's teams in its fixtures.
        everything = fingerprint(seasons) if options.dynamic else None
        wanted[model] = {
            season: fingerprint(model, season, settings, everything or results)
            for season, results, _ in seasons
            if results
        }
    current = [digest for digests in wanted.values() for digest in digests.values()]
    _keep_only(connection, current)
    for model, digests in wanted.items():
        if stale := {season: digest for season, digest in digests.items() if digest not in stored}:
            _fit_and_store(connection, plan, model, stale)
    return f"fits made: {len(set(current) - stored)} of {len(current)}"


def _keep_only(connection: DuckDBPyConnection, fingerprints: list[str]) -> None:
    connection.execute(f"delete from fits.results where fingerprint not in {literal(fingerprints)}")
    for table in FITS.side_tables:
        kept = "select (season, model) from fits.results"
        connection.execute(f"delete from {table} where (season, model) not in ({kept})")


def _fit_and_store(
    connection: DuckDBPyConnection, plan: LeaguePlan, model: str, fingerprints: dict[int, str]
) -> None:
    options = _with_reference_id(connection, plan, plan.league.models[model])
    overviews, parts = {}, {}
    # A season's matrices are so small that BLAS's threads only get in each other's way.
    with threadpool_limits(None if options.dynamic else 1, "blas"):
        for season, fit, more in _fit(connection, plan, model, options, list(fingerprints)):
            overviews[season], parts[season] = overview_of(fit), parts_of(fit) | more
    key = {"league": plan.name, "model": model}
    made = {"stages": options.stages, "run_id": plan.run_id, "refreshed_at": plan.started_at}
    results: Table = {
        "season": np.array(list(fingerprints)),
        "fingerprint": np.array(list(fingerprints.values())),
        **{name: np.array([row[name] for row in overviews.values()], object) for name in OVERVIEW},
    }
    insert(connection, "fits.results", key | made, results)
    for part, columns in PARTS.items():
        if tables := {season: rows for season in parts if (rows := parts[season].get(part))}:
            stacked = {name: np.concatenate([t[name] for t in tables.values()]) for name in columns}
            lengths = [len(next(iter(table.values()))) for table in tables.values()]
            insert(
                connection,
                f"fits.{part}",
                key,
                stacked | {"season": np.repeat(list(tables), lengths)},
            )


def _input_checksums(
    connection: DuckDBPyConnection, league: str, stages: tuple[str, ...]
) -> list[tuple[int, str | None, str | None]]:
    """For each season, sums over all that a fit reads of its results, and of its fixtures."""
    query = f"""
        with hashed as (
            select season, outcome is not null as played, hash((
                game_id, date, known_on, stage, home, away, home_score, away_score, outcome,
                neutral, swapped, sides, judge, prompt, overtime, home_share, margin, notes, details
            )) as checksum
            from core.games
            where league = $1 and stage in {literal(stages)}
        ),
        teams as (
            select season, sum(hash((team, franchise, name))) as names
            from core.teams where league = $1 group by season
        )
        select
            season,
            sum(checksum) filter (played) || ' ' || names,
            sum(checksum) filter (not played) || ' ' || names
        from hashed inner join teams using (season)
        group by season, names
        order by season
    """
    return connection.execute(query, [league]).fetchall()


def _with_reference_id(
    connection: DuckDBPyConnection, plan: LeaguePlan, options: ModelOptions
) -> ModelOptions:
    if options.reference is None:
        return options
    query = "select team, arg_max(name, season) from core.teams where league = ? group by team"
    names = dict(connection.execute(query, [plan.name]).fetchall())
    return options.model_copy(update={"reference": choose("team", options.reference, names)})


def _fit(
    connection: DuckDBPyConnection,
    plan: LeaguePlan,
    model: str,
    options: ModelOptions,
    seasons: list[int],
) -> Iterator[tuple[int, Fit, dict[str, Table]]]:
    """Each season's fit, with any tables that only its kind of model has."""
    place = f"The model {model}"
    try:
        if options.dynamic:
            from headtohead.ratings.dynamic import fit_form

            games = read_games(connection, plan.name, options, unplayed=True).comparisons
            form = fit_form(games, options)
            for season in seasons:
                own = form.history["season"] == season
                more = {"history": {name: values[own] for name, values in form.history.items()}}
                if season == seasons[-1]:
                    forecasting = options.model_copy(update={"reference": None})
                    more["posteriors"] = posterior_row(form.fits[season], forecasting)
                yield season, form.fits[season], more
            return
        for season, comparisons in read_seasons(connection, plan.name, options, seasons):
            place = f"The model {model}, season {season}"
            yield season, fit_model(comparisons, options, lenient=True), {}
    except ModelError as error:
        raise ModelError(f"{place}: {error}") from None


FITS = Asset(
    "fits.results",
    "Bradley-Terry abilities: a statsmodels binomial GLM, or a Bayesian fit where the model asks "
    "for one or maximum likelihood has no answer. One row per fit; the other tables of `fits` hold "
    "each fit's teams and terms.",
    inputs=("core.matchups", "core.games", "core.teams"),
    columns={
        **KEY,
        **OVERVIEW,
        "stages": "varchar[]",
        **typed_columns(varchar="fingerprint run_id", timestamp="refreshed_at"),
    },
    side_tables={f"fits.{part}": KEY | columns for part, columns in PARTS.items()},
    fill=_fit_league,
    incremental=True,
)
