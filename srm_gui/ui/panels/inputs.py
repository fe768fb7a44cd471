"""The list of columns that may be inputs."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPalette
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyleOptionViewItem

from srm_gui.ui import rows
from srm_gui.ui.widgets.basics import tip
from srm_gui.ui.workspace import Workspace

NAME = Qt.ItemDataRole.UserRole
FEWEST_LINES, MOST_LINES = 2, 7
HELP = (
    "Tick the inputs. Select a range with Shift, and tick any of it to tick it all. "
    "Double-click one to use it alone; drag to change their order."
)


def _ticked(item: QListWidgetItem) -> bool:
    return item.checkState() == Qt.CheckState.Checked


class InputList(QListWidget):
    """Ticked if they are inputs, in the order in which they enter."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.setAccessibleName("Inputs")
        self.setAccessibleDescription(HELP)
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction("&Tick the selected", lambda: self.tick(self._selected(), True))
        self.addAction("&Untick the selected", lambda: self.tick(self._selected(), False))
        self.addAction("Use &only the selected", lambda: self.choose(self._selected()))
        self.model().rowsMoved.connect(lambda: self.tick([], True))
        self.itemActivated.connect(lambda item: self.choose([item.data(NAME)]))
        self._shown: object = None

    def _items(self) -> list[QListWidgetItem]:
        return [self.item(at) for at in range(self.count())]

    def _selected(self) -> list[str]:
        chosen = {item.data(NAME) for item in self.selectedItems()}
        return [item.data(NAME) for item in self._items() if item.data(NAME) in chosen]

    def choose(self, names: list[str] | None) -> None:
        self.workspace.configure(target=self.workspace.roles.target, inputs=names)

    def tick(self, names: list[str], ticked: bool) -> None:
        changed = set(names)
        for item in self._items():
            if item.data(NAME) in changed:
                item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self.choose([item.data(NAME) for item in self._items() if _ticked(item)])

    def move_current(self, step: int) -> None:
        at = self.currentRow()
        if at >= 0 and 0 <= at + step < self.count():
            self.insertItem(at + step, self.takeItem(at))
            self.clearSelection()
            self.setCurrentRow(at + step)
            self.tick([], True)

    def _box_under(self, event: QMouseEvent) -> QListWidgetItem | None:
        item, look = self.itemAt(event.position().toPoint()), QStyleOptionViewItem()
        width = self.style().pixelMetric(QStyle.PixelMetric.PM_IndicatorWidth, look, self) + 8
        return item if event.button() == Qt.MouseButton.LeftButton and event.position().x() < width else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a tick box stands for the whole selection, which Shift extends to it."""
        item = self._box_under(event)
        if item is None or not item.isSelected() or event.modifiers():
            super().mousePressEvent(event)
        if item is not None:
            self.tick([item.data(NAME), *self._selected()], not _ticked(item))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._box_under(event) is None:
            super().mouseDoubleClickEvent(event)
        else:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and (item := self.currentItem()):
            self.tick([item.data(NAME), *self._selected()], not _ticked(item))
        else:
            super().keyPressEvent(event)

    def refresh(self) -> None:
        table, settled, reasons = rows.analysed(self.workspace), self.workspace.roles, self.workspace.left_out
        muted = self.palette().color(QPalette.ColorRole.PlaceholderText)
        if table is None or self._shown == (table, settled, reasons, muted):
            return
        self._shown = table, settled, reasons, muted
        free = [name for name in table.names if name != settled.target]
        inputs, order = dict.fromkeys(settled.inputs or ()), [item.data(NAME) for item in self._items()]
        roles = {settled.time: "orders the rows", settled.group: "groups the rows"}
        reasons = {name: role for name, role in roles.items() if name and name not in inputs} | reasons
        # A tick must not move the list under the user's hand, so it is laid out anew only if it has to be.
        if set(order) != set(free) or [name for name in order if name in inputs] != list(inputs):
            in_order = [name for name in free if name in inputs] == list(inputs)
            self.clear()
            for name in free if in_order else dict.fromkeys([*inputs, *free]):
                item = QListWidgetItem(name, self)
                item.setData(NAME, name)
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)  # the list does the ticking
        self.model().blockSignals(True)  # thousands of wavelengths would each be announced
        for item in self._items():
            name = item.data(NAME)
            item.setText(f"{name}  ({reasons[name]})" if name in reasons else name)
            item.setToolTip(tip(f"{item.text()}\n{HELP}") if self.count() < 300 else "")
            item.setData(Qt.ItemDataRole.ForegroundRole, muted if name in reasons else None)
            item.setCheckState(Qt.CheckState.Checked if name in inputs else Qt.CheckState.Unchecked)
        self.model().blockSignals(False)
        self.doItemsLayout()
        self.setFixedHeight(min(max(self.count(), FEWEST_LINES), MOST_LINES) * max(self.sizeHintForRow(0), 14) + 6)
