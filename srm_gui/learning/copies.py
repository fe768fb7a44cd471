"""Rows that were entered twice. One in training and its copy in testing would flatter a model."""

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.sample import Sample


def find_copies(sample: Sample) -> Indices | None:
    """For each row, the number of its set of identical rows; `None` if there are no true copies.

    With few distinct values, independent rows coincide too. Those are separate observations, and
    keeping them together would hide whole cells from training. So copies count only where there
    are far more of them than chance gives.
    """
    columns = [sample.y, *sample.x.T]
    suspects, label = np.arange(sample.rows), np.zeros(sample.rows, np.int64)
    for column in columns if not sample.classes else columns[::-1]:
        if not (np.diff(np.sort(column[suspects])) == 0).any():
            return None
        codes = np.unique(column[suspects], return_inverse=True)[1]
        _, label, counts = np.unique(label * sample.rows + codes, return_inverse=True, return_counts=True)
        repeated = counts[label] > 1
        suspects, label = suspects[repeated], label[repeated]
        if not len(suspects):
            return None
    _, first, label, counts = np.unique(label, return_index=True, return_inverse=True, return_counts=True)
    by_chance = sample.rows**2 * np.prod([_coincidence(column) for column in columns])
    if (counts * (counts - 1)).sum() < 10 * by_chance:
        return None
    original = np.arange(sample.rows)
    original[suspects] = suspects[first][label]
    return np.asarray(np.unique(original, return_inverse=True)[1])


def _coincidence(column: Floats) -> float:
    """The chance that two rows agree in this column."""
    return float(((np.unique(column, return_counts=True)[1] / len(column)) ** 2).sum())
