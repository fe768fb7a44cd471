"""A curve of one input with its bands, its unknowns, and how its standards read back."""

from dataclasses import replace

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.report.content import Axis, Figure, Panel, Series
from srm_gui.report.plots.points import MOST_POINTS, scatter, spans_decades
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.data.table import Table
from srm_gui.study.diagnostics.effects import spaced
from srm_gui.study.laboratory.inverse import Inversion
from srm_gui.study.laboratory.jobs import STANDARDS, job_of
from srm_gui.study.laboratory.regression import Regression, regression_of

TITLES = {
    "Calibration": "Calibration curve",
    "Assay": "Standard curve",
    "Dose response": "Dose–response curve",
    "Kinetics": "Time course",
}


def _bands(regression: Regression, grid: Floats) -> list[Series]:
    bands = regression.bands(grid[:, None])
    low, high = bands.prediction
    series = [Series("band", grid, low, "95% prediction band", "muted", y2=high)]
    if bands.confidence:
        series.append(Series("band", grid, bands.confidence[0], "95% confidence band", 0, y2=bands.confidence[1]))
    return series


def curve_panel(regression: Regression) -> Panel:
    """The rows, the model and its bands, on logarithmic axes where the values span decades."""
    models, x, y = regression.fit.models, regression.x[:, 0], regression.signals
    job = job_of(regression.fit)
    log_x = job != "Kinetics" and spans_decades(x)
    places = _places(x, log_x)
    grid = spaced(places.min(), places.max(), 400, log=log_x)
    curve = regression.to_signals(regression.values(grid[:, None]))
    # A straight line stays straight on two logarithmic axes. A sigmoid is known by its shape on one.
    log_y = log_x and job == "Calibration" and min(y.min(), curve.min()) > 0 and y.max() >= 30 * y.min()
    bands = _bands(regression, grid)
    if models.clip or not job:  # as it predicts; a calibration is read off its whole line
        curve = models.limited(curve)
        bands = [replace(band, y=models.limited(band.y), y2=models.limited(np.asarray(band.y2))) for band in bands]
    excluded = _excluded(regression, places.min() if log_x else None)
    seen = np.concatenate([y, *(own.y[(own.y > 0) | (not log_y)] for own in excluded)])
    if log_y:
        limits = (seen.min() / 1.6, seen.max() * 1.6)
        bands = [replace(band, y=np.maximum(band.y, limits[0] / 10)) for band in bands]
    else:  # a model gone wild between the points must not hide them
        seen = seen.clip(y.min() - np.ptp(y), y.max() + np.ptp(y))
        limits = (seen.min() - 0.1 * np.ptp(y), seen.max() + 0.1 * np.ptp(y))
    name = "Standards" if job in STANDARDS else "Rows"
    series = [*bands, Series("line", grid, curve, "Model", 0), *_points(regression, places, y, name), *excluded]
    return Panel(Axis(models.encoding.inputs[0].name, log=log_x), Axis(models.target.name, limits, log_y), series)


def _places(x: Floats, log: bool) -> Floats:
    """A logarithmic axis has no zero, so blanks are drawn a little left of the lowest dose."""
    return np.where(x == 0, x[x > 0].min() / 5, x) if log else x


def _points(regression: Regression, places: Floats, heights: Floats, name: str) -> list[Series]:
    rows, moved = np.flatnonzero(regression.fit.used), places != regression.x[:, 0]
    series = [scatter(places[~moved], heights[~moved], rows[~moved], name, "text" if len(rows) < 100 else "muted")]
    if np.isfinite(heights[moved]).any():
        zeros = scatter(places[moved], heights[moved], rows[moved], name and "Zero, drawn at the left end", "text")
        series.append(replace(zeros, hollow=True))
    return series


def _excluded(regression: Regression, zero: float | None) -> list[Series]:
    """The rows that the analyst left out, so that they can be seen and taken back. `zero` is where 0 is drawn."""
    fit = regression.fit
    rows = np.array(fit.settings.exclude, int) - 1
    x, y = (fit.table[own.name].values[rows] for own in (*fit.models.encoding.inputs, fit.models.target))
    crosses = scatter(x if zero is None else np.where(x == 0, zero, x), y, rows, "Excluded", "muted", "x")
    return [replace(crosses, size=10)] if len(crosses.x) else []


def curve_figure(fit: Fit, index: int, solved: Table | None) -> Figure | None:
    """`solved` is what `read_unknowns` gives."""
    regression, job = regression_of(fit, index), job_of(fit)
    if regression is None:
        return None
    main = curve_panel(regression)
    if solved:
        main = replace(main, series=[*main.series, *_unknowns(regression, solved, main.x.log)])
    x = regression.x[:, 0]
    if job in STANDARDS and x.min() >= 0:
        heights = Inversion(regression).nearest(regression.y, x) / np.where(x > 0, x, np.nan)
        axis, perfect = Axis("Recovery", form="percent"), 1.0
    else:
        heights, axis, perfect = (
            regression.signals - regression.to_signals(regression.fitted),
            Axis("Residual"),
            0.0,
        )
    places = _places(x, main.x.log)
    main = replace(main, x=replace(main.x, limits=_limits(main)))
    level = Series("line", np.array([places.min(), places.max()]), np.full(2, perfect), ink="muted", style="dash")
    below = Panel(main.x, axis, [level, *_points(regression, places, heights, "")], weight=1)
    return Figure("curve", TITLES.get(job, "Fitted curve"), [main, below], shared_x=True, shape=0.7)


def _limits(panel: Panel) -> tuple[float, float]:
    """Around all that is drawn, so that the panel below can have the same."""
    every = np.concatenate([series.x for series in panel.series])
    low, high = np.nanmin(every), np.nanmax(every)
    if panel.x.log:
        return low * (low / high) ** 0.03, high * (high / low) ** 0.03
    return low - 0.03 * (high - low), high + 0.03 * (high - low)


def _unknowns(regression: Regression, solved: Table, log: bool) -> list[Series]:
    estimate, low, high = (solved[name].values for name in ("estimate", "low", "high"))
    shown = np.flatnonzero(estimate > (0 if log else -np.inf))[:MOST_POINTS]
    if not len(shown):
        return []
    signals = regression.to_signals(regression.values(estimate[shown, None]))
    places = _places(regression.x[:, 0], log)
    ends = np.clip(
        [low[shown], high[shown]],
        min(places.min(), estimate[shown].min()),
        max(places.max(), estimate[shown].max()),
    )
    bars = np.vstack([ends, np.full(len(shown), np.nan)]).T.ravel()
    return [
        Series("line", bars, np.repeat(signals, 3), ink=1),
        Series("points", estimate[shown], signals, "Unknowns", 1, symbol="d", size=9),
    ]
