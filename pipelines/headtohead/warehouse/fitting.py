"""Fit a league's models to the seasons whose games or settings changed."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection
from threadpoolctl import threadpool_limits

from headtohead.errors import ModelError
from headtohead.modelling.games import read_games, read_seasons
from headtohead.ratings.data.comparisons import Table
from headtohead.warehouse.database import insert_rows, literal
from headtohead.warehouse.fingerprints import fingerprint
from headtohead.warehouse.fit_storage import StoredFit, store_fits
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.reading import choose

if TYPE_CHECKING:
    from headtohead.ratings.fit import Fit
    from headtohead.settings.model import ModelOptions


def fit_league(connection: DuckDBPyConnection, plan: LeaguePlan) -> None:
    checksums = cache(partial(_input_checksums, connection, plan.name))
    for model, options in plan.league.models.items():
        seasons, settings = checksums(options.stages), plan.model_fingerprint(model)
        # A dynamic model learns from every season, and meets a season's teams in its fixtures.
        everything = fingerprint(seasons) if options.dynamic else None
        wanted = {
            season: fingerprint(settings, everything or results)
            for season, results, _ in seasons
            if results
        }
        stale = [s for s in wanted if wanted[s] != plan.published_fits.get((s, model))]
        kept: list[tuple[object, ...]] = [(plan.name, s, model) for s in wanted if s not in stale]
        insert_rows(connection, "plan.kept_fits", kept)
        if stale:
            fits = _fit(
                connection, plan, model, _with_reference_id(connection, plan, options), stale
            )
            stored = [StoredFit.of(year, wanted[year], fit, history) for year, fit, history in fits]
            store_fits(connection, plan.name, model, options, stored)


def _input_checksums(
    connection: DuckDBPyConnection, league: str, stages: tuple[str, ...]
) -> list[tuple[int, str | None, str | None]]:
    """For each season, sums over all that a fit reads of its results, and of its fixtures."""
    query = f"""
        with hashed as (
            select season, outcome is not null as played, hash((
                game_id, date, known_on, stage, home, away, home_score, away_score, outcome,
                neutral, swapped, sides, judge, notes, details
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
) -> Iterator[tuple[int, Fit, Table | None]]:
    from headtohead.ratings.methods import fit_model

    place = f"The model {model}"
    try:
        if options.dynamic:
            from headtohead.ratings.dynamic import fit_form

            games = read_games(connection, plan.name, options, unplayed=True).comparisons
            form = plan.forms[model] = fit_form(games, options)
            for season in seasons:
                own = form.history["season"] == season
                yield season, form.fits[season], {k: v[own] for k, v in form.history.items()}
            return
        # A season's matrices are so small that BLAS's threads only get in each other's way.
        with threadpool_limits(1, "blas"):
            for season, comparisons in read_seasons(connection, plan.name, options, seasons):
                place = f"The model {model}, season {season}"
                yield season, fit_model(comparisons, options, lenient=True), None
    except ModelError as error:
        raise ModelError(f"{place}: {error}") from None
