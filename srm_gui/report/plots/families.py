"""Families, or kept runs, ranked: each one's error with its interval."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from srm_gui.report.content import Axis, Figure, Panel, Series
from srm_gui.report.numbers import percent
from srm_gui.report.phrases import baseline_name, run_name
from srm_gui.report.plots.risks import error_axis
from srm_gui.report.units import error_scale
from srm_gui.study.result import Result
from srm_gui.wording import capitalised

REACH = 3  # times the least error; a family that is worse than this runs off the side


def ranked(result: Result) -> list[Result]:
    """The families that were tried, each at its recommended size, from the least error to the greatest."""
    advised = [Result.of(replace(result.settings, use=None), result.contest or result.fit), *result.rivals[1:]]

    def place(rival: Result) -> tuple[float, bool]:
        """Two families may hold one model, such as a straight line. The recommended one then leads."""
        return float(f"{rival.fit.cv_risk[rival.recommended - 1]:.6g}"), rival.fit is not result.advised.fit

    return sorted(advised, key=place)


def families(result: Result, rivals: Sequence[Result] | None = None) -> Figure | None:
    """`rivals` are those that `ranked` gives, if they are at hand."""
    if result.contest is None or len(result.contest.fits) < 2:
        return None
    rivals = rivals or ranked(result)
    fits = [rival.fit for rival in rivals]
    marks = {fits.index(result.fit): ("In use", 1), fits.index(result.advised.fit): ("Recommended", 3)}
    errors = _errors(rivals, [run_name(rival) for rival in rivals], marks)
    x, chances = np.arange(1.0, len(rivals) + 1), np.array([rival.p_best_family for rival in rivals])
    bars = [
        Series("bars", x, chances, "P(best)", 3, size=0.55, in_legend=False),
        Series("labels", x, chances, texts=[percent(chance) for chance in chances]),
    ]
    share = Axis("P(best family)", (0, 1.9 * chances.max()), ticks=())
    readouts = [
        f"{_readout(rival, run_name(rival))}\nP(best family) = {percent(rival.p_best_family)}" for rival in rivals
    ]
    panels = [errors, Panel(errors.x, share, bars, weight=4, sideways=True)]
    title = f"The families tried, on the same splits, for {result.fit.settings.target}"
    return Figure("families", title, panels, columns=2, shared_x=True, readouts=readouts, shape=_shape(rivals))


def kept_runs(runs: Sequence[Result], names: Sequence[str]) -> Figure:
    """Runs whose risks can be compared, in the order given."""
    readouts = [_readout(run, name) for run, name in zip(runs, names, strict=True)]
    title = f"The kept runs, for {runs[0].fit.settings.target}"
    return Figure("comparison", title, [_errors(runs, names, {})], readouts=readouts, shape=_shape(runs))


def _shape(results: Sequence[Result]) -> float:
    """A few names have room for two lines each."""
    return min(0.19 + max(0.032 * len(results), 0.05 * min(len(results), 7)), 1.2)


def _errors(results: Sequence[Result], names: Sequence[str], marks: dict[int, tuple[str, int]]) -> Panel:
    fit, scale = results[0].fit, error_scale(results[0].fit)
    x = np.arange(1.0, len(results) + 1)
    errors = scale(np.array([own.fit.cv_risk[own.used - 1] for own in results]))
    low, high = scale(np.array([own.risk_interval or (np.nan, np.nan) for own in results])).T
    baseline = float(scale(results[0].baseline_risk or np.nan))
    furthest = max(REACH * errors.min(), np.nan_to_num(high[errors.argmin()]))
    every = np.concatenate([errors, low, high, [baseline]])
    near = every[every <= furthest] if furthest > 0 else every[np.isfinite(every)]
    margin = 0.06 * (np.ptp(near) or near.max() or 1)
    end = near.max() + margin
    series = [
        Series("whiskers", x, low, "90% interval", 0, y2=high, in_legend=False),
        Series("points", x, errors, "Cross-validated, with 90% interval", 0, size=8),
    ]
    for at, (name, ink) in marks.items():
        series.append(Series("points", x[[at]], errors[[at]], name, ink, size=16, hollow=True))
    if baseline <= end:
        across, name = np.array([0.0, len(x) + 1]), capitalised(baseline_name(fit))
        series.append(Series("line", across, np.full(2, baseline), name, "muted", "dash"))
    if (off := errors > end).any():
        texts = [f"{scale.text(own.fit.cv_risk[own.used - 1])} →" for own in np.array(results)[off]]
        place = np.full(off.sum(), end - 2.2 * margin)
        series.append(Series("labels", x[off], place, ink="muted", texts=texts, size=0))
    up = replace(error_axis(results[0]), limits=(near.min() - margin, end))
    return Panel(Axis("", (0.4, len(x) + 0.6), ticks=names), up, series, weight=9, sideways=True)


def _readout(result: Result, name: str) -> str:
    scale, interval = error_scale(result.fit), result.risk_interval
    error = f"{scale.label} = {scale.text(result.fit.cv_risk[result.used - 1])}"
    return f"{name}: {result.phrase(result.used)}\n{error}" + (
        f" (90%: {scale.span(*interval)})" if interval else ""
    )
