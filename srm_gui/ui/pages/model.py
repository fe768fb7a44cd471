"""The model in view: its shape and its formula."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QSplitter

from srm_gui.report.content import Sheet
from srm_gui.study.result import Result
from srm_gui.ui.latest import Latest
from srm_gui.ui.pages.page import NO_RESULT, Page
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.widgets.basics import Chooser, Label, button, column, row
from srm_gui.ui.widgets.sheets import SheetGrid
lazy from srm_gui.report import model_sheets
lazy from srm_gui.report.plots import model, structure
lazy from srm_gui.report.spreadsheet_formula import spreadsheet_formula

VIEWS = {"model": "The model and its data", "path": "Coefficient path"}
COPY = "A formula with every digit, for row 2 of a sheet whose columns stand as in this table."


def _formula(result: Result, k: int) -> tuple[Sheet, str | None]:
    return model_sheets.coefficients(result, k), spreadsheet_formula(result, k)


class ModelPage(Page):
    title, keys = "Model", "Ctrl+2"

    def build(self) -> None:
        self.plot, self.view = Plot(self.services, "The model"), Chooser("What to plot", self.update_page, VIEWS)
        self.formula, self.note = SheetGrid("Formula", self.services.exporter.sheet), Label(muted=True)
        self.copy_button = button("Copy for a spreadsheet", self.copy_formula, COPY)
        self.for_spreadsheet: str | None = None
        self.latest = Latest(self.workspace.runner, self._show_formula, self.note.say)
        self.halves = QSplitter(Qt.Orientation.Vertical)
        self.halves.addWidget(self.plot)
        self.halves.addWidget(self.formula)
        self.halves.setSizes([720, 230])
        self.views = row(self.view, None)
        column(
            self.views, self.halves, row(self.note, self.copy_button, stretch=0), into=self, margin=6, stretch=1
        )

    def refresh(self) -> None:
        result, k = self.workspace.result, self.workspace.shown
        if result is None:
            self.plot.present(None, None, NO_RESULT)
            return
        self.views.setVisible(has_path := result.conclusions.norm is not None)
        if has_path and self.view.value == "path":
            self.plot.present(result, partial(structure.coefficient_path, result))
        else:
            self.plot.present((result.fit, k, result.settings.threshold), partial(model.model, result, k))
        self.latest.ask((result.fit, k), partial(_formula, result, k))

    def _show_formula(self, found: tuple[Sheet, str | None]) -> None:
        sheet, self.for_spreadsheet = found
        self.formula.show_sheet(sheet)
        self.formula.setMaximumHeight(self.formula.height_for(len(sheet.rows)))
        self.formula.setVisible(bool(sheet.rows))
        self.note.say(sheet.note)
        self.copy_button.setVisible(self.for_spreadsheet is not None)

    def copy_formula(self) -> None:
        if self.for_spreadsheet:
            QApplication.clipboard().setText(self.for_spreadsheet)
            self.workspace.announced.emit("Copied the formula. Paste it into row 2, beside the table's columns.")
