"""Tables on screen. What they copy pastes into a spreadsheet, with every digit."""

from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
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
from PySide6.QtGui import QAction, QColor, QFont, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QToolTip

from srm_gui.files.spreadsheets import Cell, delimited, table_rows
from srm_gui.report.numbers import measured, number
from srm_gui.study.data.table import Column, Table
from srm_gui.ui.widgets.basics import tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
LEFT, RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
MOST_COPIED = 100_000  # cells


class Cells(QAbstractTableModel):
    """Asks for a cell's text only when it is on screen."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.rows = 0
        self.marked: Container[int] = ()  # rows to stress
        self.struck: Mapping[int, str] = {}  # rows that are left out, and why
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
        if index.row() in self.struck and role in (Role.FontRole, Role.ForegroundRole, Role.ToolTipRole):
            font, reason = QFont(), self.struck[index.row()]
            font.setStrikeOut(True)
            looks = {Role.FontRole: font, Role.ForegroundRole: QColor(138, 147, 160)}
            return looks.get(Role(role), tip(f"Excluded: {reason}" if reason else "Excluded"))
        if role == Role.ToolTipRole and len(text := self.text(index.row(), index.column())) > 14:
            return tip(text)
        if role == Role.BackgroundRole and index.row() in self.marked:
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
        self.setShowGrid(False)
        self.widths: list[int] = []  # that the columns' texts need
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
        self.widths = []
        for at, head in enumerate(heads[:100]):
            widest = max(map(measure, [*head.split("\n"), *(text(row, at) for row in (*some, *range(rows)[-1:]))]))
            self.widths.append(min(widest + 16, 40 * self.fontMetrics().height()))
        self.fit_columns()

    def fit_columns(self) -> None:
        for at, width in enumerate(self.widths):
            self.setColumnWidth(at, min(width + 6, 16 * self.fontMetrics().height()))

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


class DataGrid(Grid):
    """A table of data, of any length."""

    column_chosen = Signal()
    rows_chosen = Signal(object)  # a range

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.table: Table | None = None
        self.selectionModel().currentColumnChanged.connect(self.column_chosen)
        self.selectionModel().selectionChanged.connect(self._chosen)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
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
        heads = [f"{name}\n{remark}" for name, remark in zip(names, remarks, strict=False)] or names

        def text(row: int, at: int) -> str:
            own = columns[at]
            value = own.values[row]
            if own.kind != "number" or value != value:
                return own.text(value)
            return number(value) if own.name in computed else measured(value)

        self.fill(table.rows if table else 0, heads, names, [own.kind != "number" for own in columns], text)

    def block(self, rows: range, columns: range) -> Iterable[Sequence[Cell]]:
        assert self.table is not None
        cut = slice(rows.start, rows.stop)
        chosen = (
            Column(c.name, c.kind, c.values[cut], c.labels)
            for c in self.table.columns[columns.start : columns.stop]
        )
        return table_rows(Table("", tuple(chosen)))
