"""Choose and run the method that a model's options ask for."""

from dataclasses import replace

from headtohead.errors import ModelError
from headtohead.ratings.comparisons import Comparisons
from headtohead.ratings.estimate import Estimate, Model
from headtohead.ratings.existence import NoMaximumError
from headtohead.ratings.fit import Fit
from headtohead.ratings.maximum import fit_maximum
from headtohead.ratings.posterior import fit_posterior
from headtohead.ratings.priors import ExponentialSd, prior_for
from headtohead.ratings.terms import Terms
from headtohead.settings.model import ModelOptions


def fit_model(comparisons: Comparisons, options: ModelOptions, lenient: bool = False) -> Fit:
    if options.dynamic or options.margins:
        from headtohead.ratings.form import fit_form

        fits = fit_form(comparisons, options).fits
        return fits[max(fits)]
    if not len(comparisons.teams):
        raise ModelError("There are no played games to fit.")
    model = Model(comparisons, options, Terms.of(comparisons, options))
    return Fit(model, _estimate(model))


def _estimate(model: Model) -> Estimate:
    options = model.options
    if options.prior == "none":
        return fit_maximum(model)
    if isinstance(options.prior, float):
        return fit_posterior(model, prior_for(model.terms, options.prior), "fixed")
    note = None
    if options.prior == "auto" and not options.team_covariates and model.terms.home != "team":
        try:
            return fit_maximum(model)
        except NoMaximumError as error:
            note = f"Maximum likelihood has no answer: {error.reason}."
    prior = prior_for(model.terms, ExponentialSd(options.sd_prior_mean))
    return replace(fit_posterior(model, prior, "hierarchical"), note=note)
