"""From least-squares scores to the probabilities of classes, by Platt's scaling of leave-one-out scores."""

import numpy as np
import scipy

from srm_gui.arrays import Floats
from srm_gui.work import check_cancelled

PULL = 10  # of a slope towards its usual value, as the precision of their ratio
STEPS = 10


def fit_link(scores: Floats, targets: Floats, weights: Floats, usual: float) -> tuple[Floats, Floats]:
    """For each position, the slope and the offsets that make softmax(offsets + slope·scores) likeliest.

    `scores` is classes × positions × rows, `targets` classes × rows, and the offsets are classes × positions.
    Newton's step for the slope alternates with the scaling that gives each class its count.
    """
    counts = (targets @ weights + 0.1)[:, None]
    slopes, offsets = np.full(scores.shape[1], usual), np.log(counts).repeat(scores.shape[1], axis=1)
    observed, pull = np.einsum("cki,ci->k", scores, targets * weights), PULL / usual**2
    for _ in range(STEPS):
        check_cancelled()
        chances = scipy.special.softmax(offsets[:, :, None] + slopes[:, None] * scores, axis=0)
        expected = (chances * scores).sum(axis=0)
        curvature = ((chances * scores**2).sum(axis=0) - expected**2) @ weights + pull
        step = (observed - expected @ weights - pull * (slopes - usual)) / curvature
        slopes = np.maximum(slopes + step, slopes / 2)
        chances = scipy.special.softmax(offsets[:, :, None] + slopes[:, None] * scores, axis=0)
        offsets += np.log(counts / (chances @ weights + 0.1))
    return slopes, offsets
