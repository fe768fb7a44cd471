"""Tables on screen. What they copy pastes into a spreadsheet, with every digit."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QLocale,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QAction, QColor, QFont, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView, QToolTip

from srm_gui.ui.widgets.basics import tip
lazy from srm_gui.files.spreadsheets import Cell, delimited

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
LEFT, RIGHT = (
    side | Qt.AlignmentFlag.AlignVCenter for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)
MEASURED = 100  # columns; the others keep the usual width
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
        return " " if self.texts[column] and not (column and self.texts[column - 1]) else ""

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
            indent = self.indent(section)
            return indent + self.heads[section].replace("\n", f"\n{indent}")
        return tip(self.tips[section]) if role == Role.ToolTipRole else None


class Grid(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.heads: Sequence[str] = ()  # as they were given; the header may break them into lines
        self.widths: list[int] = []  # that the columns' cells need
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
        some = (*range(0, rows, max(1, rows // 14)), *range(rows)[-1:])
        self.widths = [self.width_of(text(row, at) for row in some) for at in range(min(len(heads), MEASURED))]
        self.heads = heads
        cells.rows, cells.heads, cells.tips, cells.texts, cells.text = rows, heads, tips, texts, text
        if not same_shape:
            cells.endResetModel()
        self.horizontalHeader().viewport().update()
        self.viewport().update()
        self.fit_columns()

    def width_of(self, texts: Iterable[str]) -> int:
        lines = "\n".join(texts).split("\n")
        return max(map(self.fontMetrics().horizontalAdvance, lines)) + 16

    def fit_columns(self) -> None:
        for at, (width, head) in enumerate(zip(self.widths, self.cells.heads, strict=False)):
            self.setColumnWidth(at, min(max(width, self.width_of([head])) + 2, 22 * self.fontMetrics().height()))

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
