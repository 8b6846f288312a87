"""Installed outside the checkout, the package has everything that it reads."""

import subprocess
from pathlib import Path

import pytest

from projects import CLUB, make_project, query, results

CHECKOUT = Path(__file__).parents[1]
MAKE_DEMO = """
from pathlib import Path
from headtohead.demo.project import make_demo
assert make_demo(Path("demo")).leagues
"""


@pytest.mark.parametrize("origin", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_an_installed_copy_makes_the_demo_and_runs_a_new_project(origin, uv, install, tmp_path):
    package = f"git+{CHECKOUT.as_uri()}"
    if origin == "wheel":
        subprocess.run([uv, "build", "--quiet", "--out-dir", tmp_path, CHECKOUT], check=True)
        package = next(tmp_path.glob("*.whl"))
    python = install(package)
    assert str(tmp_path) in python("-c", "import headtohead; print(headtohead.__file__)")
    python("-c", MAKE_DEMO)
    python("-m", "headtohead", "-C", "own", "init")
    own = make_project(
        tmp_path / "own", CLUB + 'rules.extends = "premier_league"', {"club.csv": results()}
    )
    python("-m", "headtohead", "-C", "own", "run")
    python("-m", "headtohead", "-C", "own", "report")
    assert query(own, "select count(*) from marts.rankings") == [(8,)]
