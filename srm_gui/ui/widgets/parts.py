"""A sheet as a report sets it: its title, its cells and its note."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from srm_gui.report.content import Sheet
from srm_gui.ui.widgets.basics import Label, column
from srm_gui.ui.widgets.sheets import SheetGrid


class TitledSheet(QWidget):
    def __init__(self, save: Callable[[Sheet], None], most_rows: int = 14) -> None:
        super().__init__()
        self.title, self.grid, self.note = Label(bold=True), SheetGrid("Table", save, most_rows), Label(muted=True)
        column(self.title, self.grid, self.note, into=self, spacing=4)
        self.hide()

    def show_sheet(self, sheet: Sheet | None) -> None:
        self.setVisible(sheet is not None)
        if sheet is not None:
            self.title.say(sheet.title)
            self.grid.setAccessibleName(sheet.title)
            self.grid.show_sheet(sheet)
            self.grid.setVisible(bool(sheet.rows))
            self.note.say(sheet.note)
