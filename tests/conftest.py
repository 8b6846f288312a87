import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from headtohead.settings.project import Project

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "shared" in item.fixturenames:
            item.add_marker(pytest.mark.shared)


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and right answers, which belongs to other people."""
    if not SHARED.is_dir():
        pytest.skip("the real data in ../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """The leagues `club` and `ball`, published once for all tests. Change only a copy."""
    from projects import run_cleanly, two_leagues

    run_cleanly(project := two_leagues(tmp_path_factory.mktemp("published")))
    return project


@pytest.fixture
def project(published, tmp_path):
    return Project.at(shutil.copytree(published.folder, tmp_path / "project"))


@pytest.fixture(scope="session")
def command():
    """Run `headtohead` in a process of its own."""

    def run(*arguments, **options):
        return subprocess.run(
            [sys.executable, "-m", "headtohead", *map(str, arguments)],
            **{"capture_output": True, "text": True, "timeout": 180, **options},
        )

    return run


@pytest.fixture(scope="session")
def uv():
    path = Path(sys.executable).with_name("uv")
    if not path.exists():
        pytest.skip("uv, which `make test` installs, is absent")
    return path


@pytest.fixture
def install(uv, tmp_path):
    """Install a package apart, and return a way to run a Python that prefers it."""

    def python_with(package):
        site = tmp_path / "site"
        arguments = ["--quiet", "--no-deps", "--python", sys.executable, "--target", site]
        subprocess.run([uv, "pip", "install", *arguments, package], check=True)
        options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}, "text": True}
        return lambda *arguments: subprocess.check_output([sys.executable, *arguments], **options)

    return python_with
