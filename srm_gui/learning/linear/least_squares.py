"""A whole nested structure, with all its folds, for about the price of one fit.

Factor the largest design G once, without pivoting, and let T be the inverse of its triangle.
Every leading block of Q = GT spans a smaller model, and Q is near orthonormal, so the Gram matrix
of Q may be used where that of G would lose digits. A training set's is the total less its testing
rows. Its Cholesky factor is nested too, and one triangular solve gives the fits of all positions.
"""

from functools import cached_property

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.linear import triangular
from srm_gui.learning.linear.basis import Basis
from srm_gui.learning.linear.design import Design, FoldGrams
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits

NEARLY_ORTHOGONAL = 1e4  # an inverse Gram matrix with a trace below this needs no T
REFINABLE = 1e12  # up to this condition, each refinement gains four digits
FULL_LEVERAGE = 1e-6  # nearer to 1 than this, the closed form of leave-one-out divides by rounding


class NestedLeastSquares:
    def __init__(self, basis: Basis, counts: Indices, sample: Sample, splits: Splits | None = None) -> None:
        self.design, self.counts, self.splits = Design(basis, sample), counts, splits
        # Any T that makes Q well conditioned will do, and a few random rows usually give one.
        pilot = 3 * basis.width + 300
        self.exact = sample.rows < 2 * pilot
        if not self.exact:
            self._factor(np.random.default_rng(0).choice(sample.rows, pilot, replace=False))
            self.exact = len(self.kept) < basis.width or self._total is None
        if self.exact:
            self._factor(None)

    def _factor(self, rows: Indices | None) -> None:
        self.r, self.kept = triangular.echelon(self.design.r_factor(rows))
        self.ranks = np.searchsorted(self.kept, self.counts)
        for stale in ("_transform", "_grams", "_total"):
            self.__dict__.pop(stale, None)

    @cached_property
    def _transform(self) -> Floats | None:
        upper = self.r[:, self.kept]
        inverse = triangular.invert(upper)
        width = self.design.basis.width
        if len(self.kept) == width and (upper**2).sum(axis=0) @ (inverse**2).sum(axis=1) < NEARLY_ORTHOGONAL:
            return None
        transform = np.zeros((width, len(self.kept)))
        transform[self.kept] = inverse
        return transform

    @cached_property
    def _grams(self) -> FoldGrams:
        return FoldGrams(self.design, self.splits, self._transform)

    @cached_property
    def _total(self) -> triangular.Factor | None:
        return triangular.cholesky(self._grams.total, self._grams.lengths[:-1])

    def _weights(self, factor: triangular.Factor, fold: int | None = None) -> Floats:
        weights = triangular.prefix_fits(factor.upper, factor.coordinates, self.ranks)
        if self.splits and fold is not None and factor.condition > triangular.ILL_CONDITIONED:
            for _ in range(2):  # the rows themselves give back the digits that the Gram matrix lost
                slope = self.design.slope(self.splits.train(fold), self._transform, weights)
                correction = triangular.solve(factor.upper, slope, transposed=True)
                weights += triangular.prefix_fits(factor.upper, correction, self.ranks)
        return self.design.restore(weights if self._transform is None else np.dot(self._transform, weights))

    def full(self) -> Floats:
        """Terms × positions, fitted to all rows."""
        if not self.exact and self._total:
            return self._weights(self._total)
        standardise = not self.design.basis.comparable_terms
        return self.design.restore(triangular.direct_fits(self.r, self.kept, self.counts, standardise=standardise))

    def share(self) -> bool:
        """Do the work that the folds have in common. False if no fold could use it."""
        assert self.splits is not None
        return len(self.kept) <= len(self.splits.train(len(self.splits) - 1)) and self._total is not None

    def fold(self, index: int) -> Floats | None:
        """Terms × positions, fitted to a training set; `None` where that needs the direct route."""
        factor = triangular.cholesky(self._grams.training(index), self._grams.lengths[:-1], REFINABLE)
        return None if factor is None else self._weights(factor, index)

    @cached_property
    def whitening(self) -> Floats:
        """The T for which GT is orthonormal over all rows."""
        if self.exact and self._transform is not None:
            return self._transform
        if self.exact or self._total is None:
            transform = np.zeros((self.design.basis.width, len(self.kept)))
            transform[self.kept] = triangular.invert(self.r[:, self.kept])
            return transform
        inverse = triangular.invert(self._total.upper)
        return inverse if self._transform is None else np.dot(self._transform, inverse)

    @property
    def coordinates(self) -> Floats:
        """z = Qᵀ(y − mean), in the basis of `whitening`."""
        return self.r[:, -1] if self.exact or self._total is None else self._total.coordinates

    def influence(self, rows: slice) -> tuple[Floats, Floats]:
        """Leverages, which are running sums of Q², and residuals. Each is rows × positions."""
        block = self.design.block(rows, self.whitening)
        q = block[:, :-1]
        within = (np.arange(q.shape[1])[:, None] < self.ranks).astype(float)
        coordinates: Floats = within * self.coordinates[:, None]
        residuals = block[:, -1:] - np.dot(q, coordinates)
        if self.design.roots is not None:
            residuals /= self.design.roots[rows, None]
        return np.dot(q * q, within), residuals

    def left_out(self, rows: slice) -> Floats:
        """Leave-one-out predictions: y − residual/(1 − leverage)."""
        leverages, residuals = self.influence(rows)
        spare = np.where(1 - leverages > FULL_LEVERAGE, 1 - leverages, np.nan)
        return np.asarray(self.design.sample.y[rows, None] - residuals / spare)
