"""What a model does with each input, and how much each matters."""

from dataclasses import replace

import numpy as np

from srm_gui.report.content import Axis, Figure, Panel, Series, style_of
from srm_gui.report.plots.points import axis_of, wants_log
from srm_gui.study.diagnostics import importance as measuring
from srm_gui.study.diagnostics.effects import grid_of, partial_dependence
from srm_gui.study.diagnostics.scored import some_rows
from srm_gui.study.result import Result

MOST_BARS = 15


def importance(result: Result, k: int) -> Figure | None:
    found, inputs = measuring.importance(result.fit, k - 1), result.fit.models.encoding.inputs
    if found is None or not found.rise.any():
        return None
    shown = found.order[:MOST_BARS]
    x, rise, error = np.arange(1.0, len(shown) + 1), found.rise[shown], found.error[shown]
    series = [
        Series("bars", x, rise, "Importance", 0, size=0.65, in_legend=False),
        Series("whiskers", x, rise - error, y2=rise + error),
    ]
    names = Axis("", (0.4, len(x) + 0.6), ticks=[inputs[at].name for at in shown])
    panel = Panel(
        names, Axis("Rise in held-out risk when it is shuffled, ± s.e.", form="percent"), series, sideways=True
    )
    title = "The inputs" if len(shown) == len(inputs) else f"The first {len(shown)} of {len(inputs):,} inputs"
    return Figure("importance", f"{title} by importance", [panel], shape=0.2 + 0.027 * len(shown))


def effects(result: Result, k: int, first: int = 0, count: int = 6) -> Figure:
    """Of `count` inputs from the `first`, in the order of their importance."""
    fit, found = result.fit, measuring.importance(result.fit, k - 1)
    inputs, target = fit.models.encoding.inputs, fit.models.target
    order = list(range(len(inputs)) if found is None else found.order)[first : first + count]
    values, panels = fit.inputs(some_rows(fit, 2_000)), []
    # Of two classes, one's curve says all.
    shown = list(enumerate(target.levels or [target.name]))
    shown = [shown[fit.positive]] if len(target.levels) == 2 else shown
    for at in order:
        variable, log = inputs[at], wants_log(inputs[at], values[at])
        grid = grid_of(variable, 300 if len(inputs) == 1 else 40, log=log)
        means = partial_dependence(fit, k - 1, at, grid)
        look = Series("points", grid + 1.0, size=9) if variable.levels else Series("line", grid)
        series = [
            replace(look, y=means[:, output], name=name, ink=ink, style=style_of(ink), in_legend=len(shown) > 1)
            for ink, (output, name) in enumerate(shown)
        ]
        panels.append(Panel(axis_of(variable, log=log), Axis(), series, sideways=bool(variable.levels)))
    every = np.concatenate([series.y for panel in panels for series in panel.series])
    if first and found is not None:  # on the scale of the most important input, so that a small effect looks small
        leading = int(found.order[0])
        means = partial_dependence(fit, k - 1, leading, grid_of(inputs[leading], 40))
        every = np.append(every, means[:, [output for output, _ in shown]])
    margin = 0.08 * np.ptp(every) if np.ptp(every) > 1e-9 * np.abs(every).max() else np.abs(every).max() / 10 or 1
    up = replace(axis_of(target), limits=(every.min() - margin, every.max() + margin))
    if target.levels:
        up = Axis(f"P({shown[0][1]})" if len(shown) == 1 else "Probability", up.limits, form="percent")
    columns = 1 if len(panels) == 1 else 2 if len(panels) <= 4 else 3
    title = f"The effect of each input, with {result.phrase(k)}"
    panels = [replace(panel, y=up) for panel in panels]
    return Figure("effects", title, panels, columns, shape=0.4 if len(panels) <= 2 else 0.62)
