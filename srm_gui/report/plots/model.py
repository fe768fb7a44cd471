"""One position's model: its shape, its residuals, and the effect of each input."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.sample import decide
from srm_gui.report.content import SYMBOLS, Axis, Figure, Panel, Series, style_of
from srm_gui.study.data.encoding import Variable
from srm_gui.study.data.systems import SYSTEMS, Simulation
from srm_gui.study.data.table import Column
from srm_gui.study.result import Result

MOST_ROWS = 1_000_000
MOST_POINTS = 2_000
GRID = 80


def observed(result: Result, most: int | None = None) -> tuple[list[Floats], Floats]:
    """The inputs and the target of the fitted rows; of a random part, where predicting all would be slow."""
    fit = result.fit
    most = most or int(np.clip(2e8 / fit.models.path.width, 20_000, MOST_ROWS))
    rows = np.flatnonzero(fit.used)
    if len(rows) > most:
        rows = np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
    columns = [fit.table[variable.name] for variable in (*fit.models.encoding.inputs, fit.models.target)]
    *inputs, target = (replace(column, values=column.values[rows]) for column in columns)
    return fit.models.encoding.read(inputs), fit.models.target.read(target)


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


def _scatter(x: Floats, y: Floats, name: str = "Rows", ink: int | str = "muted", symbol: str = "o") -> Series:
    keep = thinned(x, y)
    name += f" ({len(keep):,} of {len(x):,} drawn)" * (len(keep) < len(x))
    return Series("points", x[keep], y[keep], name, ink, symbol=symbol, size=6 if len(x) < 500 else 4)


def _axis(variable: Variable) -> Axis:
    if variable.levels:
        return Axis(variable.name, (0.5, len(variable.levels) + 0.5), ticks=variable.levels)
    return Axis(variable.name, form="date" if variable.kind == "date" else "number")


def _outputs(result: Result, k: int, values: Sequence[Floats]) -> Floats:
    return result.fit.models.outputs(values, slice(k - 1, k))[:, 0]


def model(result: Result, k: int) -> Figure:
    models, title = result.fit.models, f"The model with {result.phrase(k)}"
    inputs = models.encoding.inputs
    if len(inputs) <= 2 and all(variable.high > variable.low for variable in inputs):
        panels = _curve(result, k) if len(inputs) == 1 else _maps(result, k)
        return Figure("model", title, panels, columns=len(panels), shape=0.62 if len(panels) == 1 else 0.5)
    values, y = observed(result)
    outputs = _outputs(result, k, values)
    if models.target.levels:
        given = outputs[np.arange(len(y)), y.astype(int)]
        panel = Panel(
            Axis("Probability given to the observed class", (0, 1), form="percent"),
            Axis("Rows"),
            [_bars(given, (0, 1))],
        )
    else:
        ends = np.array([y.min(), y.max()])
        series = [
            _scatter(y, outputs[:, 0], ink=0),
            Series("line", ends, ends, "Perfect prediction", style="dash"),
        ]
        panel = Panel(Axis(f"Observed {models.target.name}"), Axis(f"Predicted {models.target.name}"), series)
    return Figure("model", title, [panel])


def _curve(result: Result, k: int) -> list[Panel]:
    (variable,), target, source = result.fit.models.encoding.inputs, result.fit.models.target, result.fit.source
    (x,), y = observed(result, MOST_ROWS)
    grid = np.linspace(variable.low, variable.high, 500)
    outputs = _outputs(result, k, [grid])
    if target.levels:
        series = [
            Series("line", grid, outputs[:, at], level, at, style_of(at)) for at, level in enumerate(target.levels)
        ]
        series += [
            _scatter(x[y == at], y[y == at] * 0 - 0.04 * (at + 1), "", at) for at in range(len(target.levels))
        ]
        return [Panel(_axis(variable), Axis(f"Probability of each {target.name}", form="percent"), series)]
    series = [_scatter(x, y), Series("line", grid, outputs[:, 0], "Model", 0)]
    if isinstance(source, Simulation):
        series.append(Series("line", grid, source.truth(grid[:, None]), "System", 2, "dashdot"))
    margin = 0.1 * (target.high - target.low)  # a model gone wild between the points must not hide them
    return [Panel(_axis(variable), Axis(target.name, (target.low - margin, target.high + margin)), series)]


def _maps(result: Result, k: int) -> list[Panel]:
    inputs, target, source = result.fit.models.encoding.inputs, result.fit.models.target, result.fit.source
    (a, b), y = observed(result, MOST_ROWS)
    box = [np.array([0.0, 1.0] if isinstance(source, Simulation) else [v.low, v.high]) for v in inputs]
    side = 2 * GRID if target.levels else GRID
    centres = [low + (np.arange(side) + 0.5) * (high - low) / side for low, high in box]
    points = [axis.ravel() for axis in np.meshgrid(*centres, indexing="ij")]
    maps = {"Model": decide(_outputs(result, k, points))}
    if isinstance(source, Simulation):
        truth = source.truth(np.column_stack(points))
        maps = {"System": (truth > 0).astype(int) if SYSTEMS[source.system].classes else truth} | maps
    levels = None if target.levels else result.fit.models.clip or (target.low, target.high)
    if target.levels:
        rows = [
            _scatter(a[y == at], b[y == at], name, at, SYMBOLS[at % 5]) for at, name in enumerate(target.levels)
        ]
    else:
        rows = [replace(_scatter(a, b, ink="text"), size=3)]
    across, up = (replace(_axis(v), limits=(ends[0], ends[1])) for v, ends in zip(inputs, box, strict=True))
    panels = [
        Panel(
            across,
            up,
            [Series("image", box[0], box[1], grid=grid.reshape(side, side), levels=levels), *rows],
            name,
        )
        for name, grid in maps.items()
    ]
    return [*panels[:-1], replace(panels[-1], title=f"Model of {target.name}", scale=levels)]


def _bars(values: Floats, ends: tuple[float, float] | None = None, name: str = "Rows") -> Series:
    low, high = ends or (values.min(), values.max())
    if high - low <= 1e-12 * max(abs(low), abs(high)):
        low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
    bins = int(np.clip(len(values) ** 0.5, 5, 40))
    if ends is None and 0 < np.ptp(values) < 1e9 and (values % 1 == 0).all():  # as many whole numbers to each bin
        step = np.ceil((high - low + 1) / max(bins, 15))
        bins = int(np.ceil((high - low + 1) / step))
        low, high = low - 0.5, low - 0.5 + bins * step
    counts, edges = np.histogram(values, bins, (low, high))
    return Series(
        "bars", (edges[1:] + edges[:-1]) / 2, counts.astype(float), name, 0, size=0.92 * (edges[1] - edges[0])
    )


def confusion_counts(result: Result, k: int) -> Indices:
    """Observed × predicted."""
    (values, y), classes = observed(result), len(result.fit.models.target.levels)
    pairs = y.astype(int) * classes + decide(_outputs(result, k, values))
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


def residuals(result: Result, k: int) -> Figure:
    target = result.fit.models.target
    if target.levels:
        counts, ends = confusion_counts(result, k).T[:, ::-1], np.array([0.5, len(target.levels) + 0.5])
        series = [Series("image", ends, ends, grid=counts, levels=(0, 1.6 * counts.max()), ink=0)]
        if len(counts) <= 12:
            x, y = np.indices(counts.shape).reshape(2, -1) + 1.0
            series.append(Series("labels", x, y, texts=[f"{count:,}" for count in counts.ravel()], size=0))
        across, up = (replace(_axis(target), label=f"{side} {target.name}") for side in ("Predicted", "Observed"))
        up = replace(up, ticks=target.levels[::-1])  # the first class at the top, as in a table
        return Figure(
            "residuals",
            f"Confusion on the fitted rows, with {result.phrase(k)}",
            [Panel(across, up, series)],
            shape=0.5,
        )
    values, y = observed(result)
    predicted = _outputs(result, k, values)[:, 0]
    zero = Series("line", np.array([predicted.min(), predicted.max()]), np.zeros(2), style="dash")
    panels = [
        Panel(
            Axis(f"Predicted {target.name}"),
            Axis("Observed − predicted"),
            [_scatter(predicted, y - predicted, ink=0), zero],
        ),
        Panel(Axis("Observed − predicted"), Axis("Rows"), [_bars(y - predicted)]),
    ]
    return Figure("residuals", f"Residuals with {result.phrase(k)}", panels, columns=2, shape=0.42)


def effects(result: Result, k: int, first: int = 0, count: int = 6) -> Figure:
    """Partial dependence: the mean prediction as one input moves, and the others keep their observed values."""
    inputs, target = result.fit.models.encoding.inputs, result.fit.models.target
    values, y = observed(result, 1 if len(inputs) == 1 else int(np.clip(20_000 / len(inputs), 20, 120)))
    panels = []
    for at, variable in list(enumerate(inputs))[first : first + count]:
        steps = 300 if len(inputs) == 1 else 40
        grid = (
            np.arange(len(variable.levels)) if variable.levels else np.linspace(variable.low, variable.high, steps)
        )
        moved = [np.repeat(grid, len(y)) if i == at else np.tile(own, len(grid)) for i, own in enumerate(values)]
        means = _outputs(result, k, moved).reshape(len(grid), len(y), -1).mean(axis=1)
        look = Series("points", grid + 1.0, size=9) if variable.levels else Series("line", grid)
        series = [
            replace(look, y=means[:, ink], name=name, ink=ink, style=style_of(ink))
            for ink, name in enumerate(target.levels or [target.name])
        ]
        panels.append(Panel(_axis(variable), Axis(), series))
    every = np.concatenate([series.y for panel in panels for series in panel.series])
    margin = 0.08 * np.ptp(every) if np.ptp(every) > 1e-9 * np.abs(every).max() else np.abs(every).max() / 10 or 1
    label = "Probability" if target.levels else target.name
    up = Axis(label, (every.min() - margin, every.max() + margin), form="percent" if target.levels else "number")
    columns = 1 if len(panels) == 1 else 2 if len(panels) <= 4 else 3
    title = f"The effect of each input, with {result.phrase(k)}"
    panels = [_sideways(replace(p, y=up)) if p.x.ticks else replace(p, y=up) for p in panels]
    return Figure("effects", title, panels, columns, shape=0.4 if len(panels) <= 2 else 0.62)


def _sideways(panel: Panel) -> Panel:
    """Levels down the side, where their names have room."""
    levels = panel.x.ticks or ()
    series = [replace(own, x=own.y, y=len(levels) + 1 - own.x) for own in panel.series]
    return Panel(panel.y, replace(panel.x, ticks=levels[::-1]), series)


def histogram(column: Column) -> Figure:
    values = column.present
    if column.labelled:
        counts = np.bincount(values.astype(int), minlength=len(column.labels))
        shown = np.sort(np.argsort(-counts, kind="stable")[:30])
        axis = Axis(column.name, (0.4, len(shown) + 0.6), ticks=[column.labels[at] for at in shown])
        series = [Series("bars", np.arange(1.0, len(shown) + 1), counts[shown].astype(float), "Rows", 0, size=0.8)]
    else:
        axis = Axis(column.name, form="date" if column.kind == "date" else "number")
        series = [_bars(np.clip(values, -1e150, 1e150))] if len(values) else []
    return Figure("histogram", "", [Panel(axis, Axis("Rows"), series)])
