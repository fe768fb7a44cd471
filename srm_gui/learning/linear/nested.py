"""Families whose positions are the leading terms of one basis."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import Family, FoldFitter, ModelPath
from srm_gui.learning.linear.basis import Basis, LinearPath
from srm_gui.learning.linear.effort import check_linear
from srm_gui.learning.linear.least_squares import NestedLeastSquares
from srm_gui.learning.linear.logistic import NestedLogistic, worth_following
from srm_gui.learning.linear.training_sets import BatchFitter
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits


class NestedFamily(Family):
    capacity = "the number of coefficients"
    through_origin = readable = True

    @abstractmethod
    def terms(self, sample: Sample, size: float) -> int:
        """The number of terms at this size, with the constant, before anything is built."""

    @abstractmethod
    def learn(self, sample: Sample, size: float) -> Basis:
        """The basis of the largest model."""

    def counts(self, basis: Basis, sample: Sample, sizes: Floats) -> Indices:
        return np.array([self.terms(sample, size) for size in sizes])

    def beyond(self, sample: Sample, sizes: Floats, count: int) -> Floats:
        """Up to `count` sizes that would follow these."""
        return next_sizes(sizes, count)

    def anchors(self, sample: Sample) -> list[Indices]:
        """Sets of rows that fix the basis: a training set with a row of each has the same models."""
        return []

    def structure(self, sizes: Sequence[float] | None, sample: Sample, train_rows: int) -> Floats:
        found = super().structure(sizes, sample, train_rows)
        terms = self.terms(sample, min(found[-1], 10**9)) * max(1, sample.classes - 1)
        limits.TERMS.check(min(terms, 10**18), f"The model with {self.phrase.format(f'{found[-1]:g}')}")
        check_linear(sample, terms, len(found) // 3 + 1)  # most positions are far smaller than the last
        return found

    def fit(self, sample: Sample, sizes: Floats) -> LinearPath:
        basis = self.learn(sample, sizes[-1])
        counts = self.counts(basis, sample, sizes)
        if sample.classes:
            return _logistic_path(basis, counts, NestedLogistic(basis, counts, sample).weights())
        return _path(basis, counts, NestedLeastSquares(basis, counts, sample).full(), sample)

    def fold_fitter(self, sample: Sample, sizes: Floats, splits: Splits) -> FoldFitter:
        if not sample.classes:
            return NestedFitter(self, sample, sizes, splits)
        return (NestedLogisticFitter if worth_following(splits) else FoldFitter)(self, sample, sizes, splits)


def next_sizes(sizes: Floats, count: int) -> Floats:
    """Onward by the last step."""
    return np.asarray(sizes[-1] + np.arange(1, count + 1) * max(sizes[-1] - sizes[-2:][0], 1))


def _path(basis: Basis, counts: Indices, weights: Floats, sample: Sample) -> LinearPath:
    dimension = counts.astype(float) if sample.intercept else np.maximum(counts - 1.0, 1)
    return LinearPath(basis, weights[:, :, None], counts, dimension, through_origin=not sample.intercept)


def _logistic_path(basis: Basis, counts: Indices, weights: Floats) -> LinearPath:
    return LinearPath(basis, weights, counts, counts * float(weights.shape[2]), classifies=True)


def extremes(sample: Sample) -> list[Indices]:
    """The anchors of a basis that is laid over the range of each input."""
    if sample.unit_cube:
        return []
    columns = (sample.x[:, column] for column in sample.numeric)
    return [np.flatnonzero(values == end) for values in columns for end in (values.min(), values.max())]


class Anchored:
    """Which folds have the basis of the whole sample."""

    def __init__(self, anchors: list[Indices], splits: Splits) -> None:
        self.anchors, self.splits = anchors, splits
        self.possible = all(len(rows) for rows in anchors)
        self.alone = np.zeros(splits.rows, bool)  # rows without which the basis changes
        self.alone[[rows[0] for rows in anchors if len(rows) == 1]] = True

    def holds(self, fold: int) -> bool:
        if not self.anchors:
            return True
        training = self.splits.training(fold)
        return all(training[rows].any() for rows in self.anchors)


class NestedFitter(FoldFitter):
    family: NestedFamily

    def full(self) -> ModelPath:
        self.basis = self.family.learn(self.sample, self.sizes[-1])
        self.counts = self.family.counts(self.basis, self.sample, self.sizes)
        self.anchored = Anchored(self.family.anchors(self.sample), self.splits)
        shareable = self.anchored.possible
        self.solver = NestedLeastSquares(self.basis, self.counts, self.sample, self.splits if shareable else None)
        self.shared = shareable and not self.splits.one_by_one and self.solver.share()
        return _path(self.basis, self.counts, self.solver.full(), self.sample)

    def fold(self, index: int) -> ModelPath:
        weights = self.solver.fold(index) if self.shared and self.anchored.holds(index) else None
        return super().fold(index) if weights is None else _path(self.basis, self.counts, weights, self.sample)

    def influence(self) -> tuple[Floats, Floats]:
        return self.solver.influence(slice(0, self.sample.rows))

    def left_out(self, rows: slice) -> Floats | None:
        if not self.anchored.possible:
            return None
        return np.where(self.anchored.alone[rows, None], np.nan, self.solver.left_out(rows))


class NestedLogisticFitter(BatchFitter):
    family: NestedFamily

    def full(self) -> ModelPath:
        self.basis = self.family.learn(self.sample, self.sizes[-1])
        self.counts = self.family.counts(self.basis, self.sample, self.sizes)
        self.anchored = Anchored(self.family.anchors(self.sample), self.splits)
        self.solver = NestedLogistic(self.basis, self.counts, self.sample)
        return _logistic_path(self.basis, self.counts, self.solver.weights())

    def together(self, folds: Sequence[int], shares: Floats) -> list[ModelPath | None]:
        pairs = zip(folds, shares, strict=True)
        alike = [self.anchored.holds(fold) and self.solver.determined(own) for fold, own in pairs]
        found = iter(self.solver.of_sets(shares[alike]) if any(alike) else [])
        return [_logistic_path(self.basis, self.counts, next(found)) if own else None for own in alike]
