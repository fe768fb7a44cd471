"""The main window. It only assembles the parts."""

from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget, QWidget

from srm_gui.ui import appearance, profile
from srm_gui.ui.actions import Menus
from srm_gui.ui.dialogs.manual import Manual
from srm_gui.ui.exporting import Exporter
from srm_gui.ui.opening import Opener
from srm_gui.ui.pages.compare import ComparePage
from srm_gui.ui.pages.experiment import ExperimentPage
from srm_gui.ui.pages.model import ModelPage, ResidualsPage
from srm_gui.ui.pages.page import Page
from srm_gui.ui.pages.planner import PlannerPage
from srm_gui.ui.pages.risks import RisksPage
from srm_gui.ui.pages.table import TablePage
from srm_gui.ui.panels.data import DataPanel
from srm_gui.ui.panels.results import ResultsPanel
from srm_gui.ui.panels.settings import ParametersPanel, StructurePanel
from srm_gui.ui.services import Services
from srm_gui.ui.status import Banner, StatusBar
from srm_gui.ui.widgets.basics import column, named, scrolling
from srm_gui.ui.widgets.form import TextField
from srm_gui.ui.workspace import Workspace

PAGES = (RisksPage, ModelPage, ResidualsPage, TablePage, ComparePage, ExperimentPage, PlannerPage)
P = TypeVar("P", bound=Page)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        preferences = profile.preferences()
        appearance.apply(str(preferences.value("theme", "system")))
        self.workspace = workspace = Workspace(self)
        opener = Opener(self, workspace)
        self.services = services = Services(workspace, opener, Exporter(self, workspace, lambda: opener.stem))
        self.manual: Manual | None = None
        self._may_close = False

        self.data, self.structure = DataPanel(services), StructurePanel(services)
        self.parameters, self.results = ParametersPanel(services), ResultsPanel(services)
        panels = {
            "Data": self.data,
            "Structure": self.structure,
            "Parameters": self.parameters,
            "Results": self.results,
        }
        self.docks = {name: self._dock(name, panel) for name, panel in panels.items()}
        self.banner, self.tabs = Banner(services), named(QTabWidget(documentMode=True), "Pages")
        self.pages: list[Page] = [kind(services) for kind in PAGES]
        for page in self.pages:
            self.tabs.addTab(page, page.title)
            page.finished.connect(lambda: self.turn_to(RisksPage))
        self.setCentralWidget(column(self.banner, self.tabs, margin=2, stretch=1))
        self.status = StatusBar(workspace)
        self.setStatusBar(self.status)
        self.menus = Menus(self)
        self.setAcceptDrops(True)

        self.resize(QSize(1440, 880).boundedTo(self.screen().availableSize() - QSize(4, 36)))
        self.reset_layout()
        self.restoreGeometry(QByteArray(preferences.value("geometry", QByteArray())))  # type: ignore[call-overload]
        self.restoreState(QByteArray(preferences.value("layout", QByteArray())))  # type: ignore[call-overload]
        workspace.changed.connect(self._retitle)
        self._retitle()
        self.tabs.setFocus()

    def begin(self, file: Path | None = None) -> None:
        """Once the window has been painted: the user's file, else the example, and any work to recover."""

        def go() -> None:
            if file:
                self.services.opener.open(file)
                self.banner.refresh()
            else:
                self.workspace.run()
            self.services.opener.offer_recovery()

        QTimer.singleShot(0, self, go)

    def _dock(self, name: str, panel: QWidget) -> QDockWidget:
        dock = QDockWidget(name, self)
        dock.setObjectName(name)
        dock.setWidget(scrolling(panel))
        return dock

    def reset_layout(self) -> None:
        *left, results = self.docks.values()
        for dock in self.docks.values():
            dock.setFloating(False)
            side = (
                Qt.DockWidgetArea.RightDockWidgetArea if dock is results else Qt.DockWidgetArea.LeftDockWidgetArea
            )
            self.addDockWidget(side, dock)
            dock.setVisible(True)
        line = self.fontMetrics().height()
        widths = min(20 * line, self.width() // 4), min(36 * line, self.width() * 3 // 10)
        self.resizeDocks([left[0], results], list(widths), Qt.Orientation.Horizontal)
        self.resizeDocks(left, [48, 23, 29], Qt.Orientation.Vertical)

    @property
    def page(self) -> Page:
        return self.pages[self.tabs.currentIndex()]

    def turn_to(self, kind: type[P]) -> P:
        page = next(page for page in self.pages if isinstance(page, kind))
        self.tabs.setCurrentWidget(page)
        self.tabs.setFocus()
        return page

    def focus_dock(self, name: str) -> None:
        dock = self.docks[name]
        dock.show()
        dock.raise_()
        dock.activateWindow()
        reachable = (w for w in dock.widget().findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus)
        visible = [w for w in reachable if w.isVisible() and w.isEnabled()]
        if visible:
            min(visible, key=lambda w: (w.mapTo(dock, QPoint()).y(), w.mapTo(dock, QPoint()).x())).setFocus(
                Qt.FocusReason.ShortcutFocusReason
            )

    def set_theme(self, choice: str) -> None:
        profile.preferences().setValue("theme", choice)
        appearance.apply(choice)
        self.workspace.changed.emit()

    def show_manual(self) -> None:
        self.manual = self.manual or Manual(self)
        self.manual.show()
        self.manual.raise_()

    def _retitle(self) -> None:
        workspace = self.workspace
        name = workspace.path.name if workspace.path else workspace.project.source.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – srm-gui")
        self.setWindowModified(workspace.unsaved)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.services.opener.check_table()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dropped = event.mimeData()
        if dropped.urls()[0].isLocalFile() if dropped.hasUrls() else "\n" in dropped.text():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.services.opener.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if isinstance(field := self.focusWidget(), TextField):
            field.commit()
        if not self._may_close and (self.workspace.unsaved or self.workspace.runner.writing):
            event.ignore()
            self.workspace.runner.after_writing(lambda: self.services.opener.once_safe(self.close_now))
            return
        preferences = profile.preferences()
        preferences.setValue("geometry", self.saveGeometry())
        preferences.setValue("layout", self.saveState())
        self.workspace.runner.close()
        self.services.opener.recovery.close()

    def close_now(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)
