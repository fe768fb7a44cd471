"""From a signal back to the amount that gave it.

The interval holds every amount at which the signal lies within the prediction band. For a straight line
that is Fieller's interval, which is exact; unlike estimate ± error, it widens towards a plateau.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.errors import InputError
from srm_gui.learning.preparation.logarithms import LogInputs
from srm_gui.study.analysis.fit import Fit
from srm_gui.study.laboratory.regression import Regression, regression_of
from srm_gui.work import blocks

POINTS = 200  # of each spacing in the grid on which solutions are bracketed
MARGIN_LEVEL = 0.999  # a signal that an end standard itself could give is still solved

MISSING = "no signal"
BELOW, ABOVE = "outside the curve: below the lowest level", "outside the curve: above the highest level"
BEYOND = "outside the curve: it never reaches this signal"
JUST_BELOW, JUST_ABOVE = "just below the lowest level", "just above the highest level"
OPEN = "the curve is too flat here to close the interval"


class Amounts(NamedTuple):
    """One entry for each signal. The numbers are NaN where it was not solved, and the note says why."""

    estimate: Floats
    low: Floats
    high: Floats
    notes: list[str]


def invertible(fit: Fit) -> bool:
    inputs = fit.models.encoding.inputs
    one_number = len(inputs) == 1 and inputs[0].kind == "number" and inputs[0].high > inputs[0].low
    return one_number and not fit.models.target.levels and not fit.family.staircase


def inverse(fit: Fit, index: int, y: Floats, level: float = 0.95, replicates: Indices | int = 1) -> Amounts:
    """The amounts that give the signals `y`, each the mean of so many `replicates`."""
    if not 0 < level < 1:
        raise InputError(f"The level must lie between 0 and 1, such as 0.95, not {level:g}.")
    if not invertible(fit):
        raise InputError(
            "Amounts can be read only off a smooth curve of one numeric input. "
            "Choose one input, and a family such as polynomial or sigmoid."
        )
    regression = regression_of(fit, index)
    if regression is None:
        raise InputError("The fit at this position failed, so it has no curve. Use another position.")
    signals = np.asarray(y, float).ravel()
    return Inversion(regression).amounts(signals, np.broadcast_to(replicates, signals.shape), level)


@dataclass(eq=False)
class Inversion:
    """The curve on a grid over the fitted range, and beyond it for as long as it keeps its direction."""

    regression: Regression

    def __post_init__(self) -> None:
        x = self.regression.x[:, 0]
        self.lowest, self.highest = x.min(), x.max()
        grid = self._grid(x)
        values = self._values(grid)
        first, last = np.searchsorted(grid, [self.lowest, self.highest])
        start = first - _monotone_run(values[first + 1 :: -1])
        stop = last + 1 + _monotone_run(values[last - 1 :])
        self.grid, self.values = grid[start:stop], values[start:stop]
        self.first, self.last = first - start, last - start
        self.of_model, self.of_measurement = self.regression.variances(self.grid[:, None], self.values)

    def _grid(self, x: Floats) -> Floats:
        span = self.highest - self.lowest
        inside = np.linspace(self.lowest, self.highest, POINTS)
        least = x[x > 0].min() if self.lowest >= 0 else span
        if self.lowest >= 0:
            inside = np.append(inside, np.geomspace(least if self.lowest else least / 1e3, self.highest, POINTS))
        steps = np.geomspace(min(least, span) / 1e3, 100 * span, POINTS)
        grid = np.concatenate([self.lowest - steps, inside, self.highest + steps])
        if any(isinstance(step, LogInputs) for step in self.regression.steps):
            grid = np.append(grid[grid > 0], self.lowest * np.geomspace(1e-9, 0.9, 50))
        elif getattr(self.regression.curve, "logarithmic", False):
            grid = np.concatenate([grid[grid > 0], least * np.geomspace(1e-9, 0.9, 50), [0.0]])
        # Points that differ by rounding alone would look like turns of the curve.
        grid = np.unique(grid)
        apart = np.append(True, np.diff(grid) > 1e-9 * np.minimum(np.abs(grid[1:]), span))
        return np.union1d(grid[apart & ~np.isclose(grid, self.highest, 1e-12, 0)], [self.lowest, self.highest])

    def _values(self, x: Floats) -> Floats:
        return self.regression.values(x[:, None])

    def crossings(self, y: Floats) -> Floats:
        """Signals × cells of the grid: whether the curve passes the signal there."""
        above = self.values > y[:, None]
        return np.asarray((above[:, 1:] != above[:, :-1]) & np.isfinite(y)[:, None])

    def solve(self, y: Floats, cells: Indices) -> Floats:
        rising = np.sign(self.values[cells + 1] - self.values[cells])
        return _bisect(lambda x: rising * (self._values(x) - y) > 0, self.grid[cells], self.grid[cells + 1])

    def nearest(self, y: Floats, x: Floats) -> Floats:
        """The solution nearest to each x, also beyond the fitted range; NaN if there is none."""
        found = np.full(len(y), np.nan)
        for cut in blocks(len(y), len(self.grid)):
            apart = np.abs(self.grid[1:] - x[cut, None])
            distances = np.where(self.crossings(y[cut]), apart, np.inf)
            found[cut] = np.where(
                distances.min(axis=1) < np.inf, self.solve(y[cut], distances.argmin(axis=1)), np.nan
            )
        return found

    def amounts(self, signals: Floats, replicates: Indices, level: float) -> Amounts:
        y = self.regression.to_fitted_scale(signals)
        y = np.where(np.isnan(y) & ~np.isnan(signals), -np.inf, y)  # a signal with no logarithm
        numbers, notes = np.full((3, len(y)), np.nan), []
        for cut in blocks(len(y), len(self.grid)):
            cells, own = self._locate(y[cut], replicates[cut])
            solved = np.flatnonzero(cells >= 0)
            rows = solved + cut.start
            if len(rows):
                numbers[0, rows] = self.solve(y[rows], cells[solved])
                numbers[1:, rows] = self._interval(y[rows], replicates[rows], numbers[0, rows], level)
            notes += own
        for row in np.flatnonzero(np.isinf(numbers).any(axis=0)):
            notes[row] = "; ".join(filter(None, [notes[row], OPEN]))
        return Amounts(numbers[0], numbers[1], numbers[2], notes)

    def _locate(self, y: Floats, replicates: Indices) -> tuple[Indices, list[str]]:
        """The cell of each signal's one solution, or −1, and the notes."""
        crossings = self.crossings(y)
        inside = crossings[:, self.first : self.last]
        counts = inside.sum(axis=1)
        cells, notes = np.where(counts == 1, inside.argmax(axis=1) + self.first, -1), [""] * len(y)
        for row in np.flatnonzero(counts != 1):
            found = np.flatnonzero(crossings[row])
            if counts[row]:
                places = self.solve(y[[row] * counts[row]], np.flatnonzero(inside[row]) + self.first)
                many = "two" if len(places) == 2 else len(places)
                notes[row] = f"{many} solutions: " + " and ".join(f"{place:.4g}" for place in places[:4])
            elif np.isnan(y[row]):
                notes[row] = MISSING
            else:
                cells[row], notes[row] = self._outside(y[row], replicates[row], found)
        return cells, notes

    def _outside(self, y: float, replicates: int, cells: Indices) -> tuple[int, str]:
        fitted = self.values[self.first : self.last + 1]
        end = self.first + int(fitted.argmax() if y > fitted.max() else fitted.argmin())
        if np.ptp(fitted) <= 1e-12 * np.abs(fitted).max():
            return -1, BEYOND
        # On a plateau, several points of the grid may share the end's value.
        below, above = (self.values[at] == self.values[end] for at in (self.first, self.last))
        if not below and not above:
            return -1, BEYOND
        cells = cells[cells < self.first] if below else cells[cells >= self.last]
        deviation = np.sqrt(self.of_model[end] + self.of_measurement[end] / replicates)
        reach = self.regression.quantile(MARGIN_LEVEL) * deviation + 1e-9 * abs(self.values[end])
        margin = (self.highest - self.lowest) / 4
        if len(cells) and abs(y - self.values[end]) <= reach:
            near = self.lowest - margin < self.grid[cells[0]] < self.highest + margin
            if near:
                return cells[0], JUST_BELOW if below else JUST_ABOVE
        return -1, BELOW if below else ABOVE

    def _interval(self, y: Floats, replicates: Indices, estimate: Floats, level: float) -> Floats:
        t = self.regression.quantile(level)

        def excluded(x: Floats) -> Floats:
            values = self._values(x)
            of_model, of_measurement = self.regression.variances(x[:, None], values)
            return np.asarray((values - y) ** 2 > t**2 * (of_model + of_measurement / replicates))

        out = (self.values - y[:, None]) ** 2 > t**2 * (self.of_model + self.of_measurement / replicates[:, None])
        # Within the fitted range every amount that fits counts. Beyond it, only those joined to them do.
        fits = ~out & (self.grid >= self.lowest) & (self.grid <= self.highest)
        least = np.minimum(np.where(fits, self.grid, np.inf).min(axis=1), estimate)
        most = np.maximum(np.where(fits, self.grid, -np.inf).max(axis=1), estimate)
        before = np.where(out & (self.grid < least[:, None]), self.grid, -np.inf).max(axis=1)
        after = np.where(out & (self.grid > most[:, None]), self.grid, np.inf).min(axis=1)
        low, high = (
            np.where(np.isinf(outer), outer, _bisect(excluded, inner, np.where(np.isinf(outer), inner, outer)))
            for inner, outer in ((least, before), (most, after))
        )
        if 0 <= self.grid[0] <= 1e-8 * self.highest:  # the curve begins at zero dose
            low = np.maximum(low, 0)
        return np.array([low, high])


def _monotone_run(values: Floats) -> int:
    """For how many steps after the first the values do not turn back."""
    steps = np.diff(values)
    kept = np.isfinite(steps[1:]) & (steps[1:] * steps[0] >= 0)
    return int(np.append(kept, False).argmin())


def _bisect(passed: Callable[[Floats], Floats], inner: Floats, outer: Floats) -> Floats:
    """The point between each pair at which `passed` becomes true."""
    for _ in range(45):
        middle = (inner + outer) / 2
        beyond = passed(middle)
        inner, outer = np.where(beyond, inner, middle), np.where(beyond, middle, outer)
    return np.asarray((inner + outer) / 2)
