"""The panels at the window's sides."""

from collections.abc import Mapping

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from srm_gui.ui.widgets.basics import Label, row, scrolling
from srm_gui.ui.widgets.buttons import IconButton

SIDES = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea


class Docks:
    def __init__(self, window: QMainWindow, panels: Mapping[str, QWidget]) -> None:
        """The first of two panels goes on the left, and the second on the right."""
        self.window = window
        self.areas = {name: scrolling(panel) for name, panel in panels.items()}
        self.by_name = {name: self._dock(name) for name in panels}

    def _dock(self, name: str) -> QDockWidget:
        dock = QDockWidget(name, self.window)
        dock.setObjectName(name)
        dock.setWidget(self.areas[name])
        title, close = (
            Label(name.upper(), scale=0.85, bold=True, muted=True),
            IconButton("close", f"Close {name}", dock.close),
        )
        title.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)  # the dock is dragged by it
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        bar = row(title, close, stretch=0)
        bar.setContentsMargins(10, 2, 2, 0)
        dock.setTitleBarWidget(bar)
        return dock

    def reset(self) -> None:
        window, docks = self.window, list(self.by_name.values())
        for dock, side in zip(docks, SIDES, strict=True):
            dock.setFloating(False)
            window.addDockWidget(side, dock)
            dock.setVisible(True)
        line = window.fontMetrics().height()
        widths = [min(22 * line, window.width() // 5), min(36 * line, window.width() * 3 // 10)]
        window.resizeDocks(docks, widths, Qt.Orientation.Horizontal)

    def scroll_to_top(self, name: str) -> None:
        self.areas[name].verticalScrollBar().setValue(0)

    def focus(self, name: str) -> None:
        dock = self.by_name[name]
        dock.show()
        dock.raise_()
        dock.activateWindow()

        def place(widget: QWidget) -> tuple[int, int]:
            corner = widget.mapTo(dock, QPoint())
            return corner.y(), corner.x()

        reachable = (w for w in dock.widget().findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus)
        if visible := [w for w in reachable if w.isVisible() and w.isEnabled()]:
            min(visible, key=place).setFocus(Qt.FocusReason.ShortcutFocusReason)
