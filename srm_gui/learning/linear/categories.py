"""Tables that are mostly the zeros of categories with many levels."""

from typing import Any

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.sample import Sample

SPARSE = 0.06  # with no more than this share of non-zero values, sparse products are quicker
MOST_PAIRS = 10_000_000


def mostly_zeros(sample: Sample) -> bool:
    rows, columns = sample.x.shape
    return bool(rows * columns > 200_000 and rows >= columns and sample.source[-1] + 2 < SPARSE * columns)


def cells(sample: Sample) -> tuple[Indices, Indices, Floats]:
    """The row, the column and the value of all cells but those zeros, row by row."""
    kept = sample.x != 0
    kept[:, sample.numeric] = True
    rows, columns = np.divmod(np.flatnonzero(kept), kept.shape[1])
    return rows, columns, sample.x[rows, columns]


def without_zeros(x: Floats) -> Any:
    """As a sparse array, several times sooner than by its own constructor."""
    places = np.flatnonzero(x != 0)
    ends = places.searchsorted(np.arange(len(x) + 1) * x.shape[1])
    return scipy.sparse.csr_array((x.take(places), places % x.shape[1], ends), x.shape)


def pair_products(terms: Any) -> Any:
    """Of sparse terms × rows: terms² × rows, whose product with the rows' weights is a Gram matrix.

    `None` if it would be too large.
    """
    (width, rows), terms = terms.shape, terms.tocsc()
    counts = np.diff(terms.indptr).astype(np.intp)
    if counts @ counts > MOST_PAIRS:
        return None
    partners, starts = counts.repeat(counts), terms.indptr[:-1].repeat(counts)
    one = np.arange(terms.nnz).repeat(partners)
    other = np.arange(len(one)) - (partners.cumsum() - partners - starts).repeat(partners)
    places = terms.indices[one].astype(np.intp) * width + terms.indices[other]
    ends = np.append(0, (counts**2).cumsum())
    return scipy.sparse.csc_array((terms.data[one] * terms.data[other], places, ends), (width**2, rows))
