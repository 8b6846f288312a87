"""Draws from a fit's posterior, in batches. One draw holds for a whole series or bracket.

Matched draws are μ ± Σ^½ z, where the normal points z are whitened so that their mean outer product
is exactly the identity: antithetic variates with moment matching.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from headtohead.ratings.data.comparisons import Ints
from headtohead.ratings.fit import Fit
from headtohead.ratings.inference.draws import Draws

CELLS = 250_000  # draws x games in a batch, which bounds memory
FEWEST_DRAWS, MOST_DRAWS = 2_048, 65_536
EFFORT = 16_000_000  # draws x games, beyond which fewer draws are used


def random_draws(
    fit: Fit, count: int, generator: np.random.Generator, games: int
) -> Iterator[Draws]:
    batch = max(1, CELLS // max(games, len(fit.estimate.mean)))
    for start in range(0, count, batch):
        yield fit.scenarios(min(batch, count - start), int(generator.integers(2**63)))


def matched_draws(fit: Fit, teams: Ints, games: int) -> Iterator[Draws]:
    """Give equal batches that stand for the posterior, as far as it bears on these teams.

    The points come in mirrored pairs and have exactly the posterior's covariance, so an average
    over them is far closer to the integral than one over random draws.
    """
    draw = fit.scenarios(1)
    if not fit.bayesian:
        yield draw
        return
    terms = fit.model.terms
    own_homes = terms.positions("team_homes")[teams if terms.home == "team" else slice(0)]
    varied = np.r_[teams, own_homes, terms.positions("home", "tie")]
    values, vectors = np.linalg.eigh(fit.estimate.covariance().among(varied))
    root = (vectors * np.sqrt(np.maximum(values, 0))) @ vectors.T

    count = int(np.clip(2 ** int(np.log2(EFFORT / games)), FEWEST_DRAWS, MOST_DRAWS))
    points = np.random.default_rng(0).standard_normal((count // 2, len(varied)))
    whitening = np.linalg.inv(np.linalg.cholesky(points.T @ points / len(points)))
    noise = np.r_[points, -points] @ (whitening.T @ root)
    batches = 2 ** int(np.log2(max(1, count * max(games, terms.width) / CELLS)))
    for batch in np.split(noise, min(batches, count)):
        parameters = np.tile(fit.estimate.mean, (len(batch), 1))
        parameters[:, varied] += batch
        yield replace(draw, parameters=parameters)
