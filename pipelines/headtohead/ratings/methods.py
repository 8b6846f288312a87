"""Choose and run the method that a model's options ask for."""

from dataclasses import replace

from headtohead.errors import ModelError, suggestion
from headtohead.ratings.contest_fit import ContestFit
from headtohead.ratings.data.comparisons import Comparisons
from headtohead.ratings.data.doubles import inseparable
from headtohead.ratings.data.placings import Placings
from headtohead.ratings.estimation.collinearity import require_informative_covariates
from headtohead.ratings.estimation.existence import ConfoundedError, NoMaximumError, listing
from headtohead.ratings.estimation.maximum_likelihood import fit_firth, fit_maximum
from headtohead.ratings.estimation.variational import fit_posterior
from headtohead.ratings.fit import Fit
from headtohead.ratings.inference.split_half import require_judges
from headtohead.ratings.model import spatial
from headtohead.ratings.model.contests import ContestModel
from headtohead.ratings.model.estimate import Estimate, Model
from headtohead.ratings.model.likelihoods import BINOMIAL
from headtohead.ratings.model.priors import ExponentialSd, prior_for
from headtohead.ratings.model.terms import Terms
from headtohead.ratings.threads import threads_for
from headtohead.settings.model import ModelOptions

_ADAPTIVE = (
    "Opponents have like records, as when pairs are chosen by earlier results, and maximum "
    "likelihood then overstates the gaps and the reliability."
)
MOST_JUDGE_TERMS = 10_000  # teams × levels, where the levels are more than a few


def fit_model(
    comparisons: Comparisons | Placings,
    options: ModelOptions,
    lenient: bool = False,
    with_glm: bool = True,
) -> Fit:
    """Fit one model to one set of games.

    `lenient` is for one season of many, or one in progress: a reference team that is absent and a
    covariate that says nothing yet are then no errors. Without `with_glm` the answer is the same,
    but statsmodels, which takes a second to import, is left alone.
    """
    if isinstance(comparisons, Placings):
        contests = ContestModel.of(comparisons, options)
        if not lenient:
            _require_sense(contests)
        return ContestFit(contests, _fit(contests, lenient, with_glm).estimate)
    if comparisons.partners is not None:
        _require_support_for_doubles(comparisons, options)
    if options.overtime_win < 1 and comparisons.overtime is None and not lenient:
        raise ModelError(
            "overtime_win needs to know which games went to overtime, and these results do not "
            "say. Give them an overtime column."
        )
    if options.dynamic or options.margins:
        from headtohead.ratings.dynamic import fit_form

        fits = fit_form(comparisons, options).fits
        return fits[max(fits)]
    if not len(comparisons.teams):
        raise ModelError("There are no played games to fit.")
    if options.prior == "spatial":
        comparisons = spatial.with_unjudged_areas(comparisons)
    model = Model(comparisons, options, Terms.of(comparisons, options))
    _require_few_judge_terms(model.terms)
    if not lenient:
        _require_sense(model)
    fit = _fit(model, lenient, with_glm)
    return fit if comparisons.partners is None else _with_inseparable_named(fit)


def with_prior(fit: Fit) -> Fit:
    """The fit itself if it is Bayesian, and otherwise that of the hierarchical prior."""
    if fit.bayesian:
        return fit
    return replace(fit, estimate=_fit_hierarchical(fit.model))


def _require_support_for_doubles(games: Comparisons, options: ModelOptions) -> None:
    if options.home_effect == "team" or options.prior == "spatial":
        option = 'prior "spatial"' if options.prior == "spatial" else 'home_effect "team"'
        raise ModelError(f"Doubles cannot be fitted with {option}, which takes a side as one team.")
    if games.uneven and options.prior in ("none", "firth"):
        raise ModelError(
            "Where two players face one, the level of the abilities matters, and only a prior "
            'sets it. Use prior "auto".'
        )


def _with_inseparable_named(fit: Fit) -> Fit:
    if not len(pairs := inseparable(fit.model.matchups)):
        return fit
    note = f"{listing(pairs, 3)} never play apart, so the games tell only each pair's sum."
    note = " ".join(filter(None, [fit.estimate.note, note]))
    return replace(fit, estimate=replace(fit.estimate, note=note))


def _require_few_judge_terms(terms: Terms) -> None:
    count, teams = len(terms.positions("judge")), len(terms.teams)
    if count > max(MOST_JUDGE_TERMS, 5 * teams):
        raise ModelError(
            f"The judge covariates need {count // teams:,} terms for each of {teams:,} teams, and "
            f"the limit is {MOST_JUDGE_TERMS:,} in all. Merge their levels, or name the column in "
            "cluster to allow for its effect without estimating it."
        )


def _require_sense(model: Model) -> None:
    if not model.played.any():
        dropped = model.games.ties.any()
        raise ModelError(
            'Every game is a tie, so ties "drop" leaves nothing to fit.'
            if dropped
            else "There are no played games to fit."
        )
    reference = model.options.reference
    if reference is not None and model.reference is None:
        hint = suggestion(reference, model.terms.teams)
        raise ModelError(f'The reference "{reference}" is not one of the teams.{hint}')
    for clusters in model.clusters if model.options.cluster else ():
        if clusters.count < 2:
            raise ModelError(f'The cluster column "{clusters.name}" is the same in every game.')
    if model.options.split_half:
        require_judges(model)
    require_informative_covariates(model)


def _fit(model: Model, lenient: bool, with_glm: bool) -> Fit:
    with threads_for(len(model.terms.teams)):
        return _fit_by_prior(model, lenient, with_glm)


def _fit_by_prior(model: Model, lenient: bool, with_glm: bool) -> Fit:
    options, terms = model.options, model.terms
    match options.prior:
        case "none":
            return _warned(_fit_maximum(model, with_glm))
        case "firth":
            return _warned(Fit(model, fit_firth(model)))
        case "spatial":
            return Fit(model, _fit_spatial(model))
        case float(sd):
            return Fit(model, fit_posterior(model, prior_for(terms, sd), "fixed"))
    note = None
    if options.prior == "auto" and model.games.partners is not None:
        note = "A side is the sum of its players, whom a prior helps to tell apart."
    elif options.prior == "auto" and not options.team_covariates and terms.home != "team":
        try:
            fit = _fit_maximum(model, with_glm)
            if not model.adaptive:
                return fit
            note = f"{_ADAPTIVE} A prior does not."
        except NoMaximumError as error:
            if isinstance(error, ConfoundedError) and not lenient:
                raise
            note = f"Maximum likelihood has no answer: {error.reason}."
    return Fit(model, replace(_fit_hierarchical(model), note=note))


def _fit_hierarchical(model: Model) -> Estimate:
    prior = prior_for(model.terms, ExponentialSd(model.options.sd_prior_mean))
    return fit_posterior(model, prior, "hierarchical")


def _warned(fit: Fit) -> Fit:
    if not fit.model.adaptive:
        return fit
    return replace(fit, estimate=replace(fit.estimate, note=f'{_ADAPTIVE} Use prior "auto".'))


def _fit_maximum(model: Model, with_glm: bool) -> Fit:
    if model.terms.models_ties and not model.games.ties.any():  # the tie parameter's estimate is 0
        model = replace(model, terms=replace(model.terms, likelihood=BINOMIAL))
    return Fit(model, fit_maximum(model, with_glm))


def _fit_spatial(model: Model) -> Estimate:
    adjacent, areas = spatial.adjacency(model.games), len(model.terms.teams)
    prior = prior_for(model.terms, spatial.SCALE_PRIOR, spatial.spatial_precision(adjacent))
    estimate = fit_posterior(model, prior, "spatial")
    variances = estimate.covariance().variances[:areas]
    return replace(estimate, clusters=spatial.clusters(adjacent, estimate.mean[:areas], variances))
