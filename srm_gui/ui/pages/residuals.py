"""How the model errs on rows that it did not see: residuals, or for classes their curves and the threshold."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from srm_gui.report.content import Figure
from srm_gui.study.result import Result
from srm_gui.study.setup.settings import Settings
from srm_gui.ui.latest import Latest
from srm_gui.ui.pages.page import NO_RESULT, Page
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.widgets.basics import Chooser, column, named, row
from srm_gui.ui.widgets.form import Form
from srm_gui.ui.widgets.parts import TitledSheet
lazy from srm_gui.report import model_sheets
lazy from srm_gui.report.plots import errors

VIEWS = {"roc": "ROC and precision-recall", "residuals": "Confusion matrix", "probabilities": "Reliability"}
FIGURES = {"roc": errors.roc, "residuals": errors.residuals, "probabilities": errors.probabilities}
STEPS = 100  # of the slider
NO_CURVE = "The held-out rows are all of one class, so there is nothing to draw."


def _figure(view: str, result: Result, k: int, threshold: float) -> Figure | None:
    return FIGURES[view](replace(result, settings=replace(result.settings, threshold=threshold)), k)


class ResidualsPage(Page):
    title, keys = "Residuals", "Ctrl+4"

    @property
    def classes(self) -> int:
        return len(self.workspace.result.fit.models.target.levels) if self.workspace.result else 0

    def label(self) -> str:
        return "Classes" if self.classes else self.title

    def build(self) -> None:
        self.plot, self.view = (
            Plot(self.services, "The model's errors"),
            Chooser("What to plot", self.update_page, VIEWS),
        )
        self.form = Form(Settings, ["threshold"], self.workspace.configure)
        self.form.setFixedWidth(12 * self.fontMetrics().height())
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Threshold", self.form.declared["threshold"].help)
        self.slider.setRange(1, STEPS - 1)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._slide)
        self.sheet = TitledSheet(self.services.exporter.sheet, 7)
        self.latest = Latest(self.workspace.runner, self.sheet.show_sheet)
        self.threshold = column(row(self.form, self.slider, stretch=1), self.sheet)
        self.views = row(self.view, None)
        column(self.views, self.plot, self.threshold, into=self, margin=6, stretch=1)

    def _slide(self) -> None:
        """While it is dragged the page follows it. The project takes it once it is let go, as one step to undo."""
        if not self.slider.isSliderDown():
            self.workspace.configure(threshold=self.slider.value() / STEPS)
        self.refresh()

    def refresh(self) -> None:
        result, k, settings = self.workspace.result, self.workspace.shown, self.workspace.settings
        self.views.setVisible(self.classes > 0)
        self.threshold.setVisible(self.classes == 2)
        if result is None:
            self.plot.present(None, None, NO_RESULT)
            return
        if self.slider.isSliderDown():
            settings = replace(settings, threshold=self.slider.value() / STEPS)
        else:
            self.slider.blockSignals(True)
            self.slider.setValue(round(settings.threshold * STEPS))
            self.slider.blockSignals(False)
        self.form.show_values(settings)
        view, basis = self.view.value if self.classes else "residuals", (result.fit, k, settings.threshold)
        self.plot.present((*basis, view), partial(_figure, view, result, k, settings.threshold), NO_CURVE)
        tabulate = partial(model_sheets.at_threshold, result, k, settings.threshold)
        self.latest.ask(basis, tabulate if self.classes == 2 else None)
