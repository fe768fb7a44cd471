"""Families that need only the means and covariances of a training set, which folds can share."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices
from srm_gui.learning.family import Family, FoldFitter, ModelPath
from srm_gui.learning.linear.basis import Basis, Columns, LinearPath
from srm_gui.learning.linear.design import Design, FoldGrams
from srm_gui.learning.linear.logistic import check_room
from srm_gui.learning.linear.nested import Anchored
from srm_gui.learning.sample import Sample, standardisation
from srm_gui.learning.splits import Splits


@dataclass(frozen=True, eq=False)
class Moments:
    """Of z, the terms standardised within one training set, and of its targets."""

    rows: int
    centre: Floats
    scale: Floats  # infinite for a constant term
    level: Floats  # the targets' means
    variance: float  # and the sum of their variances
    cross: Floats  # zᵀy/rows, terms × targets
    z: Floats | None = None  # rows × terms, where the rows are at hand
    known_gram: Floats | None = None

    @classmethod
    def of_rows(cls, terms: Floats, targets: Floats) -> "Moments":
        centre, scale = standardisation(terms)
        z, level = (terms - centre) / scale, targets.mean(axis=0)
        cross = np.dot(z.T, targets - level) / len(z)
        return cls(len(z), centre, scale, level, float(targets.var(axis=0).sum()), cross, z)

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
        return cls(round(rows), means[:-1], scale, level + means[-1:], variances[-1], cross, None, correlation)

    @cached_property
    def gram(self) -> Floats:
        """zᵀz/rows."""
        if self.known_gram is not None:
            return self.known_gram
        assert self.z is not None
        return np.asarray(np.dot(self.z.T, self.z) / self.rows)

    def correlations(self, term: int) -> Floats:
        """One row of `gram`, without the rest where that would be larger than the data."""
        if self.z is not None and self.wide:
            return np.asarray(self.z[:, term] @ self.z / self.rows)
        return np.asarray(self.gram[term])

    @property
    def wide(self) -> bool:
        return self.z is not None and self.z.shape[1] > self.rows

    @cached_property
    def _eigen(self) -> tuple[Floats, Floats]:
        z = self.z if self.wide else None
        return np.linalg.eigh(self.gram if z is None else np.dot(z, z.T) / self.rows)

    def spectrum(self, penalty: float = 0.0) -> tuple[Floats, Floats]:
        """The variances of the principal components, falling, and their directions as columns.

        Those lost in rounding are left out, unless a `penalty` lifts them clear of it.
        """
        z, (values, vectors) = self.z if self.wide else None, self._eigen
        lifted = values + (penalty / 1e3 if z is None else 0)
        real = np.flatnonzero(lifted > 1e-13 * max(values[-1], 1))[::-1]
        values, vectors = np.maximum(values[real], 0), vectors[:, real]
        return values, vectors if z is None else np.dot(z.T, vectors) / np.sqrt(values * self.rows)


class MomentFamily(Family):
    penalised = False

    @abstractmethod
    def regress(self, moments: Moments, sizes: Floats) -> tuple[Floats, Floats]:
        """The slopes of z, terms × positions, and h at each position."""

    @abstractmethod
    def classify(self, moments: Moments, sample: Sample, sizes: Floats) -> tuple[Floats, Floats]:
        """The weights of [1 z], terms × positions × (classes − 1), and h at each position."""

    def learn(self, sample: Sample) -> Basis:
        return Columns.learn(sample, sample.x.shape[1])

    def anchors(self, sample: Sample) -> list[Indices]:
        return []

    def structure(self, sizes: Sequence[float] | None, sample: Sample, train_rows: int) -> Floats:
        limits.TERMS.check(sample.x.shape[1] * max(1, sample.classes - 1), "The largest model")
        return super().structure(sizes, sample, train_rows)

    def fit(self, sample: Sample, sizes: Floats) -> LinearPath:
        basis = self.learn(sample)
        return self.path(basis, moments_of(basis, sample), sample, sizes)

    def fold_fitter(self, sample: Sample, sizes: Floats, splits: Splits) -> FoldFitter:
        return (FoldFitter if sample.classes else MomentFitter)(self, sample, sizes, splits)

    def path(self, basis: Basis, moments: Moments, sample: Sample, sizes: Floats) -> LinearPath:
        if sample.classes:
            weights, dimension = self.classify(moments, sample, sizes)
        else:
            slopes, dimension = self.regress(moments, sizes)
            weights = np.vstack([np.full(len(sizes), moments.level[0]), slopes])[:, :, None]
        weights[1:] /= moments.scale[:, None, None]
        weights[0] -= np.tensordot(moments.centre, weights[1:], 1)
        deviations = np.where(np.isinf(moments.scale), 0, moments.scale) if self.penalised else None
        counts = np.full(len(sizes), basis.width)
        return LinearPath(basis, weights, counts, dimension, bool(sample.classes), deviations)


def moments_of(basis: Basis, sample: Sample) -> Moments:
    if not sample.classes and sample.rows > 2 * basis.width:
        design = Design(basis, sample)
        gram = design.gram()
        if moments := Moments.of_gram(gram, np.sqrt(gram.diagonal()), design.level):
            return moments
    check_room(basis, sample)
    return Moments.of_rows(basis.design(sample.x)[:, 1:], sample.targets)


class MomentFitter(FoldFitter):
    family: MomentFamily

    def full(self) -> ModelPath:
        self.basis = self.family.learn(self.sample)
        self.anchored = Anchored(self.family.anchors(self.sample), self.splits)
        self.design = Design(self.basis, self.sample)
        self.grams, moments = None, None
        if self.anchored.possible and self.sample.rows > 2 * self.basis.width:
            self.grams = FoldGrams(self.design, self.splits)
            moments = Moments.of_gram(self.grams.total, self.grams.lengths, self.design.level)
        self.moments = moments or moments_of(self.basis, self.sample)
        return self.family.path(self.basis, self.moments, self.sample, self.sizes)

    def fold(self, index: int) -> ModelPath:
        moments = None
        if self.grams and self.anchored.holds(index):
            moments = Moments.of_gram(self.grams.training(index), self.grams.lengths, self.design.level)
        return self.family.path(self.basis, moments, self.sample, self.sizes) if moments else super().fold(index)
