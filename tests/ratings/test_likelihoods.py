import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm

from headtohead.ratings.model.likelihoods import LIKELIHOODS, logistic
from headtohead.ratings.model.priors import ExponentialSd, InverseGammaVariance
from headtohead.ratings.model.quadrature import average

STEP = 1e-5
LOG_ODDS = np.linspace(-6, 6, 13)


def derivative(function):
    return (np.array(function(STEP)) - np.array(function(-STEP))) / (2 * STEP)


def record(ties):
    wins, tied, losses = np.random.default_rng(0).integers(0, 5, (3, 13)).astype(float)
    return wins, tied * (ties != "half"), losses


@pytest.mark.parametrize("ties", ["half", "davidson", "ordinal"])
def test_the_log_likelihood_is_that_of_the_chances(ties):
    chances = np.array(LIKELIHOODS[ties].chances(LOG_ODDS, -0.4))
    np.testing.assert_allclose(chances.sum(axis=0), 1)
    value = LIKELIHOODS[ties].slopes(LOG_ODDS, -0.4, *record(ties))[0]
    np.testing.assert_allclose(np.exp(value), np.prod(chances ** np.array(record(ties)), axis=0))


@pytest.mark.parametrize("ties", ["half", "davidson", "ordinal"])
def test_derivatives_in_the_log_odds(ties):
    def slopes(by):
        return LIKELIHOODS[ties].slopes(LOG_ODDS + by, -0.4, *record(ties))

    np.testing.assert_allclose(derivative(slopes)[0], slopes(0)[1], atol=1e-7)
    np.testing.assert_allclose(-derivative(slopes)[1], slopes(0)[2], atol=1e-7)


@pytest.mark.parametrize("ties", ["davidson", "ordinal"])
@pytest.mark.parametrize("log_tie", [-2.0, 0.5])
def test_derivatives_in_the_tie_parameter(ties, log_tie):
    def slopes(by):
        return LIKELIHOODS[ties].slopes(LOG_ODDS, log_tie + by, *record(ties))

    *_, slope, information, cross = slopes(0)
    if ties == "ordinal":  # its information is θ's, which leaves out the chain rule's second term
        information = information - slope
    np.testing.assert_allclose(derivative(slopes)[0], slope, atol=1e-7)
    np.testing.assert_allclose(-derivative(slopes)[3], information, atol=1e-7)
    np.testing.assert_allclose(-derivative(slopes)[1], cross, atol=1e-7)


@pytest.mark.parametrize("prior", [ExponentialSd(2), InverseGammaVariance(0.1, 0.1)])
def test_derivatives_of_the_sds_priors(prior):
    slopes = derivative(lambda by: prior.slopes(0.3 + by))
    assert (slopes[0], -slopes[1]) == pytest.approx(prior.slopes(0.3)[1:])


@pytest.mark.parametrize("ties", ["half", "davidson", "ordinal"])
def test_extreme_log_odds_stay_finite(ties):
    extremes, one = np.array([-5000.0, 5000.0]), np.ones(2)
    assert np.isfinite(LIKELIHOODS[ties].slopes(extremes, 0.0, one, one, one)).all()


@pytest.mark.parametrize("sd", [0.05, 0.3, 1, 3, 6])
def test_quadrature_agrees_with_integration(sd):
    exact = quad(lambda z: expit(1.3 + sd * z) * norm.pdf(z), -9, 9)[0]
    found = average(lambda x: (logistic(x),), np.array([1.3]), np.array([sd], float))
    assert found.item() == pytest.approx(exact, abs=5e-5)
