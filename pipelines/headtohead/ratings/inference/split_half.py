"""Split-half reliability: the median correlation between fits to random halves of the judges.

Each half is fitted at the mode under a normal prior, since half the judgements leave many items
unbeaten. Its sd is that of the whole fit's abilities.
"""

from dataclasses import replace

import numpy as np

from headtohead.errors import ModelError
from headtohead.ratings.data.clusters import Clusters
from headtohead.ratings.data.comparisons import Flags
from headtohead.ratings.data.subsets import select
from headtohead.ratings.estimation.newton import DENSE_LIMIT, maximise
from headtohead.ratings.model.contests import ContestModel
from headtohead.ratings.model.estimate import Estimate, Model
from headtohead.ratings.model.plackett_luce import as_pairs
from headtohead.ratings.model.priors import HOME_SD_PRIOR_MEAN, prior_for

_SPLITS, _SPLITS_WHEN_LARGE = 100, 20  # many items make every split say nearly the same


def judges_of(model: Model) -> Clusters | None:
    """Ballots that name no judge have one each."""
    if isinstance(model, ContestModel):
        placings = model.placings
        return Clusters.of("judge", placings.contest if placings.judge is None else placings.judge)
    return None if model.games.judge is None else Clusters.of("judge", model.games.judge)


def require_judges(model: Model) -> None:
    judges = judges_of(model)
    if judges is None or judges.count < 2:
        raise ModelError(
            "split_half needs at least two judges, and these results name "
            + ("only one." if judges else "none. Give --column judge=HEADER.")
        )


def split_half(model: Model, estimate: Estimate) -> float | None:
    judges, teams = judges_of(model), len(model.terms.teams)
    if judges is None or judges.count < 2:
        return None
    sd = estimate.ability_sd.mean if estimate.ability_sd else estimate.mean[:teams].std()
    prior = prior_for(model.terms, max(float(sd), 0.1))
    precision = prior.precision(np.log([HOME_SD_PRIOR_MEAN] * len(prior.poolings)))
    generator, correlations = np.random.default_rng(model.options.seed), []
    for _ in range(_SPLITS if teams <= DENSE_LIMIT else _SPLITS_WHEN_LARGE):
        chosen = (generator.permutation(judges.count) % 2 == 0)[judges.codes]
        halves = _part(model, chosen), _part(model, ~chosen)
        in_both = (halves[0].played_by_team > 0) & (halves[1].played_by_team > 0)
        if in_both.sum() > 2:
            fits = (maximise(half.problem, precision, estimate.mean, None, 0.01) for half in halves)
            abilities = np.array([fit.mean[:teams][in_both] for fit in fits])
            if abilities.std(axis=1).min() > 1e-3:
                correlations.append(np.corrcoef(abilities)[0, 1])
    return float(np.median(correlations)) if correlations else None


def _part(model: Model, rows: Flags) -> Model:
    """The same teams and terms, with only some of the results."""
    if not isinstance(model, ContestModel):
        return replace(model, games=select(model.games, rows, np.arange(len(model.terms.teams))))
    placings = model.placings.take(rows)
    placings = replace(placings, teams=model.terms.teams, entrant=model.placings.entrant[rows])
    games, orders = as_pairs(replace(placings, judge=None))
    return replace(model, games=games, placings=placings, orders=orders)
