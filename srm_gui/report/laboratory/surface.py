"""A designed experiment's response surface: its contour lines, and the optimum within the region."""

from itertools import combinations

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.report.content import Axis, Field, Figure, Panel, Series, Sheet, SheetColumns
from srm_gui.report.laboratory import curves
from srm_gui.report.numbers import number, span
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.laboratory.optimum import Optimum, optima
from srm_gui.study.laboratory.regression import Regression, regression_of
from srm_gui.study.laboratory.statistics import codable
from srm_gui.wording import listing

GRID = 80
MOST_FACTORS = 4  # whose pairs are drawn


def _of_interest(regression: Regression) -> dict[str, Optimum]:
    """A true peak or trough; else both ends, since the table does not say which is wanted."""
    found = dict(zip(("Maximum", "Minimum"), optima(regression) or (), strict=False))
    return {name: own for name, own in found.items() if own.stationary} or found


def _settings(fit: Fit, x: Floats) -> list[float | str]:
    """Each input's value, or its level, from one row of the model's columns."""
    encoding, settings = fit.models.encoding, list[float | str]()
    for at, variable in enumerate(encoding.inputs):
        own = x[encoding.source == at]
        if variable.levels:
            marks = np.append(np.full(len(variable.levels) - len(own), 0.5), own)  # the first may have no column
            settings.append(variable.levels[marks[: len(variable.levels)].argmax()])
        else:
            settings.append(0.0 if abs(own[0]) < 1e-6 * (variable.high - variable.low) else float(own[0]))
    return settings


def summary(regression: Regression) -> list[str]:
    inputs, lines = regression.fit.models.encoding.inputs, []
    for name, optimum in _of_interest(regression).items():
        settings = zip(inputs, _settings(regression.fit, optimum.x), strict=True)
        where = listing([f"{v.name} {own if isinstance(own, str) else number(own, 3)}" for v, own in settings])
        band = f" (95%: {span(*optimum.interval)})" if optimum.interval else ""
        edge = "" if optimum.stationary else ", on the edge of the region"
        lines.append(f"{name} {number(optimum.value)}{band} at {where}{edge}.")
    return lines


def sheets(regression: Regression) -> list[Sheet]:
    found = [
        _optima(regression),
        curves.parameters(regression, coded=codable(regression)),
        curves.fit_statistics(regression),
    ]
    return [sheet for sheet in found if sheet]


def _optima(regression: Regression) -> Sheet | None:
    found, models = optima(regression), regression.fit.models
    if found is None:
        return None
    labels = [*(variable.name for variable in models.encoding.inputs), f"Predicted {models.target.name}"]
    columns: SheetColumns = [(Field("Setting"), [*labels, "95% low", "95% high", "Where"])]
    for name, own in zip(("Maximum", "Minimum"), found, strict=True):
        place = "Inside" if own.stationary else "On the edge"
        band = own.interval or (np.nan, np.nan)
        columns.append((Field(name), [*_settings(regression.fit, own.x), own.value, *band, place]))
    note = "The region is that which the runs enclose. The interval is for the mean response at these settings."
    if not any(own.stationary for own in found):
        note += " The response goes on beyond the edge, so a better setting may lie outside."
    return Sheet.of("Optimum within the region", columns, note=note)


def contours(fit: Fit, index: int) -> Figure | None:
    """For each pair of the factors that matter most, with the others held at the optimum."""
    regression, encoding = regression_of(fit, index), fit.models.encoding
    marks = _of_interest(regression) if regression else {}
    numeric = np.flatnonzero(~encoding.indicator)
    if regression is None or not marks:
        return None
    free = len(numeric) - 1 if _is_mixture(regression) else len(numeric)
    if free < 2:
        return None
    name, held = next(iter(marks.items()))
    reach = [np.nanstd(_moved(regression, held.x, {at: _steps(regression, at)})) for at in numeric.tolist()]
    factors = np.sort(numeric[np.argsort(reach)[::-1][: min(free, MOST_FACTORS)]])
    if len(encoding.inputs) > 2:
        marks = {name: held}
    panels = [_panel(regression, held.x, pair, marks) for pair in combinations(factors.tolist(), 2)]
    title = f"Contours of {fit.models.target.name}"
    if _is_mixture(regression):
        title += ", with the other parts making up the rest"
    elif len(encoding.inputs) > 2:
        title += f", with the other inputs as at the {name.lower()}"
    return Figure("contours", title, panels, min(len(panels), 3), shape={1: 0.7, 3: 0.42}.get(len(panels), 0.72))


def _steps(regression: Regression, column: int) -> Floats:
    low, high = _box(regression, column)
    return np.asarray(low + (np.arange(GRID) + 0.5) * (high - low) / GRID)


def _box(regression: Regression, column: int) -> Floats:
    values = regression.x[:, column]
    return np.asarray(np.array([values.min(), values.max()]) + np.array([-0.03, 0.03]) * np.ptp(values))


def _moved(regression: Regression, x: Floats, columns: dict[int, Floats]) -> Floats:
    """The model's response as some columns move, and the others keep their values in x."""
    points = np.tile(x, (len(next(iter(columns.values()))), 1))
    for column, values in columns.items():
        points[:, column] = values
    if not _is_mixture(regression):
        return regression.to_signals(regression.values(points))
    parts = ~regression.fit.models.encoding.indicator
    others = np.setdiff1d(np.flatnonzero(parts), list(columns))
    rest, shares = x[parts].sum() - points[:, list(columns)].sum(axis=1), x[others] + 1e-9 * x[parts].sum()
    points[:, others] = rest[:, None] * shares / shares.sum()
    return np.where(rest >= 0, regression.to_signals(regression.values(points)), np.nan)


def _is_mixture(regression: Regression) -> bool:
    """Whether the factors are parts of a whole, so that the others must make room as one moves."""
    parts = regression.x[:, ~regression.fit.models.encoding.indicator]
    return parts.shape[1] > 1 and bool(np.ptp(parts.sum(axis=1)) < 0.03 * np.ptp(parts, axis=0).min())


def _panel(regression: Regression, held: Floats, pair: tuple[int, int], marks: dict[str, Optimum]) -> Panel:
    (a, b), names = pair, regression.fit.models.encoding.names
    across, up = np.meshgrid(_steps(regression, a), _steps(regression, b), indexing="ij")
    grid = _moved(regression, held, {a: across.ravel(), b: up.ravel()}).reshape(GRID, GRID)
    wide, tall, rows = _box(regression, a), _box(regression, b), np.flatnonzero(regression.fit.used)
    series = [
        Series("contours", wide, tall, ink=0, grid=grid),
        Series("points", regression.x[:, a], regression.x[:, b], "Runs", "text", symbol="o", rows=rows),
    ]
    series += [
        Series("points", own.x[[a]], own.x[[b]], name, 1 + at, symbol=("d", "t1")[at], size=12)
        for at, (name, own) in enumerate(marks.items())
    ]
    return Panel(Axis(names[a], (wide[0], wide[1])), Axis(names[b], (tall[0], tall[1])), series)
