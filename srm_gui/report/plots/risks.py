"""The main figure: risks along the structure, over the probability that each position is the best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.linear.basis import LinearPath
from srm_gui.report.content import Axis, Figure, Panel, Series, percent, style_of
from srm_gui.study.analysis.conclusions import RULES
from srm_gui.study.result import Result

_NOWHERE = np.empty(0)
LOOKS = {
    "cv": Series("line", _NOWHERE, name="Cross-validation C_k", ink=0, symbol="o"),
    "empirical": Series("line", _NOWHERE, name="Empirical risk R_emp", ink="muted", style="dot", symbol="d"),
    "bound": Series("line", _NOWHERE, name="Vapnik bound V_k", ink=1, style="dash", symbol="s"),
    "true": Series("line", _NOWHERE, name="True risk R", ink=2, style="dashdot", symbol="t1"),
}


@dataclass(frozen=True)
class RiskView:
    hidden: frozenset[str] = frozenset()
    shown: int | None = None  # the position whose model is in view
    centre: str = "cv"  # the rule whose neighbourhood is shaded, or “shown”
    densities: bool = False
    intervals: bool = False
    log: bool = False


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def knob_axis(result: Result) -> Axis:
    """Positions in equal steps, labelled with the family's knob."""
    ticks = [result.size(k) for k in result.positions]
    label = capitalised(result.fit.family.knob) + ("  (simple → complex)" if result.fit.family.descending else "")
    return Axis(label, (0.4, len(ticks) + 0.6), ticks=ticks)


def risk_label(result: Result) -> str:
    return "Share misclassified" if result.fit.models.target.levels else "Mean squared error"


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
    return float(min(by_shape, max(3 * least, 1.5 * usual))) if usual > 0 else np.inf


def curve_series(
    look: Series, values: Floats, best: int | None, top: float, x: Floats | None = None
) -> list[Series]:
    """A curve, a ring at its minimum, and an arrow wherever it is off the scale."""
    x = np.arange(1.0, len(values) + 1) if x is None else x
    series = [replace(look, x=x, y=values, size=6 if len(x) <= 45 else 3)]
    if best:
        series.append(
            Series("points", x[best - 1 : best], values[best - 1 : best], "", look.ink, size=16, hollow=True)
        )
    if (off := values > top).any():
        texts = ["↑"] * int(off.sum())
        series.append(Series("labels", x[off], np.full(off.sum(), top), ink=look.ink, texts=texts))
    return series


def risks(result: Result, view: RiskView | None = None) -> Figure:
    view, fit, one = view or RiskView(), result.fit, result.conclusions.one
    every = {
        "empirical": fit.empirical_risk,
        "bound": result.conclusions.curves["srm"],
        "true": fit.true_risk,
        "cv": one.cv_risk if one else None,
    }
    known = {name: values for name, values in every.items() if values is not None}
    curves = {name: values for name, values in known.items() if name not in view.hidden}
    groups = [curves]
    # A bound far above the risks would flatten them, so it gets a strip of its own.
    others = {name: values for name, values in curves.items() if name != "bound"}
    if "bound" in curves and others and not view.log and not (view.densities or view.intervals):
        low, high = focus(list(others.values()))
        if curves["bound"].min() > high + 0.5 * (high - low):
            groups = [{"bound": curves["bound"]}, others]
    panels = [_risk_panel(result, group, view, main=group is groups[-1]) for group in groups]
    panels.append(_probability_panel(result))
    title = f"{fit.settings.target}: risk along the structure"
    readouts = [_readout(result, k, known) for k in result.positions]
    panels = [replace(panel, series=[*_shading(result, view), *panel.series]) for panel in panels]
    return Figure("risks", title, panels, shared_x=True, main=len(groups) - 1, readouts=readouts, shape=0.72)


def _shading(result: Result, view: RiskView) -> list[Series]:
    centre, delta = result.selected.get(view.centre, view.shown or result.recommended), result.settings.delta
    span = np.array([centre - delta - 0.5, centre + delta + 0.5])
    series = [
        Series("span", span, name=f"Neighbourhood, Δ = {delta}", ink=0),
        Series("marker", np.array([result.recommended]), name="Recommended", ink=3),
    ]
    if view.shown not in (None, result.recommended):
        series.append(Series("marker", np.array([view.shown]), name="In view", ink="muted", style="dash"))
    return series


def _risk_panel(result: Result, curves: dict[str, Floats], view: RiskView, *, main: bool) -> Panel:
    one, extras = result.conclusions.one, []
    low, high = focus(list(curves.values()), log=view.log)
    low -= 0 if main else 0.2 * (high - low)  # room for the ring in a low strip
    x = np.arange(1.0, len(result.positions) + 1)
    if one and main and (view.densities or view.intervals):
        band = result.conclusions.holdout_band
        half = one.interval if band is None else band
        reach = max(half[result.selected["cv"] - 1], 2.5 * one.sigma[result.selected["cv"] - 1])
        high = max(high, one.cv_risk.min() + 1.2 * reach)
        low = low if view.log else min(low, max(one.cv_risk.min() - 1.2 * reach, -0.03 * high))
        if view.intervals:
            name = "Interval for R" if band is None else "Hold-out band"
            extras.append(Series("whiskers", x, one.cv_risk - half, name, 0, y2=one.cv_risk + half))
        if view.densities:
            extras.append(_densities(x, one.cv_risk, one.sigma))
    minima = {"cv": "cv", "bound": "srm", "true": "true"}
    for name, values in curves.items():
        extras += curve_series(LOOKS[name], values, result.selected.get(minima.get(name, "")), high)
    label = risk_label(result) if main else "V_k"
    return Panel(knob_axis(result), Axis(label, (low, high), view.log), extras, weight=8 if main else 2)


def _densities(x: Floats, means: Floats, deviations: Floats) -> Series:
    """Those of (25), along vertical axes as in the paper's Figure 2, all to one scale."""
    z = np.append(np.linspace(-3.2, 3.2, 41), np.nan)
    heights = 0.8 * np.exp(-(z**2) / 2) * (deviations.min() / deviations)[:, None]
    along = means[:, None] + deviations[:, None] * z
    return Series("shape", (x[:, None] + heights).ravel(), along.ravel(), "Density of R", 0)


def _probability_panel(result: Result) -> Panel:
    x = np.arange(1.0, len(result.positions) + 1)
    methods = {"calibrated": ("Calibrated", 3), "theorem": ("Theorem 1", 4)}
    if result.conclusions.one is None:
        methods = {"scenario_2": ("Scenario II", 1)}
    series = [
        Series("bars", x + 0.38 * (at - (len(methods) - 1) / 2), chances, name, ink, size=0.36, hollow=bool(at))
        for at, (method, (name, ink)) in enumerate(methods.items())
        if (chances := result.p_best[method]) is not None
    ]
    top = max([1e-3] + [own.y.max() for own in series]) if series else 1
    label = "P(best)" if result.conclusions.one else "P(CV's choice)"
    return Panel(knob_axis(result), Axis(label, (0, 1.12 * top), form="percent"), series, weight=3)


def _readout(result: Result, k: int, curves: dict[str, Floats]) -> str:
    lines = [f"k = {k}: {result.phrase(k)}"]
    lines += [f"{LOOKS[name].name} = {curves[name][k - 1]:.5g}" for name in LOOKS if name in curves]
    for method, name in (("calibrated", "P(best), calibrated"), ("theorem", "P(best), Theorem 1")):
        if (chances := result.p_best[method]) is not None:
            lines.append(f"{name} = {percent(chances[k - 1])}")
    return "\n".join(lines)


def rules(result: Result) -> Figure:
    """What each of the other rules minimises."""
    panels, axis = [], knob_axis(result)
    for ink, (rule, curve) in enumerate(result.conclusions.curves.items()):
        shift = curve.min() if rule in ("aicc", "bic") and np.isfinite(curve.min()) else 0
        limits = focus([curve - shift])
        series = curve_series(
            Series("line", _NOWHERE, ink=ink, symbol="o"), curve - shift, result.selected[rule], limits[1]
        )
        series[0] = replace(series[0], name=RULES[rule], size=4)
        panels.append(Panel(axis, Axis("Above its minimum" if shift else "Bound", limits), series, RULES[rule]))
    if (chances := result.p_best["scenario_2"]) is not None:
        bars = Series("bars", np.arange(1.0, len(chances) + 1), chances, "Scenario II", 3, size=0.7)
        share = Axis("Probability", (0, 1.1 * chances.max()), form="percent")
        panels.append(Panel(axis, share, [bars], "Scenario II: CV's minimum"))
    return Figure("rules", "The other rules", panels, columns=2, shape=0.9)


def coefficient_path(result: Result) -> Figure | None:
    path, norm = result.fit.models.path, result.conclusions.norm
    if not isinstance(path, LinearPath) or (weights := path.standardised) is None or norm is None:
        return None
    x, weights = np.arange(1.0, len(norm) + 1), weights[:, :, -1]
    settings = result.fit.settings
    names = (
        [f"term {at + 1}" for at in range(len(weights))] if settings.basis else result.fit.models.encoding.names
    )
    order = np.argsort(-np.abs(weights[:, result.recommended - 1 :]).max(axis=1), kind="stable")[:200]
    rest = np.column_stack([weights[order[8:]], np.full(len(order[8:]), np.nan)])
    lines = [Series("line", np.tile(np.append(x, np.nan), len(rest)), rest.ravel(), "Others", "grid")] * bool(
        len(rest)
    )
    lines += [Series("line", x, weights[at], names[at], ink, style_of(ink)) for ink, at in enumerate(order[:8])]
    marker = Series("marker", np.array([result.recommended]), name="Recommended", ink="muted", style="dash")
    axis = knob_axis(result)
    panels = [
        Panel(axis, Axis("Standardised coefficient"), [marker, *lines], weight=7),
        Panel(axis, Axis("Norm γ"), [marker, Series("line", x, norm, "Norm γ", symbol="o", size=4)]),
    ]
    readouts = [f"{result.phrase(k)}\nnorm γ = {norm[k - 1]:.4g}" for k in result.positions]
    return Figure("path", "Coefficient path", panels, shared_x=True, readouts=readouts)


def overlay(runs: Sequence[Result], names: Sequence[str]) -> Figure:
    """Several runs' cross-validation, against the one measure of complexity that all families have."""
    curves = [run.fit.fold_risks.mean(axis=0) for run in runs]
    best = [curve.min() for curve in curves]
    low, high = focus(curves)
    high = min(high, max(1.25 * max(best), low + 2.5 * (max(best) - low)))
    series = []
    for ink, (run, name, curve) in enumerate(zip(runs, names, curves, strict=True)):
        look = Series("line", _NOWHERE, name=name, ink=ink, style=style_of(ink))
        series += curve_series(look, curve, run.recommended, np.inf, run.conclusions.dimension)
    panel = Panel(
        Axis("Dimension h", log=True), Axis(risk_label(runs[0]), (min(best) - 0.06 * (high - low), high)), series
    )
    return Figure("comparison", "Cross-validation of the kept runs", [panel])
