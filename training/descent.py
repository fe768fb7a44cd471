"""Fit one network to lessons by Adam, with gradients from autograd."""

from collections import defaultdict

import autograd
import autograd.numpy as anp
import numpy as np

from srm_gui.learning.calibration import network
from training.lessons import Lesson

WIDTH, MESSAGE = 64, 16
BATCH, BATCHES_PER_STEP = 48, 3
DECAY, DROPOUT = 0.15, 0.05
REGRET_WEIGHT, CHOICE_WEIGHT, DECISIVENESS = 1.25, 1.0, 8


def random_weights(rng, features):
    shapes = {"input": (features, WIDTH, 0.7)}
    for block in range(network.BLOCKS):
        shapes[f"message{block}"] = WIDTH, MESSAGE, 1
        shapes[f"own{block}"] = WIDTH, WIDTH, 0.6
        shapes[f"others{block}"] = network.CONTEXTS * MESSAGE, WIDTH, 0.8
        shapes[f"update{block}"] = WIDTH, WIDTH, 0.3
    shapes |= dict.fromkeys(("odds", "odds_step", "regret"), (WIDTH, 1, 0.02))
    weights = {}
    for name, (inputs, outputs, gain) in shapes.items():
        weights[f"{name}.weight"] = rng.normal(0, gain / inputs**0.5, (inputs, outputs))
        if not name.startswith("others"):
            weights[f"{name}.bias"] = np.zeros(outputs)
    return weights


def log_softmax(scores):
    scores = scores - anp.max(scores, axis=1, keepdims=True)
    return scores - anp.log(anp.sum(anp.exp(scores), axis=1, keepdims=True))


def objective(weights, batch):
    """Summed over a batch, it has three parts.

    They are −ln p of the best position; a Tweedie deviance, which is least where the stated regret is
    the mean one; and the regret of a soft choice of the position whose stated regret is least.
    """
    log_odds, log_regret = network.forward(weights, batch.features, network.contexts(batch.focus), batch.log_guess)
    surprise = -anp.sum(batch.best * log_softmax(log_odds))
    root = anp.exp(anp.clip(log_regret, -30, 30) / 2)
    deviance = 2 * anp.sum((batch.focus + 1 / batch.focus.shape[1]) * (root + batch.regret / root))
    paid = anp.sum(anp.exp(log_softmax(-DECISIVENESS * log_regret)) * batch.regret)
    return surprise + REGRET_WEIGHT * deviance + CHOICE_WEIGHT * paid


def schedule(rng, lessons, epochs):
    """Batches of equally long lessons, in random order."""
    groups = defaultdict(list)
    for index, lesson in enumerate(lessons):
        groups[len(lesson.best)].append(index)
    for _ in range(epochs):
        cuts = (np.array_split(rng.permutation(own), -(-len(own) // BATCH)) for own in groups.values())
        batches = [batch for cut in cuts for batch in cut]
        yield from (batches[index] for index in rng.permutation(len(batches)))


def train(lessons, *, seed, epochs, rate, start=None):
    """The weights after `epochs` passes over the lessons, from those of `start` or from random ones."""
    rng = np.random.default_rng(seed)
    some = np.concatenate([lesson.features for lesson in lessons[:: 1 + len(lessons) // 5_000]])
    centre, scale = some.mean(axis=0), some.std(axis=0) + 0.2

    def gathered(numbers):
        batch = Lesson(*map(np.array, zip(*(lessons[index] for index in numbers), strict=True)))
        kept = np.float32((rng.random((len(numbers), 1, len(scale))) > DROPOUT) / (1 - DROPOUT))
        return batch._replace(features=(batch.features - centre) * (kept / scale))

    # The descent sees standardised features, and the stored first layer takes them as they come.
    weights = random_weights(rng, len(scale)) if start is None else rescaled(start, centre, scale)
    weights = {name: np.array(own, np.float32) for name, own in weights.items()}
    means, squares = ({name: np.zeros_like(own) for name, own in weights.items()} for _ in range(2))
    batches, gradient = list(schedule(rng, lessons, epochs)), autograd.grad(objective)
    steps, usual = len(batches) // BATCHES_PER_STEP, np.inf
    for step in range(steps):
        parts = [gradient(weights, gathered(batches.pop())) for _ in range(BATCHES_PER_STEP)]
        total = {name: sum(part[name] for part in parts) for name in weights}
        # A model that went wild unannounced must not undo what has been learned.
        length = sum(float(np.vdot(own, own)) for own in total.values()) ** 0.5
        allowed = min(length, 2 * usual)
        usual = 0.98 * usual + 0.02 * allowed if step else length
        speed = rate * min((step + 1) / 100, 1 - step / steps)
        for name, own in total.items():
            own = own * (allowed / length)
            means[name] += 0.1 * (own - means[name])
            squares[name] += 0.01 * (own**2 - squares[name])
            weights[name] -= speed * (means[name] / (np.sqrt(squares[name]) + 1e-6) + DECAY * weights[name])
    return rescaled(weights, -centre / scale, 1 / scale)


def rescaled(weights, centre, scale):
    """The same network, for features that have had `centre` taken off and were then divided by `scale`."""
    first = weights["input.weight"]
    return weights | {"input.weight": first * scale[:, None], "input.bias": weights["input.bias"] + centre @ first}
