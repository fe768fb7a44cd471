"""The means and covariances of a training set's standardised terms."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from srm_gui.arrays import Floats
from srm_gui.learning.linear.basis import Basis, Columns
from srm_gui.learning.linear.categories import cells
from srm_gui.learning.linear.design import Design, row_weights
from srm_gui.learning.linear.log_loss import weighted_gram
from srm_gui.learning.linear.logistic import check_room
from srm_gui.learning.sample import Sample
from srm_gui.work import check_cancelled


@dataclass(frozen=True, eq=False)
class Moments:
    """Of z, the terms standardised within one training set, and of its targets. All means are weighted."""

    centre: Floats
    scale: Floats  # infinite for a constant term
    level: Floats  # the targets' means
    variance: float  # and the sum of their variances
    cross: Floats  # the mean of z·y, terms × targets
    root: Floats | None = None  # where the rows are at hand: those of z, each times the root of its share
    shares: Floats | None = None  # of the rows in the total weight
    known_gram: Floats | None = None
    sparse: tuple[Any, Floats] | None = None  # in place of `root`: zᵀ less an offset for each term, and those

    @classmethod
    def of_rows(cls, basis: Basis, sample: Sample) -> Moments:
        terms, shares = basis.empty(sample.rows, basis.width - 1), row_weights(sample) / sample.rows
        basis.fill(sample.x, terms)
        if sample.intercept or sample.classes:
            centre, level = shares @ terms, shares @ sample.targets
        else:
            centre, level = basis.design(np.zeros((1, sample.x.shape[1])))[0, 1:], np.zeros(1)
        roots = np.sqrt(shares)[:, None]
        check_cancelled()
        terms -= centre
        terms *= roots
        scale, targets = np.sqrt(np.einsum("ij,ij->j", terms, terms)), (sample.targets - level) * roots
        scale[scale <= 1e-12 * np.abs(centre)] = np.inf  # only the rounding of its mean is left
        terms *= 1 / scale
        return cls(centre, scale, level, float(np.vdot(targets, targets)), np.dot(terms.T, targets), terms, shares)

    @classmethod
    def of_categories(cls, basis: Columns, sample: Sample) -> Moments:
        """Of columns that are mostly the zeros of categories, without a dense copy of them."""
        shares, width = row_weights(sample) / sample.rows, len(sample.indicator)
        rows, columns, values = cells(sample)
        means = np.bincount(columns, shares[rows] * values, width)
        marked = means * sample.indicator
        values -= (means - marked)[columns]  # numbers have no zeros to keep, so they are centred
        variances = np.bincount(columns, shares[rows] * values**2, width) - marked**2
        varies = variances > np.where(sample.indicator, 1e-10, 1e-24) * means**2  # beyond rounding
        scale = np.sqrt(np.where(varies, variances, np.inf))
        terms = scipy.sparse.csr_array((values / scale[columns], (columns, rows)), (width, sample.rows))
        offsets, level = -marked / scale, shares @ sample.targets
        targets = sample.targets - level
        return cls(
            centre=(means - basis.centre) / basis.scale,
            scale=scale / basis.scale,
            level=level,
            variance=float((shares @ targets**2).sum()),
            cross=np.asarray(terms @ (shares[:, None] * targets)),
            known_gram=weighted_gram(terms, shares) - np.outer(offsets, offsets),
            sparse=(terms, offsets),
        )

    @classmethod
    def of_gram(cls, gram: Floats, lengths: Floats, level: float) -> Moments | None:
        """From the Gram matrix of [1 terms y]; `None` if subtraction has cost a variance its digits."""
        rows = gram[0, 0]
        means = gram[0, 1:] / rows
        covariance = np.outer(means, -rows * means)
        covariance += gram[1:, 1:]
        variances = covariance.diagonal() / rows
        if (rows * variances < 1e-6 * lengths[1:] ** 2).any():
            return None
        scale = np.where(variances[:-1] > 0, np.sqrt(variances[:-1]), np.inf)
        covariance[:-1] *= 1 / (rows * scale[:, None])
        cross, correlation = covariance[:-1, -1:].copy(), covariance[:-1, :-1] * (1 / scale)
        return cls(means[:-1], scale, level + means[-1:], variances[-1], cross, known_gram=correlation)

    @property
    def rows(self) -> Floats:
        """`root`, for where it is known to be at hand."""
        assert self.root is not None
        return self.root

    def unweighted(self, values: Floats) -> Floats:
        """From the rows of `root`, or of a product with it, to those of z."""
        assert self.shares is not None
        return np.asarray(values / np.sqrt(self.shares)[:, None])

    @cached_property
    def gram(self) -> Floats:
        """The correlations of the terms."""
        return weighted_gram(self.rows.T) if self.known_gram is None else self.known_gram

    def stretched(self, spread: Floats) -> Moments:
        """With these deviations of the terms in place of 1."""
        return replace(
            self,
            scale=self.scale / np.maximum(spread, 1e-150),
            cross=self.cross * spread[:, None],
            root=None if self.root is None else self.root * spread,
            known_gram=None if self.wide else self.gram * spread * spread[:, None],
        )

    def gram_times(self, vector: Floats) -> Floats:
        """Without forming `gram`, where that would be larger than the data."""
        return np.asarray(np.dot(np.dot(self.rows, vector), self.rows) if self.wide else np.dot(self.gram, vector))

    def correlations(self, term: int) -> Floats:
        """One row of `gram`, likewise."""
        return np.asarray(self.rows[:, term] @ self.rows if self.wide else self.gram[term])

    @property
    def wide(self) -> bool:
        return self.root is not None and self.root.shape[1] > len(self.root)

    @cached_property
    def _eigen(self) -> tuple[Floats, Floats]:
        matrix = weighted_gram(self.rows) if self.wide else self.gram
        check_cancelled()
        return np.linalg.eigh(matrix)

    def variances(self) -> Floats:
        """Of the principal components."""
        return np.maximum(self._eigen[0] if self.wide else np.linalg.eigvalsh(self.gram), 0)

    def spectrum(self, penalty: float = 0.0) -> tuple[Floats, Floats]:
        """The variances of the principal components, falling, and their directions as columns.

        Those lost in rounding are left out, unless a `penalty` lifts them clear of it.
        """
        values, vectors = self._eigen
        check_cancelled()
        lifted = values if self.wide else values + penalty / 1e3
        real = np.flatnonzero(lifted > 1e-13 * max(values[-1], 1))[::-1]
        values, vectors = np.maximum(values[real], 0), vectors[:, real]
        return values, np.dot(self.rows.T, vectors) / np.sqrt(values) if self.wide else vectors


def moments_of(basis: Basis, sample: Sample) -> Moments:
    if not sample.classes and sample.intercept and sample.rows > 2 * basis.width:
        design = Design(basis, sample)
        gram = design.gram()
        if moments := Moments.of_gram(gram, np.sqrt(gram.diagonal()), design.level):
            return moments
    check_room(basis, sample)
    return Moments.of_rows(basis, sample)
