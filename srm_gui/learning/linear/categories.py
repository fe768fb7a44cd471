"""Tables that are mostly the zeros of categories with many levels."""

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.sample import Sample

SPARSE = 0.06  # with no more than this share of non-zero values, sparse products are quicker


def mostly_zeros(sample: Sample) -> bool:
    rows, columns = sample.x.shape
    return bool(rows * columns > 200_000 and rows >= columns and sample.source[-1] + 2 < SPARSE * columns)


def cells(sample: Sample) -> tuple[Indices, Indices, Floats]:
    """The row, the column and the value of all cells but those zeros, row by row."""
    kept = sample.x != 0
    kept[:, sample.numeric] = True
    rows, columns = np.divmod(np.flatnonzero(kept), kept.shape[1])
    return rows, columns, sample.x[rows, columns]
