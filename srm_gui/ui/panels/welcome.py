"""What a first start offers, above the example that it shows."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from srm_gui.ui.widgets.basics import Card, Label, column, primary, row
from srm_gui.ui.widgets.buttons import IconButton
from srm_gui.ui.workspace import Workspace


class Welcome(QWidget):
    open_wanted = Signal()

    def __init__(self, workspace: Workspace, examples: QMenu) -> None:
        super().__init__()
        self.workspace, self.first = workspace, workspace.project.source
        self.open_button = primary(
            "Open your table…", self.open_wanted.emit, "A CSV file, a workbook or a project."
        )
        self.examples_button = QPushButton("Try an example")
        self.examples_button.setMenu(examples)
        title = Label("How complex should your model be?", scale=1.25, bold=True)
        hint = Label("or drop a file here, or paste cells.", muted=True)
        card = column(
            row(title, IconButton("close", "Hide this", self.hide), stretch=0),
            row(self.open_button, self.examples_button, hint, stretch=2),
            Label("Below is a simulated sample of the paper's system, whose true risks are known.", muted=True),
            into=Card(),
            margin=10,
        )
        column(card, into=self, margin=6)
        workspace.changed.connect(self.refresh)

    def refresh(self) -> None:
        if self.workspace.project.source is not self.first:
            self.hide()
