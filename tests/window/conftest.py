import gc
import threading
from importlib import import_module

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from srm_gui.study import analyse
from srm_gui.ui import application, workspace
from srm_gui.ui.dialogs import asking
from srm_gui.ui.window import Window
from tests.samples import mixed


class User:
    """Works the window with the mouse and the keyboard."""

    def __init__(self, qtbot, window, monkeypatch):
        self.qtbot, self.window, self.workspace, self.monkeypatch = qtbot, window, window.workspace, monkeypatch

    def wait(self):
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not self.workspace.runner.jobs, timeout=120_000)
        return self.workspace.result

    def click(self, widget):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # what has just appeared has no size yet
        assert widget.isVisible() and widget.isEnabled() and widget.height()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def type(self, field, text):
        field.selectAll()
        self.qtbot.keyClick(field, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(field, text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)

    def choose(self, chooser, value):
        chooser.showPopup()
        chooser.view().setCurrentIndex(chooser.model().index(list(chooser.choices).index(value), 0))
        self.qtbot.keyClick(chooser.view(), Qt.Key.Key_Return)

    def menu(self, name, file=None):
        """`file` is what the user then picks in the file dialog."""
        with self.monkeypatch.context() as patch:
            for question in ("file_to_open", "file_to_save"):
                patch.setattr(asking, question, lambda *_: file)
            self.window.menus[name].trigger()

    def open(self, path):
        self.menu("Open", path)
        return self.wait()

    def dialog(self, kind=QMessageBox):
        self.qtbot.waitUntil(lambda: isinstance(QApplication.activeModalWidget(), kind), timeout=60_000)
        return QApplication.activeModalWidget()

    def answer(self, label):
        box = self.dialog()
        text = box.text()
        self.click(next(button for button in box.buttons() if button.text() == f"&{label}"))
        return text


@pytest.fixture(scope="session")
def prepared(qapp):
    application.prepare(qapp)
    yield
    gc.enable()


@pytest.fixture
def start(qtbot, prepared, tmp_path, monkeypatch):
    """Starts the program on a clean profile, and fails the test if it leaves a thread behind."""
    monkeypatch.setenv("SRM_GUI_HOME", str(tmp_path / "profile"))
    monkeypatch.setattr(workspace, "QUICK", 60)  # on a busy machine every analysis would count as slow
    entrants = import_module("srm_gui.study.contest.entrants")
    monkeypatch.setattr(entrants, "TABLE", ("polynomial", "ridge"))  # enough for a contest, and quick
    windows, jobs = [], set(threading.enumerate())

    def start(file=None):
        windows.append(window := Window())
        window.resize(1366, 730)
        window.docks.reset()
        window.show()
        window.begin(file)
        return User(qtbot, window, monkeypatch)

    yield start
    while modal := QApplication.activeModalWidget():
        modal.reject()
    for window in windows:
        window.close_now()
        qtbot.waitUntil(window.isHidden)
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    qtbot.waitUntil(lambda: not [t for t in set(threading.enumerate()) - jobs if t.name == "job"], timeout=30_000)


@pytest.fixture
def table_file(tmp_path):
    mixed().to_csv(tmp_path / "data.csv", index=False)
    return tmp_path / "data.csv"


@pytest.fixture
def user(start, table_file):
    user = start(table_file)
    user.wait()
    return user


@pytest.fixture
def gate(monkeypatch):
    """Holds every fit at its start, as a long one would be, until the gate is set."""
    opened, fit = threading.Event(), analyse.fit_all

    def held(source, settings, progress, publish):
        while not opened.wait(0.01):
            progress("Held", 0.5)
        return fit(source, settings, progress, publish)

    monkeypatch.setattr(analyse, "fit_all", held)
    return opened
