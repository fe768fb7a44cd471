"""Sums over the rows of a design, block by block, so that it is never held whole."""

from functools import cached_property, lru_cache, reduce
from itertools import chain
from typing import Any

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.linear import triangular
from srm_gui.learning.linear.basis import Basis, Columns
from srm_gui.learning.linear.categories import cells, mostly_zeros
from srm_gui.learning.sample import Sample, take
from srm_gui.learning.splits import Splits
from srm_gui.work import BLOCK_VALUES, blocks, parallel_map

CACHE_VALUES = 40_000_000


def row_weights(sample: Sample) -> Floats:
    """The rows' weights, with a mean of 1."""
    return np.ones(sample.rows) if sample.weights is None else sample.weights / sample.weights.mean()


class Design:
    """[G y]: the terms of a basis at the rows of a sample, and the target less its mean, each row times √weight.

    Through the origin, each term is taken less its value there and the constant is zero in every row.
    One phantom row holds the constant alone, which fixes its coefficient at zero and keeps it in its place.
    """

    def __init__(self, basis: Basis, sample: Sample) -> None:
        self.basis, self.sample = basis, sample
        self.roots = None if sample.weights is None else np.sqrt(row_weights(sample))
        self.origin = None if sample.intercept else basis.design(np.zeros((1, sample.x.shape[1])))[0]
        self.level = float(np.average(sample.y, weights=sample.weights)) if sample.intercept else 0.0
        self._small = sample.rows * basis.width <= BLOCK_VALUES
        self._kept: tuple[Floats | None, Floats] | None = None  # a transform, and all rows under it

    def restore(self, coefficients: Floats) -> Floats:
        """From coefficients of this design, terms × positions, to those of the basis itself. In place."""
        coefficients[0] += self.level if self.origin is None else -np.dot(self.origin, coefficients)
        return coefficients

    def block(self, rows: Indices | slice, transform: Floats | None = None) -> Floats:
        """With a `transform` T, which must be zero below its diagonal blocks: [GT y]."""
        if not self._small:
            return self._build(rows, transform)
        kept = self._kept
        if kept is None or kept[0] is not transform:
            kept = self._kept = transform, self._build(slice(None), transform)
        return kept[1][rows].copy("K") if isinstance(rows, slice) else kept[1][rows]

    def _build(self, rows: Indices | slice, transform: Floats | None) -> Floats:
        block = self.basis.design(take(self.sample.x, rows), spare=1)
        if self.origin is not None:
            block[:, :-1] -= self.origin
        if transform is not None:
            block = _times_upper(block, transform)
        block[:, -1] = self.sample.y[rows] - self.level
        if self.roots is not None:
            block *= self.roots[rows, None]
        return block

    def _cut(self, rows: Indices | None, least: int) -> list[Indices | slice]:
        cuts = blocks(self.sample.rows if rows is None else len(rows), self.basis.width, least)
        return [cut if rows is None else rows[cut] for cut in cuts]

    def r_factor(self, rows: Indices | None = None) -> Floats:
        cuts = self._cut(rows, 8 * self.basis.width)
        parts = parallel_map(lambda cut: triangular.r_factor(self.block(cut)), cuts)
        if self.origin is not None:
            parts = chain([np.eye(1, self.basis.width + 1)], parts)
        return reduce(lambda above, below: triangular.r_factor(np.vstack([above, below])), parts)

    @cached_property
    def _sparse(self) -> Any:
        """The whole design, where it is mostly zeros."""
        basis, sample = self.basis, self.sample
        whole = isinstance(basis, Columns) and basis.width > sample.x.shape[1]
        if not (whole and sample.intercept and mostly_zeros(sample)):
            return None
        assert isinstance(basis, Columns) and not basis.centre[sample.indicator].any()
        rows, columns, values = cells(sample)
        values = (values - basis.centre[columns]) / basis.scale[columns]
        terms = scipy.sparse.csr_array((values, (rows, columns)), sample.x.shape)
        ones, y = (scipy.sparse.csr_array(own[:, None]) for own in (np.ones(sample.rows), sample.y - self.level))
        design = scipy.sparse.hstack([ones, terms, y], "csr")
        return design if self.roots is None else scipy.sparse.diags_array(self.roots) @ design

    def gram(self, rows: Indices | None = None, transform: Floats | None = None) -> Floats:
        if transform is None and self._sparse is not None:
            part = self._sparse if rows is None else self._sparse[rows]
            return np.asarray((part.T @ part).toarray(order="C"))

        def one(cut: Indices | slice) -> Floats:
            block = self.block(cut, transform)
            # numpy mirrors a symmetric product, which on few rows costs more than computing both halves.
            return np.asarray(np.dot(block.T, block.copy("K") if 3 * len(block) < block.shape[1] else block))

        return reduce(np.add, parallel_map(one, self._cut(rows, max(256, self.basis.width))))

    def slope(self, rows: Indices, transform: Floats | None, weights: Floats) -> Floats:
        """Gᵀ(y − Gw) for each column of `weights`: zero at an exact fit to these rows."""

        def one(cut: Indices | slice) -> Floats:
            block = self.block(cut, transform)
            return np.asarray(block[:, :-1].T @ (block[:, -1:] - block[:, :-1] @ weights))

        return reduce(np.add, parallel_map(one, self._cut(rows, 256)))


def _times_upper(block: Floats, transform: Floats) -> Floats:
    """The product, and a spare column. Panels skip the zeros, which are near half of the work."""
    terms, columns = transform.shape
    product = np.empty((len(block), columns + 1), order="F")
    for start in range(0, columns, 96):
        stop = min(start + 96, columns)
        depth = stop + terms - columns
        np.matmul(transform[:depth, start:stop].T, block[:, :depth].T, out=product[:, start:stop].T)
    return product


class FoldGrams:
    """The Gram matrix of all rows and of each training set, for about one pass over the rows."""

    def __init__(self, design: Design, splits: Splits | None, transform: Floats | None = None) -> None:
        room = CACHE_VALUES // design.basis.width**2
        pieces = splits.pieces if splits else []
        self._splits = splits
        tiling = splits.tiling if splits and splits.tiling <= room else 0
        self._piece = lru_cache(tiling)(lambda index: design.gram(pieces[index], transform))
        if tiling:
            large = design.sample.rows * design.basis.width > BLOCK_VALUES
            self.total = reduce(np.add, parallel_map(self._piece, range(tiling), worth_it=large))
        else:
            self.total = design.gram(None, transform)
        if design.origin is not None:
            self.total = self.total.copy()
            self.total[0, 0] = 1  # the phantom row
        self.lengths = np.sqrt(self.total.diagonal())

    def training(self, fold: int) -> Floats:
        assert self._splits is not None
        return reduce(np.subtract, map(self._piece, self._splits.left_out(fold)), self.total)
