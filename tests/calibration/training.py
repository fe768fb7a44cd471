"""Fit one network to lessons, by Adam on hand-written gradients."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from srm_gui.learning.calibration import network
from srm_gui.learning.calibration.features import softmax

WIDTH, MESSAGE, BLOCKS = 48, 16, 3
BATCH, BATCHES_PER_STEP = 32, 4
EXCESS_WEIGHT = 2.0


class Lesson(NamedTuple):
    """One structure with its answer, or a batch of equally long ones."""

    features: np.ndarray
    focus: np.ndarray
    gap: np.ndarray
    best: np.ndarray  # 1 at the position with the lowest true risk; ties share it
    regret: np.ndarray  # ln(true risk / best true risk)


def by_length(lessons):
    groups = defaultdict(list)
    for lesson in lessons:
        groups[len(lesson.best)].append(lesson)
    return [
        Lesson(*(np.array(part, np.float32) for part in zip(*group, strict=True))) for group in groups.values()
    ]


def start(rng, features):
    block = [(WIDTH, MESSAGE, 1), (WIDTH + network.CONTEXTS * MESSAGE, WIDTH, 1), (WIDTH, WIDTH, 0.3)]
    return [
        np.vstack([rng.normal(0, gain / inputs**0.5, (inputs, outputs)), np.zeros(outputs)]).astype(np.float32)
        for inputs, outputs, gain in [(features, WIDTH, 0.7), *block * BLOCKS, (WIDTH, 3, 0.02)]
    ]


def gradients(layers, batch):
    """The summed loss of a batch, and its gradient for each layer.

    The loss is −ln p of the best position, plus a Tweedie deviance of the regret, which is least at its mean.
    """
    size, count = batch.best.shape
    gather = network.contexts(batch.focus)
    odds, factor, trace = network.forward(layers, batch.features, gather)
    chances, root = softmax(odds), np.sqrt(batch.gap * np.exp(factor.clip(-20, 20)))
    weight = EXCESS_WEIGHT * (batch.focus + 1 / count) / np.sqrt(batch.gap.min(axis=1, keepdims=True) + batch.gap)
    loss = 2 * (weight * (root + batch.regret / root)).sum() - (batch.best * np.log(chances + 1e-30)).sum()

    found = []

    def back(values, change):
        found.append(np.vstack([values.T @ change, change.sum(axis=0)]))
        return change @ layers[-len(found)][:-1].T

    by_odds = chances - batch.best
    by_step = np.cumsum(by_odds[:, ::-1], axis=1)[:, ::-1]
    by_output = np.stack([by_odds, by_step, weight * (root - batch.regret / root)], axis=-1)
    by_state = back(trace.pop(), by_output.reshape(-1, 3))
    while len(trace) > 1:
        hidden, seen = trace.pop(), trace.pop()
        by_seen = back(seen, back(hidden, by_state) * (hidden > 0))
        by_message = gather.transpose(0, 2, 1) @ by_seen[:, WIDTH:].reshape(size, -1, MESSAGE)
        by_state = by_state + by_seen[:, :WIDTH] + back(seen[:, :WIDTH], by_message.reshape(-1, MESSAGE))
    change = by_state * (trace[0] > 0)
    found.append(np.vstack([batch.features.reshape(size * count, -1).T @ change, change.sum(axis=0)]))
    return loss, found[::-1]


def train(groups, seed, epochs, rate=4e-3, decay=0.1):
    rng = np.random.default_rng(seed)
    layers = start(rng, groups[0].features.shape[-1])
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    batches = []
    for _ in range(epochs):
        epoch = [
            (group, rows)
            for group in groups
            for rows in np.array_split(rng.permutation(len(group.best)), -(-len(group.best) // BATCH))
        ]
        batches += [epoch[at] for at in rng.permutation(len(epoch))]
    steps, usual = len(batches) // BATCHES_PER_STEP, np.inf
    for step in range(steps):
        parts = [
            gradients(layers, Lesson(*(part[rows] for part in group)))[1]
            for group, rows in batches[step * BATCHES_PER_STEP : (step + 1) * BATCHES_PER_STEP]
        ]
        total = [sum(own) for own in zip(*parts, strict=True)]
        # A model that went wild unannounced must not undo what has been learned.
        length = sum(float(np.vdot(own, own)) for own in total) ** 0.5
        allowed = min(length, 2 * usual)
        usual = 0.98 * usual + 0.02 * allowed if step else length
        speed = rate * min((step + 1) / 100, 1 - step / steps)
        for layer, mean, square, own in zip(layers, means, squares, total, strict=True):
            own *= allowed / length
            mean += 0.1 * (own - mean)
            square += 0.01 * (own**2 - square)
            layer -= speed * (mean / (np.sqrt(square) + 1e-6) + decay * layer)
    return layers
