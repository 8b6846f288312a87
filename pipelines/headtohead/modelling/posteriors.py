"""`meta.posteriors`: a dynamic model's latest fit, so that a forecast need not redo history."""

import numpy as np
from duckdb import DuckDBPyConnection

from headtohead.ratings.data.comparisons import Comparisons, Table
from headtohead.ratings.data.subsets import select
from headtohead.ratings.dynamic.problem import form_terms
from headtohead.ratings.fit import Fit
from headtohead.settings.model import ModelOptions
from headtohead.warehouse.fingerprints import fingerprint


def posterior_row(fit: Fit, options: ModelOptions) -> Table:
    mean = fit.estimate.mean
    return {
        "fingerprint": np.array([fingerprint(options.model_dump())], dtype=object),
        "teams": fit.teams[None],
        "means": mean[None],
        "covariances": fit.estimate.covariance().among(np.arange(len(mean))).reshape(1, -1),
    }


def published_fit(
    connection: DuckDBPyConnection,
    key: tuple[str, int, str],
    options: ModelOptions,
    history: Comparisons,
) -> Fit | None:
    """Give the fit of a (league, season, model), unless its options have changed since the run."""
    query = """
        select teams, means, covariances from meta.posteriors
        where league = ? and season = ? and model = ? and fingerprint = ?
    """
    found = connection.execute(query, [*key, fingerprint(options.model_dump())]).fetchall()
    if not found:
        return None
    teams, mean, covariance = map(np.array, found[0])
    no_games = select(history, np.zeros(0, dtype=int), history.teams.searchsorted(teams))
    covariance = covariance.reshape(len(mean), -1)
    terms = form_terms(history, options)
    return Fit.from_gaussian(no_games, options, mean, covariance, "dynamic", terms=terms)
