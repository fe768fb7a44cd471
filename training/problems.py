"""Random analyses whose true risks are known: a world, a sample of it, a family and a scheme."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter
from scipy.spatial.distance import cdist
from scipy.special import eval_chebyt, eval_legendre, ndtr, softmax

from srm_gui.learning.sample import decide
from training import worlds
from training.worlds import between, pick, standard

ROWS = {"tiny": (5, 25), "usual": (20, 400), "large": (300, 2_000), "huge": (2_000, 12_000)}


@dataclass(frozen=True)
class Case:
    x: np.ndarray
    y: np.ndarray
    settings: dict
    everyone: np.ndarray  # the inputs of the population
    expected: np.ndarray  # its targets or their means; for classes, rows × the chance of each
    noise: float = 0.0  # the variance about those means

    def true_risk(self, models):
        outputs = models.outputs(list(self.everyone.T))
        if self.expected.ndim == 1:
            return ((outputs[..., 0] - self.expected[:, None]) ** 2).mean(axis=0) + self.noise
        labels = np.unique(self.y)[decide(outputs)]
        return 1 - np.take_along_axis(self.expected, labels, 1).mean(axis=0)


def family_for(rng, world):
    match world:
        case "curve":
            return pick(rng, polynomial=9, spline=2, cosine=3, rbf=1, knn=0.6, tree=0.6, ridge=0.7, lasso=0.15)
        case "surface":
            return pick(rng, polynomial=2, spline=1, cosine=1, rbf=5, knn=1.3, tree=0.8, ridge=0.6, lasso=0.1)
        case "plane":
            return pick(rng, columns=7, ridge=2.2, lasso=0.8, pcr=1, stepwise=1.2, knn=0.2)
        case "clouds":
            return pick(rng, tree=3, knn=2.5, columns=2.5, pcr=1.5, ridge=1.3, stepwise=0.7, lasso=0.3)
    smooth = {"polynomial": 1.5, "spline": 0.9, "cosine": 0.5, "rbf": 0.5}
    return pick(rng, columns=9, **smooth, ridge=2.2, lasso=0.9, pcr=1, stepwise=1.3, knn=0.9, tree=0.9)


def draw(rng):
    world = pick(rng, curve=3.4, surface=1.3, plane=1.9, table=4.4, clouds=0.9)
    family = family_for(rng, world)
    classes = int(rng.choice([2, 2, 2, 2, 3, 4])) if rng.random() < 0.13 or world == "clouds" else 0
    if classes and family in ("knn", "tree") and rng.random() < 0.3:
        classes = int(rng.integers(5, 11))
    low, high = ROWS[pick(rng, tiny=0.6, usual=8, large=1.3, huge=0.15)]
    rows = int(between(rng, low, high)) + 20 * bool(classes)
    inputs = {"curve": 1, "surface": rng.choice([2, 2, 2, 3, 4]), "plane": int(between(rng, 4, 70))}.get(world)
    if inputs is None:
        inputs = int(
            between(rng, 2, 9) if family in ("polynomial", "spline", "cosine", "rbf") else between(rng, 4, 26)
        )
    inputs = min(inputs, 20) if classes else inputs
    if world == "clouds" and family in ("knn", "tree", "pcr"):
        inputs = int(between(rng, 3, 60))
    others = int(np.clip(5 * rows, 1_200 if family == "knn" else 3_000, 30_000))

    z = rng.standard_normal((rows + others, inputs + worlds.LATENT + 1))
    settings = {"family": family, "seed": int(rng.integers(2**31))} | scheme(rng, z[:rows], family, classes)
    sigma = 0.0
    if world == "clouds":
        x, y, expected = worlds.clouds(rng, z, classes)
    else:
        x, signal = getattr(worlds, world)(rng, z[:, :-1], bounded=rng.random() < 0.55)
        signal = signal * (rng.random() > 0.04)
        if classes:
            y, expected = labels(rng, x, signal, z[:, -1], classes)
    if not classes:
        sigma = between(rng, 0.25, 3) if world in ("table", "plane") else between(rng, 0.1, 2.5)
        sigma = between(rng, 0.003, 0.25) if rng.random() < 0.1 else sigma
        y, expected = (
            signal + sigma * worlds.noise(rng, z[:, -1], x, signal, 0.2 if world == "table" else 0.55),
            signal,
        )
        if rng.random() < 0.06 or (family == "rbf" and rng.random() < 0.4):
            settings["clip"] = tuple(np.quantile(signal if signal.any() else y, [0, 1]) * rng.uniform(0.9, 1.3))
        if world == "table" and rng.random() < 0.3:  # a finite table, whose other rows are the judge
            expected, sigma = y, 0.0
    if world == "table" and family in ("columns", "ridge", "stepwise") and inputs < 13 and rng.random() < 0.4:
        x = expanded(rng, x)
    settings |= structure(rng, family, world, rows, x.shape[1], classes)
    if (
        world != "table"
        and family in ("polynomial", "cosine", "rbf")
        and "sizes" in settings
        and rng.random() < 0.45
    ):
        x, settings["family"] = prepared(rng, x, family, int(settings["sizes"][-1])), "columns"
    settings["task"] = "classification" if classes else "regression"
    return Case(x[:rows], y[:rows], settings, x[rows:], expected[rows:], sigma**2)


def labels(rng, x, signal, z, classes):
    """Observed classes, and their true chances."""
    scores = [0 * signal, signal] + [
        standard(np.tanh(standard(x)) @ worlds.effects(rng, x.shape[1]) + rng.normal() * signal)
        for _ in range(classes - 2)
    ]
    logits = np.column_stack(scores) * between(rng, 0.7, 10) + rng.normal(0, rng.choice([0.1, 1]), classes)
    chances = softmax(logits, axis=1)
    if rng.random() < 0.2:
        chances += rng.uniform(0, 0.2) * (1 / classes - chances)
    return (ndtr(z)[:, None] > chances.cumsum(axis=1)[:, :-1]).sum(axis=1), chances


def expanded(rng, x):
    """With powers or products of the columns after them."""
    if rng.random() < 0.6:
        return np.hstack([x**power for power in range(1, rng.integers(3, 5))])
    a, b = np.tril_indices(min(x.shape[1], 7), -rng.integers(2))
    return np.hstack([x, x[:, a] * x[:, b]])


def prepared(rng, x, family, size):
    """A basis as columns, the way a user who has built it elsewhere brings it."""
    u, order = worlds.unit(x), np.arange(1, size + 1)
    if family == "rbf":
        centres, widths = (
            rng.random((size, x.shape[1])),
            rng.uniform(0.1, 0.6, size) * order ** -rng.uniform(0, 0.4),
        )
        return np.exp(np.maximum(-cdist(u, centres, "sqeuclidean") / (2 * widths**2), -50))
    if family == "cosine":
        return np.hstack([np.cos(np.pi * j * u) for j in order])
    term = rng.choice([eval_chebyt, eval_legendre] + [lambda j, v: v**j] * (size < 13))
    return np.hstack([term(j, 2 * u - 1) for j in order])


def scheme(rng, z, family, classes):
    """Settings for validation. Groups and times make the sample's normals `z` depend on each other."""
    rows, slow = len(z), bool(classes) or family in ("lasso", "tree", "knn", "spline")
    folds = min(int(rng.choice([10, 5, 5, 3] if slow else [10, 10, 10, 10, 10, 5, 5, 20, 3, 2])), rows // 2)
    shared = np.sqrt(rng.uniform(0, 0.95, z.shape[1]) * (rng.random(z.shape[1]) < rng.uniform(0.3, 1.3)))
    shared[-1] = np.sqrt(rng.uniform(0, 0.8))
    match pick(rng, plain=12, repeated=0.8, independent=2, loo=1, holdout=1.2, grouped=1.3, forward=1.3):
        case "repeated" if not slow:
            return {"folds": folds, "repeats": int(rng.integers(2, 5))}
        case "independent":
            return {"cv": "monte-carlo", "folds": folds}
        case "loo" if rows < 35 or (not slow and family in ("columns", "polynomial", "cosine", "rbf")):
            return {"cv": "loo"}
        case "holdout":
            return {"cv": "hold-out", "holdout": rng.uniform(0.15, 0.4)}
        case "grouped" if rows >= 20:
            group = rng.integers(max(5, int(rows / between(rng, 2, 30))), size=rows)
            z[:] = shared * rng.standard_normal(z.shape)[group] + np.sqrt(1 - shared**2) * z
            return {"group": group, "folds": folds}
        case "forward" if rows >= 20:
            for column, memory in zip(z.T, shared, strict=True):
                column[1:] = lfilter([np.sqrt(1 - memory**2)], [1, -memory], column[1:], zi=[memory * column[0]])[
                    0
                ]
            return {"cv": "forward", "folds": folds}
    return {"folds": folds}


def structure(rng, family, world, rows, columns, classes):
    """Sizes as a user might choose them, or none for the family's own."""
    settings = {}
    if family in ("ridge", "lasso") and world in ("curve", "surface"):
        settings["basis"] = pick(rng, polynomial=1, cosine=1, rbf=1)
    if rng.random() < (0.6 if classes else 0.3) or family in ("lasso", "tree"):
        return settings
    room = max(2, int(rows * (rng.uniform(0.3, 0.85) if rng.random() < 0.95 else 1.5)))
    match family:
        case "ridge":
            return settings | {"sizes": np.logspace(rng.uniform(0.5, 3), rng.uniform(-6, -1), rng.integers(5, 28))}
        case "knn":
            most = min(max(2, rows * rng.uniform(0.15, 0.45)), 120)
            return {"sizes": np.round(np.geomspace(1, most, rng.integers(5, 18)))}
        case "polynomial" if columns > 1:
            return {}
        case "polynomial" | "spline" | "cosine":
            top = min(int(between(rng, 5, 50 if family == "cosine" else 26)), max(2, min(room, 90) // columns))
        case "rbf":
            top = min(int(between(rng, 8, 30) if columns == 1 else between(rng, 30, 220)), room)
        case _:
            top = min(columns, room)
    top = min(top, 16) if classes else top
    step = max(rng.choice([1, 1, 1, 2, 2, 3]) if top > 11 else 1, round(top / between(rng, 8, 60)) * (top > 30))
    return {"sizes": np.arange(min(rng.choice([0, 0, 1, step]), top - 1), top + 1, step)}
