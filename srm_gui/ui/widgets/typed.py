"""Fields for a few typed values: the inputs of one row, or the signals of unknowns."""

import re
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QGridLayout, QLineEdit, QWidget

from srm_gui.study.data.encoding import Variable
from srm_gui.study.data.table import CLOCKS, Column, Table
from srm_gui.ui.widgets.basics import Chooser, Line, named

SAMPLE = Variable("Sample", "text")
MOST_INPUTS = 24  # with more, a row is better given in a table
SHORT = 16  # characters; longer names get more room than their fields
GLANCED = 2_000  # rows, for a typical value


def typical(column: Column) -> str:
    """The middle value, or the commonest label."""
    values = column.present[:: max(1, len(column.present) // GLANCED)]
    if column.labelled:
        return column.text(int(np.bincount(values.astype(int)).argmax()))
    middle = float(np.quantile(values, 0.5, method="lower"))
    if column.kind == "number" and middle % 1:
        middle = float(f"{middle:.6g}")
    if column.unit in CLOCKS:  # it must be typed as a time
        return ""
    return f"{100 * middle:.10g}%" if column.unit == "%" else column.text(middle)


def signals(text: str) -> list[str]:
    """Parted by blanks, by semicolons, or by a comma and a blank: a bare comma is a decimal mark."""
    return [part for part in re.split(r"[,;]?\s+|;", text.strip().rstrip(",")) if part]


class ValueField(QLineEdit):
    def event(self, event: QEvent) -> bool:
        # Several cells are a table, which the page pastes. A line edit would run them together.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            pasting = event.matches(QKeySequence.StandardKey.Paste)
            if pasting and re.search("[\t\n]", QApplication.clipboard().text().strip()):
                return False
        return super().event(event)


class TypedValues(QWidget):
    edited = Signal()
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(4)
        self.variables: Sequence[Variable] = ()
        self.fields: list[QLineEdit | Chooser] = []
        self.inverse = False

    def ask_inputs(self, inputs: Sequence[Variable], table: Table) -> None:
        """Each field starts at its input's typical value, so that there is a prediction to begin with."""
        inputs = inputs if len(inputs) <= MOST_INPUTS else ()
        if self._lay_out(inputs, inverse=False):
            for variable, field in zip(inputs, self.fields, strict=True):
                text = typical(table[variable.name])
                if isinstance(field, Chooser):
                    field.select(text if text in field.choices else variable.levels[0])
                else:
                    field.setText(text)
                    field.setPlaceholderText("missing")

    def ask_signals(self, target: Variable) -> None:
        if self._lay_out([target, SAMPLE], inverse=True):
            hints = "One signal, or several with blanks between", "A name makes them its replicates"
            for field, hint in zip(self.fields, hints, strict=True):
                field.setPlaceholderText(hint)

    def _lay_out(self, variables: Sequence[Variable], *, inverse: bool) -> bool:
        """False if the fields are there already, with what was typed in them."""
        before = [(own.name, own.kind, own.levels) for own in self.variables], self.inverse
        self.variables, self.inverse = variables, inverse
        if before == ([(own.name, own.kind, own.levels) for own in variables], inverse):
            return False
        while (item := self.grid.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        self.fields = [self._field(variable) for variable in variables]
        long = any(len(own.name) > SHORT for own in variables)
        across = 1 if inverse or len(variables) == 1 else 2 if len(variables) <= (12 if long else 6) else 3
        for at, (variable, field) in enumerate(zip(variables, self.fields, strict=True)):
            name = Line(variable.name)
            name.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self.grid.addWidget(name, at // across, 2 * (at % across))
            self.grid.addWidget(field, at // across, 2 * (at % across) + 1)
        shares = (1, 3) if across == 1 else (2, 1) if long else (1, 1)  # of a name and its field
        for column in range(6):
            self.grid.setColumnStretch(column, shares[column % 2] if column < 2 * across else 0)
        return True

    def _field(self, variable: Variable) -> QLineEdit | Chooser:
        if variable.levels:
            chooser = Chooser(variable.name, lambda _: self.edited.emit())
            chooser.offer({level: level for level in variable.levels})
            return chooser
        field = named(ValueField(), variable.name)
        field.textChanged.connect(self.edited)
        field.returnPressed.connect(self.entered)
        return field

    def cells(self) -> tuple[Sequence[Variable], list[list[str]]]:
        """The columns, and for each what was typed in it. There are no rows while nothing is."""
        texts = [field.value if isinstance(field, Chooser) else field.text().strip() for field in self.fields]
        if not self.inverse:
            return self.variables, [[text] if any(texts) else [] for text in texts]
        values = signals(texts[0])
        return self.variables[::-1], [[texts[1]] * len(values), values]

    def start_afresh(self) -> None:
        """For the next sample. The inputs of a row stay, as the next is likely to differ in few of them."""
        if self.inverse:
            for field in self.fields:
                field.clear()
            self.start_typing()

    def start_typing(self) -> None:
        if self.fields and self.isVisible():
            self.fields[0].setFocus()
