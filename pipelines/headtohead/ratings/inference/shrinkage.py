"""Draws of the true abilities, given estimates that had no prior.

The leader of a noisy table is more often lucky than unlucky, so draws around the estimates
overstate its chance of being the best. These are from the posterior of a normal model
(Efron and Morris, 1975), in which σ has the default hierarchical prior:

    estimates ~ normal(abilities, V)        abilities ~ normal(0, σ²)

Along an eigenvector of V with the eigenvalue v, an estimate y gives the mean by and the variance
bv, with b = σ² / (σ² + v).
"""

from functools import lru_cache

import numpy as np

from headtohead.ratings.data.comparisons import Floats
from headtohead.ratings.inference.gaussian import Centring, Covariance, DenseCovariance
from headtohead.ratings.model.estimate import Model

_MOST_JOINT = 500  # teams; more are shrunk one by one
_SDS = np.geomspace(0.005, 50, 100)


def shrunk_draws(model: Model, mean: Floats, covariance: Covariance, pairs: int) -> Floats:
    """Twice `pairs` rows, in pairs that mirror each other."""
    teams, seed = len(model.terms.teams), model.options.seed
    abilities, narrowing = _as_seen_from_the_posterior(model, mean, covariance)
    variances = covariance.variances[:teams] * narrowing**2
    sds = _sd_quantiles(abilities, variances, pairs)[:, None]
    if teams > _MOST_JOINT:
        sd = np.median(sds)
        kept = sd**2 / (sd**2 + variances)
        noise = covariance.noise(pairs, np.random.default_rng(seed))[:, :teams]
        noise *= np.sqrt(kept) * narrowing
        return mirrored(kept * abilities, noise)
    # In order of ability, so that renaming the teams changes no draw.
    order = np.argsort(abilities, kind="stable")
    centring = Centring(model.scale(one_scale=False)[order])
    matrix = covariance.among(order) * narrowing[order] * narrowing[order, None]
    matrix = DenseCovariance.centred(matrix, centring).matrix
    variances, axes = np.linalg.eigh(matrix)
    variances, axes = np.maximum(variances, 0), axes[np.argsort(order)]
    seen = abilities @ axes
    axes, seen = axes * np.copysign(1, seen), np.abs(seen)  # rounding decides an axis's sign
    kept = sds**2 / (sds**2 + variances)
    noise = np.sqrt(kept * variances) * _normals(pairs, teams, seed)
    return np.asarray(mirrored(kept * seen, noise) @ axes.T)


def mirrored(mean: Floats, noise: Floats) -> Floats:
    """Each draw with its opposite, which halves their cost and steadies the result."""
    draws = np.empty((2, *noise.shape))
    np.add(mean, noise, out=draws[0])
    np.subtract(mean, noise, out=draws[1])
    return draws.reshape(-1, noise.shape[1])


def _as_seen_from_the_posterior(
    model: Model, mean: Floats, covariance: Covariance
) -> tuple[Floats, Floats]:
    """Estimates, and factors for their errors, that describe the likelihood where it matters.

    A lopsided record's likelihood is flat at its maximum and steep where the posterior lies. So
    each team's parabola is fitted again, at its ability times the reliability.
    """
    teams, problem = len(model.terms.teams), model.problem
    abilities = mean[:teams]
    kept = 1 - covariance.variances[:teams].mean() / max(abilities @ abilities / teams, 1e-300)
    if kept > 0.95:
        return abilities, np.ones(teams)
    shrunk = np.append(max(kept, 0) * abilities, mean[teams:])
    log_odds = np.array([problem.design.times(at) for at in (mean, shrunk)])
    weights = model.played / (1 + np.cosh(np.minimum(np.abs(log_odds), 50)))  # 2 n p (1 − p)
    there, here = (model.matchups.by_team(each, each) for each in weights)
    ratio = there / here
    return shrunk[:teams] + (abilities - shrunk[:teams]) * (1 + ratio) / 2, np.sqrt(ratio)


def _sd_quantiles(abilities: Floats, variances: Floats, count: int) -> Floats:
    """From each team by itself: V's eigenvectors depend on the results, and would mislead."""
    teams = len(abilities)
    few, free = slice(None, None, teams // 5000 + 1), 1 - 1 / teams
    total = free * _SDS[:, None] ** 2 + variances[few]
    density = np.log(_SDS) - _SDS - free * (np.log(total) + abilities[few] ** 2 / total).sum(1) / 2
    mass = np.exp(density - density.max())
    return np.interp(
        (np.arange(count) + 0.5) / count, (mass.cumsum() - mass / 2) / mass.sum(), _SDS
    )


@lru_cache(maxsize=1)  # one season after another asks for the same
def _normals(rows: int, columns: int, seed: int) -> Floats:
    return np.random.default_rng(seed).standard_normal((rows, columns))
