"""Families that need only the means and covariances of a training set, which folds can share."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import Family, FoldFitter, ModelPath
from srm_gui.learning.linear.basis import Basis, Columns, LinearPath
from srm_gui.learning.linear.design import Design, FoldGrams, row_weights
from srm_gui.learning.linear.logistic import check_room
from srm_gui.learning.linear.nested import Anchored
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits


@dataclass(frozen=True, eq=False)
class Moments:
    """Of z, the terms standardised within one training set, and of its targets. All means are weighted."""

    centre: Floats
    scale: Floats  # infinite for a constant term
    level: Floats  # the targets' means
    variance: float  # and the sum of their variances
    cross: Floats  # the mean of z·y, terms × targets
    z: Floats | None = None  # rows × terms, where the rows are at hand
    shares: Floats | None = None  # of those rows in the total weight
    known_gram: Floats | None = None

    @classmethod
    def of_rows(cls, basis: Basis, sample: Sample) -> "Moments":
        z, shares = basis.design(sample.x)[:, 1:], row_weights(sample) / sample.rows
        if sample.intercept or sample.classes:
            first = z[0].copy()  # taken out first, it leaves a constant term exactly zero
            z -= first
            shift, level = shares @ z, shares @ sample.targets
            centre = first + shift
        else:
            centre = shift = basis.design(np.zeros((1, sample.x.shape[1])))[0, 1:]
            level = np.zeros(1)
        z -= shift
        variances, targets = np.einsum("i,ij,ij->j", shares, z, z), sample.targets - level
        scale = np.where(variances > 0, np.sqrt(variances), np.inf)
        z *= 1 / scale
        cross = np.dot(z.T, shares[:, None] * targets)
        return cls(centre, scale, level, float((shares @ targets**2).sum()), cross, z, shares)

    @classmethod
    def of_gram(cls, gram: Floats, lengths: Floats, level: float) -> "Moments | None":
        """From the Gram matrix of [1 terms y]; `None` if subtraction has cost a variance its digits."""
        rows = gram[0, 0]
        means = gram[0, 1:] / rows
        covariance = gram[1:, 1:] / rows - np.outer(means, means)
        variances = covariance.diagonal()
        if (rows * variances < 1e-6 * lengths[1:] ** 2).any():
            return None
        scale = np.where(variances[:-1] > 0, np.sqrt(variances[:-1]), np.inf)
        cross, correlation = covariance[:-1, -1:] / scale[:, None], covariance[:-1, :-1] / scale / scale[:, None]
        return cls(means[:-1], scale, level + means[-1:], variances[-1], cross, known_gram=correlation)

    @cached_property
    def root(self) -> Floats:
        """The rows of z, each times the root of its share."""
        assert self.z is not None and self.shares is not None
        return np.asarray(self.z * np.sqrt(self.shares)[:, None])

    @cached_property
    def gram(self) -> Floats:
        """The correlations of the terms."""
        return np.dot(self.root.T, self.root) if self.known_gram is None else self.known_gram

    def stretched(self, spread: Floats) -> "Moments":
        """With these deviations of the terms in place of 1."""
        return replace(
            self,
            scale=self.scale / np.maximum(spread, 1e-150),
            cross=self.cross * spread[:, None],
            z=None if self.z is None else self.z * spread,
            known_gram=self.gram * spread * spread[:, None],
        )

    def gram_times(self, vector: Floats) -> Floats:
        """Without forming `gram`, where that would be larger than the data."""
        return np.asarray(np.dot(np.dot(self.root, vector), self.root) if self.wide else np.dot(self.gram, vector))

    def correlations(self, term: int) -> Floats:
        """One row of `gram`, likewise."""
        return np.asarray(self.root[:, term] @ self.root if self.wide else self.gram[term])

    @property
    def wide(self) -> bool:
        return self.z is not None and self.z.shape[1] > len(self.z)

    @cached_property
    def _eigen(self) -> tuple[Floats, Floats]:
        return np.linalg.eigh(np.dot(self.root, self.root.T) if self.wide else self.gram)

    def variances(self) -> Floats:
        """Of the principal components."""
        return np.maximum(self._eigen[0] if self.wide else np.linalg.eigvalsh(self.gram), 0)

    def spectrum(self, penalty: float = 0.0) -> tuple[Floats, Floats]:
        """The variances of the principal components, falling, and their directions as columns.

        Those lost in rounding are left out, unless a `penalty` lifts them clear of it.
        """
        values, vectors = self._eigen
        lifted = values if self.wide else values + penalty / 1e3
        real = np.flatnonzero(lifted > 1e-13 * max(values[-1], 1))[::-1]
        values, vectors = np.maximum(values[real], 0), vectors[:, real]
        return values, np.dot(self.root.T, vectors) / np.sqrt(values) if self.wide else vectors


class Solution(NamedTuple):
    weights: Floats  # of [1 z]: terms × positions × outputs
    dimension: Floats  # h at each position
    directions: Floats | None = None  # of the components, where they are worth keeping

    @classmethod
    def of_slopes(cls, moments: Moments, slopes: Floats, dimension: Floats) -> "Solution":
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

    def anchors(self, sample: Sample) -> list[Indices]:
        return []

    def structure(self, sizes: Sequence[float] | None, sample: Sample, train_rows: int) -> Floats:
        # A wide table has no more independent terms than rows.
        limits.TERMS.check(min(sample.x.shape) * max(1, sample.classes - 1), "The largest model")
        return super().structure(sizes, sample, train_rows)

    def fit(self, sample: Sample, sizes: Floats) -> LinearPath:
        basis = self.learn(sample)
        return self.path(basis, moments_of(basis, sample), sample, sizes)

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


def moments_of(basis: Basis, sample: Sample) -> Moments:
    if not sample.classes and sample.intercept and sample.rows > 2 * basis.width:
        design = Design(basis, sample)
        gram = design.gram()
        if moments := Moments.of_gram(gram, np.sqrt(gram.diagonal()), design.level):
            return moments
    check_room(basis, sample)
    return Moments.of_rows(basis, sample)


class MomentFitter(FoldFitter):
    family: MomentFamily

    def full(self) -> ModelPath:
        self.basis = self.family.learn(self.sample)
        self.anchored = Anchored(self.family.anchors(self.sample), self.splits)
        self.design = Design(self.basis, self.sample)
        self.grams, moments = None, None
        if self.anchored.possible and self.sample.intercept and self.sample.rows > 2 * self.basis.width:
            self.grams = FoldGrams(self.design, self.splits)
            moments = Moments.of_gram(self.grams.total, self.grams.lengths, self.design.level)
        self.moments = moments or moments_of(self.basis, self.sample)
        return self.family.path(self.basis, self.moments, self.sample, self.sizes)

    def fold(self, index: int) -> ModelPath:
        moments = None
        if self.grams and self.anchored.holds(index):
            moments = Moments.of_gram(self.grams.training(index), self.grams.lengths, self.design.level)
        return self.family.path(self.basis, moments, self.sample, self.sizes) if moments else super().fold(index)
