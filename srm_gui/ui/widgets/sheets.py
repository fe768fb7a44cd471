"""A table of results on screen."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTableView

from srm_gui.report.content import Sheet
from srm_gui.report.drawing.lettering import in_two
from srm_gui.report.markup import SYMBOL
from srm_gui.ui.widgets.cells import Grid
lazy from srm_gui.files.spreadsheets import Cell

Scrolls = Qt.ScrollBarPolicy
LOWERED = str.maketrans("kemp", "ₖₑₘₚ", "_")
WRAPPED_ROWS = 200


def _lowered(text: str) -> str:
    """A cell holds no markup, so the symbols get letters that are subscripts already."""
    return SYMBOL.sub(lambda symbol: symbol[0].translate(LOWERED), text)


class SheetGrid(Grid):
    row_chosen = Signal(int)

    def __init__(
        self, name: str, save: Callable[[Sheet], None], most_rows: int = 0, *, narrow: bool = False
    ) -> None:
        """With `most_rows` it is as tall as its rows, up to that many.

        A `narrow` one leaves out its last columns where it would have to scroll sideways. Copies have them all.
        """
        super().__init__(name)
        self.sheet: Sheet | None = None
        self.most_rows, self.narrow, self._filling = most_rows, narrow, False
        self.verticalHeader().hide()
        self.setWordWrap(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setSectionsClickable(False)
        self.offer("&Save this table…", lambda: save(self.sheet) if self.sheet else None)
        self.selectionModel().selectionChanged.connect(self._chosen)
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)

    def show_sheet(self, sheet: Sheet, selected: int | None = None) -> None:
        self._filling = True
        if sheet is not self.sheet:
            self.sheet, fields = sheet, sheet.fields
            self.cells.marked = () if sheet.marked is None else (sheet.marked,)
            self.fill(
                len(sheet.rows),
                heads=[_lowered(field.name) for field in fields],
                tips=[field.tip or field.name for field in fields],
                texts=[*map(sheet.is_text, range(len(fields)))],
                text=lambda row, column: _lowered(fields[column].show(sheet.rows[row][column])),
            )
            whole = len(sheet.rows) <= self.most_rows
            self.setVerticalScrollBarPolicy(Scrolls.ScrollBarAlwaysOff if whole else Scrolls.ScrollBarAsNeeded)
            if sheet.marked is not None and not self.hasFocus():
                self.scrollTo(self.cells.index(sheet.marked, 0))
        self.select_row(selected)

    def select_row(self, row: int | None) -> None:
        """As the program's own doing, which `row_chosen` does not tell of."""
        self._filling = True
        if row is not None and (row != self.currentIndex().row() or not self.selectionModel().hasSelection()):
            self.selectRow(row)
        elif row is None and not self.hasFocus():
            self.clearSelection()
        self._filling = False

    def fit_columns(self) -> None:
        """Where room is short, headings and then texts go on more lines. Spare room is shared."""
        room, least = self.viewport().width(), 8 * self.fontMetrics().height()
        heads = list(self.heads)
        widths = self._widths(heads)
        if sum(widths) > room and not self.narrow:
            heads = ["\n".join(in_two(head)) if len(head) > 9 else head for head in heads]
            widths = self._widths(heads)
        needed = list(widths)
        for at in sorted(range(len(widths)), key=lambda at: -widths[at]):
            if self.cells.texts[at] and widths[at] > least and sum(widths) > room:
                widths[at] = max(least, widths[at] - (sum(widths) - room))
        while self.narrow and len(widths) > 2 and sum(widths) > room:
            widths.pop()
        spare = min(max(room - sum(widths), 0) // max(len(widths), 1), least // 2)
        for at in range(len(self.widths)):
            self.setColumnHidden(at, at >= len(widths))
            if at < len(widths):
                self.setColumnWidth(at, widths[at] + spare)
        if heads != list(self.cells.heads):
            self.cells.heads = heads
            self.cells.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(heads) - 1)
            self.updateGeometries()
        self._fit_rows([at for at, width in enumerate(widths) if width < needed[at]])

    def _widths(self, heads: Sequence[str]) -> list[int]:
        return [max(width, self.width_of([head])) for width, head in zip(self.widths, heads, strict=False)]

    def _fit_rows(self, wrapped: Sequence[int]) -> None:
        usual, metrics = self.verticalHeader().defaultSectionSize(), self.fontMetrics()
        for row in range(min(self.cells.rows, WRAPPED_ROWS)):
            boxes = (
                metrics.boundingRect(
                    0, 0, self.columnWidth(at) - 10, 0, Qt.TextFlag.TextWordWrap, self.cells.text(row, at)
                )
                for at in wrapped
            )
            self.setRowHeight(row, max([usual, *(box.height() + 5 for box in boxes)]))
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def height_for(self, rows: int) -> int:
        bar, head = self.horizontalScrollBar(), self.horizontalHeader().sizeHint().height()
        height = head + sum(map(self.rowHeight, range(min(rows, WRAPPED_ROWS)))) + 2 * self.frameWidth()
        return height + bar.sizeHint().height() if bar.maximum() else height

    def _fit_height(self) -> None:
        if self.most_rows:
            self.setFixedHeight(self.height_for(min(self.cells.rows, self.most_rows)))

    def _chosen(self) -> None:
        rows = self.selectionModel().selection()
        if not self._filling and rows.count() == 1 and rows.first().height() == 1:
            self.row_chosen.emit(rows.first().top())

    def block(self, rows: range, columns: range) -> Iterable[Sequence[Cell]]:
        assert self.sheet is not None
        cells = self.sheet.cells()
        return [cells[0], *(cells[row + 1] for row in rows)]
