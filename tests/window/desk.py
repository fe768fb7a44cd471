"""A workspace and its files, without the panels and pages that would only slow these tests."""

import threading

import pytest
from PySide6.QtWidgets import QApplication, QWidget

from srm_gui.files import projects
from srm_gui.files.reading import read
from srm_gui.study.analyse import analyse
from srm_gui.study.data.table import ReadOptions
from srm_gui.study.project import Project
from srm_gui.study.setup.settings import Settings
from srm_gui.ui import workspace
from srm_gui.ui.exporting import Exporter
from srm_gui.ui.opening import Opener
from tests.window.conftest import User

QUICK_SETTINGS = Settings(target="p<n", family="polynomial", sizes=(1, 2, 3), folds=3)


@pytest.fixture
def project_file(table_file):
    table = read(table_file, ReadOptions()).table
    path = table_file.with_name("work.srm")
    projects.save(Project(table, QUICK_SETTINGS, analyse(table, QUICK_SETTINGS)), path)
    return path


@pytest.fixture
def desk(qtbot, prepared, tmp_path, monkeypatch):
    """Gives a user with a workspace, an opener and an exporter, who has opened `file`."""
    monkeypatch.setenv("SRM_GUI_HOME", str(tmp_path / "profile"))
    monkeypatch.setattr(workspace, "QUICK", 60)
    users = []

    def desk(file=None):
        window = QWidget()
        window.workspace = workspace.Workspace(window)
        users.append(user := User(qtbot, window, monkeypatch))
        user.opener, user.exporter = Opener(window, user.workspace), Exporter(window, user.workspace, str)
        window.show()
        if file:
            user.opener.open(file)
            user.wait()
        return user

    yield desk
    while modal := QApplication.activeModalWidget():
        modal.reject()
    for user in users:
        user.workspace.runner.close()
        user.opener.recovery.close()
        user.window.close()
        user.window.deleteLater()
    qtbot.waitUntil(lambda: all(thread.name != "job" for thread in threading.enumerate()), timeout=30_000)
