"""Covariates that no number of these games could estimate, explained before any fit."""

from collections.abc import Sequence

import numpy as np

from headtohead.errors import ModelError
from headtohead.ratings.data.comparisons import Floats
from headtohead.ratings.estimation.existence import listing
from headtohead.ratings.model.design import Design, Entry
from headtohead.ratings.model.estimate import Model


def require_informative_covariates(model: Model) -> None:
    terms, games = model.terms, model.matchups
    for covariate in (*terms.game, *terms.judge):
        if not covariate.labels or (covariate in terms.judge and not covariate.sds.any()):
            raise ModelError(
                f'The covariate "{covariate.name}" is the same in every game, so it cannot '
                "explain any result. Leave it out."
            )
    if terms.game or terms.trait_labels:
        shared = terms.positions("home", "game", "traits")
        design = terms.shared_design(games)
        gram = design.gram(model.played)
        _require_independent(gram, [f'"{label}"' for label in terms.labels[shared]])
    if len(terms.judge) > 1:
        entries = [Entry(np.zeros(len(games.first), np.intp), 1.0)]
        labels = ["a constant"]
        for covariate in terms.judge:
            column, value = covariate.code(games.columns[covariate.name], centred=True)
            entries.append(Entry(len(labels) + column, value))
            labels += [f'"{label}"' for label in covariate.labels]
        _require_independent(Design(tuple(entries), len(labels)).gram(model.played), labels)


def _require_independent(gram: Floats, labels: Sequence[str]) -> None:
    sizes = np.sqrt(gram.diagonal())
    for label, size in zip(labels, sizes, strict=True):
        if size == 0:
            raise ModelError(
                f"The term {label} cancels out: it favours neither side in any game. Leave it out."
            )
    values, vectors = np.linalg.eigh(gram / np.outer(sizes, sizes))
    if values[0] < 1e-11:
        involved = [labels[at] for at in np.flatnonzero(np.abs(vectors[:, 0]) > 1e-4).tolist()]
        raise ModelError(
            f"The terms {listing(involved)} are collinear: in these games each can be worked out "
            "from the rest, so their effects cannot be told apart. Leave one of them out."
        )
