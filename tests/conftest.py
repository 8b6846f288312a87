import gc
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from headtohead.settings.project import Project

SHARED = Path(__file__).parents[2] / "shared"

# The workers fill the cores, where BLAS's own threads would only spin. Nothing has loaded it yet.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
gc.set_threshold(200_000)  # as the command does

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
def made_once(tmp_path_factory, worker_id):
    """Give a folder that `make` has filled, once for all workers. Change only a copy of it."""
    common = tmp_path_factory.getbasetemp()
    common = common if worker_id == "master" else common.parent

    def folder_for(name, make):
        with FileLock(common / f"{name}.lock"):
            if not (common / f"{name}.made").exists():
                shutil.rmtree(common / name, ignore_errors=True)
                (common / name).mkdir()
                make(common / name)
                (common / f"{name}.made").touch()
        return common / name

    return folder_for


@pytest.fixture(scope="session")
def published(made_once):
    """The leagues `club` and `ball`, published."""
    from projects import run_cleanly, two_leagues

    return Project.at(made_once("published", lambda folder: run_cleanly(two_leagues(folder))))


@pytest.fixture(scope="session")
def demo_run(made_once, command):
    """The folder in which `headtohead demo` ran, with what it printed in `stdout` and `stderr`."""

    def make(folder):
        ran = command("demo", cwd=folder)
        assert ran.returncode == 0, ran.stderr
        (folder / "stdout").write_text(ran.stdout, "utf-8")
        (folder / "stderr").write_text(ran.stderr, "utf-8")

    return made_once("demo", make)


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
        arguments = [
            "--quiet",
            "--no-deps",
            "--compile-bytecode",
            "--python",
            sys.executable,
            "--target",
            site,
        ]
        subprocess.run([uv, "pip", "install", *arguments, package], check=True)
        options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}, "text": True}
        return lambda *arguments: subprocess.check_output([sys.executable, *arguments], **options)

    return python_with
