"""Installed outside the checkout, the package has everything that it reads."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from projects import CLUB, make_project, query, results

CHECKOUT = Path(__file__).parents[1]
UV = Path(sys.executable).with_name("uv")


@pytest.mark.parametrize("origin", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_an_installed_copy_runs_the_demo_and_a_new_project(origin, tmp_path):
    if not UV.exists():
        pytest.skip("uv, which `make test` installs, is absent")
    package = f"git+{CHECKOUT.as_uri()}"
    if origin == "wheel":
        subprocess.run([UV, "build", "--quiet", "--out-dir", tmp_path, CHECKOUT], check=True)
        package = next(tmp_path.glob("*.whl"))
    site = tmp_path / "site"
    install = [UV, "pip", "install", "--quiet", "--no-deps", "--python", sys.executable]
    subprocess.run([*install, "--target", site, package], check=True)

    def python(*arguments):
        options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}, "text": True}
        return subprocess.check_output([sys.executable, *arguments], **options)

    assert str(site) in python("-c", "import headtohead; print(headtohead.__file__)")
    assert "Alderport" in python("-m", "headtohead", "demo")
    python("-m", "headtohead", "-C", "demo", "report")
    python("-m", "headtohead", "-C", "own", "init")
    own = make_project(tmp_path / "own", CLUB, {"club.csv": results()})
    python("-m", "headtohead", "-C", "own", "run")
    assert query(own, "select count(*) from marts.rankings") == [(8,)]
