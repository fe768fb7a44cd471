"""The main window. It only assembles the parts."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from srm_gui.ui import appearance, profile
from srm_gui.ui.actions import Commands
from srm_gui.ui.docks import Docks
from srm_gui.ui.exporting import Exporter
from srm_gui.ui.menus import Menus
from srm_gui.ui.opening import Opener
from srm_gui.ui.pages.page import Page
from srm_gui.ui.pages.risks import RisksPage
from srm_gui.ui.pages.tabs import Tabs
from srm_gui.ui.panels.data import DataPanel
from srm_gui.ui.panels.footer import Footer
from srm_gui.ui.panels.notices import Notices
from srm_gui.ui.panels.parameters import ParametersPanel
from srm_gui.ui.panels.results import ResultsPanel
from srm_gui.ui.panels.welcome import Welcome
from srm_gui.ui.services import Services
from srm_gui.ui.status import Banner, StatusBar
from srm_gui.ui.widgets.basics import column
from srm_gui.ui.widgets.fields import TextField
from srm_gui.ui.workspace import Workspace

LAYOUT = 2  # a layout that was remembered under another number has other docks


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        preferences = profile.preferences()
        appearance.apply(str(preferences.value("theme", "system")), self)
        self.workspace = workspace = Workspace(self)
        opener = Opener(self, workspace)
        self.services = services = Services(workspace, opener, Exporter(self, workspace, lambda: opener.stem))
        self._may_close = False

        self.data, self.parameters = DataPanel(workspace), ParametersPanel(workspace)
        self.results, self.footer = ResultsPanel(workspace), Footer(workspace)
        settings = column(self.data, self.parameters, None, spacing=0)
        settings.setContentsMargins(10, 0, 10, 8)
        self.docks = Docks(self, {"Settings": settings, "Results": self.results})
        self.banner, self.notices, self.tabs = Banner(services), Notices(workspace), Tabs(services)
        self.banner.setContentsMargins(6, 6, 6, 0)
        self.turn_to, self.pages = self.tabs.turn_to, self.tabs.pages
        self.commands = Commands(self, services, self.tabs, self.docks, self.footer)
        self.menus = Menus(self, self.commands)
        self.welcome = Welcome(workspace, self.menus.examples)
        parts = self.banner, self.notices, self.welcome, self.tabs, self.footer
        self.setCentralWidget(column(*parts, spacing=0, stretch=parts.index(self.tabs)))
        self.status = StatusBar(workspace)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)

        self.welcome.open_wanted.connect(opener.choose)
        self.data.open_wanted.connect(opener.choose)
        self.data.import_options_wanted.connect(self.menus["Import options"].trigger)
        self.results.renewed.connect(lambda: self.docks.scroll_to_top("Results"))
        self.results.save_wanted.connect(services.exporter.sheet)
        self.results.columns_wanted.connect(lambda: self.turn_to(RisksPage).show_view("positions"))
        self.tabs.currentChanged.connect(self._refresh)
        workspace.changed.connect(self._refresh)

        self.resize(QSize(1440, 880).boundedTo(self.screen().availableSize() - QSize(4, 36)))
        self.docks.reset()
        self.restoreGeometry(QByteArray(preferences.value("geometry", QByteArray())))  # type: ignore[call-overload]
        self.restoreState(QByteArray(preferences.value("layout", QByteArray())), LAYOUT)  # type: ignore[call-overload]
        self._refresh()
        self.tabs.setFocus()

    @property
    def page(self) -> Page:
        return self.tabs.page

    def begin(self, file: Path | None = None) -> None:
        """Once the window has been painted: the user's file, else the example, and any work to recover."""

        def go() -> None:
            if file:
                self.welcome.hide()
                self.services.opener.open(file)
                self.banner.refresh()
            else:
                self.workspace.run()
            self.services.opener.offer_recovery()

        QTimer.singleShot(0, self, go)

    def _refresh(self) -> None:
        workspace = self.workspace
        name = workspace.path.name if workspace.path else workspace.project.source.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – srm-gui")
        self.setWindowModified(workspace.unsaved)
        self.footer.setVisible(self.page.has_footer)
        self.data.options_button.setEnabled(self.menus["Import options"].isEnabled())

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
        preferences.setValue("layout", self.saveState(LAYOUT))
        self.workspace.runner.close()
        self.services.opener.recovery.close()

    def close_now(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)
