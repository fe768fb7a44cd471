"""The verdict, then the theorems, then the tables."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from srm_gui.report.content import Sheet
from srm_gui.study.extension import extended_sizes
from srm_gui.study.result import Result
from srm_gui.ui import using
from srm_gui.ui.latest import Latest
from srm_gui.ui.panels.verdict import VerdictCard
from srm_gui.ui.widgets.basics import Chooser, Label, Line, column, link, row
from srm_gui.ui.widgets.facts import Facts
from srm_gui.ui.widgets.sheets import SheetGrid
from srm_gui.ui.workspace import Workspace
lazy from srm_gui.report import sheets, theorems
lazy from srm_gui.report.verdict import Verdict, verdict

CENTRES = {"cv": "CV's choice", "srm": "SRM's choice", "shown": "the model in view"}
MOST_ROWS = {"neighbourhoods": 4, "positions": 14, "rules": 9}


@dataclass(frozen=True)
class Described:
    result: Result
    verdict: Verdict
    positions: Sheet
    rules: Sheet
    extensible: bool


def _describe(result: Result) -> Described:
    said = verdict(result)
    extensible = bool(said.edge and extended_sizes(result))
    return Described(result, said, sheets.positions(result), sheets.rules(result), extensible)


def _heading(text: str, *beside: QWidget) -> QWidget:
    heading = row(Line(text, bold=True), *beside, stretch=0)
    heading.setContentsMargins(0, 6, 0, 0)
    return heading


class ResultsPanel(QWidget):
    save_wanted = Signal(Sheet)
    renewed = Signal()  # it speaks of another model, and should be read from its top
    columns_wanted = Signal()  # the table of positions is wider than the panel

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.card, self.theorems = workspace, VerdictCard(workspace), Facts()
        self.described = Latest(workspace.runner, self._show, self.card.provisional.problem)
        self.centre = Chooser("Centre of the neighbourhoods", workspace.centre_on)
        self.grids = {
            name: SheetGrid(name.capitalize(), self.save_wanted.emit, most, narrow=True)
            for name, most in MOST_ROWS.items()
        }
        self.remarks = {name: Label(muted=True) for name in ("neighbourhoods", "rules")}
        self.evidence, self.difference, self.notes = Label(), Label(muted=True), Label(muted=True)
        self.rule_button = link(
            "Use this rule", self._use_rule, "Report, and predict with, the selected rule's model."
        )
        self.grids["neighbourhoods"].row_chosen.connect(lambda delta: workspace.configure(delta=delta))
        self.grids["positions"].row_chosen.connect(lambda index: workspace.show_position(index + 1))
        self.grids["rules"].row_chosen.connect(self._show_rule)

        grids, remarks, around = self.grids, self.remarks, Label("Neighbourhoods of", bold=True)
        around.setWordWrap(False)
        self.theorems.setContentsMargins(11, 0, 0, 0)
        self.why = column(_heading("Why this model"), self.evidence)
        self.body = column(
            *(self.card, self.theorems, row(around, self.centre, stretch=1), grids["neighbourhoods"]),
            *(remarks["neighbourhoods"], self.difference, self.why),
            _heading(
                "Positions", link("All columns", self.columns_wanted.emit, "Show the whole table on a page.")
            ),
            grids["positions"],
            *(_heading("Rules", self.rule_button), grids["rules"], remarks["rules"]),
            *(_heading("Notes"), self.notes),
        )
        self.body.hide()
        column(self.body, None, into=self).setContentsMargins(8, 0, 8, 8)
        self.result: Result | None = None  # the one on screen
        self._view: object = None
        self._rule = ""  # the one selected in its table
        workspace.changed.connect(self.refresh)

    def _show_rule(self, at: int) -> None:
        if self.result:
            self._rule = list(self.result.selected)[at]
            self.workspace.show_position(self.result.selected[self._rule])
            self.refresh()

    def _use_rule(self) -> None:
        using.use(self.workspace, self._rule)

    def refresh(self) -> None:
        workspace, result, k = self.workspace, self.workspace.result, self.workspace.shown
        if result is None:
            return
        self.described.ask(result, lambda: _describe(result))
        self.card.refresh()
        chosen = result.selected.get(self._rule) == k != result.used
        self.rule_button.setEnabled(chosen and using.can_choose(workspace))
        if result is self.result and self._view != (result, centre := workspace.centre, k):
            self._view = result, centre, k
            centres = {
                rule: result.selected.get(rule, k) for rule in (CENTRES if result.conclusions.one else ["srm"])
            }
            self.centre.offer({rule: f"{CENTRES[rule]}: {result.phrase(own)}" for rule, own in centres.items()})
            self.centre.select(centre)
            self._fill("neighbourhoods", sheets.neighbourhoods(result, centre, k if centre == "shown" else None))
            self.grids["positions"].select_row(None if k == result.used else k - 1)

    def _fill(self, name: str, sheet: Sheet) -> None:
        self.grids[name].show_sheet(sheet)
        if name in self.remarks:
            self.remarks[name].say(sheet.note)

    def _show(self, described: Described) -> None:
        before, result, said = self.result, described.result, described.verdict
        self.result = result
        self.card.show_verdict(result, said, extensible=described.extensible)
        self.theorems.show_facts(said.theorems)
        self.difference.say(theorems.DIFFERENCE if result.conclusions.one else "")
        self.evidence.say(said.evidence)
        self.why.setVisible(bool(said.evidence))
        self._fill("positions", described.positions)
        self._fill("rules", described.rules)
        self.notes.say("\n".join(f"• {note}" for note in result.notes) or "None.")
        self.body.show()
        self.refresh()
        if before and (before.fit, before.used) != (result.fit, result.used):
            self.renewed.emit()
