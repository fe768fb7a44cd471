"""A series as pyqtgraph items."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QGraphicsPathItem

from srm_gui.arrays import Floats
from srm_gui.report.content import Panel, Series
from srm_gui.report.drawing.axes import placed
from srm_gui.report.drawing.lettering import font
from srm_gui.report.drawing.theme import Theme

STYLES = {
    "solid": Qt.PenStyle.SolidLine,
    "dash": Qt.PenStyle.DashLine,
    "dot": Qt.PenStyle.DotLine,
    "dashdot": Qt.PenStyle.DashDotLine,
}
FAINT = {"span": 26, "band": 50, "shape": 45}
Limits = tuple[float, float]


def pen(series: Series, theme: Theme, width: float = 1.8) -> QPen:
    made: QPen = pg.mkPen(theme.colour(series.ink), width=width * theme.density, style=STYLES[series.style])
    return made


def colour_scale() -> Any:
    return pg.colormap.get("viridis")


def items(series: Series, panel: Panel, theme: Theme, up: Limits) -> Iterator[Any]:
    # Far off the scale, a dashed line would take minutes to draw.
    reach = 30 * (up[1] - up[0])
    x = placed(series.x, panel.x)
    y, y2 = (
        np.clip(placed(v, panel.y), up[0] - reach, up[1] + reach)
        for v in (series.y, series.y if series.y2 is None else series.y2)
    )
    colour, faint = theme.colour(series.ink), theme.colour(series.ink, FAINT.get(series.kind, 40))
    match series.kind:
        case "line":
            yield pg.PlotCurveItem(x, y, pen=pen(series, theme), connect="finite", antialias=True)
        case "whiskers":
            ends = np.column_stack([y, y2]).ravel()
            yield pg.PlotCurveItem(
                np.repeat(x, 2), ends, pen=pen(series, theme, 1), connect="pairs", antialias=True
            )
        case "marker":
            ends = np.array([up[0] - reach, up[1] + reach])
            yield pg.PlotCurveItem(np.repeat(x, 2), ends, pen=pen(series, theme, 1.2), antialias=True)
        case "bars":
            outline = pen(series, theme, 1) if series.hollow else pg.mkPen(None)
            yield pg.BarGraphItem(
                x=x, height=y, width=series.size, pen=outline, brush=faint if series.hollow else colour
            )
        case "span":
            yield _filled(np.repeat(x, 2), np.array([up[0] - reach, up[1] + reach])[[0, 1, 1, 0]], faint)
        case "band":
            yield _filled(np.append(x, x[::-1]), np.append(y, y2[::-1]), faint)
        case "shape":
            yield _filled(x, y, faint, pen(series, theme, 0.8))
        case "image":
            yield _image(series, theme)
        case "labels":
            for at, text in enumerate(series.texts):
                label = pg.TextItem(text, colour, anchor=(0.5, 0.15 if series.size else 0.5))
                label.setFont(font(13, bold=True))
                label.setPos(x[at], y[at])
                yield label
    if series.kind == "points" or series.symbol:
        crowd = series.kind == "points" and len(x) > 30
        yield pg.ScatterPlotItem(
            x, y, symbol=series.symbol or "o", size=series.size, antialias=True,
            pen=pg.mkPen(colour, width=1.6 * theme.density) if series.hollow else None,
            brush=None if series.hollow else theme.colour(series.ink, 170 if crowd else 255),
        )  # fmt: skip


def _filled(x: Floats, y: Floats, colour: Any, outline: QPen | None = None) -> QGraphicsPathItem:
    item = QGraphicsPathItem(pg.arrayToQPath(x, y, connect="finite"))
    item.setBrush(colour)
    item.setPen(outline or QPen(Qt.PenStyle.NoPen))
    return item


def _image(series: Series, theme: Theme) -> Any:
    assert series.grid is not None
    paper = np.array(theme.colour("paper").getRgb())
    if series.levels is None:
        inks = np.array([theme.colour(ink).getRgb() for ink in range(int(series.grid.max()) + 1)])
        colours = (0.75 * paper + 0.25 * inks)[series.grid]
    else:
        share = np.clip((series.grid - series.levels[0]) / (series.levels[1] - series.levels[0]), 0, 1)
        if isinstance(series.ink, int):
            colours = paper + share[..., None] * (np.array(theme.colour(series.ink).getRgb()) - paper)
        else:
            colours = colour_scale().getLookupTable(nPts=256, alpha=True)[(share * 255).astype(int)]
    # Viewers blur a small image, and the cells of a matrix must stay sharp.
    zoom = max(1, 320 // len(colours))
    item = pg.ImageItem(colours.astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1), levels=(0, 255))
    item.setRect(QRectF(series.x[0], series.y[0], series.x[1] - series.x[0], series.y[1] - series.y[0]))
    return item
