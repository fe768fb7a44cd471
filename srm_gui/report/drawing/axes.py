"""Axes whose ticks never collide and never all read the same."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from srm_gui.arrays import Floats
from srm_gui.report.content import Axis
from srm_gui.report.drawing.lettering import font, in_two
from srm_gui.report.drawing.theme import Theme
from srm_gui.report.drawing.ticks import date_ticks, round_values, tick_texts
from srm_gui.report.markup import markup

FEW = 7  # names down the side, which then have room for two lines each


def placed(values: Floats, axis: Axis) -> Floats:
    """Values as the view has them. Logarithms are taken here, as several of pyqtgraph's items ignore its own."""
    values = np.asarray(values, float)
    return np.log10(np.maximum(values, 1e-300)) if axis.log else values


class TickedAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, orientation: str) -> None:
        self.axis, self.room, self.labelled = Axis(), 0.0, True
        self.widest_name = 110.0
        self.counts = False  # whether only whole numbers mean anything on it
        self._labels: dict[float, str] = {}
        super().__init__(orientation, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=font(), tickTextOffset=4, hideOverlappingLabels=False, maxTextLevel=0)
        self.metrics = QFontMetricsF(font())
        self.upright = orientation != "bottom"

    def show_axis(self, axis: Axis, theme: Theme, *, labelled: bool = True) -> None:
        self.axis, self.theme, self.labelled = axis, theme, labelled
        self.setPen(theme.colour("muted"), width=theme.density)
        self.setTextPen(theme.colour("text"))
        self.setStyle(showValues=labelled)
        self.fit_label(self.room)
        if not self.upright:
            lines = 0 if not labelled else 2 if axis.label else 1
            self.setHeight(6 + lines * (self.metrics.height() + 5))

    def fit_label(self, room: float) -> None:
        self.room = room
        label = self.axis.label if self.labelled else ""
        faces = [font(size) for size in (12, 11, 10)]  # a long label is set smaller before it is shortened
        face = next((own for own in faces if QFontMetricsF(own).horizontalAdvance(label) <= room), faces[-1])
        text = QFontMetricsF(face).elidedText(label, Qt.TextElideMode.ElideMiddle, room or 1e4)
        self.label.setFont(face)
        self.setLabel(markup(text), color=self.theme.text)
        self.resizeEvent()  # which centres it

    def needed_width(self, low: float, high: float) -> float:
        if not self.labelled:
            return 6
        pixels = 1e4 if self.axis.ticks else 250  # any of the names may come to be shown
        lines = "\n".join(self._ticks(low, high, pixels).values()).splitlines()
        widest = max(map(self.metrics.horizontalAdvance, lines), default=0)
        return widest + self._beside_labels

    @property
    def _beside_labels(self) -> float:
        return 14 + (self.metrics.height() + 8 if self.axis.label else 0)

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        low, high = min(low, high), max(low, high)
        self._labels = self._ticks(low, high, pixels)
        minor = _within_decades(low, high) if self.axis.log and pixels > 40 * (high - low) else []
        return [(1, list(self._labels)), (0.1, minor)]

    def tickStrings(self, values: Sequence[float], *_: Any) -> list[str]:
        return [self._labels.get(value, "") for value in values]

    def _ticks(self, low: float, high: float, pixels: float) -> dict[float, str]:
        """The densest round ticks that leave room between their labels."""
        if not 0 < high - low < math.inf or pixels <= 0:
            return {}
        if self.axis.ticks is not None:
            return self._named(self.axis.ticks, low, high, pixels)
        ticks: dict[float, str] = {}
        for count in (10, 7, 5, 3.5, 2.5, 1.5):
            fewer = self._logarithmic(low, high, count) if self.axis.log else self._linear(low, high, count)
            if len(fewer) < 2 <= len(ticks):  # one tick gives no scale
                return ends if self._spare(ends := _ends(ticks), pixels / (high - low)) >= 0 else fewer
            ticks = fewer
            if self._spare(ticks, pixels / (high - low)) >= (14 if self.upright else 24):
                break
        return ticks

    def _spare(self, ticks: dict[float, str], scale: float) -> float:
        """The pixels between the two closest labels."""
        return float(np.diff(list(ticks)).min(initial=math.inf) * scale - self._extent(list(ticks.values())))

    def _extent(self, labels: Sequence[str]) -> float:
        return (
            self.metrics.height() if self.upright else max(map(self.metrics.horizontalAdvance, labels), default=0)
        )

    def _named(self, names: Sequence[str], low: float, high: float, pixels: float) -> dict[float, str]:
        each = pixels / (high - low)
        room = self.widest_name if self.upright else max(each - 6, 72)
        shown = range(max(1, math.ceil(low)), min(len(names), math.floor(high)) + 1)
        wrap = self.upright and len(names) <= FEW
        if wrap and each < 2 * self.metrics.height():  # two lines would run into the next name
            wrap, room = False, self.width() - self._beside_labels + 1
        labels = [self._fitted(names[at - 1], room, wrap=wrap) for at in shown]
        step = max(1, math.ceil((self._extent(labels) + (0 if self.upright else 10)) / each))
        widths = [self.metrics.horizontalAdvance(label) for label in labels]
        if not self.upright and all((left + right) / 2 + 8 <= each for left, right in pairwise(widths)):
            step = 1  # a long name borrows room from short neighbours
        ticks = list(zip(map(float, shown), labels, strict=True))
        starts = range(min(step, len(ticks)))  # the shortest labels are the roundest sizes
        start = min(starts, key=lambda at: np.mean([len(label) for _, label in ticks[at::step]]), default=0)
        return dict(ticks[start::step])

    def _fitted(self, name: str, room: float, *, wrap: bool) -> str:
        """A long name on two lines, if it may be; and shortened where it is still too long."""
        lines = in_two(name) if wrap and self.metrics.horizontalAdvance(name) > room else [name]
        return "\n".join(self.metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, room) for line in lines)

    def _linear(self, low: float, high: float, count: float) -> dict[float, str]:
        if self.axis.form == "date" and max(-low, high) < 2e11:
            return date_ticks(low, high, count)
        values = round_values(low, high, count)
        if self.axis.form == "percent":
            texts = tick_texts([100 * value for value in values])
            return {value: f"{text}%" for value, text in zip(values, texts, strict=True)}
        if self.counts:
            values = [value for value in values if value % 1 == 0]
        return dict(zip(values, tick_texts(values), strict=True))

    def _logarithmic(self, low: float, high: float, count: float) -> dict[float, str]:
        low, high = max(low, -300), min(high, 300)
        if high - low < 0.7:
            return {math.log10(v): text for v, text in self._linear(10**low, 10**high, count).items() if v > 0}
        decades = range(math.floor(low), math.ceil(high) + 1, max(1, math.ceil((high - low) / count)))
        values = [m * 10.0**d for d in decades for m in ((1, 2, 5) if 3 * (high - low) <= count else (1,))]
        values = [value for value in values if low <= math.log10(value) <= high]
        return dict(zip(map(math.log10, values), tick_texts(values, aligned=False), strict=True))


def _ends(ticks: dict[float, str]) -> dict[float, str]:
    return {at: ticks[at] for at in (min(ticks), max(ticks))}


def _within_decades(low: float, high: float) -> list[float]:
    """The unlabelled ticks by which a reader knows a logarithmic axis."""
    places = (d + math.log10(m) for d in range(math.floor(low), math.ceil(high)) for m in range(1, 10))
    return [place for place in places if low <= place <= high]
