"""A user who does anything at any moment. pytest-qt fails the test on any uncaught exception."""

import os
import random
from functools import cache

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QSlider,
    QTabBar,
    QWidget,
)

from srm_gui.report.drawing.axes import placed
from srm_gui.report.verdict import verdict
from srm_gui.study.setup.settings import Settings
from srm_gui.ui.dialogs import asking
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.status import PATIENCE
from tests.samples import mixed

ACTIONS = 2_000
TEXTS = [
    "",
    "0",
    "1",
    "2",
    "3",
    "5",
    "12",
    "40",
    "0,5",
    "0.01",
    "1e-300",
    "1e99",
    "-1",
    "1:4",
    "0:9:3",
    "-1:1",
    "<b>",
    "none",
]
CONTROLS = (QAbstractButton, QAbstractItemView, QComboBox, QGraphicsView, QLineEdit, QSlider, QTabBar)
CHOICES = ("use", "use_family", "exclude", "threshold", "weights", "loss", "transform", "gaps", "intercept")
KEYS = [Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Space, Qt.Key.Key_Return]


def some_point(plot, rng):
    """Where one of the rows is drawn."""
    drawn = [
        (frame, own) for frame in plot.shown for own in frame.panel.series if own.rows is not None and len(own.x)
    ]
    if not drawn:
        return None
    frame, series = rng.choice(drawn)
    at = rng.randrange(len(series.x))
    place = placed(series.x, frame.panel.x)[at], placed(series.y, frame.panel.y)[at]
    spot = frame.view.mapViewToScene(QPointF(*place))
    return spot.toPoint() if frame.view.sceneBoundingRect().contains(spot) else None


@cache
def headline(result):
    return verdict(result).headline


def act(user, rng):
    window, qtbot = user.window, user.qtbot
    top = QApplication.activeModalWidget() or window
    if top is not window and rng.random() < 0.1:
        return top.reject()
    if top is window and rng.random() < 0.25:
        return window.menus[rng.choice([name for name in window.menus.actions if name != "Quit"])].trigger()
    controls = [
        widget
        for widget in top.findChildren(QWidget)
        if isinstance(widget, CONTROLS) and widget.isVisible() and widget.isEnabled() and widget.window() is top
    ]
    widget = rng.choice([c for c in controls if not c.objectName().startswith("qt_dock")])
    if isinstance(widget, QLineEdit):
        return user.type(widget, rng.choice(TEXTS))
    if isinstance(widget, QComboBox):
        return widget.count() and user.choose(widget, rng.choice(list(widget.choices)))
    if isinstance(widget, QAbstractButton):
        menu = widget.menu() if hasattr(widget, "menu") else None
        if not isinstance(menu, QMenu):
            return widget.click()
        menu.aboutToShow.emit()
        return menu.actions() and rng.choice(menu.actions()).trigger()
    if isinstance(widget, QSlider):
        return widget.setValue(rng.randint(widget.minimum(), widget.maximum()))
    if isinstance(widget, Plot) and (spot := some_point(widget, rng)) and rng.random() < 0.6:
        return qtbot.mouseClick(widget.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    if rng.random() < 0.3:
        return qtbot.keyClick(widget, rng.choice(KEYS))
    target = widget if isinstance(widget, QTabBar) else widget.viewport()
    spot = QPoint(rng.randrange(max(target.width(), 1)), rng.randrange(max(target.height(), 1)))
    return qtbot.mouseClick(target, Qt.MouseButton.LeftButton, pos=spot)


def test_random_actions(user, table_file, tmp_path, monkeypatch, qtbot):
    rng = random.Random(int(os.environ.get("RANDOM_USE_SEED", 0)))
    mixed(30, 1).iloc[:, [0, 2]].to_csv(tmp_path / "small.csv", index=False, sep=";")
    (tmp_path / "empty.csv").touch()
    files = [table_file, tmp_path / "small.csv", tmp_path / "empty.csv", tmp_path / "out.srm", None]
    monkeypatch.setattr(asking, "file_to_open", lambda *_: rng.choice(files))
    monkeypatch.setattr(
        asking, "file_to_save", lambda *given: rng.choice([None, tmp_path / f"out{rng.choice(list(given[3]))}"])
    )
    window, workspace, seen, tried = user.window, user.workspace, set(), set()

    for _ in range(ACTIONS):
        act(user, rng)
        qtbot.wait(rng.choice([1, 1, 1, 15]))
        if rng.random() < 0.1:  # or experiments would take all the time
            workspace.runner.cancel("task")
        result, job = workspace.result, workspace.runner.jobs.get("analysis")
        answers = result.settings == workspace.settings and result.fit.source == workspace.project.source
        assert answers or window.banner.isVisible() or (job and job.seconds < PATIENCE + 2)
        described = window.results.result
        assert described is result or window.results.described in workspace.runner.jobs
        assert window.results.card.headline.words == headline(described)
        assert window.page.label()
        seen.add(result.fit.family.name)
        tried |= {name for name in CHOICES if getattr(workspace.settings, name) != getattr(Settings(), name)}
        tried |= {"new_rows"} if workspace.project.new_rows else set()

    for dialog in window.findChildren(QDialog):
        dialog.reject()
    assert len(seen) > 3 and len(tried) > 3, tried
