"""Predictions for new rows, and the amounts in unknowns: typed, pasted or from a file."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QSplitter

from srm_gui.report.content import Figure, Sheet
from srm_gui.study.data.table import ReadOptions, Table
from srm_gui.study.laboratory.jobs import STANDARDS
from srm_gui.study.laboratory.unknowns import unknowns_among_standards
from srm_gui.study.result import Result
from srm_gui.ui.dialogs import asking
from srm_gui.ui.latest import Latest
from srm_gui.ui.opening import TABLES
from srm_gui.ui.pages.page import Page
from srm_gui.ui.pages.plot import Plot
from srm_gui.ui.panels.typed import TypingCard
from srm_gui.ui.runner import Job
from srm_gui.ui.widgets.basics import Chooser, Label, Line, Message, button, column, row
from srm_gui.ui.widgets.grid import DataGrid
from srm_gui.ui.widgets.parts import TitledSheet
lazy from srm_gui.files.new_rows import choices_for
lazy from srm_gui.report import laboratory, predictions
lazy from srm_gui.report.laboratory.amounts import amounts_sheet

HINTS = {
    False: "Open a table of new rows, or paste its cells. If it holds the target too, the predictions are scored.",
    True: "Type signals above, open a table of them, or paste its cells. Rows of one sample are replicates.",
}


@dataclass(frozen=True)
class Predicted:
    table: Table  # as it is saved
    sheet: Sheet | None  # the scores of predictions, or the amounts in unknowns
    figure: Figure | None
    inverse: bool = False


def _predict(result: Result, k: int, given: Table | None) -> Predicted | None:
    if given is None:
        return None
    table = predictions.predictions(result, k, given)
    return Predicted(table, predictions.scores(result, k, given), predictions.plot(result, k, given))


def _solve(result: Result, k: int, given: Table | None) -> Predicted | None:
    if (signals := given or unknowns_among_standards(result.fit)) is None:
        return None
    table, figures = laboratory.unknowns(result, k, signals), laboratory.figures(result, k, signals, inverse=True)
    curve = figures["curve"]() if "curve" in figures else None
    if curve:  # there is no room here for the strip under it
        curve = replace(curve, panels=curve.panels[:1])
    return Predicted(table, amounts_sheet(result.fit, table), curve, inverse=True)


def _for_reading(table: Table) -> tuple[Table, set[str]]:
    """With what the user came for in view, beside the row's name; and the names of those columns."""
    at = table.names.index("prediction")
    given = table.columns[:at]
    added = [
        replace(own, name=f"90% {own.name}") if own.name in ("low", "high") else own for own in table.columns[at:]
    ]
    first = len(given) if len(given) <= 3 else 1
    return Table(table.name, (*given[:first], *added, *given[first:])), {own.name for own in added}


class PredictPage(Page):
    title, keys = "Predict", "Ctrl+6"

    def label(self) -> str:
        return "Unknowns" if self._reads_back else self.title

    @property
    def _reads_back(self) -> bool:
        result = self.workspace.result
        return result is not None and laboratory.title(result) in STANDARDS

    def build(self) -> None:
        self.direction, self.card = Chooser("What to work out", self._turn), TypingCard(self.workspace)
        self.heading, self.hint, self.message = Line(bold=True), Label(muted=True), Message()
        self.grid, self.plot = DataGrid("Predictions"), Plot(self.services, "The predictions, drawn")
        self.sheet = TitledSheet(self.services.exporter.sheet, 6)
        self.grid.offer("&Save this table…", self.save)
        self.predicted: Predicted | None = None
        self.latest = Latest(self.workspace.runner, self._show, self._complain)
        self._wanted: tuple[object, bool] | None = None  # the user's direction, and the data it was chosen for
        self.open_button = button("Open a table…", self.choose_table, "A file of new rows, or of signals.")
        self.save_button = button("Save…", self.save, "Write the list, with every digit.")
        self.clear_button = button("Clear", partial(self.workspace.edit, new_rows=None), "Empty the list.")
        self.halves = QSplitter(Qt.Orientation.Vertical)
        self.halves.addWidget(self.grid)
        self.under = column(self.sheet, self.plot, stretch=1)
        self.halves.addWidget(self.under)
        self.halves.setSizes([300, 600])
        top = row(
            row(self.direction, self.heading), self.open_button, self.save_button, self.clear_button, stretch=0
        )
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.rest = column(self.halves, self.hint)
        column(top, self.card, self.message, self.rest, into=self, margin=6, stretch=3)

    @property
    def inverse(self) -> bool:
        project, result = self.workspace.project, self.workspace.result
        if result is None or not laboratory.takes_unknowns(result):
            return False
        if self._wanted and self._wanted[0] is project.source:
            return self._wanted[1]
        return project.inverse if project.new_rows else self._reads_back

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.inverse and not event.spontaneous():  # the user has come to type signals
            QTimer.singleShot(0, self, self.card.values.start_typing)

    def _turn(self, inverse: bool) -> None:
        self._wanted = self.workspace.project.source, inverse
        self.refresh()

    def refresh(self) -> None:
        project, result, k, inverse = (
            self.workspace.project,
            self.workspace.result,
            self.workspace.shown,
            self.inverse,
        )
        self.open_button.setEnabled(result is not None)
        self.card.setVisible(result is not None)
        if result is None:
            self.latest.ask(None, None)
            return
        target, first = result.fit.models.target.name, result.fit.models.encoding.inputs[0].name
        either = laboratory.takes_unknowns(result)
        self.direction.offer({True: f"Unknowns: {first} from {target}", False: f"Predict {target} from {first}"})
        self.direction.select(inverse)
        self.direction.setVisible(either)
        self.heading.say(f"Predict {target}")
        self.heading.setVisible(not either)
        self.card.ask(result, inverse=inverse)
        given = project.new_rows if project.inverse == inverse else None
        self.clear_button.setEnabled(given is not None)
        self.latest.ask((result, k, given, inverse), partial(_solve if inverse else _predict, result, k, given))
        self.plot.redraw()

    def _show(self, found: Predicted | None) -> None:
        self.predicted = found
        self.hint.say("" if found else HINTS[self.inverse])
        self.message.note(" ".join(found.table.notes) if found else "")
        self.halves.setVisible(found is not None)
        self.save_button.setEnabled(found is not None)
        self.plot.show_made(found.figure if found else None)
        if found:
            self.grid.setVisible(not found.inverse)
            if not found.inverse:
                table, added = _for_reading(found.table)
                self.grid.show_table(table, computed=added)
            self.sheet.show_sheet(found.sheet)
            self.plot.setVisible(found.figure is not None)
            self.under.setVisible(bool(found.figure or found.sheet))

    def _complain(self, cause: str) -> None:
        self._show(None)
        self.message.problem(cause)

    def choose_table(self) -> None:
        title = "Open the signals of unknowns" if self.inverse else "Predict for a table"
        if path := asking.file_to_open(self, title, f"Tables ({TABLES})"):
            self.read(path)

    def paste(self) -> None:
        if text := QApplication.clipboard().text().strip("\r\n"):
            self.read(text)

    def read(self, source: Path | str) -> None:
        workspace, result, inverse = self.workspace, self.workspace.result, self.inverse

        def take(table: Table, _: ReadOptions) -> None:
            workspace.edit(new_rows=table, inverse=inverse)

        read = partial(self.services.opener.importer.read, source, then=take)
        if result is not None:
            choose = partial(choices_for, result, source, ReadOptions(), inverse=inverse)
            workspace.runner.start("predict", Job(choose, read, self.message.problem))

    def save(self) -> None:
        if self.predicted:
            self.services.exporter.table(self.predicted.table, "unknowns" if self.inverse else "predictions")
