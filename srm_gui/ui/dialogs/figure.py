"""A figure's words and size, with a preview of the exported picture."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from srm_gui.report.content import Figure, Size
from srm_gui.report.drawing.canvas import Canvas
from srm_gui.report.drawing.theme import LIGHT
from srm_gui.study.project import Caption
from srm_gui.ui.widgets.basics import column, row
from srm_gui.ui.widgets.form import Form

Role = QDialogButtonBox.ButtonRole


class FigureDialog(QDialog):
    def __init__(self, parent: QWidget, figure: Figure, caption: Caption | None, size: Size) -> None:
        super().__init__(parent)
        self.figure, self.caption, self.picture_size, self.wants_file = figure, caption or Caption(), size, True
        self.setWindowTitle("Export the figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.words = Form(Caption, ["title", "x", "y"], self._reword)
        self.measures = Form(Size, ["width", "height", "dpi"], self._resize)
        self.preview = Canvas()
        self.preview.setEnabled(False)
        stage = QWidget()
        stage.setFixedSize(690, 480)
        self.preview.setParent(stage)

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        export = buttons.addButton("&Export…", Role.AcceptRole)
        buttons.addButton("&Keep the words only", Role.ActionRole).clicked.connect(self._keep_words)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        side = column(self.words, self.measures, None)
        side.setMinimumWidth(23 * self.fontMetrics().height())
        column(row(side, stage), buttons, into=self, margin=10)
        export.setDefault(True)
        self._refresh()

    def accept(self) -> None:
        if self.words.commit() and self.measures.commit():
            super().accept()

    def _keep_words(self) -> None:
        self.wants_file = False
        self.accept()

    def _reword(self, **changes: Any) -> None:
        self.caption = replace(self.caption, **changes)
        self._refresh()

    def _resize(self, **changes: Any) -> None:
        self.picture_size = replace(self.picture_size, **changes)
        self._refresh()

    def _refresh(self) -> None:
        main = self.figure.panels[self.figure.main]
        self.words.show_values(self.caption, Caption(self.figure.title, main.x.label, main.y.label))
        self.measures.show_values(self.picture_size)
        width, height = (side / 25.4 * 96 for side in (self.picture_size.width, self.picture_size.height))
        shrink = min(1, 690 / width, 480 / height)
        width, height = round(shrink * width), round(shrink * height)
        self.preview.setGeometry((690 - width) // 2, (480 - height) // 2, width, height)
        self.preview.show_figure(self.figure.captioned(self.caption), LIGHT)
