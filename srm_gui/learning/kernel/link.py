"""From least-squares scores to the probabilities of classes, by Platt's scaling of leave-one-out scores."""

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.work import check_cancelled

PULL = 10  # of a slope towards its usual value, as the precision of their ratio


def fit_link(scores: Floats, targets: Floats, weights: Floats, usual: float) -> tuple[Floats, Floats]:
    """For each position, the slope and the offsets that make softmax(offsets + slope·scores) likeliest.

    `scores` is positions × classes × rows, `targets` classes × rows, and the offsets are positions × classes.
    Newton's method solves all positions at once, for the offsets and last the slope's ratio to `usual`.
    """
    scores, classes = scores * usual, np.arange(len(targets))
    counts, observed = targets @ weights, np.tensordot(scores, targets * weights, 2)
    prior = np.append(np.log(counts + 0.1), 1)
    precision = np.append(np.full(len(targets), 0.1), PULL)  # the offsets' is faint, for a class that is absent
    found = np.tile(prior, (len(scores), 1))
    for _ in range(30):
        check_cancelled()
        chances = found[:, -1:, None] * scores
        chances += found[:, :-1, None]
        chances -= chances.max(axis=1, keepdims=True)
        np.exp(chances, out=chances)
        chances /= chances.sum(axis=1, keepdims=True)
        weighted, expected = chances * weights, np.einsum("kci,kci->ki", chances, scores)
        centred, totals = scores - expected[:, None], chances @ weights
        gradient = np.column_stack([totals - counts, expected @ weights - observed])
        hessian = np.tile(np.diag(precision), (len(scores), 1, 1))
        hessian[:, :-1, :-1] -= weighted @ chances.transpose(0, 2, 1)
        hessian[:, classes, classes] += totals
        weighted *= centred
        hessian[:, -1, :-1] = hessian[:, :-1, -1] = weighted.sum(axis=2)
        hessian[:, -1, -1] += np.einsum("kci,kci->k", weighted, centred)
        step = np.linalg.solve(hessian, (gradient + precision * (found - prior))[:, :, None])[:, :, 0]
        found -= step / np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)
        if np.abs(step).max() < 0.03:
            break
    return usual * np.maximum(found[:, -1], 0), found[:, :-1]
