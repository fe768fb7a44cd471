"""A paint device that hands each shape on in page coordinates.

pyqtgraph draws in data coordinates with pens that ignore the transform. SVG viewers disagree about
such pens, and a scaled image would keep them one pixel wide. In page coordinates plain pens will do.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPaintDevice, QPaintEngine, QPainter, QPainterPath, QPen, QPolygonF

from srm_gui.report.plain import printable

Metric = QPaintDevice.PaintDeviceMetric


class _Relay(QPaintEngine):
    def __init__(self, target: QPainter) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.target = target
        self.clip: QRect | None = None

    def begin(self, device: Any) -> bool:
        self.target.save()
        return True

    def end(self) -> bool:
        self.target.restore()
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: Any) -> None:
        """The state is read from the painter as each shape arrives."""

    def _source(self) -> QPainter:
        """The painter that is drawing, once the target has its clip."""
        source = self.painter()
        clip = (
            source.combinedTransform().mapRect(source.clipBoundingRect()).toRect()
            if source.hasClipping()
            else None
        )
        if clip != self.clip:
            self.target.restore()
            self.target.save()
            self.clip = clip
            if clip is not None:
                self.target.setClipRect(clip, Qt.ClipOperation.IntersectClip)
        return source

    @contextmanager
    def _transformed(self) -> Iterator[QPainter]:
        source = self._source()
        before = self.target.transform()
        self.target.setTransform(source.combinedTransform(), True)
        yield source
        self.target.setTransform(before)

    def drawPath(self, path: QPainterPath, *, filled: bool = True) -> None:
        source = self._source()
        pen, brush = QPen(source.pen()), source.brush() if filled else Qt.BrushStyle.NoBrush
        pen.setCosmetic(False)
        pen.setWidthF(pen.widthF() or 1)
        if pen != self.target.pen():
            self.target.setPen(pen)
        if brush != self.target.brush():
            self.target.setBrush(brush)
        self.target.drawPath(source.combinedTransform().map(path))

    def drawPolygon(self, points: Any, *rest: Any) -> None:
        closed = rest[-1] != QPaintEngine.PolygonDrawMode.PolylineMode
        path = QPainterPath()
        path.addPolygon(QPolygonF(list(points)))
        if closed:
            path.closeSubpath()
        self.drawPath(path, filled=closed)

    def drawTextItem(self, at: Any, item: Any) -> None:
        with self._transformed() as source:
            self.target.setPen(source.pen().color())
            self.target.setFont(item.font())
            self.target.drawText(at, printable(item.text()))

    def drawPixmap(self, box: Any, pixmap: Any, part: Any) -> None:
        with self._transformed():
            self.target.drawPixmap(box, pixmap, part)


class Flattener(QPaintDevice):
    def __init__(self, target: QPainter) -> None:
        super().__init__()
        self.relay = _Relay(target)

    def paintEngine(self) -> QPaintEngine:
        return self.relay

    def metric(self, metric: Metric) -> int:
        fixed = {Metric.PdmDepth: 32, Metric.PdmDevicePixelRatio: 1, Metric.PdmDevicePixelRatioScaled: 2**16}
        return 2**14 if metric in (Metric.PdmWidth, Metric.PdmHeight) else fixed.get(metric, 96)
