"""Rows as points and bars, and the axes that columns get."""

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.report.content import Axis, Figure, Panel, Series
from srm_gui.study.data.encoding import Variable
from srm_gui.study.data.table import Column

MOST_POINTS = 2_000


def thinned(x: Floats, y: Floats) -> Indices:
    """Few enough points to draw, with the same look: a random part, and every point that stands alone."""
    if len(x) <= 2 * MOST_POINTS:
        return np.arange(len(x))
    across, up = (((v - v.min()) / (np.ptp(v) or 1) * (n - 1)).astype(int) for v, n in ((x, 64), (y, 40)))
    cells = across * 40 + up
    alone = np.flatnonzero(np.bincount(cells)[cells] <= max(1, len(x) // (4 * MOST_POINTS)))
    representative = np.full(64 * 40, -1)
    representative[cells[alone]] = alone
    chosen = np.random.default_rng(0).choice(len(x), MOST_POINTS, replace=False)
    return np.union1d(chosen, representative[representative >= 0])


def scatter(
    x: Floats, y: Floats, rows: Indices, name: str = "Rows", ink: int | str = "muted", symbol: str = "o"
) -> Series:
    """`rows` are those of the table. One that lacks a value is not drawn."""
    known = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    keep = known[thinned(x[known], y[known])]
    if name and len(keep) < len(x):
        name += f" ({len(keep):,} of {len(x):,} drawn)"
    size = 6 if len(x) < 500 else 4
    return Series("points", x[keep], y[keep], name, ink, symbol=symbol, size=size, rows=rows[keep])


def crosses(x: Floats, y: Floats, rows: Indices) -> list[Series]:
    """Excluded rows, if there are any, so that they can be seen and included again."""
    return [scatter(x, y, rows, "Excluded", "muted", "x")] if len(rows) else []


def spans_decades(values: Floats) -> bool:
    """Whether they crowd at the low end of a linear axis, as a dilution series does. Zeros are passed over."""
    levels = np.unique(values[values > 0])
    if (values < 0).any() or len(levels) < 4:
        return False
    return bool(levels[-1] >= 50 * levels[0] and np.median(levels) < 0.15 * levels[-1])


def wants_log(variable: Variable, values: Floats) -> bool:
    return variable.kind == "number" and variable.low > 0 and spans_decades(values)


def axis_of(variable: Variable, *, log: bool = False) -> Axis:
    if variable.levels:
        return Axis(variable.name, (0.5, len(variable.levels) + 0.5), ticks=variable.levels)
    return Axis(variable.name, log=log, form="date" if variable.kind == "date" else "number")


def bars(values: Floats, ends: tuple[float, float] | None = None, name: str = "Rows") -> Series:
    low, high = ends or (values.min(), values.max())
    if high - low <= 1e-12 * max(abs(low), abs(high)):
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    bins = int(np.clip(len(values) ** 0.5, 5, 40))
    if ends is None and 0 < np.ptp(values) < 1e9 and (values % 1 == 0).all():  # as many whole numbers to each bin
        step = np.ceil((high - low + 1) / max(bins, 15))
        bins = int(np.ceil((high - low + 1) / step))
        low, high = low - 0.5, low - 0.5 + bins * step
    counts, edges = np.histogram(values, bins, (low, high))
    middles = (edges[1:] + edges[:-1]) / 2
    return Series(
        "bars", middles, counts.astype(float), name, 0, size=0.92 * (edges[1] - edges[0]), in_legend=False
    )


def histogram(column: Column) -> Figure:
    values = column.present
    if column.labelled:
        counts = np.bincount(values.astype(int), minlength=len(column.labels))
        shown = np.sort(np.argsort(-counts, kind="stable")[:30])
        axis = Axis(column.name, (0.4, len(shown) + 0.6), ticks=[column.labels[at] for at in shown])
        series = [Series("bars", np.arange(1.0, len(shown) + 1), counts[shown].astype(float), "Rows", 0, size=0.8)]
    else:
        axis = Axis(column.name, form="date" if column.kind == "date" else "number")
        series = [bars(np.clip(values, -1e150, 1e150))] if len(values) else []
    return Figure("histogram", "", [Panel(axis, Axis("Rows"), series)])
