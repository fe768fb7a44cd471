"""What the pages have in common."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.services import Services

NO_RESULT = "There is no result yet."


class Page(QWidget):
    """Built when it is first seen, and kept up to date only while it is."""

    finished = Signal()  # it has handed over to the analysis, which the user will want to see
    title: str
    keys: str  # that turn to it
    has_footer = True  # whether it is about the model in view, or about rows
    plot: Plot  # the one that Export and Copy act on

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services, self.workspace = services, services.workspace
        self.built = False
        self.workspace.changed.connect(self.update_page)

    def label(self) -> str:
        """What its tab says. Empty where the data do not call for the page."""
        return self.title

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
