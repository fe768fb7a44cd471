"""Fit one network to lessons, by Adam on gradients that are written out here."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from srm_gui.learning.calibration import network

WIDTH, MESSAGE, BLOCKS = 64, 16, 3
BATCH, BATCHES_PER_STEP = 32, 4
RATE, DECAY, DROPOUT = 4e-3, 0.15, 0.05
REGRET_WEIGHT, CHOICE_WEIGHT, DECISIVENESS = 1.25, 1.0, 8


class Lesson(NamedTuple):
    """One structure with its answer, or a batch of equally long ones."""

    features: np.ndarray
    focus: np.ndarray
    gap: np.ndarray
    best: np.ndarray  # 1 at the position with the lowest true risk; ties share it
    regret: np.ndarray  # ln(true risk / best true risk)


def start(rng, features):
    block = [(WIDTH, MESSAGE, 1), (WIDTH + network.CONTEXTS * MESSAGE, WIDTH, 1), (WIDTH, WIDTH, 0.3)]
    return [
        np.vstack([rng.normal(0, gain / inputs**0.5, (inputs, outputs)), np.zeros(outputs)]).astype(np.float32)
        for inputs, outputs, gain in [(features, WIDTH, 0.7), *block * BLOCKS, (WIDTH, 3, 0.02)]
    ]


def loss(batch, chances, regret):
    """The summed loss, and its slopes in the log-odds and in the logarithm of the stated regret.

    It has three parts: −ln p of the best position; a Tweedie deviance, which is least where the stated
    regret is the mean one; and the regret of a soft choice of the position whose stated regret is least.
    """
    surprise = -(batch.best * np.log(chances + 1e-30)).sum()

    real, root = batch.regret, np.sqrt(regret)
    weight = REGRET_WEIGHT * (batch.focus + 1 / real.shape[1])
    deviance = 2 * (weight * (root + real / root)).sum()

    choice, cost = network.softmax(-DECISIVENESS * np.log(regret)), CHOICE_WEIGHT * real
    paid = (choice * cost).sum(axis=1, keepdims=True)

    by_regret = weight * (root - real / root) - DECISIVENESS * choice * (cost - paid)
    return surprise + deviance + paid.sum(), chances - batch.best, by_regret


def gradients(layers, batch):
    """The summed loss of a batch, and its gradient for each layer."""
    gather = network.contexts(batch.focus)
    chances, regret, trace = network.forward(layers, batch.features, gather, batch.gap)
    total, by_odds, by_regret = loss(batch, chances, regret)
    found = []

    def back(values, change):
        found.append(np.vstack([values.T @ change, change.sum(axis=0)]))
        return change @ layers[-len(found)][:-1].T

    by_step = np.cumsum(by_odds[:, ::-1], axis=1)[:, ::-1]
    by_state = back(trace.pop(), np.stack([by_odds, by_step, by_regret], axis=-1).reshape(-1, 3))
    while len(trace) > 1:
        hidden, seen = trace.pop(), trace.pop()
        by_seen = back(seen, back(hidden, by_state) * (hidden > 0))
        by_message = gather.transpose(0, 2, 1) @ by_seen[:, WIDTH:].reshape(len(gather), -1, MESSAGE)
        by_state = by_state + by_seen[:, :WIDTH] + back(seen[:, :WIDTH], by_message.reshape(-1, MESSAGE))
    back(batch.features.reshape(len(by_state), -1), by_state * (trace[0] > 0))
    return total, found[::-1]


def schedule(rng, lessons, epochs):
    """Batches of equally long lessons, in random order."""
    groups = defaultdict(list)
    for at, lesson in enumerate(lessons):
        groups[len(lesson.best)].append(at)
    for _ in range(epochs):
        cuts = (np.array_split(rng.permutation(own), -(-len(own) // BATCH)) for own in groups.values())
        batches = [batch for cut in cuts for batch in cut]
        yield from (batches[at] for at in rng.permutation(len(batches)))


def train(lessons, seed, epochs):
    rng = np.random.default_rng(seed)
    some = np.concatenate([lesson.features for lesson in lessons[:5_000]])
    centre, scale = some.mean(axis=0), some.std(axis=0) + 0.2

    def gathered(numbers):
        batch = Lesson(*map(np.array, zip(*(lessons[at] for at in numbers), strict=True)))
        kept = np.float32((rng.random((len(numbers), 1, len(scale))) > DROPOUT) / (1 - DROPOUT))
        return batch._replace(features=(batch.features - centre) * (kept / scale))

    layers, batches = start(rng, len(scale)), list(schedule(rng, lessons, epochs))
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    steps, usual = len(batches) // BATCHES_PER_STEP, np.inf
    for step in range(steps):
        parts = [gradients(layers, gathered(batches.pop()))[1] for _ in range(BATCHES_PER_STEP)]
        total = [sum(own) for own in zip(*parts, strict=True)]
        # A model that went wild unannounced must not undo what has been learned.
        length = sum(float(np.vdot(own, own)) for own in total) ** 0.5
        allowed = min(length, 2 * usual)
        usual = 0.98 * usual + 0.02 * allowed if step else length
        speed = RATE * min((step + 1) / 100, 1 - step / steps)
        for layer, mean, square, own in zip(layers, means, squares, total, strict=True):
            own *= allowed / length
            mean += 0.1 * (own - mean)
            square += 0.01 * (own**2 - square)
            layer -= speed * (mean / (np.sqrt(square) + 1e-6) + DECAY * layer)
    layers[0][:-1] /= scale[:, None]  # so that the features need no standardising when it is used
    layers[0][-1] -= centre @ layers[0][:-1]
    return layers
