"""One panel of a figure: its marks, its axes and its colour scale."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF

from srm_gui.arrays import Floats
from srm_gui.report.content import Axis, Panel, Series
from srm_gui.report.drawing import marks
from srm_gui.report.drawing.axes import TickedAxis, placed
from srm_gui.report.drawing.legend import Heading
from srm_gui.report.drawing.theme import Theme

MARGIN = 0.04  # of an axis, beyond the marks at each end
REACH = 9  # pixels from a point, within which the mouse is on it


def _limits(axis: Axis, values: list[Floats], *, from_zero: bool = False) -> marks.Limits:
    if axis.limits:
        low, high = placed(np.array(axis.limits), axis)
    else:
        every = np.concatenate([np.ravel(own) for own in values] or [np.empty(0)])
        every = placed(every[np.isfinite(every) & ((every > 0) | (not axis.log))], axis)
        low, high = (every.min(), every.max()) if len(every) else (0.0, 1.0)
        margin = MARGIN * (high - low)
        low, high = 0 if from_zero and low >= 0 and not axis.log else low - margin, high + margin
    if high - low <= 1e-13 * abs(high):
        low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
    return float(np.clip(low, -1e290, 1e289)), float(np.clip(high, -1e289, 1e290))


class Frame(pg.GraphicsWidget):  # type: ignore[misc]
    """Frames are reused from figure to figure, as making them is the slow part of drawing."""

    def __init__(self) -> None:
        super().__init__()
        self.view = pg.ViewBox(self, enableMenu=False, defaultPadding=0)
        self.view.disableAutoRange()
        self.heading, self.left, self.bottom = Heading(12), TickedAxis("left"), TickedAxis("bottom")
        self.scale = TickedAxis("right")
        self.ramp = pg.ImageItem(marks.colour_scale().getLookupTable(nPts=256)[None])
        self.marks: list[Any] = []
        self.rings: list[Any] = []  # about the selected rows
        for part in (self.heading, self.left, self.bottom, self.scale, self.ramp):
            part.setParentItem(self)
        for axis in (self.left, self.bottom):
            axis.linkToView(self.view)

    def show_panel(self, panel: Panel, theme: Theme, *, x_labelled: bool) -> None:
        self.panel, self.theme = panel, theme
        bars = [series for series in panel.series if series.kind == "bars"]
        edges = [series.x + side * series.size / 2 for series in bars for side in (-1, 1)]
        heights = [values for series in panel.series for values in (series.y, series.y2) if values is not None]
        self.x_ends = _limits(panel.x, [series.x for series in panel.series] + edges)
        self.y_ends = _limits(panel.y, heights, from_zero=bool(bars))
        self.clear()
        for series in panel.series:
            self._draw(series, self.marks)
        x_axis, y_axis = (self.left, self.bottom) if panel.sideways else (self.bottom, self.left)
        x_axis.show_axis(panel.x, theme, labelled=x_labelled)
        y_axis.show_axis(panel.y, theme)
        x_axis.counts, y_axis.counts = False, bool(bars) and all((own.y % 1 == 0).all() for own in bars)
        self.view.invertY(panel.sideways)
        self.scale.show_axis(Axis(), theme)
        self.scale.setRange(*(panel.scale or (0, 1)))
        for part in (self.scale, self.ramp):
            part.setVisible(panel.scale is not None)

    def _draw(self, series: Series, drawn: list[Any]) -> None:
        for item in marks.items(series, self.panel, self.theme, self.x_ends, self.y_ends):
            self.view.addItem(item, ignoreBounds=True)
            drawn.append(item)

    def _erase(self, drawn: list[Any]) -> None:
        # The view's own `clear` leaves such items in the scene, where any that is still referred to shows.
        while drawn:
            self.view.removeItem(drawn.pop())

    def clear(self) -> None:
        self._erase(self.marks)
        self._erase(self.rings)

    def mark_rows(self, rows: Collection[int]) -> None:
        self._erase(self.rings)
        for series in self.panel.series if rows else ():
            if series.rows is None or not (chosen := np.isin(series.rows, list(rows))).any():
                continue
            if series.kind == "line":
                mark = Series("line", np.where(chosen, series.x, np.nan), series.y, ink=1)
            else:
                mark = Series("points", series.x[chosen], series.y[chosen], ink=1, size=14, hollow=True)
            self._draw(mark, self.rings)

    def row_at(self, point: QPointF) -> int | None:
        """The table's row whose mark is under a point of the scene."""
        if not self.view.sceneBoundingRect().contains(point):
            return None
        at, pixel = self.view.mapSceneToView(point), self.view.viewPixelSize()
        (x, wide), (y, high) = self._turned((at.x(), pixel[0]), (at.y(), pixel[1]))
        found, nearest = None, float(REACH)
        for series in self.panel.series:
            if series.rows is not None and len(series.rows):
                across, up = placed(series.x, self.panel.x) - x, placed(series.y, self.panel.y) - y
                distances = np.nan_to_num(np.hypot(across / wide, up / high), nan=np.inf)
                if distances.min() < nearest:
                    found, nearest = int(series.rows[distances.argmin()]), float(distances.min())
        return found

    def x_at(self, point: QPointF) -> float:
        at = self.view.mapSceneToView(point)
        return float(at.y() if self.panel.sideways else at.x())

    def _turned(self, first: Any, second: Any) -> tuple[Any, Any]:
        """From x and y to across and up, or back."""
        return (second, first) if self.panel.sideways else (first, second)

    def reset(self) -> None:
        across, up = self._turned(self.x_ends, self.y_ends)
        upright = self._turned(self.panel.x, self.panel.y)[1]
        # In a low strip the usual margin is less than half a symbol.
        padding = 0 if upright.limits or up[0] == 0 else max(5 / max(self.view.height(), 25) - MARGIN, 0)
        self.view.setXRange(*across, padding=0)
        self.view.setYRange(*up, padding=padding)

    def zoomed(self, panel: Panel) -> Panel:
        """The panel, with the limits that are in view."""

        def cut(axis: Axis, ends: list[float]) -> Axis:
            low, high = (10 ** min(end, 300) if axis.log else end for end in ends)
            return replace(axis, limits=(low, high))

        x_ends, y_ends = self._turned(*self.view.viewRange())
        return replace(panel, x=cut(panel.x, x_ends), y=cut(panel.y, y_ends))

    def left_width(self, figure_width: float) -> float:
        self.left.widest_name = max(110, 0.3 * figure_width) if self.panel.sideways else 110
        return self.left.needed_width(*self._turned(self.x_ends, self.y_ends)[1])

    @property
    def right_width(self) -> float:
        return self.scale.needed_width(*self.panel.scale) + 22 if self.panel.scale else 0

    @property
    def trim_height(self) -> float:
        """The room above and below the plot itself."""
        return float(self.heading.maximumHeight() + self.bottom.maximumHeight())

    def place(self, x: float, y: float, width: float, height: float, left: float) -> None:
        """Give the plot itself this box, with an axis `left` wide beside it."""
        self.view.setGeometry(x, y, width, height)
        tall = self.heading.maximumHeight()
        overhang = max(self.heading.legend_width - width, 0)  # a long legend begins over the axis
        self.heading.setGeometry(x - overhang, y - tall, width + overhang, tall)
        self.left.setWidth(left)
        self.left.setGeometry(x - left, y, left, height)
        self.bottom.setGeometry(x, y + height, width, self.bottom.maximumHeight())
        self.left.fit_label(height + 16 + min(tall, 16))
        self.bottom.fit_label(width + 16)
        if self.panel.scale:
            self.ramp.setRect(x + width + 10, y + height, 12, -height)
            self.scale.setWidth(self.right_width - 22)
            self.scale.setGeometry(x + width + 22, y, self.right_width - 22, height)
