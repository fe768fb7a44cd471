"""A few figures, each with its name and what it means."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from srm_gui.report.content import Fact
from srm_gui.ui.widgets.basics import Label


class Facts(QWidget):
    def __init__(self, *, scale: float = 1.12) -> None:
        super().__init__()
        self.scale = scale
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setHorizontalSpacing(10)
        self.grid.setVerticalSpacing(4)
        self.grid.setColumnStretch(2, 1)
        self.lines: list[tuple[Label, Label, Label]] = []

    def show_facts(self, facts: Sequence[Fact]) -> None:
        while len(self.lines) < len(facts):
            line = Label(), Label(scale=self.scale, bold=True), Label(muted=True)
            for at, label in enumerate(line):
                label.setWordWrap(at == 2)
                label.setAlignment(Qt.AlignmentFlag.AlignVCenter)
                self.grid.addWidget(label, len(self.lines), at)
            self.lines.append(line)
        for at, line in enumerate(self.lines):
            texts = (facts[at].label, facts[at].figure, facts[at].detail) if at < len(facts) else ("", "", "")
            for label, text in zip(line, texts, strict=True):
                label.say(text)
        self.setVisible(bool(facts))
