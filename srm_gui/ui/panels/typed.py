"""A prediction, or an amount, for values as they are typed."""

from dataclasses import dataclass, field

import numpy as np

from srm_gui.errors import InputError
from srm_gui.report.content import Fact
from srm_gui.report.numbers import chance, number, percent, span
from srm_gui.study.data.table import Column, Table
from srm_gui.study.laboratory.unknowns import unknowns_among_standards
from srm_gui.study.result import Result
from srm_gui.ui.latest import Latest
from srm_gui.ui.typed_rows import appended
from srm_gui.ui.widgets.basics import Card, Message, button, column, row
from srm_gui.ui.widgets.facts import Facts
from srm_gui.ui.widgets.typed import TypedValues
from srm_gui.ui.workspace import Workspace
lazy from srm_gui.files import new_rows
lazy from srm_gui.report import laboratory
lazy from srm_gui.report.predictions import predictions

MOST_ANSWERS = 4


@dataclass(frozen=True)
class Answer:
    facts: list[Fact] = field(default_factory=list)
    warning: str = ""


def _text(column: Column, row: int = 0) -> str:
    value = column.values[row]
    return number(value) if column.kind == "number" else column.text(value) or "–"


def _interval(table: Table, level: str, row: int = 0) -> str:
    if "low" not in table.names or np.isnan([table["low"].values[row], table["high"].values[row]]).any():
        return ""
    low, high = table["low"], table["high"]
    ends = span(low.values[row], high.values[row], 4) if low.kind == "number" else f"{_text(low)} to {_text(high)}"
    return f"{level} interval: {ends}"


def _predicted(result: Result, k: int, given: Table) -> Answer:
    table, target = predictions(result, k, given), result.fit.models.target
    chances = sorted(((table[f"P({level})"].values[0], level) for level in target.levels), reverse=True)
    detail = ", ".join(f"{level} {chance(own)}" for own, level in chances[:3] if not np.isnan(own))
    if len(chances) == 2 and (threshold := result.settings.threshold) != 0.5:  # the less likely class may be named
        detail += f"; the threshold for {target.levels[result.fit.positive]} is {percent(threshold)}"
    fact = Fact("Prediction", _text(table["prediction"]), detail or _interval(table, "90%"))
    if np.isnan(table["prediction"].values[0]):
        return Answer([fact], "The model gives no prediction for these values. Is one missing, or out of range?")
    outside = table["extrapolated"].values[0] == 1
    return Answer(
        [fact], "These values lie outside the fitted data, so this is an extrapolation." if outside else ""
    )


def _solved(result: Result, k: int, given: Table) -> Answer:
    table, name = laboratory.unknowns(result, k, given), result.fit.models.encoding.inputs[0].name
    facts = []
    for at in range(min(table.rows, MOST_ANSWERS)):
        note = table["note"].text(table["note"].values[at])
        detail = "; ".join(filter(None, [_interval(table, "95%", at), note]))
        facts.append(Fact(name if len(name) < 25 else "Estimate", _text(table["estimate"], at), detail))
    return Answer(facts)


class TypingCard(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.values = workspace, TypedValues()
        self.answer, self.message = Facts(scale=1.4), Message()
        self.latest = Latest(workspace.runner, self._show, self._complain)
        self.add_button = button("Add to the list", self.add, "Keep it for the report (Enter).")
        self.values.edited.connect(self._work_out)
        self.values.entered.connect(self.add)
        column(
            self.values, row(column(self.answer), self.add_button, stretch=0), self.message, into=self, margin=10
        )

    def ask(self, result: Result, *, inverse: bool) -> None:
        self.values.blockSignals(True)
        if inverse:
            self.values.ask_signals(result.fit.models.target)
        else:
            self.values.ask_inputs(result.fit.models.encoding.inputs, result.fit.table)
        self.values.blockSignals(False)
        self.setVisible(bool(self.values.fields))
        self._work_out()

    def _work_out(self) -> None:
        result, k, (variables, cells) = self.workspace.result, self.workspace.shown, self.values.cells()
        answer = _solved if self.values.inverse else _predicted
        if result is not None and cells and cells[0]:
            self.latest.ask((result, k, cells), lambda: answer(result, k, new_rows.typed(variables, cells)))
        else:
            self.latest.ask(None, None)

    def _show(self, answer: Answer | None) -> None:
        self.answer.show_facts(answer.facts if answer else [])
        self.message.caution(answer.warning if answer else "")
        self.add_button.setEnabled(answer is not None)

    def _complain(self, cause: str) -> None:
        self._show(None)
        self.message.problem(cause)

    def add(self) -> None:
        project, inverse, (variables, cells) = self.workspace.project, self.values.inverse, self.values.cells()
        if project.result is None or not cells or not cells[0]:
            return
        listed = project.new_rows if project.inverse == inverse else None
        if inverse and listed is None:
            listed = unknowns_among_standards(project.result.fit)
        try:
            typed = new_rows.typed(variables, cells)
        except InputError as error:
            self._complain(str(error))
            return
        self.workspace.edit(new_rows=appended(listed, typed, inverse=inverse), inverse=inverse)
        self.values.start_afresh()
