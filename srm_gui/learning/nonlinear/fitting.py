"""Least squares for a curve, with no starting values from the user.

At a given shape the amplitudes follow by linear least squares, so only the shape is searched: first on grids, then
by Levenberg–Marquardt from the best of each. This is variable projection, with Kaufman's Jacobian.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
lazy from scipy.optimize import leastsq

from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.learning.family import Family
from srm_gui.learning.nonlinear.curves import Curve, CurvePath
from srm_gui.learning.sample import Sample
from srm_gui.work import check_cancelled

# Many levels are averaged in this many runs. The final runs are too short for a curve to bend within one.
SEARCH_POINTS, FINAL_POINTS = 100, 5_000
RANK_TOLERANCE = 1e-9


class Points(NamedTuple):
    """Sorted inputs, each with the weighted mean of its targets and the sum of its weights."""

    x: Floats
    y: Floats
    weights: Floats

    @classmethod
    def of(cls, sample: Sample) -> Points:
        """Replicates become one point, which changes the sum of squares only by a constant."""
        x, level = np.unique(sample.x[:, 0], return_inverse=True)
        weights = np.ones(sample.rows) if sample.weights is None else sample.weights / sample.weights.mean()
        totals = np.bincount(level, weights)
        return cls(x, np.bincount(level, weights * sample.y) / totals, totals)

    def averaged(self, runs: int) -> Points:
        if len(self.x) <= 2 * runs:
            return self
        # Runs are shortest at the ends, where a quick term may live in a few rows.
        shares = (1 - np.cos(np.linspace(0, np.pi, runs, endpoint=False))) / 2
        firsts = np.unique((shares * len(self.x)).astype(int))
        totals = np.add.reduceat(self.weights, firsts)
        x, y = (np.add.reduceat(self.weights * values, firsts) / totals for values in (self.x, self.y))
        return Points(x, y, totals)


class Projection:
    """The weighted residuals at the best amplitudes, as a function of the shape alone."""

    def __init__(self, curve: Curve, points: Points) -> None:
        self.curve, self.u, self.roots = curve, curve.reduced(points.x), np.sqrt(points.weights)
        self.level = float(np.average(points.y, weights=points.weights)) if curve.constant else 0.0
        target = (points.y - self.level) * self.roots
        self.unit = float(np.linalg.norm(target)) or 1.0
        self.target = target / self.unit
        self.low, self.high = curve.bounds(self.u)
        self.solved_at = b""

    def best_of(self, shapes: Floats) -> Floats:
        shapes = shapes.clip(self.low, self.high)
        designs = self.curve.design(self.u, shapes) * self.roots
        designs /= np.sqrt(np.einsum("stn,stn->st", designs, designs))[..., None] + 1e-150
        grams = designs @ designs.mT + 1e-12 * np.eye(designs.shape[1])
        moments = designs @ self.target
        explained = (np.linalg.solve(grams, moments[..., None])[..., 0] * moments).sum(axis=1)
        return np.asarray(shapes[explained.argmax()])

    def solve(self, shape: Floats) -> None:
        if shape.tobytes() == self.solved_at:
            return
        self.solved_at, self.shape = shape.tobytes(), np.minimum(np.maximum(shape, self.low), self.high)
        self.design = self.curve.design(self.u, self.shape)
        weighted = self.design * self.roots
        lengths = np.sqrt(np.einsum("tn,tn->t", weighted, weighted)) + 1e-150
        left, singular, right = np.linalg.svd(weighted.T / lengths, full_matrices=False)
        rank = np.count_nonzero(singular > RANK_TOLERANCE)
        self.span = left[:, :rank]
        self.coordinates = self.target @ self.span
        self.amplitudes = (self.coordinates / singular[:rank]) @ right[:rank] / lengths

    def residuals(self, shape: Floats) -> Floats:
        self.solve(shape)
        return np.asarray(self.span @ self.coordinates - self.target)

    def jacobian(self, shape: Floats) -> Floats:
        check_cancelled()
        self.solve(shape)
        slopes = self.curve.slopes(self.u, self.shape, self.design, self.amplitudes) * self.roots
        slopes[shape != self.shape] = 0
        return np.asarray(slopes - (slopes @ self.span) @ self.span.T)

    def refine(self, start: Floats, tolerance: float) -> tuple[float, Floats]:
        """The least sum of squares that is reached from a start, and the shape there."""
        # MINPACK sizes its first step by the length of the start, so it is given the step from there.
        step, *_ = leastsq(  # type: ignore[call-overload]  # the stubs refuse a function without *args
            lambda step: self.residuals(start + step),
            np.zeros(len(start)),
            Dfun=lambda step: self.jacobian(start + step),
            col_deriv=True,
            full_output=True,
            ftol=tolerance,
            xtol=tolerance,
            maxfev=100,
            factor=1,
            diag=np.ones(len(start)),
        )
        residuals = self.residuals(start + step)
        return float(residuals @ residuals), self.shape

    def fitted(self, shape: Floats) -> Curve:
        self.solve(shape)
        amplitudes = self.amplitudes * self.unit
        amplitudes[-1] += self.level
        return replace(self.curve, shape=self.shape, amplitudes=amplitudes)


def fit_curve(blank: Curve, points: Points, simpler: Curve | None) -> Curve | None:
    """The curve of least squares, or None if the points cannot fix one."""
    if len(points.x) < len(blank.coefficients):
        return None
    coarse = points.averaged(SEARCH_POINTS)
    search = Projection(blank, coarse)
    grids = blank.starts(search.u, simpler.shape if simpler else None)
    _, shape = min((search.refine(search.best_of(grid), 1e-4) for grid in grids), key=lambda found: found[0])
    whole = search if coarse is points else Projection(blank, points)
    curve = whole.fitted(whole.refine(shape, 1e-12)[1])
    return curve if np.isfinite(curve.coefficients).all() else None


class CurveFamily(Family):
    capacity = "the number of parameters"
    heuristic_capacity = True
    through_origin = True
    readable = True

    @abstractmethod
    def blank(self, x: Floats, size: int, intercept: bool) -> Curve:
        """The curve of this size, laid over these sorted inputs but not yet fitted."""

    def unfit_for(self, sample: Sample) -> str | None:
        if sample.classes:
            return "it predicts numbers, not classes"
        if sample.x.shape[1] != 1 or sample.indicator.any():
            return "it takes exactly one input, which must be a number"
        return None

    def objection(self, sample: Sample) -> str | None:
        if reason := self.unfit_for(sample):
            return reason
        return None if self.affordable(sample) else "the input has too few different values"

    def affordable(self, sample: Sample) -> list[int]:
        """The sizes that can still be fitted when a level of the input is held out."""
        x = np.unique(sample.x[:, 0])
        sizes = range(self.least_size, int(self.largest_size(sample, sample.rows)[0]) + 1)
        return [size for size in sizes if len(self.blank(x, size, sample.intercept).coefficients) < len(x)]

    def default_sizes(self, sample: Sample, train_rows: int) -> Sequence[float]:
        if sizes := self.affordable(sample):
            return sizes
        raise InputError(f"{self.label}: the input has too few different values. Try a polynomial.")

    def structure(self, sizes: Sequence[float] | None, sample: Sample, train_rows: int) -> Floats:
        if reason := self.unfit_for(sample):
            raise InputError(f"{self.label}: {reason}. Choose another family, or other columns.")
        return super().structure(sizes, sample, train_rows)

    def fit(self, sample: Sample, sizes: Floats) -> CurvePath:
        points = Points.of(sample).averaged(FINAL_POINTS)
        blanks: dict[int, Curve] = {}
        curves: dict[int, Curve | None] = {}
        # Each size also starts from the one below, so it is fitted the same whichever sizes were asked for.
        for size in range(self.least_size, int(sizes[-1]) + 1):
            blanks[size] = self.blank(points.x, size, sample.intercept)
            curves[size] = fit_curve(blanks[size], points, curves.get(size - 1))
        dimension = np.array([len(blanks[int(size)].coefficients) for size in sizes], float)
        return CurvePath(tuple(curves[int(size)] for size in sizes), dimension)
