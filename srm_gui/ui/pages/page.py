"""What the pages have in common."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.services import Services
from srm_gui.ui.widgets.basics import Chooser

NO_RESULT = "There is no result yet."


class Page(QWidget):
    """Built when it is first seen, and kept up to date only while it is."""

    finished = Signal()  # it has handed over to the analysis, which the user will want to see
    title: str
    plot: Plot  # the one that Export and Copy act on

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.workspace = services, services.workspace
        self.built = False
        self.workspace.changed.connect(self.update_page)

    def build(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def update_page(self, *_: object) -> None:
        if self.built and self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.built:
            self.build()
            self.built = True
        self.refresh()


class PositionChooser(Chooser):
    def __init__(self, services: Services) -> None:
        super().__init__("Position in view", services.workspace.show_position)
        self.workspace = services.workspace
        self.setToolTip("The position whose model is shown. A click on the risk plot or its table chooses it too.")

    def refresh(self) -> None:
        result = self.workspace.result
        marks = {result.recommended: "  (recommended)"} if result else {}
        self.offer(
            {k: f"k = {k}: {result.phrase(k)}{marks.get(k, '')}" for k in result.positions} if result else {}
        )
        self.select(self.workspace.shown)
