from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from headtohead.errors import ModelError
from headtohead.ratings.methods import fit_model
from ratings.games import aligned, by_term, fit, names, play, schedule

TEAMS, GAMES = 16, 3000
RNG = np.random.default_rng(0)
SIZE, COAST = RNG.normal(50, 10, TEAMS), RNG.choice(np.array(["east", "west"], object), TEAMS)
REST, AGE = RNG.integers(-3, 4, GAMES).astype(float), RNG.integers(20, 60, GAMES).astype(float)
ROOF = RNG.choice(np.array(["dome", "open", "shut"], object), GAMES)
FIRST, SECOND = schedule(RNG, TEAMS, GAMES)
ABILITY = 0.05 * SIZE + 0.5 * (COAST == "west")
SEASON = play(
    RNG,
    TEAMS,
    FIRST,
    SECOND,
    ABILITY[FIRST] - ABILITY[SECOND] + 0.3 + 0.1 * REST,
    nu=0.3,
    columns={
        "rest": REST,
        "hours": 24 * REST,
        "age": AGE,
        "born": 2000 - AGE,
        "roof": ROOF,
        "zero": np.zeros(GAMES),
        "one": np.ones(GAMES),
        "grass": np.full(GAMES, "yes", object),
        "bigger": SIZE[FIRST] - SIZE[SECOND],
    },
    team_data={
        "team": names(TEAMS),
        "size": SIZE,
        "inches": SIZE / 2.54,
        "coast": COAST,
        "legs": np.full(TEAMS, 0.1),
    },
    neighbours=(names(TEAMS)[1:], names(TEAMS)[:-1]),
)


def glm(*columns):
    design, score = np.column_stack(columns), SEASON.first_wins + SEASON.ties / 2
    return sm.GLM(score, design.astype(float), sm.families.Binomial()).fit(tol=1e-12)


def assert_terms(fitted, terms, expected):
    fitted = fit_model(
        fitted.model.games, fitted.model.options.model_copy(update={"errors": "model"})
    )
    for column, values in (("estimate", expected.params), ("se", expected.bse)):
        found = [by_term(fitted, column)[term] for term in terms]
        np.testing.assert_allclose(found, values[-len(terms) :], atol=1e-6)


def test_team_covariates_without_a_prior_are_a_logistic_regression():
    fitted = fit(SEASON, prior="none", team_covariates=["size", "coast"], game_covariates="roof")
    west = (COAST == "west").astype(float)
    differences = SIZE[FIRST] - SIZE[SECOND], west[FIRST] - west[SECOND]
    expected = glm(np.ones(GAMES), *differences, ROOF == "open", ROOF == "shut")
    assert_terms(fitted, ["home_effect", "size", "coast=west", "roof=open", "roof=shut"], expected)
    ability = np.column_stack([SIZE, west]) @ expected.params[1:3]
    np.testing.assert_allclose(fitted.abilities, ability - ability.mean(), atol=1e-6)


def test_a_numeric_judge_covariate_is_an_interaction_about_its_mean():
    sides = (np.eye(TEAMS)[FIRST] - np.eye(TEAMS)[SECOND])[:, 1:]
    expected = glm(sides, np.ones(GAMES), sides * (AGE - AGE.mean())[:, None])
    terms = [*names(TEAMS)[1:], "home_effect", *(names(TEAMS)[1:] + ":age")]
    assert_terms(fit(SEASON, judge_covariates="age"), terms, expected)


@pytest.mark.parametrize("prior", ["none", "firth", "hierarchical"])
@pytest.mark.parametrize("unit", [1e-7, 1e7])
def test_a_covariates_unit_changes_nothing_else(prior, unit):
    scaled = replace(SEASON, columns={"rest": REST * unit})
    one, other = (fit(games, prior=prior, game_covariates="rest") for games in (SEASON, scaled))
    np.testing.assert_allclose(one.abilities, other.abilities, atol=1e-6)
    assert by_term(one)["rest"] == pytest.approx(by_term(other)["rest"] * unit)
    assert by_term(one, "se")["rest"] == pytest.approx(by_term(other, "se")["rest"] * unit)


def test_a_prediction_uses_the_covariates_that_it_is_given():
    fitted = fit(SEASON, game_covariates=["rest", "roof"])
    columns = {"rest": np.array([2.0, 0]), "roof": np.array(["open", "unheard of"], object)}
    moved = fitted.gap(0, 1, True, columns)[0] - fitted.gap(0, 1, True)[0]
    assert moved == pytest.approx([2 * by_term(fitted)["rest"] + by_term(fitted)["roof=open"], 0])


def test_a_team_with_missing_covariates_takes_the_means():
    size, coast = SIZE.copy(), COAST.copy()
    size[1], coast[1] = np.nan, None
    table = {"team": names(TEAMS)[1:], "size": size[1:], "coast": coast[1:]}
    games = replace(SEASON, team_data=table)
    alone = fit(games, team_covariates=["size", "coast"], prior="none")
    assert alone.abilities[:2] == pytest.approx([0, 0])
    pooled = fit(games, team_covariates=["size", "coast"])
    assert pooled.overview["method"] == "hierarchical"
    assert 0 < pooled.abilities[1] < fit(games).abilities[1]  # its games pull it from the mean


@pytest.mark.parametrize("options", [{}, {"prior": "hierarchical"}, {"prior": "firth"}])
@pytest.mark.parametrize("unit", [1e-17, 1e17])
def test_a_covariates_unit_changes_only_its_coefficient(unit, options):
    plain = fit(SEASON, game_covariates="rest", **options)
    scaled = fit(replace(SEASON, columns={"rest": REST * unit}), game_covariates="rest", **options)
    np.testing.assert_allclose(aligned(scaled, "se"), aligned(plain, "se"), rtol=1e-5)
    assert by_term(scaled)["rest"] * unit == pytest.approx(by_term(plain)["rest"], rel=1e-5)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (REST * 1e200, "other units"),
        (REST * 1e-200, "other units"),
        ((SEASON.first_wins - SEASON.second_wins) * AGE, "gives the result away"),
    ],
    ids=["huge", "tiny", "the margin"],
)
def test_covariates_that_no_prior_or_lenience_admits(values, message):
    with pytest.raises(ModelError, match=message):
        fit(replace(SEASON, columns={"x": values}), lenient=True, game_covariates="x", prior=1)


def test_too_many_judge_terms_are_refused_at_once():
    first, second = schedule(RNG, 200, GAMES)
    levels = {"town": (np.arange(GAMES) % 400).astype(str)}
    with pytest.raises(ModelError, match="399 terms for each of 200 teams"):
        fit(play(RNG, 200, first, second, 0 * REST, columns=levels), judge_covariates="town")


def test_sides_without_order_turn_a_game_covariate_with_them():
    games = replace(SEASON, sides="unordered", at_home=np.zeros(GAMES, bool))
    sides = (np.eye(TEAMS)[FIRST] - np.eye(TEAMS)[SECOND])[:, 1:]
    assert_terms(fit(games, game_covariates="rest"), ["rest"], glm(sides, REST))
    with pytest.raises(ModelError, match="these sides have no order"):
        fit(games, game_covariates="roof")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"game_covariates": "rets"}, 'no column "rets".*Did you mean "rest"'),
        ({"game_covariates": "zero"}, '"zero" cancels out'),
        ({"game_covariates": "grass"}, '"grass" is the same in every game'),
        ({"game_covariates": "one"}, '"home_effect" and "one" are collinear'),
        ({"game_covariates": ["rest", "age", "hours"]}, 'terms "rest" and "hours" are collinear'),
        ({"game_covariates": "bigger"}, '"bigger" is collinear with the abilities'),
        ({"game_covariates": "bigger", "team_covariates": "size"}, "collinear"),
        ({"team_covariates": "legs"}, '"legs" is the same for every team'),
        ({"team_covariates": ["size", "inches"]}, '"size" and "inches" are collinear'),
        ({"judge_covariates": "one"}, '"one" is the same in every game'),
        ({"judge_covariates": ["age", "born"]}, '"age" and "born" are collinear'),
    ],
)
def test_a_covariate_that_says_nothing_is_explained(options, reason):
    with pytest.raises(ModelError, match=reason):
        fit(SEASON, **options)


@pytest.mark.parametrize("name", ["zero", "one", "grass", "bigger"])
def test_a_season_in_progress_leaves_such_a_covariate_to_the_prior(name):
    fitted = fit(SEASON, lenient=True, game_covariates=name, reference="absent")
    assert np.isfinite(fitted.coefficients["se"]).all()


@pytest.mark.parametrize("prior", ["auto", "spatial", 0.5])
@pytest.mark.parametrize("ties", ["half", "davidson", "ordinal"])
def test_all_options_compose(prior, ties):
    covariates = {"team_covariates": "size", "game_covariates": "rest", "judge_covariates": "roof"}
    fitted = fit(SEASON, prior=prior, ties=ties, home_effect="team", **covariates)
    assert fitted.overview["converged"]
    assert by_term(fitted)["rest"] == pytest.approx(0.1, abs=3 * by_term(fitted, "se")["rest"])
    assert np.corrcoef(aligned(fitted, "ability"), ABILITY)[0, 1] > 0.9
    assert "T000003:roof=open" in fitted.summary()
