"""The main figure: risks along the structure, over the probability that each position is the best."""

from dataclasses import dataclass, replace

import numpy as np

from srm_gui.arrays import Floats, Mask
from srm_gui.learning.walk import FAILED
from srm_gui.report.content import Axis, Figure, Panel, Series
from srm_gui.report.numbers import number, percent, share
from srm_gui.report.phrases import run_name
from srm_gui.report.plots.scale import MANY, arrows, curve_series, focus
from srm_gui.report.units import error_scale
from srm_gui.study.result import Result
from srm_gui.wording import capitalised

_NOWHERE = np.empty(0)
LOOKS = {
    "cv": Series("line", _NOWHERE, name="Cross-validation C_k", ink=0, symbol="o"),
    "empirical": Series("line", _NOWHERE, name="Empirical R_emp", ink="muted", style="dot", symbol="d"),
    "bound": Series("line", _NOWHERE, name="Bound V_k", ink=1, style="dash", symbol="s"),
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
    in_units: bool = False  # errors in the target's own units, in place of their squares


def knob_axis(result: Result) -> Axis:
    """Positions in equal steps, labelled with the family's knob."""
    ticks = [result.tick(k) for k in result.positions]
    label = capitalised(result.fit.family.knob) + ("  (simple → complex)" if result.fit.family.descending else "")
    return Axis(label, (0.4, len(ticks) + 0.6), ticks=ticks)


def risk_label(result: Result) -> str:
    weighted = result.fit.weights is not None
    return f"Weighted {result.fit.loss.words}" if weighted else result.fit.loss.label


def error_axis(result: Result) -> Axis:
    scale = error_scale(result.fit)
    label = f"{scale.label}, {scale.unit}" if scale.unit else scale.label
    return Axis(label, form="percent" if scale.in_percent else "number")


def has_units(result: Result) -> bool:
    """Whether its risks read differently as errors."""
    return result.fit.loss.name == "squared"


def risks(result: Result, view: RiskView | None = None) -> Figure:
    view, fit, one = view or RiskView(), result.fit, result.conclusions.one
    view = replace(view, in_units=view.in_units and has_units(result))
    every = {
        "cv": one.cv_risk if one else None,
        "empirical": fit.empirical_risk,
        "true": fit.true_risk,
        "bound": result.conclusions.curves["srm"],
    }
    known = {name: _drawn(result, view, values) for name, values in every.items() if values is not None}
    curves = {name: values for name, values in known.items() if name not in view.hidden}
    panels = []
    # A bound far above the risks would flatten them, so it gets a strip of its own.
    others = {name: values for name, values in curves.items() if name != "bound"}
    if "bound" in curves and others and not view.log and not (view.densities or view.intervals):
        low, high = focus(list(others.values()))
        apart = not (curves["bound"] <= high + 0.5 * (high - low)).any()
        if apart or np.ptp(focus(list(curves.values()))) > 2.5 * (high - low):
            panels, curves = [_bound_strip(result, view, curves["bound"])], others
    panels += [_risk_panel(result, view, curves), _probability_panel(result, view)]
    title = f"{run_name(result)}: risk in predicting {fit.settings.target}"
    readouts = [_readout(result, view, k, known) for k in result.positions]
    return Figure("risks", title, panels, shared_x=True, main=len(panels) - 2, readouts=readouts, shape=0.66)


def _drawn(result: Result, view: RiskView, risks: Floats) -> Floats:
    """Risks as the axis has them. A failed fit has none."""
    risks = np.where(risks < FAILED / 2, risks, np.nan)
    return error_scale(result.fit)(risks) if view.in_units else risks


def _markers(result: Result, view: RiskView, *, in_legend: bool = False) -> list[Series]:
    looks = {
        view.shown or result.used: Series("marker", _NOWHERE, name="In view", ink="muted", style="dot"),
        result.used: Series("marker", _NOWHERE, name="In use", ink="text", style="dash"),
        result.recommended: Series("marker", _NOWHERE, name="Recommended", ink=3),
    }
    return [replace(look, x=np.array([float(k)]), in_legend=in_legend) for k, look in looks.items()]


def _bound_strip(result: Result, view: RiskView, bound: Floats) -> Panel:
    low, high = focus([bound])
    curve = curve_series(LOOKS["bound"], bound, result.selected["srm"])
    limits = low - 0.25 * (high - low), high + 0.1 * (high - low)  # with room for the ring
    up = Axis("V_k", limits, form=error_axis(result).form if view.in_units else "number")
    curve += arrows([(LOOKS["bound"], bound)], high, in_percent=up.form == "percent")
    return Panel(knob_axis(result), up, [*_markers(result, view), *curve], weight=2)


def _risk_panel(result: Result, view: RiskView, curves: dict[str, Floats]) -> Panel:
    one, series = result.conclusions.one, _markers(result, view, in_legend=True)
    low, high = focus(list(curves.values()), log=view.log)
    x, spreads = np.arange(1.0, len(result.positions) + 1), list[Floats]()
    if one and "cv" in curves and one.standard_error is not None:
        spreads.append(one.standard_error)
        series += _error_bars(result, view, one.standard_error, curves["cv"] <= high)
    if one and view.intervals:
        band = result.conclusions.holdout_band
        spreads.append(half := one.interval if band is None else band)
        bottom, top = (_drawn(result, view, one.cv_risk + side * half) for side in (-1, 1))
        name = "Interval for R" if band is None else "Hold-out band"
        series.append(Series("whiskers", x + 0.12, bottom, name, 2, y2=top))
    if one and view.densities:
        spreads.append(2.5 * one.sigma)
        densities = _densities(x, one.cv_risk, one.sigma)
        series.append(replace(densities, y=_drawn(result, view, densities.y)))
    if one and spreads:  # all of them are in view at cross-validation's choice
        index = result.selected["cv"] - 1
        reach = 1.2 * max(spread[index] for spread in spreads)
        bottom, top = _drawn(result, view, np.maximum(one.cv_risk[index] + np.array([-reach, reach]), 0))
        low, high = low if view.log else min(low, bottom), max(high, top)
    minima = {"cv": "cv", "bound": "srm", "true": "true"}
    for name, values in curves.items():
        series += curve_series(LOOKS[name], values, result.selected.get(minima.get(name, "")))
    up = error_axis(result) if view.in_units else Axis(risk_label(result))
    series += arrows(
        [(LOOKS[name], values) for name, values in curves.items()], high, in_percent=up.form == "percent"
    )
    if "bound" not in (*curves, *view.hidden):  # it is in the strip above, which has no room for a legend
        series.append(LOOKS["bound"])
    return Panel(knob_axis(result), replace(up, limits=(low, high), log=view.log), series, weight=8)


def _error_bars(result: Result, view: RiskView, error: Floats, in_view: Mask) -> list[Series]:
    """One standard error about C_k, and the level that the rule of one standard error goes by."""
    cv_risk = result.fit.cv_risk
    x, best = np.arange(1.0, len(cv_risk) + 1), result.selected["cv"]
    bottom, top = (_drawn(result, view, cv_risk + side * error) for side in (-1, 1))
    bars = Series("band", x, bottom, "± 1 s.e.", 0, y2=top, in_legend=False)
    if len(x) <= MANY:  # the bar of a point that is off the scale would stand alone
        bars = replace(bars, kind="whiskers", x=x[in_view], y=bottom[in_view], y2=top[in_view])
    level = Series("line", np.array([0.0, best]), top[[best - 1, best - 1]], ink=0, size=1)
    return [bars, level]


def _densities(x: Floats, means: Floats, deviations: Floats) -> Series:
    """Those of (25), along vertical axes as in the paper's Figure 2, all to one scale."""
    z = np.append(np.linspace(-3.2, 3.2, 41), np.nan)
    heights = 0.8 * np.exp(-(z**2) / 2) * (deviations.min() / deviations)[:, None]
    along = means[:, None] + deviations[:, None] * z
    return Series("shape", (x[:, None] + heights).ravel(), along.ravel(), "Density of R", 0)


def _probability_panel(result: Result, view: RiskView) -> Panel:
    count, delta = len(result.positions), result.settings.delta
    x = np.arange(1.0, count + 1)
    centre = result.selected.get(view.centre, view.shown or result.used)
    span = np.array([centre - delta - 0.5, centre + delta + 0.5])
    methods = {"calibrated": ("Calibrated", 3), "theorem": ("Theorem 1", 4)}
    if result.conclusions.one is None:
        methods = {"scenario_2": ("Scenario II", 1)}
    width, bars = min(0.36, count / 26), list[Series]()
    for at, (method, (name, ink)) in enumerate(methods.items()):
        if (chances := result.p_best[method]) is None:
            continue
        if count > MANY:  # pairs of bars would be a blur
            bars.append(
                Series("line", x, chances, name, ink) if at else Series("bars", x, chances, name, ink, size=0.8)
            )
        else:
            beside = 1.06 * width * (at - (len(methods) - 1) / 2)
            bars.append(Series("bars", x + beside, chances, name, ink, size=width, hollow=at > 0))
    top = max([1e-3] + [own.y.max() for own in bars]) if bars else 1
    label = "P(best)" if result.conclusions.one else "P(CV's choice)"
    series = [Series("span", span, name=f"Neighbourhood, Δ = {delta}", ink=0), *_markers(result, view), *bars]
    return Panel(knob_axis(result), Axis(label, (0, 1.12 * top), form="percent"), series, weight=3)


def _readout(result: Result, view: RiskView, k: int, curves: dict[str, Floats]) -> str:
    lines, one = [f"{capitalised(result.phrase(k))}  (k = {k})"], result.conclusions.one
    if result.fit.cv_risk[k - 1] >= FAILED / 2:
        return f"{lines[0]}\nThe fit failed."
    write = share if view.in_units and error_scale(result.fit).in_percent else number
    for name, values in curves.items():
        lines.append(f"{LOOKS[name].name} = {write(values[k - 1])}")
        if name == "cv" and one and one.standard_error is not None and not view.in_units:
            lines[-1] += f" ± {number(one.standard_error[k - 1], 2)}"
    for method, name in (("calibrated", "P(best), calibrated"), ("theorem", "P(best), Theorem 1")):
        if (chances := result.p_best[method]) is not None:
            lines.append(f"{name} = {percent(chances[k - 1])}")
    return "\n".join(lines)
