"""Tables on screen. What they copy pastes into a spreadsheet, with every digit."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QLocale,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QToolTip

from srm_gui.files.spreadsheets import Cell, delimited, table_rows
from srm_gui.report.content import Sheet
from srm_gui.study.data.table import Column, Table
from srm_gui.ui.widgets.basics import tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
LEFT, RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
SUBSCRIPTS = {
    "C_k": "Cₖ",
    "V_k": "Vₖ",
    "B_k": "Bₖ",
    "R_emp": "Rₑₘₚ",
    "SRM: minimum of V_k": "SRM: minimum of Vₖ",
    "Minimum of C_k": "Minimum of Cₖ",
}
MOST_COPIED = 100_000  # cells


class Cells(QAbstractTableModel):
    """Asks for a cell's text only when it is on screen."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows, self.marked = 0, -1
        self.heads: Sequence[str] = ()
        self.tips: Sequence[str] = ()
        self.texts: Sequence[bool] = ()
        self.text: Callable[[int, int], str] = lambda row, column: ""

    def rowCount(self, parent: Index | None = None) -> int:
        return self.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.heads)

    def indent(self, column: int) -> str:
        """Keeps a text off the number to its left."""
        return " " if column and self.texts[column] and not self.texts[column - 1] else ""

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.indent(index.column()) + self.text(index.row(), index.column())
        if role == Role.TextAlignmentRole:
            return LEFT if self.texts[index.column()] else RIGHT
        if role == Role.ToolTipRole and len(text := self.text(index.row(), index.column())) > 24:
            return tip(text)
        if role == Role.BackgroundRole and index.row() == self.marked:
            return QColor(40, 140, 210, 50)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == Role.DisplayRole else None
        if section >= len(self.heads):
            return None
        if role == Role.TextAlignmentRole:
            return LEFT if self.texts[section] else RIGHT
        if role == Role.DisplayRole:
            return self.indent(section) + self.heads[section]
        return tip(self.tips[section]) if role == Role.ToolTipRole else None


class Grid(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.cells = Cells(self)
        self.setModel(self.cells)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # With the view's own selection, a header walks every row to see if a column is selected.
            header.setSelectionModel(QItemSelectionModel(self.cells, self))
            header.setMinimumSectionSize(14)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.offer("&Copy", self.copy)

    def offer(self, text: str, then: Callable[[], Any]) -> None:
        action = QAction(text, self)
        action.triggered.connect(lambda: then())
        self.addAction(action)

    def fill(
        self,
        rows: int,
        heads: Sequence[str],
        tips: Sequence[str],
        texts: Sequence[bool],
        text: Callable[[int, int], str],
    ) -> None:
        cells, same_shape = self.cells, (rows, len(heads)) == (self.cells.rows, len(self.cells.heads))
        if not same_shape:
            cells.beginResetModel()
        cells.rows, cells.heads, cells.tips, cells.texts, cells.text = rows, heads, tips, texts, text
        if not same_shape:
            cells.endResetModel()
        self.horizontalHeader().viewport().update()
        self.viewport().update()
        measure = self.fontMetrics().horizontalAdvance
        some = range(0, rows, max(1, rows // 14))
        for at, head in enumerate(heads[:100]):
            widest = max(map(measure, [*head.split("\n"), *(text(row, at) for row in (*some, *range(rows)[-1:]))]))
            self.setColumnWidth(at, min(widest + 14, 24 * self.fontMetrics().height()))

    def block(self, rows: range, columns: range) -> Iterable[Sequence[Cell]]:
        """The header and the cells of a rectangle."""
        raise NotImplementedError

    def copy(self) -> None:
        """The selected cells if they span rows, else the whole table; with the header."""
        rows, columns = range(self.cells.rows), range(len(self.cells.heads))
        if (chosen := self.selectionModel().selection()).count() and chosen.first().height() > 1:
            box = chosen.first()
            rows, columns = rows[box.top() : box.bottom() + 1], columns[box.left() : box.right() + 1]
        if len(rows) * len(columns) > MOST_COPIED:
            text = f"Up to {MOST_COPIED:,} cells can be copied. Select fewer, or save the table as CSV."
            QToolTip.showText(self.mapToGlobal(self.rect().center()), text, self)
        elif columns:
            QApplication.clipboard().setText(
                delimited(self.block(rows, columns), "\t", QLocale.system().decimalPoint())
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)


class SheetGrid(Grid):
    """A table of results. With `most_rows` it is as tall as its rows, up to that many."""

    row_chosen = Signal(int)

    def __init__(self, name: str, save: Callable[[Sheet], None], most_rows: int = 0) -> None:
        super().__init__(name)
        self.sheet: Sheet | None = None
        self.most_rows, self._filling = most_rows, False
        self.verticalHeader().hide()
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setSectionsClickable(False)
        self.offer("&Save this table…", lambda: save(self.sheet) if self.sheet else None)
        self.selectionModel().selectionChanged.connect(self._chosen)
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)

    def show_sheet(self, sheet: Sheet, selected: int | None = None) -> None:
        self._filling = True
        if sheet is not self.sheet:
            self.sheet, fields = sheet, sheet.fields
            self.cells.marked = -1 if sheet.marked is None else sheet.marked

            def text(row: int, column: int) -> str:
                shown = fields[column].show(sheet.rows[row][column])
                return SUBSCRIPTS.get(shown, shown)

            heads = [SUBSCRIPTS.get(field.name, field.name) for field in fields]
            self.fill(
                len(sheet.rows), heads, [f.tip for f in fields], [*map(sheet.is_text, range(len(fields)))], text
            )
            self._fit_height()
            if sheet.marked is not None and not self.hasFocus():
                self.scrollTo(self.cells.index(sheet.marked, 0))
        if selected is not None and (
            selected != self.currentIndex().row() or not self.selectionModel().hasSelection()
        ):
            self.selectRow(selected)
        elif selected is None and not self.hasFocus():
            self.clearSelection()
        self._filling = False

    def _fit_height(self) -> None:
        if self.most_rows:
            bar = self.horizontalScrollBar()
            rows = min(self.cells.rows, self.most_rows) * self.verticalHeader().defaultSectionSize()
            self.setFixedHeight(
                rows
                + self.horizontalHeader().sizeHint().height()
                + 3
                + bar.sizeHint().height() * bool(bar.maximum())
            )

    def _chosen(self) -> None:
        rows = self.selectionModel().selection()
        if not self._filling and rows.count() == 1 and rows.first().height() == 1:
            self.row_chosen.emit(rows.first().top())

    def block(self, rows: range, columns: range) -> Iterable[Sequence[Cell]]:
        assert self.sheet is not None
        cells = self.sheet.cells()
        return [cells[0], *(cells[row + 1] for row in rows)]


class DataGrid(Grid):
    """A table of data, of any length."""

    column_chosen = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.table: Table | None = None
        self.selectionModel().currentColumnChanged.connect(self.column_chosen)

    @property
    def chosen_name(self) -> str | None:
        return self.table.columns[max(self.currentIndex().column(), 0)].name if self.table else None

    def show_table(self, table: Table | None, remarks: Sequence[str] = ()) -> None:
        """`remarks` go under the columns' names."""
        self.table, columns = table, table.columns if table else ()
        names = [own.name for own in columns]
        heads = [f"{name}\n{remark}" for name, remark in zip(names, remarks, strict=False)] or names

        def text(row: int, at: int) -> str:
            own = columns[at]
            value = own.values[row]
            return f"{value:.10g}" if own.kind == "number" and value == value else own.text(value)

        self.fill(table.rows if table else 0, heads, names, [own.kind != "number" for own in columns], text)

    def block(self, rows: range, columns: range) -> Iterable[Sequence[Cell]]:
        assert self.table is not None
        cut = slice(rows.start, rows.stop)
        chosen = (
            Column(c.name, c.kind, c.values[cut], c.labels)
            for c in self.table.columns[columns.start : columns.stop]
        )
        return table_rows(Table("", tuple(chosen)))
