"""Axes whose ticks never collide and never all read the same."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from srm_gui.arrays import Floats
from srm_gui.report.content import Axis
from srm_gui.report.drawing.lettering import font
from srm_gui.report.drawing.theme import Theme
from srm_gui.report.markup import markup

DAY = 86_400
TIME_STEPS = (1, 10, 60, 600, 3600, 6 * 3600, DAY, 7 * DAY)


def placed(values: Floats, axis: Axis) -> Floats:
    """Values as the view has them. Logarithms are taken here, as several of pyqtgraph's items ignore its own."""
    values = np.asarray(values, float)
    return np.log10(np.maximum(values, 1e-300)) if axis.log else values


class TickedAxis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, orientation: str) -> None:
        self.axis, self.room = Axis(), 0.0
        self._labels: dict[float, str] = {}
        super().__init__(orientation, maxTickLength=4)
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=font(), tickTextOffset=4, hideOverlappingLabels=False, maxTextLevel=0)
        self.metrics = QFontMetricsF(font())
        self.upright = orientation != "bottom"

    def show_axis(self, axis: Axis, theme: Theme, *, labelled: bool = True) -> None:
        self.axis, self.theme, self.labelled = axis, theme, labelled
        self.setPen(theme.colour("muted"))
        self.setTextPen(theme.colour("text"))
        self.setStyle(showValues=labelled)
        self.fit_label(self.room)
        if not self.upright:
            line = self.metrics.height()
            self.setHeight(6 + (line + 4 + (line + 6) * bool(axis.label)) * labelled)

    def fit_label(self, room: float) -> None:
        self.room = room
        text = self.metrics.elidedText(self.axis.label * self.labelled, Qt.TextElideMode.ElideRight, room or 1e4)
        self.label.setFont(font())
        self.setLabel(markup(text), color=self.theme.text)
        self.resizeEvent()  # which centres it

    def needed_width(self, low: float, high: float) -> float:
        widest = max(map(self.metrics.horizontalAdvance, self._ticks(low, high, 250).values()), default=0)
        return widest + 14 + (self.metrics.height() + 8) * bool(self.axis.label)

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        self._labels = self._ticks(min(low, high), max(low, high), pixels)
        return [(1, list(self._labels))]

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
        room = 110 if self.upright else max(each - 6, 64)
        shown = range(max(1, math.ceil(low)), min(len(names), math.floor(high)) + 1)
        labels = [self.metrics.elidedText(names[at - 1], Qt.TextElideMode.ElideRight, room) for at in shown]
        step = max(1, math.ceil((self._extent(labels) + 5) / each))
        return dict(list(zip(map(float, shown), labels, strict=True))[::step])

    def _linear(self, low: float, high: float, count: float) -> dict[float, str]:
        if self.axis.form == "date" and max(-low, high) < 2e11:
            return _dates(low, high, count)
        power = math.floor(math.log10((high - low) / count))
        step = next(m * 10.0**power for m in (1, 2, 5, 10) if m * 10.0**power >= (high - low) / count)
        values = [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]
        if self.axis.form == "percent":
            return {value: f"{100 * value:.6g}%" for value in values if value >= 0}
        return {value: _number(value) for value in values}

    def _logarithmic(self, low: float, high: float, count: float) -> dict[float, str]:
        low, high = max(low, -300), min(high, 300)
        if high - low < 0.7:
            return {math.log10(v): text for v, text in self._linear(10**low, 10**high, count).items() if v > 0}
        decades = range(math.floor(low), math.ceil(high) + 1, max(1, math.ceil((high - low) / count)))
        values = [m * 10.0**d for d in decades for m in ((1, 2, 5) if 3 * (high - low) <= count else (1,))]
        return {math.log10(v): _number(v) for v in values if low <= math.log10(v) <= high}


def _ends(ticks: dict[float, str]) -> dict[float, str]:
    return {at: ticks[at] for at in (min(ticks), max(ticks))}


def _number(value: float) -> str:
    if value and not 1e-4 <= abs(value) < 1e7:
        digits, power = f"{value:.11e}".split("e")
        return f"{digits.rstrip('0').rstrip('.')}e{int(power)}".replace("-", "−")
    return f"{value:,.12g}".replace("-", "−") if abs(value) >= 1e4 else f"{value + 0:.12g}".replace("-", "−")


def _dates(low: float, high: float, count: float) -> dict[float, str]:
    wanted = (high - low) / count
    if step := next((step for step in TIME_STEPS if step >= wanted), None):
        moments = np.arange(math.ceil(low / step) * step, high, step).astype("datetime64[s]")
        cut = slice(0, 10) if step >= DAY else slice(5, 16) if step >= 3600 else slice(11, 19)
    else:
        months = next((m for m in (1, 3, 6) if m * 30 * DAY >= wanted), 12 * math.ceil(wanted / (365 * DAY)))
        first, last = (np.datetime64(int(end), "s").astype("datetime64[M]").astype(int) for end in (low, high))
        moments = np.arange((first // months + 1) * months, last + 1, months).astype("datetime64[M]")
        cut = slice(0, 7 if months < 12 else 4)
    return {float(m.astype("datetime64[s]").astype(int)): str(m).replace("T", " ")[cut] for m in moments}
