"""Installed outside the checkout, the package has everything that it reads."""

import subprocess
from pathlib import Path

import pytest

from projects import CLUB, make_project, query, results

CHECKOUT = Path(__file__).parents[1]


@pytest.mark.parametrize("origin", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_an_installed_copy_runs_the_demo_and_a_new_project(origin, uv, install, tmp_path):
    package = f"git+{CHECKOUT.as_uri()}"
    if origin == "wheel":
        subprocess.run([uv, "build", "--quiet", "--out-dir", tmp_path, CHECKOUT], check=True)
        package = next(tmp_path.glob("*.whl"))
    python = install(package)
    assert str(tmp_path) in python("-c", "import headtohead; print(headtohead.__file__)")
    assert "Alderport" in python("-m", "headtohead", "demo")
    python("-m", "headtohead", "-C", "demo", "report")
    python("-m", "headtohead", "-C", "own", "init")
    own = make_project(tmp_path / "own", CLUB, {"club.csv": results()})
    python("-m", "headtohead", "-C", "own", "run")
    assert query(own, "select count(*) from marts.rankings") == [(8,)]
