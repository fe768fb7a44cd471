"""A figure, drawn with pyqtgraph."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QFrame

from srm_gui.arrays import Floats
from srm_gui.report.content import Axis, Figure, Panel, Series
from srm_gui.report.drawing import marks
from srm_gui.report.drawing.axes import TickedAxis, placed
from srm_gui.report.drawing.legend import Heading
from srm_gui.report.drawing.theme import LIGHT, Theme

MARGIN = 10


def _limits(axis: Axis, values: list[Floats], *, from_zero: bool = False) -> marks.Limits:
    if axis.limits:
        low, high = placed(np.array(axis.limits), axis)
    else:
        every = np.concatenate([np.ravel(own) for own in values] or [np.empty(0)])
        every = placed(every[np.isfinite(every) & ((every > 0) | (not axis.log))], axis)
        low, high = (every.min(), every.max()) if len(every) else (0.0, 1.0)
        low, high = 0 if from_zero else low - 0.04 * (high - low), high + 0.04 * (high - low)
    if high - low <= 1e-13 * abs(high):
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    return float(np.clip(low, -1e290, 1e289)), float(np.clip(high, -1e289, 1e290))


class Frame(pg.GraphicsWidget):  # type: ignore[misc]
    """One panel. Frames are reused from figure to figure, as making them is the slow part of drawing."""

    def __init__(self) -> None:
        super().__init__()
        self.view = pg.ViewBox(self, enableMenu=False, defaultPadding=0)
        self.view.disableAutoRange()
        self.heading, self.left, self.bottom = Heading(12), TickedAxis("left"), TickedAxis("bottom")
        self.scale, self.ramp = (
            TickedAxis("right"),
            pg.ImageItem(marks.colour_scale().getLookupTable(nPts=256)[None]),
        )
        for part in (self.heading, self.left, self.bottom, self.scale, self.ramp):
            part.setParentItem(self)
        for axis in (self.left, self.bottom):
            axis.linkToView(self.view)

    def show_panel(self, panel: Panel, theme: Theme, *, labelled: bool) -> None:
        self.panel = panel
        bars = [series for series in panel.series if series.kind == "bars"]
        edges = [series.x + side * series.size / 2 for series in bars for side in (-1, 1)]
        heights = [values for series in panel.series for values in (series.y, series.y2) if values is not None]
        self.across = _limits(panel.x, [series.x for series in panel.series] + edges)
        self.up = _limits(panel.y, heights, from_zero=bool(bars))
        self.view.clear()
        for series in panel.series:
            for item in marks.items(series, panel, theme, self.up):
                self.view.addItem(item, ignoreBounds=True)
        self.heading.show_heading(panel.title, [], theme, 0)
        self.left.show_axis(panel.y, theme)
        self.bottom.show_axis(panel.x, theme, labelled=labelled)
        self.scale.show_axis(Axis(), theme)
        self.scale.setRange(*(panel.scale or (0, 1)))
        for part in (self.scale, self.ramp):
            part.setVisible(panel.scale is not None)
        self.reset()

    def reset(self) -> None:
        self.view.setRange(xRange=self.across, yRange=self.up, padding=0)

    @property
    def trim(self) -> tuple[float, float]:
        """The room that is not the plot's own: to its right, and above and below it."""
        right = self.scale.needed_width(*self.panel.scale) + 22 if self.panel.scale else 0
        return right, self.heading.maximumHeight() + self.bottom.maximumHeight()

    def place(self, x: float, y: float, width: float, height: float, left: float) -> None:
        """Give the plot itself this box, with an axis `left` wide beside it."""
        self.view.setGeometry(x, y, width, height)
        self.heading.setGeometry(x, y - self.heading.maximumHeight(), width, self.heading.maximumHeight())
        self.left.setWidth(left)
        self.left.setGeometry(x - left, y, left, height)
        self.bottom.setGeometry(x, y + height, width, self.bottom.maximumHeight())
        self.left.fit_label(height + 16)
        self.bottom.fit_label(width + 16)
        if self.panel.scale:
            self.ramp.setRect(x + width + 10, y + height, 12, -height)
            self.scale.setWidth(self.trim[0] - 22)
            self.scale.setGeometry(x + width + 22, y, self.trim[0] - 22, height)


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
                last = at >= len(panels) - figure.columns
                frame.show_panel(panels[at], theme, labelled=last or not figure.shared_x)
            else:
                frame.view.clear()
        self.arrange()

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
        self.heading.show_heading(self.figure.title, _legend(self.figure), self.theme, width)
        self.heading.setGeometry(MARGIN, MARGIN - 2, width, self.heading.maximumHeight())
        rows = [self.shown[at : at + columns] for at in range(0, len(self.shown), columns)]
        lefts = [max(f.left.needed_width(*f.up) for f in self.shown[at::columns]) for at in range(len(rows[0]))]
        right, gap = max(frame.trim[0] for frame in self.shown) + 8, 14
        plot_width = max((width - sum(lefts) - right - gap * (len(lefts) - 1)) / len(lefts), 10)
        y = MARGIN + self.heading.maximumHeight() + 4
        spare = max(self.height() - y - MARGIN - sum(row[0].trim[1] + 6 for row in rows) + 6, 10)
        for row in rows:
            height, x = spare * row[0].panel.weight / sum(r[0].panel.weight for r in rows), float(MARGIN)
            for frame, left in zip(row, lefts, strict=False):
                frame.place(x + left, y + frame.heading.maximumHeight(), plot_width, height, left)
                x += left + plot_width + gap
            y += height + row[0].trim[1] + 6

    def position_at(self, point: QPointF) -> int | None:
        """The position under a point of the widget, in a figure that runs along the structure."""
        for frame in self.shown if self.figure and self.figure.readouts else []:
            if frame.view.sceneBoundingRect().contains(point):
                assert self.figure is not None
                return int(np.clip(round(frame.view.mapSceneToView(point).x()), 1, len(self.figure.readouts)))
        return None


def _legend(figure: Figure) -> list[Series]:
    """Each name once, curves before shading; none where a lone name, or the panels' titles, say it all."""
    titles = {panel.title for panel in figure.panels}
    named = {s.name: s for panel in figure.panels for s in panel.series if s.name and s.name not in titles}
    entries = sorted(named.values(), key=lambda series: series.kind in ("span", "marker"))
    obvious = len(entries) == 1 and "drawn" not in entries[0].name
    return [] if obvious or figure.key == "rules" else entries
