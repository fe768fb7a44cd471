"""Other views along the structure: what each rule minimises, and the path of the coefficients."""

from dataclasses import replace

import numpy as np

from srm_gui.learning.linear.basis import LinearPath
from srm_gui.learning.walk import FAILED
from srm_gui.report.content import Axis, Figure, Panel, Series, style_of
from srm_gui.report.numbers import number
from srm_gui.report.plots.risks import knob_axis
from srm_gui.report.plots.scale import arrows, curve_series, focus
from srm_gui.study.result import Result
from srm_gui.study.setup.settings import RULES


def rules(result: Result) -> Figure:
    """What each of the other rules minimises."""
    panels, axis = [], knob_axis(result)
    for ink, (rule, curve) in enumerate(result.conclusions.curves.items()):
        relative = rule in ("aicc", "bic") and np.isfinite(curve.min())
        shifted = curve - curve.min() if relative else curve
        values = np.where(result.fit.empirical_risk < FAILED / 2, shifted, np.nan)
        limits = focus([values])
        look = Series("line", values, name=RULES[rule], ink=ink, symbol="o", size=4, in_legend=False)
        series = curve_series(look, values, result.selected[rule]) + arrows([(look, values)], limits[1])
        panels.append(Panel(axis, Axis("Above its minimum" if relative else "Bound", limits), series, RULES[rule]))
    if (chances := result.p_best["scenario_2"]) is not None:
        bars = Series(
            "bars", np.arange(1.0, len(chances) + 1), chances, "Scenario II", 3, size=0.7, in_legend=False
        )
        share = Axis("Probability", (0, 1.1 * chances.max()), form="percent")
        panels.append(Panel(axis, share, [bars], "Scenario II: CV's minimum"))
    return Figure("rules", "The other rules", panels, columns=2, shape=0.9)


def coefficient_path(result: Result) -> Figure | None:
    path, norm = result.fit.models.path, result.conclusions.norm
    if not isinstance(path, LinearPath) or (weights := path.standardised) is None or norm is None:
        return None
    x, weights = np.arange(1.0, len(norm) + 1), weights[:, :, -1]
    names = result.fit.models.names
    if result.fit.settings.basis:
        names = [f"term {at + 1}" for at in range(len(weights))]
    order = np.argsort(-np.abs(weights[:, result.recommended - 1 :]).max(axis=1), kind="stable")[:200]
    rest = np.column_stack([weights[order[8:]], np.full(len(order[8:]), np.nan)])
    lines = []
    if len(rest):
        lines.append(Series("line", np.tile(np.append(x, np.nan), len(rest)), rest.ravel(), "Others", "grid"))
    lines += [Series("line", x, weights[at], names[at], ink, style_of(ink)) for ink, at in enumerate(order[:8])]
    marker = Series("marker", np.array([result.recommended]), name="Recommended", ink="muted", style="dash")
    axis = knob_axis(result)
    panels = [
        Panel(axis, Axis("Standardised coefficient"), [marker, *lines], weight=7),
        Panel(
            axis, Axis("Norm γ"), [replace(marker, name=""), Series("line", x, norm, "Norm γ", symbol="o", size=4)]
        ),
    ]
    readouts = [f"{result.phrase(k)}\nnorm γ = {number(norm[k - 1])}" for k in result.positions]
    return Figure("path", "Coefficient path", panels, shared_x=True, readouts=readouts)
