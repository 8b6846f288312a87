"""A fit's published tables. Without a covariance, what depends on it is left missing."""

import numpy as np

from headtohead.ratings.data.comparisons import Floats, Ints, Table
from headtohead.ratings.data.graph import members
from headtohead.ratings.estimation.newton import DENSE_LIMIT
from headtohead.ratings.inference.diagnostics import as_counts
from headtohead.ratings.inference.draws import Draws
from headtohead.ratings.inference.gaussian import Z_95, Covariance
from headtohead.ratings.inference.quasi_variances import quasi_variances
from headtohead.ratings.inference.ranks import rank, rank_uncertainty
from headtohead.ratings.inference.shrinkage import mirrored, shrunk_draws
from headtohead.ratings.model.design import Design, Entry
from headtohead.ratings.model.estimate import Estimate, Model

ELO_PER_LOG_ODDS = 400 / np.log(10)


def rankings(model: Model, estimate: Estimate, covariance: Covariance | None) -> Table:
    terms, games, scale = model.terms, model.matchups, model.scale(estimate.one_scale)
    teams = len(terms.teams)
    ability = estimate.mean[:teams]
    order, ranks = rank(ability, scale)
    se, quasi_se, p_best = np.full((3, teams), np.nan)
    low = high = np.full(teams, None)
    if covariance:
        se, quasi_se = np.sqrt(covariance.variances[:teams]), _quasi_se(covariance, scale)
        low, high, p_best = rank_uncertainty(_rank_draws(model, estimate, covariance), scale)
    table: Table = {
        "component": model.links.component + 1,
        "rank": ranks,
        "team": terms.teams,
        "ability": ability,
        "se": se,
        "ability_low": ability - Z_95 * se,
        "ability_high": ability + Z_95 * se,
        "quasi_se": quasi_se,
        "rank_low": np.minimum(low, ranks) if covariance else low,
        "rank_high": np.maximum(high, ranks) if covariance else high,
        "elo": 1500 + ability * ELO_PER_LOG_ODDS,
        "wins": as_counts(games.by_team(games.first_wins, games.second_wins)),
        "losses": as_counts(games.by_team(games.second_wins, games.first_wins)),
        "ties": as_counts(games.by_team(games.ties, games.ties)),
        "p_best": p_best,
        "home_effect": Draws(estimate.mean[None], terms, scale).home_effects[0],
        "cluster": np.full(teams, None) if estimate.clusters is None else estimate.clusters,
    }
    return {name: column[order] for name, column in table.items()}


def coefficients(model: Model, estimate: Estimate, covariance: Covariance | None) -> Table:
    """As R prints them: teams against the reference, which has no row, and then other terms."""
    terms = model.terms
    own = np.arange(terms.width)
    other, sign = own.copy(), np.zeros(terms.width)
    other[terms.relative] = terms.relative[:, model.references(estimate.one_scale)]
    sign[terms.relative] = -1
    other[terms.blocks["team_homes"]] = terms.blocks["home"].start
    sign[terms.blocks["team_homes"]] = 1
    shown = ((other != own) | (sign == 0)) & (own < terms.blocks["tie"].start)
    design = Design((Entry(own[shown], 1.0), Entry(other[shown], sign[shown])), terms.width)
    return {
        "term": terms.labels[shown],
        "estimate": design.times(estimate.mean),
        "se": np.sqrt(covariance.of(design)) if covariance else np.full(len(design), np.nan),
    }


def _quasi_se(covariance: Covariance, scale: Ints) -> Floats:
    quasi = covariance.variances[: len(scale)].copy()  # what they tend to in a large field
    for field in members(scale):
        if len(field) <= DENSE_LIMIT:
            quasi[field] = quasi_variances(covariance.among(field))
    return np.sqrt(quasi)


def _rank_draws(model: Model, estimate: Estimate, covariance: Covariance) -> Floats:
    teams, seed = len(model.terms.teams), model.options.seed
    pairs = 500 if estimate.free_parameters else 2000
    pairs = max(min(pairs, 1_000_000 // teams), 100)
    if estimate.free_parameters and not model.terms.trait_labels:
        return shrunk_draws(model, estimate.mean, covariance, pairs)
    noise = covariance.noise(pairs, np.random.default_rng(seed))
    return mirrored(estimate.mean[:teams], noise[:, :teams])
