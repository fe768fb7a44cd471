"""The verdict, then the theorems, then the tables."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from srm_gui.report import sheets
from srm_gui.report.content import Sheet
from srm_gui.report.verdict import verdict
from srm_gui.study.extension import extended_sizes
from srm_gui.study.result import Result
from srm_gui.ui.services import Services
from srm_gui.ui.widgets.basics import Chooser, Label, Message, button, column, row
from srm_gui.ui.widgets.grid import SheetGrid

CENTRES = {"cv": "around CV's choice", "srm": "around SRM's choice", "shown": "around the position in view"}


class ResultsPanel(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self.workspace = workspace = services.workspace
        self.headline, self.certainty, self.cost = Label(scale=1.55, bold=True), Label(), Label()
        self.headline.setForegroundRole(QPalette.ColorRole.Link)
        self.edge, self.cautions = Message(), Message()
        self.extend_button = button("Extend the structure", self.extend)
        self.theorems = [(Label(bold=True), Label()) for _ in range(2)]
        for name, _ in self.theorems:
            name.setFixedWidth(name.fontMetrics().horizontalAdvance("Theorem 1: >99% "))
            name.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.difference, self.notes = Label(muted=True), Label(muted=True)
        self.centre = Chooser("Centre of the neighbourhoods", workspace.centre_on)
        rows = {"neighbourhoods": 4, "positions": 14, "rules": 9, "constants": 14}
        self.grids = {
            name: SheetGrid(name.capitalize(), services.exporter.sheet, most) for name, most in rows.items()
        }
        self.remarks = {name: Label(muted=True) for name in ("neighbourhoods", "rules", "constants")}
        self.grids["neighbourhoods"].row_chosen.connect(lambda delta: workspace.configure(delta=delta))
        self.grids["positions"].row_chosen.connect(lambda at: workspace.show_position(at + 1))
        self.grids["rules"].row_chosen.connect(self._show_rule)

        grids, remarks = self.grids, self.remarks
        self.body = column(
            *(self.headline, self.certainty, self.cost, self.edge, self.extend_button, self.cautions),
            *(row(name, text, stretch=1) for name, text in self.theorems),
            self.difference,
            *(
                row(Label("Neighbourhoods", bold=True), self.centre, stretch=1),
                grids["neighbourhoods"],
                remarks["neighbourhoods"],
            ),
            *(Label("Positions", bold=True), grids["positions"]),
            *(Label("Rules", bold=True), grids["rules"], remarks["rules"]),
            *(Label("Bounds and deviations", bold=True), grids["constants"], remarks["constants"]),
            *(Label("Notes", bold=True), self.notes),
        )
        self.body.hide()
        column(self.body, None, into=self, margin=8)
        self._result: Result | None = None
        self._view: object = None
        workspace.changed.connect(self.refresh)

    def extend(self) -> None:
        if (
            (result := self.workspace.result)
            and self.workspace.project.current
            and (sizes := extended_sizes(result))
        ):
            self.workspace.configure(family=result.fit.settings.family, sizes=sizes, capacities=None)

    def _show_rule(self, at: int) -> None:
        if self._result:
            self.workspace.show_position(list(self._result.selected.values())[at])

    def refresh(self, *_: object) -> None:
        result, k = self.workspace.result, self.workspace.shown
        self.extend_button.setEnabled(self.workspace.project.current)
        if result is None:
            return
        if result is not self._result:
            self._result = result
            self._describe(result)
        self.centre.select(centre := self.workspace.centre)
        if self._view != (result, centre, k):
            self._view = result, centre, k
            self._fill("neighbourhoods", sheets.neighbourhoods(result, centre, k if centre == "shown" else None))
            positions = self.grids["positions"]
            positions.show_sheet(
                positions.sheet or sheets.positions(result), None if k == result.recommended else k - 1
            )

    def _fill(self, name: str, sheet: Sheet) -> None:
        self.grids[name].show_sheet(sheet)
        if name in self.remarks:
            self.remarks[name].say(sheet.note)

    def _describe(self, result: Result) -> None:
        said, fit = verdict(result), result.fit
        self.headline.say(said.headline)
        self.certainty.say(said.certainty)
        self.cost.say(said.cost)
        self.edge.note(said.edge)
        self.extend_button.setVisible(bool(said.edge))
        self.cautions.caution("\n".join(fit.data_notes[-3:]))
        for (name, text), line in zip(self.theorems, [*said.theorems, None, None], strict=False):
            name.say(f"{line[0]}: {line[1]}" if line else "")
            text.say(line[2] if line else "")
        self.difference.say(said.difference)
        self.centre.offer(CENTRES if result.conclusions.one else {"srm": CENTRES["srm"]})
        for key, make in (
            ("positions", sheets.positions),
            ("rules", sheets.rules),
            ("constants", sheets.constants),
        ):
            self._fill(key, make(result))
        self.notes.say("\n".join(f"• {note}" for note in result.notes) or "None.")
        self.body.show()
