"""Random analyses whose true risks are known: a world, a sample of it, a family and a scheme."""

import numpy as np
from scipy.signal import lfilter
from scipy.spatial.distance import cdist
from scipy.special import eval_chebyt, eval_legendre, gammaincinv, ndtr, softmax

from training import worlds
from training.cases import Case
from training.worlds import between, pick, standard

ROWS = {"tiny": (5, 25), "few": (16, 60), "usual": (20, 400), "large": (300, 2_000), "huge": (2_000, 12_000)}


def family_for(rng, world):
    match world:
        case "curve":
            nonlinear = {"sigmoid": 0.5, "exponentials": 0.4, "gp": 0.8, "additive": 0.4}
            return pick(rng, polynomial=7, spline=2, cosine=2, rbf=1, knn=0.6, tree=0.6, ridge=0.7, **nonlinear)
        case "surface":
            return pick(
                rng, polynomial=2, spline=1, cosine=1, rbf=4, knn=1.3, tree=0.8, ridge=0.6, gp=1, boosting=0.6
            )
        case "plane":
            return pick(rng, columns=6, ridge=2.2, lasso=0.8, pcr=1, pls=1.5, stepwise=1.2, knn=0.2)
        case "clouds":
            linear = {"columns": 2, "pcr": 1, "pls": 1, "ridge": 1.5, "stepwise": 0.7, "lasso": 0.4}
            return pick(rng, tree=2.5, knn=2.5, gp=0.7, boosting=1, **linear)
    smooth = {"polynomial": 2.5, "spline": 0.8, "additive": 1.6, "cosine": 0.3, "rbf": 0.4, "gp": 1.8}
    linear = {"columns": 4, "ridge": 2.4, "lasso": 1.2, "pcr": 0.8, "pls": 1.2, "stepwise": 1.3}
    return pick(rng, **smooth, **linear, knn=1.2, tree=1.2, boosting=1.8)


def draw(rng, world=None, family=None, size=None, share_of_classes=0.25):
    """What is not given is drawn too. `size` is a key of ROWS."""
    world = world or pick(rng, curve=2.4, surface=1, plane=1.5, table=6.5, clouds=0.8)
    family = family or family_for(rng, world)
    nonlinear = family in ("sigmoid", "exponentials")
    classifies = world == "clouds" or (rng.random() < share_of_classes and not nonlinear)
    classes = int(rng.choice([2, 2, 2, 2, 2, 3, 4])) if classifies else 0
    if classes and family in ("knn", "tree") and rng.random() < 0.2:
        classes = int(rng.integers(5, 11))
    costly = classifies or family in ("gp", "boosting")
    size = size or pick(rng, tiny=0.5, usual=8, large=0.7 if costly else 1.3, huge=0 if costly else 0.15)
    rows = int(between(rng, *ROWS[size])) + (20 if costly else 0)
    inputs = input_count(rng, world, family, classes)
    others = int(np.clip(5 * rows, 1_500 if family in ("knn", "gp", "boosting") else 3_000, 30_000))

    z = rng.standard_normal((rows + others, inputs + worlds.LATENT + 1))
    settings = {"family": family, "seed": int(rng.integers(2**31)), "cv": "k-fold", "weights": "none"}
    settings |= scheme(rng, z[:rows], family, classes)
    settings["task"] = "classification" if classes else "regression"
    variance, weights = np.zeros(len(z)), np.exp(rng.uniform(0.2, 1) * rng.standard_normal(len(z)))
    codes = np.empty((len(z), 0))
    if world == "clouds":
        x, y, expected = worlds.clouds(rng, z, classes)
    else:
        x, signal = getattr(worlds, world)(rng, z[:, :-1], bounded=rng.random() < 0.55)
        if nonlinear:
            x, signal = worlds.unit(x), worlds.bend(rng, worlds.unit(x[:, 0]))
        if world == "table" and family != "columns" and rng.random() < 0.4:
            codes, signal = worlds.categories(rng, z, signal)
        if rng.random() < 0.04:
            signal = np.zeros(len(z))
        if classes:
            y, expected = labels(rng, x, signal, z[:, -1], classes)
        else:
            y, expected, variance = numbers(rng, world, x, signal, z[:, -1], settings)
            weights = 1 / variance if np.ptp(variance) > 0 and rng.random() < 0.8 else weights
    if world == "table" and family in ("columns", "ridge", "stepwise") and inputs < 13 and rng.random() < 0.3:
        x = expanded(rng, x)
    settings |= structure(rng, family, world, rows, x.shape[1], classes)
    if (
        world != "table"
        and family in ("polynomial", "cosine", "rbf")
        and "sizes" in settings
        and rng.random() < 0.45
    ):
        x, settings["family"] = prepared(rng, x, family, int(settings["sizes"][-1])), "columns"
    x = np.hstack([x, codes])
    if weighted := rng.random() < 0.12:
        settings["weights"] = weights[:rows]
    return Case(
        x=x[:rows],
        y=y[:rows],
        settings=settings,
        everyone=x[rows:],
        expected=expected[rows:],
        noise=variance[rows:],
        weights=weights[rows:] if weighted else None,
        observed=y[rows:],
        categories=codes.shape[1],
    )


def wavy(rng):
    """A clear signal with several turns, often on few rows, where leaning to simple models is costly."""
    family = pick(rng, polynomial=6, spline=1.5, cosine=2, rbf=0.5)
    return draw(rng, "waves", family, pick(rng, few=5, usual=4, large=0.5), 0)


def neighbours(rng):
    return draw(rng, pick(rng, waves=5, surface=2, table=2), "knn", "usual", 0.35)


def linear(rng):
    """Least squares and ridge cost little to fit, so they can teach the most."""
    world = pick(rng, plane=3, curve=2, surface=1, table=2)
    family = (
        pick(rng, columns=3, ridge=1) if world in ("plane", "table") else pick(rng, polynomial=1, cosine=1, rbf=1)
    )
    return draw(rng, world, family, "usual", 0)


def input_count(rng, world, family, classes):
    match world:
        case "waves":
            return int(rng.integers(1, 6)) if family == "knn" else 1
        case "curve":
            return 1
        case "surface":
            return int(rng.choice([2, 2, 2, 3, 4]))
        case "plane":
            return int(between(rng, 4, 20 if classes else 70))
        case "clouds" if family in ("knn", "tree", "pcr", "pls"):
            return int(between(rng, 3, 60))
    if family in ("spline", "cosine", "rbf"):
        return int(between(rng, 2, 9))
    if family in ("polynomial", "additive", "gp"):
        return int(between(rng, 2, 16))
    return int(between(rng, 3, 20 if classes else 26))


def numbers(rng, world, x, signal, z, settings):
    """Observed targets, their means and their variances. It may add clipping or a logarithm to the `settings`."""
    sigma = between(rng, 0.25, 3) if world in ("table", "plane") else between(rng, 0.1, 2.5)
    if world == "waves":
        sigma = between(rng, 0.12, 1.2)
    if settings["family"] == "knn" and rng.random() < 0.3:  # an amount whose noise grows with it, and is as large
        mean, shape = np.exp(rng.uniform(0.3, 1.1) * signal.clip(-3, 3)), between(rng, 0.4, 6)
        return mean * gammaincinv(shape, ndtr(z)) / shape, mean, mean**2 / shape
    sigma = between(rng, 0.003, 0.25) if rng.random() < 0.1 else sigma
    errors, deviations = worlds.noise(rng, z, x, signal, 0.2 if world == "table" else 0.55)
    y = signal + sigma * deviations * errors
    if world == "table" and rng.random() < 0.25:  # an amount such as a price or a waiting time, with a long tail
        y = np.exp(rng.uniform(0.3, 1.2) * standard(y).clip(-4, 4))
        settings |= {"transform": "log"} if rng.random() < 0.3 else {}
        return y, y, np.zeros(len(y))
    if rng.random() < 0.06 or (settings["family"] == "rbf" and rng.random() < 0.4):
        settings["clip"] = tuple(np.quantile(signal if signal.any() else y, [0, 1]) * rng.uniform(0.9, 1.3))
    if world == "table" and rng.random() < 0.2:  # a finite table, whose other rows are the judge
        return y, y, np.zeros(len(y))
    return y, signal, (sigma * deviations) ** 2


def labels(rng, x, signal, z, classes):
    """Observed classes, and their true chances."""
    scores = [np.zeros(len(signal)), signal] + [
        standard(np.tanh(standard(x)) @ worlds.effects(rng, x.shape[1]) + rng.normal() * signal)
        for _ in range(classes - 2)
    ]
    strength = between(rng, 0.5, 8)
    logits = np.column_stack(scores) * strength + rng.normal(0, rng.choice([0.1, 1]), classes)
    if rng.random() < 0.35:  # one class is rare
        logits[:, 1] -= rng.uniform(1, 1.8) * np.hypot(strength, 1.8)
    chances = softmax(logits, axis=1)
    if rng.random() < 0.15:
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
    rows, slow = len(z), bool(classes) or family in ("lasso", "tree", "knn", "spline", "gp", "boosting")
    folds = min(int(rng.choice([10, 5, 5, 3] if slow else [10, 10, 10, 10, 10, 5, 5, 20, 3, 2])), rows // 2)
    shared = np.sqrt(rng.uniform(0, 0.95, z.shape[1]) * (rng.random(z.shape[1]) < rng.uniform(0.3, 1.3)))
    shared[-1] = np.sqrt(rng.uniform(0, 0.8))
    match pick(rng, plain=12, repeated=0.8, independent=2, loo=1, holdout=1.2, grouped=1.3, blocked=0.9):
        case "repeated" if not slow:
            return {"folds": folds, "repeats": int(rng.integers(2, 5))}
        case "independent":
            return {"cv": "monte-carlo", "folds": folds}
        case "loo" if rows < 35 or (not slow and family in ("columns", "polynomial", "cosine", "rbf")):
            return {"cv": "loo"}
        case "holdout":
            return {"cv": "hold-out", "holdout": rng.uniform(0.15, 0.4)}
        case "grouped" if rows >= 20:
            group = rng.integers(max(2, int(rows / between(rng, 2, 30))), size=rows)
            z[:] = shared * rng.standard_normal(z.shape)[group] + np.sqrt(1 - shared**2) * z
            return {"cv": "grouped", "group": group, "folds": folds}
        case "blocked" if rows >= 20:
            for column, memory in zip(z.T, shared, strict=True):
                fresh = np.sqrt(1 - memory**2)
                column[1:], _ = lfilter([fresh], [1, -memory], column[1:], zi=[memory * column[0]])
            return {"cv": "blocked", "folds": folds}
    return {"folds": folds}


def structure(rng, family, world, rows, columns, classes):
    """Sizes as a user might choose them, or none for the family's own."""
    settings = {}
    if family in ("ridge", "lasso") and world in ("curve", "surface"):
        settings["basis"] = pick(rng, polynomial=1, cosine=1, rbf=1)
    elif family == "ridge" and world == "table" and columns < 12 and rng.random() < 0.15:
        settings["basis"] = "spline"
    own_sizes = family in ("additive", "lasso", "tree", "gp", "boosting", "pls", "sigmoid", "exponentials")
    if own_sizes or rng.random() < (0.7 if classes or world == "table" else 0.3):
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
