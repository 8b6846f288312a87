import shutil

import pytest

from headtohead.report.site import write_site
from headtohead.settings.project import Project
from projects import publish_directly
from report_leagues import SETTINGS, write_leagues


@pytest.fixture(scope="session")
def reported(tmp_path_factory):
    """A project of simulated leagues, published and with its site written. Not to be changed."""
    folder = tmp_path_factory.mktemp("reported")
    (folder / "headtohead.toml").write_text(SETTINGS, "utf-8")
    write_leagues(folder)
    project = Project.at(folder)
    publish_directly(project)
    write_site(project.published, project.report)
    return project


@pytest.fixture
def own_project(reported, tmp_path):
    return Project.at(shutil.copytree(reported.folder, tmp_path / "project"))
