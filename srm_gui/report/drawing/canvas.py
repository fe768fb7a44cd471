"""A figure, drawn with pyqtgraph."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QFrame

from srm_gui.report.content import Figure, Panel, Series
from srm_gui.report.drawing.frame import Frame
from srm_gui.report.drawing.legend import Heading
from srm_gui.report.drawing.theme import LIGHT, Theme

MARGIN, GAP = 10, 14
NARROWEST = 1.4  # height over width, of panels side by side


def sideways_height(names: int) -> int:
    """The most that a plot needs for so many names down its side. With more, its bars would be blocks."""
    return max(46 * names, 130)


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    def __init__(self) -> None:
        self.figure: Figure | None = None
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAntialiasing(True)
        self.theme, self.heading = LIGHT, Heading()
        self.frames: list[Frame] = []
        self.addItem(self.heading)

    def show_figure(self, figure: Figure | None, theme: Theme) -> None:
        self.figure, self.theme = figure, theme
        self.setBackground(theme.paper)
        panels = figure.panels if figure else []
        while len(self.frames) < len(panels):
            self.frames.append(Frame())
            self.addItem(self.frames[-1])
        self.heading.setVisible(figure is not None)
        for at, frame in enumerate(self.frames):
            frame.setVisible(at < len(panels))
            if figure and at < len(panels):
                outer = at % figure.columns == 0 if panels[at].sideways else at >= len(panels) - figure.columns
                frame.show_panel(
                    _beside(panels, at, figure.columns), theme, x_labelled=outer or not figure.shared_x
                )
            else:
                frame.clear()
        self.arrange()
        self.reset()

    def reset(self) -> None:
        """Undo any zoom."""
        for frame in self.shown:
            frame.reset()

    @property
    def shown(self) -> list[Frame]:
        return self.frames[: len(self.figure.panels)] if self.figure else []

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self.arrange()

    def arrange(self) -> None:
        if not self.figure or not self.shown:
            return
        width, columns = self.width() - 2 * MARGIN, self.figure.columns
        stacked = self.figure.shared_x and columns == 1  # then each panel has its own legend
        entries = [] if stacked else _legend(self.figure.panels)
        self.heading.show_heading(self.figure.title, entries, self.theme, width)
        self.heading.setGeometry(MARGIN, MARGIN - 2, width, self.heading.maximumHeight())
        rows = [self.shown[at : at + columns] for at in range(0, len(self.shown), columns)]
        lefts = [max(f.left_width(width) for f in self.shown[at::columns]) for at in range(len(rows[0]))]
        right = max(frame.right_width for frame in self.shown) + 12
        spare_width = max(width - sum(lefts) - right - GAP * (len(lefts) - 1), 10)
        # A panel's weight is its share of the height, or in a single row of the width.
        weights = [frame.panel.weight if len(rows) == 1 else 1 for frame in rows[0]]
        widths = [spare_width * weight / sum(weights) for weight in weights]
        for frame in self.shown:
            entries = _legend([frame.panel]) if stacked else []
            frame.heading.show_heading(frame.panel.title, entries, self.theme, width)
        trims = [max(frame.trim_height for frame in row) + 6 for row in rows]
        y = MARGIN + self.heading.maximumHeight() + 4
        spare_height = max(self.height() - y - MARGIN - sum(trims) + 6, 10)
        for row, trim in zip(rows, trims, strict=True):
            height, x = spare_height * row[0].panel.weight / sum(r[0].panel.weight for r in rows), float(MARGIN)
            if len(rows) == 1 and all(frame.panel.sideways for frame in row):
                names = max(len(frame.panel.x.ticks or ()) for frame in row)
                height = min(height, sideways_height(names))
            elif len(row) > 1:
                height = min(height, NARROWEST * max(widths))
            top = y + max(frame.heading.maximumHeight() for frame in row)
            for frame, left, own_width in zip(row, lefts, widths, strict=False):
                frame.place(x + left, top, own_width, height, left)
                x += left + own_width + GAP
            y += height + trim

    def readout_at(self, point: QPointF) -> int | None:
        """The number, from 1, of the figure's readout for a point of the widget."""
        if self.figure and self.figure.readouts:
            for frame in self.shown:
                if frame.view.sceneBoundingRect().contains(point):
                    return int(np.clip(round(frame.x_at(point)), 1, len(self.figure.readouts)))
        return None

    def row_at(self, point: QPointF) -> int | None:
        return next((row for frame in self.shown if (row := frame.row_at(point)) is not None), None)


def _beside(panels: Sequence[Panel], at: int, columns: int) -> Panel:
    """A panel, without the y label that the one to its left has already."""
    panel, left = panels[at], panels[at - 1]
    repeats = at % columns and panel.y.label == left.y.label and not (panel.sideways or left.sideways)
    return replace(panel, y=replace(panel.y, label="")) if repeats else panel


def _legend(panels: Sequence[Panel]) -> list[Series]:
    """Each name once, curves before shading; none where a lone name, or the panels' titles, say it all."""
    titles = {panel.title for panel in panels}
    every = (series for panel in panels for series in panel.series)
    named = {own.name: own for own in every if own.name and own.in_legend and own.name not in titles}
    entries = sorted(named.values(), key=lambda series: series.kind in ("span", "marker"))
    obvious = len(entries) == 1 and "drawn" not in entries[0].name
    return [] if obvious else entries
