"""A figure on screen: made off the GUI thread, with a readout, zoom, and export."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from srm_gui.report.content import Axis, Figure
from srm_gui.report.drawing.canvas import Canvas
from srm_gui.ui import appearance
from srm_gui.ui.runner import Job
from srm_gui.ui.services import Services
from srm_gui.ui.widgets.basics import tip

UNSET = object()


class Plot(Canvas):
    def __init__(self, services: Services, name: str) -> None:
        self.original: Figure | None = None  # without the user's captions
        self.remark = ""
        super().__init__()
        self.services, self.workspace = services, services.workspace
        self._basis: object = UNSET
        self._drawn: object = None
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

        def done(figure: Figure | None, remark: str = empty) -> None:
            self.original, self.remark = figure, remark
            self._draw()

        if basis == self._basis:
            self._draw()
            return
        self._basis = basis
        self.workspace.runner.cancel(self)
        if make is None or quick:
            done(make() if make else None)
            return

        def late() -> None:
            if not job.finished and not job.cancelled:
                done(None, "Drawing…")

        job = Job(lambda _: make(), done, lambda cause: done(None, cause), quiet=True, watch=late)
        self.workspace.runner.start(self, job)

    def _draw(self) -> None:
        figure, theme = self.original, replace(appearance.current(), density=self.devicePixelRatioF())
        caption = self.workspace.project.captions.get(figure.signature) if figure else None
        if self._drawn != (id(figure), caption, theme, self.remark):
            self._drawn, self._kept = (id(figure), caption, theme, self.remark), figure
            self.show_figure(figure and figure.captioned(caption), theme)
            self.setAccessibleDescription(figure.title if figure else self.remark)
            self.viewport().update()

    def as_seen(self) -> Figure | None:
        """With the user's zoom."""

        def zoomed(axis: Axis, ends: list[float]) -> Axis:
            low, high = (10 ** min(end, 300) if axis.log else end for end in ends)
            return replace(axis, limits=(low, high))

        if self.original is None:
            return None
        ranges = (frame.view.viewRange() for frame in self.shown)
        panels = [
            replace(p, x=zoomed(p.x, x), y=zoomed(p.y, y))
            for p, (x, y) in zip(self.original.panels, ranges, strict=True)
        ]
        return replace(self.original, panels=panels)

    def copy(self) -> None:
        if figure := self.as_seen():
            self.services.exporter.copy_figure(figure)

    def export(self) -> None:
        if figure := self.as_seen():
            self.services.exporter.figure(figure)

    def reset(self) -> None:
        for frame in self.shown:
            frame.reset()

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        if self.figure is None:
            painter.setPen(self.theme.colour("muted"))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(QRectF(self.rect().adjusted(40, 0, -40, 0)), flags, self.remark)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        k = None if event.buttons() else self.position_at(event.position())
        text = tip(self.figure.readouts[k - 1]) if k and self.figure else ""
        QToolTip.showText(
            event.globalPosition().toPoint(), text.replace("<qt>", '<qt style="white-space:pre">'), self
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        still = (event.position() - getattr(self, "_pressed", event.position())).manhattanLength() < 5
        if event.button() == Qt.MouseButton.LeftButton and still and (k := self.position_at(event.position())):
            self.workspace.show_position(k)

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
        if event.type() == QEvent.Type.PaletteChange and self.figure:
            self._draw()
