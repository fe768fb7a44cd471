"""The model at one position, and its residuals."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from srm_gui.report import sheets
from srm_gui.report.content import Figure, Sheet
from srm_gui.report.plots import model, risks
from srm_gui.study.result import Result
from srm_gui.ui.dialogs import predictions
from srm_gui.ui.pages.page import NO_RESULT, Page, PositionChooser
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.runner import Job
from srm_gui.ui.widgets.basics import Chooser, Label, button, column, row
from srm_gui.ui.widgets.grid import SheetGrid

EFFECTS_AT_ONCE = 6


def views(result: Result, k: int) -> dict[str, Callable[[], Figure | None]]:
    found: dict[str, Callable[[], Figure | None]] = {"Shape": partial(model.model, result, k)}
    count = len(result.fit.models.encoding.inputs)
    for first in range(0, count, EFFECTS_AT_ONCE):
        which = f" {first + 1} to {min(first + EFFECTS_AT_ONCE, count)}" * (count > EFFECTS_AT_ONCE)
        found[f"Effects of inputs{which}"] = partial(model.effects, result, k, first, EFFECTS_AT_ONCE)
    if result.conclusions.norm is not None:
        found["Coefficient path"] = partial(risks.coefficient_path, result)
    return found


class ModelPage(Page):
    title = "Model"

    def build(self) -> None:
        self.plot, self.position = Plot(self.services, "The model"), PositionChooser(self.services)
        self.view = Chooser("What to plot", self.update_page)
        self.formula, self.note = SheetGrid("Formula", self.services.exporter.sheet), Label(muted=True)
        self._formula_of: object = None
        predict = button(
            "Predict…", partial(predictions.predict, self, self.services), "Apply this model to a new table."
        )
        halves = QSplitter(Qt.Orientation.Vertical)
        halves.addWidget(self.plot)
        halves.addWidget(column(self.note, self.formula, stretch=1))
        halves.setSizes([700, 270])
        column(row(self.position, self.view, predict), halves, into=self, margin=6, stretch=1)

    def refresh(self) -> None:
        result, k = self.workspace.result, self.workspace.shown
        self.position.refresh()
        known = views(result, k) if result else {}
        self.view.offer({name: name for name in known})
        self.plot.present((result and result.fit, k, self.view.value), known.get(self.view.value), NO_RESULT)
        if result and self._formula_of != (result.fit, k):
            self._formula_of = result.fit, k
            job = Job(lambda _: sheets.coefficients(result, k), self._show_formula, self.note.say, quiet=True)
            self.workspace.runner.start(self, job)

    def _show_formula(self, sheet: Sheet) -> None:
        self.formula.show_sheet(sheet)
        self.note.say(sheet.note)


class ResidualsPage(Page):
    title = "Residuals"

    def build(self) -> None:
        self.plot, self.position = Plot(self.services, "Residuals"), PositionChooser(self.services)
        column(self.position, self.plot, into=self, margin=6, stretch=1)

    def refresh(self) -> None:
        result, k = self.workspace.result, self.workspace.shown
        self.position.refresh()
        self.plot.present(
            (result and result.fit, k), partial(model.residuals, result, k) if result else None, NO_RESULT
        )
