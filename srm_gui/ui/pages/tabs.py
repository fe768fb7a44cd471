"""All the pages, as tabs."""

from PySide6.QtWidgets import QTabWidget

from srm_gui.ui.pages.effects import EffectsPage
from srm_gui.ui.pages.experiment import ExperimentPage
from srm_gui.ui.pages.families import FamiliesPage
from srm_gui.ui.pages.laboratory import LaboratoryPage
from srm_gui.ui.pages.model import ModelPage
from srm_gui.ui.pages.page import Page
from srm_gui.ui.pages.planner import PlannerPage
from srm_gui.ui.pages.predict import PredictPage
from srm_gui.ui.pages.residuals import ResidualsPage
from srm_gui.ui.pages.risks import RisksPage
from srm_gui.ui.pages.table import TablePage
from srm_gui.ui.services import Services

PAGES = (
    *(RisksPage, LaboratoryPage, ModelPage, FamiliesPage, ResidualsPage, EffectsPage, PredictPage, TablePage),
    *(ExperimentPage, PlannerPage),
)


class Tabs(QTabWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.setAccessibleName("Pages")
        self.pages: list[Page] = [kind(services) for kind in PAGES]
        for page in self.pages:
            self.addTab(page, page.title)
            page.finished.connect(lambda: self.turn_to(RisksPage))
        services.workspace.opened.connect(lambda: self.setCurrentIndex(0))
        services.workspace.changed.connect(self._relabel)
        self._relabel()

    @property
    def page(self) -> Page:
        return self.pages[self.currentIndex()]

    def turn_to[P: Page](self, kind: type[P]) -> P:
        page = next(page for page in self.pages if isinstance(page, kind))
        self.setCurrentWidget(page)
        self.setFocus()
        return page

    def _relabel(self) -> None:
        for at, page in enumerate(self.pages):
            label = page.label()
            if self.isTabVisible(at) != bool(label):
                if not label and page is self.page:
                    self.setCurrentIndex(0)
                self.setTabVisible(at, bool(label))
            if label and label != self.tabText(at):
                self.setTabText(at, label)
