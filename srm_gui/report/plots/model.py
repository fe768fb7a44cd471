"""One position's model with its data: a curve, a map, or its predictions against what was observed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.sample import decide
from srm_gui.report.content import SYMBOLS, Axis, Figure, Panel, Series, style_of
from srm_gui.report.laboratory.curve_plots import curve_panel
from srm_gui.report.phrases import model_name
from srm_gui.report.plots.errors import agreement
from srm_gui.report.plots.points import axis_of, crosses, scatter, wants_log
from srm_gui.study.data.encoding import Variable
from srm_gui.study.data.systems import SYSTEMS, Simulation
from srm_gui.study.diagnostics import scored
from srm_gui.study.diagnostics.effects import grid_of
from srm_gui.study.laboratory.regression import regression_of
from srm_gui.study.result import Result
from srm_gui.wording import capitalised

MOST_ROWS = 1_000_000
MOST_CURVES = 6
GRID = 80


def model(result: Result, k: int) -> Figure:
    inputs, title = result.fit.models.encoding.inputs, capitalised(model_name(result, k))
    varying = [variable for variable in inputs if variable.high > variable.low]
    if len(inputs) == len(varying) == 1:
        panels = [_class_curves(result, k) if result.fit.models.target.levels else _curve(result, k)]
    elif len(inputs) == len(varying) == 2:
        panels = _maps(result, k)
    elif len(inputs) == 2 and len(varying) == 1 and _few_levels(inputs, result.fit.models.target):
        panels = [_curve_for_each_level(result, k)]
    else:
        panels = [_agreement(result, k)]
    return Figure("model", title, panels, columns=len(panels), shape=0.55 if len(panels) == 1 else 0.5)


def _agreement(result: Result, k: int) -> Panel:
    fit = result.fit
    panel, (values, y, left) = agreement(scored.held_out(fit, k - 1), fit), scored.excluded(fit)
    if fit.models.target.levels or not len(left):
        return panel
    return replace(panel, series=[*panel.series, *crosses(y, fit.models.predict(values, k).values, left)])


def _few_levels(inputs: Sequence[Variable], target: Variable) -> bool:
    return not target.levels and 0 < max(len(variable.levels) for variable in inputs) <= MOST_CURVES


def _data(result: Result) -> tuple[list[Floats], Floats, Indices]:
    """The inputs and the target of the fitted rows, and those rows of the table."""
    fit = result.fit
    rows = scored.some_rows(fit, MOST_ROWS)
    return fit.inputs(rows), fit.targets[rows], np.flatnonzero(fit.used)[rows]


def _outputs(result: Result, k: int, values: Sequence[Floats]) -> Floats:
    return result.fit.models.outputs(values, slice(k - 1, k))[:, 0]


def _target_axis(target: Variable, *, log: bool = False) -> Axis:
    """With limits, as a model gone wild between the points must not hide them."""
    margin = 0.1 * (target.high - target.low)
    limits = (target.low / 1.5, target.high * 1.5) if log else (target.low - margin, target.high + margin)
    return replace(axis_of(target, log=log), limits=limits)


def _curve(result: Result, k: int) -> Panel:
    (variable,), target, source = result.fit.models.encoding.inputs, result.fit.models.target, result.fit.source
    # Bands would be too narrow for a series, and would hide the system of a simulation.
    plain = variable.kind == "date" or result.fit.order is not None or isinstance(source, Simulation)
    if not plain and (regression := regression_of(result.fit, k - 1)):
        return curve_panel(regression)
    (x,), y, rows = _data(result)
    log = wants_log(variable, x)
    grid = grid_of(variable, 500, log=log)
    series = [scatter(x, y, rows), Series("line", grid, _outputs(result, k, [grid])[:, 0], "Model", 0)]
    (left_x,), left_y, left = scored.excluded(result.fit)
    series += crosses(left_x, left_y, left)
    if isinstance(source, Simulation):
        series.append(Series("line", grid, source.truth(grid[:, None]), "System", 2, "dashdot"))
    return Panel(axis_of(variable, log=log), _target_axis(target, log=log and wants_log(target, y)), series)


def _curve_for_each_level(result: Result, k: int) -> Panel:
    inputs, (values, y, rows) = result.fit.models.encoding.inputs, _data(result)
    along, by = (1, 0) if inputs[0].levels else (0, 1)
    log = wants_log(inputs[along], values[along])
    grid, series = grid_of(inputs[along], 300, log=log), []
    for at, level in enumerate(inputs[by].levels):
        own, line = values[by] == at, {along: grid, by: np.full(len(grid), float(at))}
        points = scatter(values[along][own], y[own], rows[own], level, at, SYMBOLS[at % len(SYMBOLS)])
        curve = _outputs(result, k, [line[0], line[1]])[:, 0]
        series += [points, Series("line", grid, curve, f"Model of {level}", at, style_of(at), in_legend=False)]
    left_values, left_y, left = scored.excluded(result.fit)
    series += crosses(left_values[along], left_y, left)
    return Panel(axis_of(inputs[along], log=log), _target_axis(result.fit.models.target), series)


def _class_curves(result: Result, k: int) -> Panel:
    (variable,), target = result.fit.models.encoding.inputs, result.fit.models.target
    (x,), y, rows = _data(result)
    log = wants_log(variable, x)
    grid, series = grid_of(variable, 500, log=log), []
    outputs = _outputs(result, k, [grid])
    for at, level in enumerate(target.levels):
        own = y == at
        series.append(Series("line", grid, outputs[:, at], level, at, style_of(at)))
        series.append(scatter(x[own], np.full(own.sum(), -0.04 * (at + 1)), rows[own], "", at))
    return Panel(axis_of(variable, log=log), Axis(f"Probability of each {target.name}", form="percent"), series)


def _maps(result: Result, k: int) -> list[Panel]:
    inputs, target, source = result.fit.models.encoding.inputs, result.fit.models.target, result.fit.source
    (a, b), y, rows = _data(result)
    box = [np.array([0.0, 1.0] if isinstance(source, Simulation) else [v.low, v.high]) for v in inputs]
    side = 2 * GRID if target.levels else GRID
    centres = [low + (np.arange(side) + 0.5) * (high - low) / side for low, high in box]
    points = [axis.ravel() for axis in np.meshgrid(*centres, indexing="ij")]
    outputs = _outputs(result, k, points)
    maps = {"Model": decide(outputs, result.cutoff)}
    if isinstance(source, Simulation):
        truth = source.truth(np.column_stack(points))
        maps = {"System": (truth > 0).astype(int) if SYSTEMS[source.system].classes else truth} | maps
    levels = None if target.levels else result.fit.models.clip or (target.low, target.high)
    if target.levels:
        marks = [
            scatter(a[y == at], b[y == at], rows[y == at], name, at, SYMBOLS[at % len(SYMBOLS)])
            for at, name in enumerate(target.levels)
        ]
    else:
        marks = [replace(scatter(a, b, rows, ink="text"), size=3 if len(a) > 50 else 6)]
    (left_a, left_b), _, left = scored.excluded(result.fit)
    marks += crosses(left_a, left_b, left)
    across, up = (replace(axis_of(v), limits=(ends[0], ends[1])) for v, ends in zip(inputs, box, strict=True))
    images = {
        name: Series("image", box[0], box[1], grid=own.reshape(side, side), levels=levels)
        for name, own in maps.items()
    }
    panels = [Panel(across, up, [image, *marks], name) for name, image in images.items()]
    if len(target.levels) == 2:  # a rare class may be the likelier nowhere
        lines = Series(
            "contours", box[0], box[1], grid=outputs[:, result.fit.positive].reshape(side, side), ink="muted"
        )
        title = f"Model, with lines of P({target.levels[result.fit.positive]})"
        return [*panels[:-1], replace(panels[-1], series=[images["Model"], lines, *marks], title=title)]
    return [*panels[:-1], replace(panels[-1], title=f"Model of {target.name}", scale=levels)]
