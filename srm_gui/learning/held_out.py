"""Predictions for rows that the fit did not see, and those of the baseline that any model must beat."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.stored import stored

MOST_VALUES = 2_000_000  # of one structure's held-out outputs; a larger sample keeps a random part of its rows


@stored("held-out")
@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each row as predicted by the first fold that tests it. Rows that no fold tests are not here."""

    rows: Indices  # of the sample, rising
    folds: Indices
    outputs: Floats  # rows × positions × outputs
    baseline: Floats  # rows × outputs


def baseline_outputs(sample: Sample, splits: Splits) -> Floats:
    """Folds × outputs: each training set's mean, or its classes' shares."""
    weights = np.ones(sample.rows) if sample.weights is None else sample.weights
    targets = sample.targets
    level = weights @ targets / weights.sum()
    terms = np.column_stack([weights, weights[:, None] * (targets - level)])
    if splits.one_by_one:
        unseen = terms[np.asarray(splits.pieces)[: len(splits), 0]]
    else:
        sums = [np.ones(len(piece)) @ terms.take(piece, axis=0) for piece in splits.pieces]
        unseen = np.array([sum(sums[piece] for piece in splits.left_out(fold)) for fold in range(len(splits))])
    means = level - unseen[:, 1:] / (weights.sum() - unseen[:, :1])
    return np.asarray(means.clip(0, 1) if sample.classes else means)
