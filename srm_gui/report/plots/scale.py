"""Curves along the structure, on a scale that shows their minima."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.report.content import Series
from srm_gui.report.numbers import number, share

WILD = 20  # times a curve's least value
FEW = 12  # positions, up to which there is room to write a value that is off the scale
MANY = 45  # positions, beyond which symbols and whiskers would run together


def focus(curves: Sequence[Floats], *, log: bool = False) -> tuple[float, float]:
    """Limits that show each curve about its minimum. A wild position runs off the top."""
    finite = [curve[np.isfinite(curve) & ((curve > 0) | (not log))] for curve in curves]
    finite = [curve for curve in finite if len(curve)] or [np.ones(1)]
    low = min(curve.min() for curve in finite)
    if log:
        return low / 1.3, 1.3 * min(max(curve.max() for curve in finite), 1e3 * max(c[0] for c in finite))
    high = max(curve[curve <= _reach(curve)].max() for curve in finite)
    high = min(max(curve.max() for curve in finite), high + 0.25 * (high - low))
    margin = 0.07 * (high - low) or 0.1 * abs(high) or 1
    return low - margin, high + margin


def _reach(curve: Floats) -> float:
    """How high a curve can be followed without flattening the half of it that is near its minimum."""
    least, usual, most = np.quantile(curve, [0, 0.5, 0.75])
    by_shape = max(least + 20 * (usual - least), 1.03 * least, most)
    reach = min(by_shape, max(3 * least, 1.5 * usual)) if usual > 0 else np.inf
    if least <= 0:
        return float(reach)
    runner_up = np.sort(curve)[:2].max()  # in view, even where most of the curve is wild
    return float(min(reach, max(WILD * least, 1.5 * runner_up)))


def curve_series(look: Series, values: Floats, best: int | None) -> list[Series]:
    """A curve, and a ring at its minimum."""
    x, few = np.arange(1.0, len(values) + 1), len(values) <= MANY
    series = [replace(look, x=x, y=values, symbol=look.symbol if few else None)]
    if best:
        at = slice(best - 1, best)
        series.append(Series("points", x[at], values[at], ink=look.ink, size=15, hollow=True))
    return series


def arrows(curves: Sequence[tuple[Series, Floats]], top: float, *, in_percent: bool = False) -> list[Series]:
    """One for each position off the scale: that of the first curve to leave it, with its value if it fits."""
    series, taken = [], np.zeros(1, bool)
    for look, values in curves:
        off, taken = (values > top) & ~taken, taken | (values > top)
        if len(values) > MANY / 2:  # one arrow for each stretch
            off &= ~(np.append(True, off[:-1]) & np.append(off[1:], True))
        texts = [
            "↑" + (_brief(value, in_percent=in_percent) if len(values) <= FEW else "") for value in values[off]
        ]
        if texts:
            series.append(
                Series("labels", np.flatnonzero(off) + 1.0, np.full(len(texts), top), ink=look.ink, texts=texts)
            )
    return series


def _brief(value: float, *, in_percent: bool) -> str:
    text = share(value) if in_percent else number(value, 2)
    return text if len(text) <= 6 and text[0].isdigit() else ""
