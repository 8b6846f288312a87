import pandas as pd
import pytest

from headtohead import HeadToHeadError, fit


@pytest.fixture(scope="module")
def result():
    """Ann wins 3 of 4 at home and 2 of 4 away."""
    rows = [("Ann", "<b>", "H")] * 3 + [("Ann", "<b>", "A")] + [("<b>", "Ann", r) for r in "HHAA"]
    frame = pd.DataFrame(rows, columns=["home", "away", "result"])
    return fit(frame.assign(judge=["x", "y"] * 4))


def test_predictions_follow_the_host(result):
    assert result.predict("ann", "<B>", host="ANN") == pytest.approx(0.75)
    assert result.predict("Ann", "<b>", host="<b>") == pytest.approx(0.5)
    assert result.chances("Ann", "<b>") == pytest.approx((0.634, 0, 0.366), abs=1e-3)


def test_a_mistyped_team_gets_a_suggestion(result):
    with pytest.raises(HeadToHeadError, match='Did you mean "Ann"'):
        result.predict("Anne", "<b>")


def test_draws_are_seeded_and_spread_like_the_standard_errors(result):
    draws = result.draws(4000, seed=1)
    assert draws.equals(result.draws(4000, seed=1))
    assert draws["Ann"].std() == pytest.approx(result.rankings.se[0], rel=0.05)


def test_diagnostics(result):
    assert result.residuals.games.tolist() == [4, 4]
    assert sorted(result.judges.judge) == ["x", "y"]
    assert result.clusters is None


def test_it_prints_in_a_terminal_and_as_text_in_a_notebook(result):
    assert "8 games, 2 teams, method mle, home effect 0.549" in repr(result)
    assert "&lt;b&gt;" in result._repr_html_()
    assert "<b>" not in result._repr_html_()
    assert "\nCoefficients:\n" in repr(result.summary())
    assert "Ann" in result.plot().svg


def test_covariates_of_a_game_to_come():
    rows = [
        ("A", "B", rest, result) for rest, results in ((0, "10"), (1, "1110")) for result in results
    ]
    result = fit(
        pd.DataFrame(rows, columns=["first", "second", "rest", "result"]), game_covariates="rest"
    )
    assert result.predict("A", "B", rest=1) == pytest.approx(0.75)
    with pytest.raises(HeadToHeadError, match='Did you mean "rest"'):
        result.predict("A", "B", rests=1)
