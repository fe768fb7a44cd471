"""A series as pyqtgraph items."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QGraphicsPathItem

from srm_gui.arrays import Floats
from srm_gui.report.content import Axis, Panel, Series
from srm_gui.report.drawing.axes import placed
from srm_gui.report.drawing.contours import clearest, contour
from srm_gui.report.drawing.lettering import font
from srm_gui.report.drawing.theme import Theme
from srm_gui.report.drawing.ticks import round_values, tick_texts

STYLES = {
    "solid": Qt.PenStyle.SolidLine,
    "dash": Qt.PenStyle.DashLine,
    "dot": Qt.PenStyle.DotLine,
    "dashdot": Qt.PenStyle.DashDotLine,
}
FAINT = {"span": 22, "band": 42, "shape": 45}
FEW_POINTS = 100  # the labels of contours keep clear of so many
EDGE = 0.05  # of the box; nearer to its side, a contour's label would be cut
SWAP = QTransform(0, 1, 1, 0, 0, 0)
Limits = tuple[float, float]


def pen(series: Series, theme: Theme, width: float = 1.8) -> QPen:
    made: QPen = pg.mkPen(theme.colour(series.ink), width=width * theme.density, style=STYLES[series.style])
    return made


def colour_scale() -> Any:
    return pg.colormap.get("viridis")


def _near(values: Floats, axis: Axis, ends: Limits) -> Floats:
    """Far off the scale, a dashed line would take minutes to draw."""
    reach = 30 * (ends[1] - ends[0])
    return np.clip(placed(values, axis), ends[0] - reach, ends[1] + reach)


def items(series: Series, panel: Panel, theme: Theme, x_ends: Limits, y_ends: Limits) -> Iterator[Any]:
    for item in _upright(series, panel, theme, x_ends, y_ends):
        if panel.sideways and isinstance(item, pg.TextItem):
            item.setPos(item.pos().y(), item.pos().x())
        elif panel.sideways:
            item.setTransform(item.transform() * SWAP)
        yield item


def _upright(series: Series, panel: Panel, theme: Theme, x_ends: Limits, y_ends: Limits) -> Iterator[Any]:
    x, y = _near(series.x, panel.x, x_ends), _near(series.y, panel.y, y_ends)
    y2 = y if series.y2 is None else _near(series.y2, panel.y, y_ends)
    bottom, top = _near(np.array([-np.inf, np.inf]), Axis(), y_ends)
    colour, faint = theme.colour(series.ink), theme.colour(series.ink, FAINT.get(series.kind, 40))
    match series.kind:
        case "line":
            line = pen(series, theme)
            if series.size <= 1:  # many curves in one, such as spectra; Qt is quick only with a pen one pixel wide
                line = pg.mkPen(theme.colour(series.ink, 150), width=1 if len(x) > 100 else theme.density)
            yield pg.PlotCurveItem(x, y, pen=line, connect="finite", antialias=True)
        case "whiskers":
            ends, thin = np.column_stack([y, y2]).ravel(), pen(series, theme, 1.2 if len(x) <= 45 else 0.8)
            yield pg.PlotCurveItem(np.repeat(x, 2), ends, pen=thin, connect="pairs", antialias=True)
            if len(x) <= 45:
                cap = _cap(upright=panel.sideways)
                yield pg.ScatterPlotItem(np.repeat(x, 2), ends, symbol=cap, size=7, pen=thin, antialias=True)
        case "marker":
            ends = np.array([bottom, top])
            yield pg.PlotCurveItem(np.repeat(x, 2), ends, pen=pen(series, theme, 1.2), antialias=True)
        case "bars":
            outline = pen(series, theme, 1) if series.hollow else pg.mkPen(None)
            brush = faint if series.hollow else colour
            yield pg.BarGraphItem(x=x, height=np.nan_to_num(y), width=series.size, pen=outline, brush=brush)
        case "span":
            yield _filled(np.repeat(x, 2), np.array([bottom, top, top, bottom]), faint)
        case "band":
            known = np.isfinite(x + y + y2)
            yield _filled(np.append(x[known], x[known][::-1]), np.append(y[known], y2[known][::-1]), faint)
        case "shape":
            yield _filled(x, y, faint, pen(series, theme, 0.8))
        case "image":
            yield _image(series, QRectF(x[0], y[0], x[1] - x[0], y[1] - y[0]), theme)
        case "contours":
            yield from _contours(
                series, panel, np.array([x[0], y[0]]), np.array([x[1] - x[0], y[1] - y[0]]), theme
            )
        case "labels":
            beside = (-0.05, 0.5) if panel.sideways else (0.5, 0.15)
            for at, text in enumerate(series.texts):
                label = pg.TextItem(text, colour, anchor=beside if series.size else (0.5, 0.5))
                label.setFont(font(12) if panel.sideways or series.size else font(13, bold=True))
                label.setPos(x[at], y[at])
                yield label
    if series.kind == "points" or series.symbol:
        crowd = series.kind == "points" and len(x) > 30
        yield pg.ScatterPlotItem(
            x,
            y,
            symbol=series.symbol or "o",
            size=series.size,
            antialias=True,
            pen=pg.mkPen(colour, width=1.6 * theme.density) if series.hollow else None,
            brush=None if series.hollow else theme.colour(series.ink, 170 if crowd else 255),
        )


def _cap(*, upright: bool) -> QPainterPath:
    path = QPainterPath()
    path.moveTo(-0.5, 0)
    path.lineTo(0.5, 0)
    return SWAP.map(path) if upright else path


def _filled(x: Floats, y: Floats, colour: Any, outline: QPen | None = None) -> QGraphicsPathItem:
    item = QGraphicsPathItem(pg.arrayToQPath(x, y, connect="finite"))
    item.setBrush(colour)
    item.setPen(outline or QPen(Qt.PenStyle.NoPen))
    return item


def _contours(series: Series, panel: Panel, corner: Floats, sides: Floats, theme: Theme) -> Iterator[Any]:
    assert series.grid is not None
    known = series.grid[np.isfinite(series.grid)]
    if not len(known) or np.ptp(known) <= 1e-9 * np.abs(known).max():
        return
    levels = round_values(known.min(), known.max(), 11)
    lines = {text: contour(series.grid, level) for level, text in zip(levels, tick_texts(levels), strict=True)}
    lines = {text: points for text, points in lines.items() if len(points)}
    for points in lines.values():
        x, y = (corner + sides * points).T
        yield pg.PlotCurveItem(x, y, pen=pen(series, theme, 1.2), connect="pairs", antialias=True)
    marked = (own for own in panel.series if own.kind == "points" and len(own.x) <= FEW_POINTS)
    places = (np.column_stack([placed(own.x, panel.x), placed(own.y, panel.y)]) for own in marked)
    taken = [(point - corner) / sides for own in places for point in own]
    for text, points in lines.items():
        inside = points[np.minimum(points, 1 - points).min(axis=1) > EDGE]
        if not len(inside):
            continue
        taken.append(clearest(inside, taken))
        label = pg.TextItem(text, theme.colour("text"), anchor=(0.5, 0.5), fill=theme.colour("paper", 205))
        label.setFont(font(11))
        label.textItem.document().setDocumentMargin(1)
        label.updateTextPos()
        label.setPos(*(corner + sides * taken[-1]))
        yield label


def _image(series: Series, box: QRectF, theme: Theme) -> Any:
    assert series.grid is not None
    paper = np.array(theme.colour("paper").getRgb())
    if series.levels is None:
        inks = np.array([theme.colour(ink).getRgb() for ink in range(int(series.grid.max()) + 1)])
        colours = (0.75 * paper + 0.25 * inks)[series.grid]
    else:
        low, high = series.levels
        share = np.clip((np.nan_to_num(series.grid, nan=low) - low) / (high - low or 1), 0, 1)
        if isinstance(series.ink, int):
            colours = paper + share[..., None] * (np.array(theme.colour(series.ink).getRgb()) - paper)
        else:
            colours = colour_scale().getLookupTable(nPts=256, alpha=True)[(share * 255).astype(int)]
        colours = np.where(np.isnan(series.grid)[..., None], paper, colours)
    # Viewers blur a small image, and the cells of a matrix must stay sharp.
    zoom = max(1, 320 // len(colours))
    item = pg.ImageItem(colours.astype(np.uint8).repeat(zoom, 0).repeat(zoom, 1), levels=(0, 255))
    item.setRect(box)
    return item
