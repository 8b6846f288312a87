"""Fit a league's models to the seasons whose games or settings changed."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from headtohead.errors import ModelError
from headtohead.modelling.contests import read_placings
from headtohead.modelling.cores import map_on_cores
from headtohead.modelling.fit_tables import KEY, OVERVIEW, PARTS, overview_of, parts_of
from headtohead.modelling.forecaster import with_league_draws
from headtohead.modelling.form_tables import (
    FORM_PARTS,
    form_parts,
    read_checkpoints,
    store_checkpoints,
)
from headtohead.modelling.games import read_games, read_seasons
from headtohead.modelling.storing import insert
from headtohead.names import choose
from headtohead.ratings.data.comparisons import Comparisons, Table
from headtohead.ratings.data.placings import Placings
from headtohead.ratings.dynamic import fit_form
from headtohead.ratings.fit import Fit
from headtohead.ratings.methods import fit_model
from headtohead.ratings.threads import one_blas_thread
from headtohead.settings.model import ModelOptions
from headtohead.warehouse.database import literal
from headtohead.warehouse.fingerprints import fingerprint
from headtohead.warehouse.plan import LeaguePlan
from headtohead.warehouse.reading import has_contests
from headtohead.warehouse.steps import Asset, typed_columns

ALL_PARTS = PARTS | FORM_PARTS
StoredFit = tuple[int, dict[str, Any], dict[str, Table | None]]  # a season, its overview and parts
Fitted = Iterator[StoredFit]


def _fit_league(connection: DuckDBPyConnection, plan: LeaguePlan) -> str:
    checksums = cache(partial(_input_checksums, connection, plan.name))
    query = "select fingerprint from fits.results"
    stored = {digest for (digest,) in connection.execute(query).fetchall()}
    current: list[str] = []
    made, contests = 0, has_contests(connection, plan.name)
    for model, declared in plan.league.models.items():
        options = with_league_draws(connection, plan.name, model, declared)
        seasons, settings = checksums(options.stages), (plan.model_fingerprint(model), options.ties)
        inputs = {season: results for season, results, _ in seasons if results}
        if options.dynamic and inputs:  # its last season depends on all others and on fixtures
            inputs[max(inputs)] = fingerprint(seasons)
        wanted = {season: fingerprint(model, season, settings, inputs[season]) for season in inputs}
        current += wanted.values()
        if stale := [season for season in wanted if wanted[season] not in stored]:
            fit = _extend_form if options.dynamic and not contests else _fit_seasons
            options = _with_reference_id(connection, plan, options)
            fitted = fit(connection, plan.name, model, options, stale)
            made += _store(connection, plan, model, options, wanted, fitted)
    _forget(connection, f"fingerprint not in {literal(current)}")
    return f"fits made: {made} of {len(current)}"


def _fit_seasons(
    connection: DuckDBPyConnection, league: str, model: str, options: ModelOptions, stale: list[int]
) -> Fitted:
    def fit(games: tuple[int, Comparisons | Placings]) -> StoredFit:
        season, comparisons = games
        try:
            return _stored(season, fit_model(comparisons, options, lenient=True))
        except ModelError as error:
            raise ModelError(f"The model {model}, season {season}: {error}") from None

    try:
        seasons: Sequence[tuple[int, Comparisons | Placings]] = (
            [(season, read_placings(connection, league, options, season)) for season in stale]
            if has_contests(connection, league)
            else list(read_seasons(connection, league, options, stale))
        )
    except ModelError as error:
        raise ModelError(f"The model {model}: {error}") from None
    yield from map_on_cores(fit, seasons)


def _stored(season: int, fit: Fit, **more: Table) -> StoredFit:
    return season, overview_of(fit), parts_of(fit) | more


def _extend_form(
    connection: DuckDBPyConnection, league: str, model: str, options: ModelOptions, stale: list[int]
) -> Fitted:
    """Go on from a checkpoint before the first stale season. Earlier seasons' rows stay."""
    saved = read_checkpoints(connection, league, model)
    saved = [each for each in saved if each.settled and each.season <= stale[0]]
    try:
        games = read_games(connection, league, options, unplayed=True).comparisons
        form = fit_form(games, options, saved)
    except ModelError as error:
        raise ModelError(f"The model {model}: {error}") from None
    assert games.season is not None
    with_results = np.unique(games.season[games.played > 0])
    for season, parts in form_parts(connection, league, form, options.players).items():
        if season in with_results:
            yield _stored(season, form.fits[season], **parts)
    store_checkpoints(connection, league, model, form.checkpoints)


def _forget(connection: DuckDBPyConnection, condition: str) -> None:
    """Delete some fits. Checkpoints go only with their model, since each is checked before use."""
    connection.execute(f"delete from fits.results where {condition}")
    for table in FITS.side_tables:
        key = "model" if table == "fits.checkpoints" else "(season, model)"
        connection.execute(
            f"delete from {table} where {key} not in (select {key} from fits.results)"
        )


def _store(
    connection: DuckDBPyConnection,
    plan: LeaguePlan,
    model: str,
    options: ModelOptions,
    fingerprints: dict[int, str],
    fitted: Fitted,
) -> int:
    """Put these fits in place of any older ones, and count them."""
    overviews, parts = {}, {}
    with one_blas_thread():
        for season, overview, its_parts in fitted:
            overviews[season], parts[season] = overview, its_parts
    replaced = f"model = {literal(model)} and season in {literal(list(parts))}"
    for table in ("fits.results", *FITS.side_tables.keys() - {"fits.checkpoints"}):
        connection.execute(f"delete from {table} where {replaced}")
    key = {"league": plan.name, "model": model}
    made = {"stages": options.stages, "run_id": plan.run_id, "refreshed_at": plan.started_at}
    results: Table = {
        "season": np.array(list(parts)),
        "fingerprint": np.array([fingerprints[season] for season in parts]),
        **{name: np.array([row[name] for row in overviews.values()], object) for name in OVERVIEW},
    }
    insert(connection, "fits.results", key | made, results)
    for part, columns in ALL_PARTS.items():
        if tables := {season: rows for season in parts if (rows := parts[season].get(part))}:
            stacked = {name: np.concatenate([t[name] for t in tables.values()]) for name in columns}
            lengths = [len(next(iter(table.values()))) for table in tables.values()]
            if sum(lengths):
                stacked["season"] = np.repeat(list(tables), lengths)
                insert(connection, f"fits.{part}", key, stacked)
    return len(parts)


def _input_checksums(
    connection: DuckDBPyConnection, league: str, stages: tuple[str, ...]
) -> list[tuple[int, str | None, str | None]]:
    """For each season, sums over all that a fit reads of its results, and of its fixtures."""
    query = f"""
        with hashed as (
            select season, outcome is not null as played, hash((
                game_id, date, known_on, stage, home, away, home_score, away_score, outcome,
                neutral, swapped, sides, judge, prompt, overtime, home_share, margin, notes,
                details, home_partner, away_partner
            )) as checksum
            from core.games
            where league = $1 and stage in {literal(stages)}
            union all
            select season, true, hash((contest_id, team, place, judge))
            from core.placings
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


FITS = Asset(
    "fits.results",
    "Bradley-Terry abilities: a statsmodels binomial GLM, or a Bayesian fit where the model asks "
    "for one or maximum likelihood has no answer. One row per fit; the other tables of `fits` hold "
    "each fit's teams and terms.",
    inputs=("core.matchups", "core.games", "core.placings", "core.teams"),
    columns={
        **KEY,
        **OVERVIEW,
        "stages": "varchar[]",
        **typed_columns(varchar="fingerprint run_id", timestamp="refreshed_at"),
    },
    side_tables={f"fits.{part}": KEY | columns for part, columns in ALL_PARTS.items()},
    fill=_fit_league,
    incremental=True,
)
