"""Families that need only the means and covariances of a training set, which folds can share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import Family, FoldFitter, ModelPath
from srm_gui.learning.linear.basis import Basis, Columns, LinearPath
from srm_gui.learning.linear.design import Design, FoldGrams
from srm_gui.learning.linear.moments import Moments, moments_of
from srm_gui.learning.linear.nested import Anchored
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits


class Solution(NamedTuple):
    weights: Floats  # of [1 z]: terms × positions × outputs
    dimension: Floats  # h at each position
    directions: Floats | None = None  # of the components, where they are worth keeping

    @classmethod
    def of_slopes(cls, moments: Moments, slopes: Floats, dimension: Floats) -> Solution:
        """A regression with these slopes of z, terms × positions."""
        return cls(np.vstack([np.full(slopes.shape[1], moments.level[0]), slopes])[:, :, None], dimension)


class MomentFamily(Family):
    penalised = False
    through_origin = readable = True

    @abstractmethod
    def regress(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        """From the moments alone: `sample` only describes the columns."""

    @abstractmethod
    def classify(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution: ...

    def learn(self, sample: Sample) -> Basis:
        return Columns.learn(sample, sample.x.shape[1])

    def moments(self, basis: Basis, sample: Sample) -> Moments:
        return moments_of(basis, sample)

    def anchors(self, sample: Sample) -> list[Indices]:
        return []

    def structure(self, sizes: Sequence[float] | None, sample: Sample, train_rows: int) -> Floats:
        # A wide table has no more independent terms than rows.
        limits.TERMS.check(min(sample.x.shape) * max(1, sample.classes - 1), "The largest model")
        return super().structure(sizes, sample, train_rows)

    def fit(self, sample: Sample, sizes: Floats) -> LinearPath:
        basis = self.learn(sample)
        return self.path(basis, self.moments(basis, sample), sample, sizes)

    def fold_fitter(self, sample: Sample, sizes: Floats, splits: Splits) -> FoldFitter:
        return (FoldFitter if sample.classes else MomentFitter)(self, sample, sizes, splits)

    def path(self, basis: Basis, moments: Moments, sample: Sample, sizes: Floats) -> LinearPath:
        solve = self.classify if sample.classes else self.regress
        return self.assemble(basis, moments, sample, solve(moments, sample, sizes))

    def assemble(self, basis: Basis, moments: Moments, sample: Sample, solution: Solution) -> LinearPath:
        """From the standardised terms back to the basis."""
        weights, dimension, directions = solution
        weights[1:] /= moments.scale[:, None, None]
        weights[0] -= np.tensordot(moments.centre, weights[1:], 1)
        projection = None
        if directions is not None:
            directions = directions / moments.scale[:, None]
            projection = np.vstack([-moments.centre @ directions, directions])
        through_origin = not (sample.intercept or sample.classes)
        return LinearPath(
            basis,
            weights,
            counts=np.full(len(dimension), basis.width),
            dimension=np.maximum(dimension - 1, 1) if through_origin else dimension,
            classifies=bool(sample.classes),
            deviations=np.where(np.isinf(moments.scale), 0, moments.scale) if self.penalised else None,
            projection=projection,
            through_origin=through_origin,
        )


class MomentFitter(FoldFitter):
    family: MomentFamily
    rows_per_term = 2  # with fewer, the rows themselves are quicker than a Gram matrix

    def full(self) -> ModelPath:
        self.basis = self.family.learn(self.sample)
        self.anchored = Anchored(self.family.anchors(self.sample), self.splits)
        self.design = Design(self.basis, self.sample)
        self.grams, moments = None, None
        tall = self.sample.rows > self.rows_per_term * self.basis.width
        if self.anchored.possible and self.sample.intercept and tall:
            self.grams = FoldGrams(self.design, self.splits)
            moments = Moments.of_gram(self.grams.total, self.grams.lengths, self.design.level)
        self.moments = moments or moments_of(self.basis, self.sample)
        return self.family.path(self.basis, self.moments, self.sample, self.sizes)

    def fold_moments(self, index: int) -> Moments | None:
        """Where they follow from those of all rows."""
        if not self.grams or not self.anchored.holds(index):
            return None
        return Moments.of_gram(self.grams.training(index), self.grams.lengths, self.design.level)

    def fold(self, index: int) -> ModelPath:
        moments = self.fold_moments(index)
        return self.family.path(self.basis, moments, self.sample, self.sizes) if moments else super().fold(index)
