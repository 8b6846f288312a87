"""A league's fits have the same errors as `fit` gives the same file."""

import numpy as np
import pandas as pd
import pytest

from headtohead import fit
from projects import CLUB, built, make_project
from ratings.simulations import votes

MODELS = {
    "plain": {},
    "by_task": {"errors": "robust", "cluster": ["task"]},
    "bayes": {"prior": "hierarchical"},
    "shared": {"overtime_win": 0.6},
}


def test_a_league_has_the_errors_of_fit(tmp_path):
    rng = np.random.default_rng(0)
    games = votes(rng, 12, 0.7, teams=6, games=600)[0]
    result = np.where(rng.random(600) < 0.2, "tie", np.where(games.first_wins, "first", "second"))
    rows = pd.DataFrame({"first": games.teams[games.first], "second": games.teams[games.second]})
    rows = rows.assign(result=result, prompt=games.prompt, task=rng.integers(20, size=600))
    rows["overtime"] = np.where(rng.random(600) < 0.2, "OT", "")
    tables = (
        f"[leagues.club.models.{name}]\n" + "".join(f"{k} = {v!r}\n" for k, v in options.items())
        for name, options in MODELS.items()
    )
    project = make_project(tmp_path, CLUB + "".join(tables), {"club.csv": rows.to_csv(index=False)})
    with built(project, "club") as connection:
        fits, rankings = (connection.sql(f"from marts.{t}").df() for t in ("fits", "rankings"))
    fits = fits.set_index("model")
    assert fits.engine[list(MODELS)].tolist() == [
        *["statsmodels"] * 2,
        "variational",
        "statsmodels",
    ]
    for name, options in MODELS.items():
        expected = fit(tmp_path / "club.csv", **options)
        assert fits.errors_note[name] == expected.overview["errors_note"]
        assert fits.log_likelihood[name] == pytest.approx(expected.overview["log_likelihood"])
        np.testing.assert_allclose(rankings.se[rankings.model == name], expected.rankings.se, 1e-5)
