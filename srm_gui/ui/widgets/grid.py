"""A table of data on screen."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from functools import cache

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTableView

from srm_gui.report.numbers import number
from srm_gui.study.data.table import Column, Table
from srm_gui.ui.widgets.cells import MOST_COPIED, RIGHT, Grid
lazy from srm_gui.files.spreadsheets import Cell, table_rows

MOST_DECIMALS = 6


def writer(column: Column) -> Callable[[float], str]:
    """Numbers with as many decimals as the column was written with, so that they line up."""
    if column.kind != "number":
        return column.text
    some = column.values[:: max(1, len(column.values) // 500)]
    some = some[np.abs(some) < 1e15]
    places = next((own for own in range(MOST_DECIMALS + 1) if (some.round(own) == some).all()), None)
    comma = "," if (np.abs(some) >= 1e4).any() else ""

    def write(value: float) -> str:
        if np.isnan(value):
            return ""
        if places is None or abs(value) >= 1e15 or round(value, places) != value:
            return number(value, 6)
        return f"{value:{comma}.{places}f}".replace("-", "−")

    return write


class DataGrid(Grid):
    """A table of data, of any length."""

    column_chosen = Signal()
    rows_chosen = Signal(object)  # a range

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.table: Table | None = None
        self.selectionModel().currentColumnChanged.connect(self.column_chosen)
        self.selectionModel().selectionChanged.connect(self._chosen)
        self.verticalHeader().setDefaultAlignment(RIGHT)
        self.verticalHeader().sectionClicked.connect(self.selectRow)

    def _chosen(self) -> None:
        chosen = self.selectionModel().selection()
        # A click on a column's name selects every row, but is about the column.
        if chosen.count() and chosen.first().height() < min(self.cells.rows, MOST_COPIED):
            self.rows_chosen.emit(range(chosen.first().top(), chosen.first().bottom() + 1))

    def mark_rows(self, marked: Collection[int], struck: Mapping[int, str]) -> None:
        if marked != self.cells.marked and self.currentIndex().row() not in marked:
            self.clearSelection()
            if marked:
                self.scrollTo(self.cells.index(min(marked), 0), QTableView.ScrollHint.PositionAtCenter)
        self.cells.marked, self.cells.struck = marked, struck
        self.viewport().update()

    @property
    def chosen_name(self) -> str | None:
        return self.table.columns[max(self.currentIndex().column(), 0)].name if self.table else None

    def show_table(self, table: Table | None, remarks: Sequence[str] = (), computed: Container[str] = ()) -> None:
        """`remarks` go under the columns' names. The `computed` columns are shown to four digits."""
        self.table, columns = table, table.columns if table else ()
        names = [own.name for own in columns]
        room, metrics = 15 * self.fontMetrics().height(), self.fontMetrics()
        heads = [
            metrics.elidedText(own, Qt.TextElideMode.ElideMiddle, room) if len(own) > 16 else own for own in names
        ]
        heads = [f"{head}\n{remark}" for head, remark in zip(heads, remarks, strict=False)] or heads
        writers = cache(
            lambda at: number if names[at] in computed and columns[at].kind == "number" else writer(columns[at])
        )

        def text(row: int, at: int) -> str:
            return writers(at)(columns[at].values[row])

        self.fill(table.rows if table else 0, heads, names, [own.kind != "number" for own in columns], text)

    def block(self, rows: range, columns: range) -> Iterable[Sequence[Cell]]:
        assert self.table is not None
        cut = slice(rows.start, rows.stop)
        chosen = (
            Column(c.name, c.kind, c.values[cut], c.labels)
            for c in self.table.columns[columns.start : columns.stop]
        )
        return table_rows(Table("", tuple(chosen)))
