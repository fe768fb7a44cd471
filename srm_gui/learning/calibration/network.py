"""A small network that reads the features of a position together with those of the others.

Every position passes through the same weights, so one network serves structures of any length.
"""

from functools import cache

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.assets import RESOURCES
from srm_gui.learning.calibration.view import softmax

WEIGHTS = RESOURCES / "calibration.npz"
CONTEXTS = 6

Layers = list[Floats]  # each is (inputs + 1) × outputs, with the bias last


@cache
def networks() -> list[Layers]:
    """The fitted networks, whose answers are averaged."""
    with np.load(WEIGHTS) as stored:
        stacks = [stored[name].astype(float) for name in stored.files]
    return [list(layers) for layers in zip(*stacks, strict=True)]


@cache
def _neighbours(count: int) -> Floats:
    """Weights on the next position, on the one before, fading ahead, fading behind, and on all ahead."""
    ahead = np.arange(count) - np.arange(count)[:, None]
    fading = (ahead > 0) * 0.3 * 0.75 ** np.abs(ahead)
    return np.stack([ahead == 1, ahead == -1, fading, fading.T, (ahead > 0) / count], axis=1)


def contexts(focus: Floats) -> Floats:
    """For a batch of structures, the matrices that gather what each position sees of the others."""
    batch, count = focus.shape
    gather = np.empty((batch, count, CONTEXTS, count), focus.dtype)
    gather[:, :, :-1], gather[:, :, -1] = _neighbours(count), focus[:, None]
    return gather.reshape(batch, -1, count)


def affine(values: Floats, layer: Floats) -> Floats:
    return np.asarray(np.dot(values, layer[:-1]) + layer[-1])


def forward(layers: Layers, features: Floats, gather: Floats, gap: Floats) -> tuple[Floats, Floats, list[Floats]]:
    """From batch × positions × features: the chance of being best, and the mean of ln(risk / best risk).

    Both are corrections to what the first guess, `gap`, suggests. Last come the values met on the way,
    which training needs.
    """
    batch, count, _ = features.shape
    first, *middle, last = layers
    state = np.maximum(affine(features.reshape(batch * count, -1), first), 0)
    trace = [state]
    for narrow, mix, widen in zip(middle[::3], middle[1::3], middle[2::3], strict=True):
        message = affine(state, narrow).reshape(batch, count, -1)
        seen = np.hstack([state, (gather @ message).reshape(batch * count, -1)])
        hidden = np.maximum(affine(seen, mix), 0)
        trace += [seen, hidden]
        state = state + affine(hidden, widen)
    own, step, factor = affine(state, last).T.reshape(3, batch, count)
    # Risks are sums of steps, so evidence about one step moves the odds of all positions beyond it.
    odds = own + np.cumsum(step, axis=1) - np.log(gap)
    return softmax(odds), gap * np.exp(factor.clip(-20, 20)), [*trace, state]
