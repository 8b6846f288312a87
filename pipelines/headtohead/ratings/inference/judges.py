"""How well each judge agrees with the consensus.

    infit = Σ (result − its expected value)² / Σ its variance

A prior shrinks the abilities, so they fit their own votes better than their chances suggest. Under
one, infit is therefore averaged over the posterior, and a vote is expected to agree as often as
it would if it were cast again, with the chances that the other votes give.
"""

import numpy as np

from headtohead.ratings.data.comparisons import Floats, Table
from headtohead.ratings.data.covariates import factorize
from headtohead.ratings.inference.diagnostics import as_counts
from headtohead.ratings.inference.gaussian import Covariance
from headtohead.ratings.model.dispersion import dispersion, is_share
from headtohead.ratings.model.estimate import Estimate, Model
from headtohead.ratings.model.quadrature import average


def judges(model: Model, estimate: Estimate, posterior: Covariance | None) -> Table:
    """The least consistent judge comes first."""
    games, mean, likelihood = model.games, estimate.mean, model.terms.likelihood
    assert games.judge is not None
    names, judge = factorize(games.judge)
    design = model.terms.design_of(games)
    log_odds, gap = design.times(mean), (mean[games.first] - mean[games.second]).round(9)
    variance = posterior.of(design) if posterior else np.zeros(len(design))
    phi = dispersion(model, model.problem.design.times(mean))

    def moments(at: Floats) -> tuple[Floats, Floats, Floats]:
        win, tie, _ = likelihood.chances(at, mean[-1])
        score = win + tie / 2
        return score, score**2, win + tie / 4 - score**2

    score, square, spread = average(moments, log_odds, np.sqrt(variance) if posterior else None)
    wins, losses = games.first_wins, games.second_wins
    ties = games.ties * (model.options.ties != "drop")
    decided, played = wins + losses, wins + losses + ties
    surprise = played * square - score * (2 * wins + ties) + wins + ties / 4
    surprise -= is_share(games) * wins * losses
    if model.options.ties == "random":  # the judge did not flip the coins
        surprise += ties / 4

    def agrees(result: float) -> Floats:
        """The chance of agreeing, had a vote with this result been left out and cast again."""
        pull = variance / estimate.dispersion
        left_out = variance / np.maximum(1 - pull * spread, 0.1)
        others = average(moments, log_odds - pull * (result - score), np.sqrt(left_out))[0]
        win = _among_decided(model, others)
        after_win, after_loss = np.sign(gap + pull * (1 - result)), np.sign(gap - pull * result)
        return np.asarray((1 + win * after_win - (1 - win) * after_loss) / 2)

    def ratio(part: Floats, whole: Floats) -> Floats:
        above, below = np.bincount(judge, part), np.bincount(judge, whole)
        return above / np.where(below > 0, below, np.nan)

    table: Table = {
        "judge": np.array(names, object),
        "games": as_counts(np.bincount(judge, games.played).astype(float)),
        "agreement": ratio((decided + np.sign(gap) * (wins - losses)) / 2, decided),
        "expected_agreement": ratio(wins * agrees(1) + losses * agrees(0), decided),
        "infit": ratio(surprise, played * spread * phi),
    }
    order = np.argsort(-table["infit"], kind="stable")
    return {name: column[order] for name, column in table.items()}


def _among_decided(model: Model, score: Floats) -> Floats:
    """The chance of a win if there is no tie, for an expected score that counts ties as halves.

    Ties are taken to be in proportion to the score's variance, and as many as were seen.
    """
    if model.options.ties == "drop":
        return score
    closeness, games = score * (1 - score), model.games
    tie = closeness * games.ties.sum() / (games.played @ closeness + 1e-300)
    tie = np.minimum(tie, 1.999 * np.minimum(score, 1 - score))
    return np.asarray((score - tie / 2) / (1 - tie))
