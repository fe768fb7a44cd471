"""A figure on screen: made off the GUI thread, with a readout, zoom, and export."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QToolTip

from srm_gui.report.content import Figure
from srm_gui.report.drawing.canvas import Canvas
from srm_gui.ui import appearance, rows
from srm_gui.ui.latest import Latest
from srm_gui.ui.services import Services
from srm_gui.ui.widgets.basics import tip


class Plot(Canvas):
    def __init__(self, services: Services, name: str, *, scrolls: bool = False) -> None:
        """One that `scrolls` with its page leaves the wheel to the page."""
        self.original: Figure | None = None  # without the user's captions
        self.remark = ""
        super().__init__()
        self.services, self.workspace = services, services.workspace
        self._empty = ""
        self._latest = Latest(
            self.workspace.runner,
            self.show_made,
            partial(self.show_made, None),
            partial(self.show_made, None, "Drawing…"),
        )
        self._drawn: object = None
        self._marked: frozenset[int] = frozenset()
        self._pressed, self.scrolls = QPointF(), scrolls
        self.pick: Callable[[int], None] = self.workspace.show_position  # what a click on a readout does
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.setMinimumSize(260, 150)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, then in (
            ("&Copy", self.copy),
            ("&Export, or edit the labels…", self.export),
            ("&Reset the zoom", self.reset),
        ):
            action = QAction(text, self)
            action.triggered.connect(then)
            self.addAction(action)

    def present(
        self, basis: object, make: Callable[[], Figure | None] | None, empty: str = "", *, quick: bool = False
    ) -> None:
        """Show what `make` gives, unless it is already shown: `basis` is all that it depends on."""
        self._empty = empty
        self._latest.ask(basis, make, quick=quick)
        self.redraw()

    def show_made(self, figure: Figure | None, remark: str = "") -> None:
        """`remark` stands in for a figure that there is not."""
        self.original, self.remark = figure, remark or self._empty
        self.redraw()

    def redraw(self) -> None:
        figure, theme = self.original, replace(appearance.current(), density=self.devicePixelRatioF())
        caption = self.workspace.project.captions.get(figure.signature) if figure else None
        if self._drawn != (id(figure), caption, theme, self.remark):
            self._drawn, self._kept = (id(figure), caption, theme, self.remark), figure
            self.show_figure(figure and figure.captioned(caption), theme)
            self.setAccessibleDescription(figure.title if figure else self.remark)
            self.viewport().update()
            self._marked = frozenset()
        if self._marked != self.workspace.selected_rows:
            self._marked = self.workspace.selected_rows
            for frame in self.shown:
                frame.mark_rows(self._marked)

    def as_seen(self) -> Figure | None:
        """With the user's zoom."""
        if self.original is None:
            return None
        panels = [frame.zoomed(panel) for frame, panel in zip(self.shown, self.original.panels, strict=True)]
        return replace(self.original, panels=panels)

    def copy(self) -> None:
        if figure := self.as_seen():
            self.services.exporter.copy_figure(figure)

    def export(self) -> None:
        if figure := self.as_seen():
            self.services.exporter.figure(figure)

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        if self.figure is None:
            painter.setPen(self.theme.colour("muted"))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(QRectF(self.rect().adjusted(40, 0, -40, 0)), flags, self.remark)

    def readout(self, point: QPointF) -> str:
        """About the row or the position under the mouse."""
        result = self.workspace.result
        if result and (row := self.row_at(point)) is not None:
            return rows.describe(result, row)
        at = self.readout_at(point)
        return self.figure.readouts[at - 1] if at and self.figure else ""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        text = "" if event.buttons() else tip(self.readout(event.position()))
        QToolTip.showText(
            event.globalPosition().toPoint(), text.replace("<qt>", '<qt style="white-space:pre">'), self
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point, workspace = event.position(), self.workspace
        if event.button() != Qt.MouseButton.LeftButton or (point - self._pressed).manhattanLength() >= 5:
            return
        adding = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
        if (row := self.row_at(point)) is not None:
            workspace.select_rows(workspace.selected_rows ^ {row} if adding else frozenset({row}))
        elif at := self.readout_at(point):
            self.pick(at)
        elif not adding:
            workspace.select_rows(frozenset())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.scrolls and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        else:
            super().wheelEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif step:
            self.workspace.show_position(self.workspace.shown + step)
        else:
            event.ignore()

    def dragEnterEvent(self, event: Any) -> None:
        event.ignore()  # a dropped file is the window's

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.figure and self.isVisible():
            self.redraw()
