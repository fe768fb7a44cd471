"""A figure's title and legend, above the panels where they hide no data."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from srm_gui.report.content import Series
from srm_gui.report.drawing import marks
from srm_gui.report.drawing.lettering import font, write
from srm_gui.report.drawing.theme import LIGHT, Theme

LINE, SWATCH, MOST = 19, 26, 14


class Heading(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self, size: int = 14) -> None:
        super().__init__()
        self.title, self.theme, self.title_font = "", LIGHT, font(size, bold=True)
        self.legend_width = 0.0
        self.entries: list[tuple[Series, str, QPointF]] = []

    def show_heading(self, title: str, series: Sequence[Series], theme: Theme, width: float) -> None:
        self.title, self.theme, self.entries = title, theme, []
        metrics, top = QFontMetricsF(font()), self.title_font.pixelSize() + 9.0 if title else 0.0
        x = self.legend_width = 0.0
        for own in series[:MOST]:
            name = metrics.elidedText(own.name, Qt.TextElideMode.ElideMiddle, 340)
            length = SWATCH + metrics.horizontalAdvance(name.replace("_", "")) + 14
            if x and x + length - 14 > width:
                x, top = 0.0, top + LINE
            self.entries.append((own, name, QPointF(x, top + LINE / 2)))
            x += length
            self.legend_width = max(self.legend_width, x - 28)
        self.setFixedHeight(top + LINE + 4 if self.entries else top)
        self.update()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        title = QFontMetricsF(self.title_font).elidedText(self.title, Qt.TextElideMode.ElideRight, self.width())
        ink = self.theme.colour("text")
        write(painter, QPointF(0, self.title_font.pixelSize() + 1), title, self.title_font, ink)
        for series, name, at in self.entries:
            painter.save()
            painter.translate(at)
            self._swatch(painter, series)
            painter.restore()
            write(painter, at + QPointF(SWATCH, 4), name, font(), ink)

    def _swatch(self, painter: QPainter, series: Series) -> None:
        colour = self.theme.colour(series.ink)
        painter.setPen(marks.pen(series, self.theme, 1.8 if series.kind == "line" else 1.2))
        if series.kind in ("line", "contours"):
            painter.drawLine(QPointF(0, 0), QPointF(SWATCH - 5, 0))
        elif series.kind in ("marker", "whiskers"):
            painter.drawLine(QPointF(15, -6), QPointF(15, 6))
        elif series.kind != "points":
            faint = series.hollow or series.kind != "bars"
            painter.setBrush(self.theme.colour(series.ink, 50) if faint else colour)
            if not series.hollow:
                painter.setPen(Qt.PenStyle.NoPen)
            painter.drawRect(QRectF(9, -5.5, 12, 11))
        if series.kind == "points" or series.symbol:
            painter.translate(10.5 if series.kind == "line" else 15, 0)
            outline, brush = (colour, None) if series.hollow else (None, colour)
            drawSymbol(
                painter, series.symbol or "o", 7, pg.mkPen(outline, width=self.theme.density), pg.mkBrush(brush)
            )
