"""Random analyses whose rows are not independent draws: series, standards, designed experiments and few groups.

The population of each is the rows that the analyst would predict next.
"""

import itertools

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit

from training import worlds
from training.cases import Case
from training.worlds import between, pick, standard


def drift(rng, count, memory):
    """A series whose steps have variance 1, and that keeps `memory` of its last value."""
    return lfilter([1], [1, -memory], rng.standard_normal(count + 100))[100:]


def wandering(rng, count):
    """Unexplained movement with variance 1."""
    match pick(rng, white=2, short=3, long=2, walk=3, smooth=1):
        case "white":
            values = drift(rng, count, 0)
        case "short":
            values = drift(rng, count, rng.uniform(0.2, 0.85))
        case "long":
            values = drift(rng, count, rng.uniform(0.85, 0.99))
        case "walk":
            values = drift(rng, count, 1)
        case _:
            values = np.cumsum(drift(rng, count, rng.uniform(0.3, 0.98)))
    return standard(standard(values) + rng.choice([0, 0, 0.1, 0.5]) * rng.standard_normal(count))


def course(rng, count):
    """What a quantity does over time: a trend, seasons, and wandering about them."""
    u = np.linspace(0, 1, count)
    trend = {"none": 0 * u, "line": standard(u), "bend": worlds.bend(rng, u), "any": worlds.shape(rng, u)}
    values = trend[pick(rng, none=3, line=3, bend=3, any=1)] + between(rng, 0.03, 1.5) * wandering(rng, count)
    if rng.random() < 0.15:
        values += between(rng, 0.05, 0.8) * np.sin(2 * np.pi * u * between(rng, 3, count / 4))
    return np.exp(rng.uniform(0.1, 0.6) * standard(values)) if rng.random() < 0.2 else values


def in_time(rng, count):
    """Inputs and a target in time order, and a family to try on them."""
    clock = np.arange(count) + 0.5
    match pick(rng, clock=4, one=2.5, several=3):
        case "clock":
            return (
                clock[:, None],
                course(rng, count),
                pick(rng, polynomial=6, spline=2.5, additive=1, tree=0.5, gp=1),
            )
        case "one":
            x = wandering(rng, count)[:, None]
            signal, family = (
                worlds.shape(rng, worlds.unit(x[:, 0])),
                pick(rng, polynomial=6, spline=3, knn=1, gp=1),
            )
            signal = worlds.bend(rng, worlds.unit(x[:, 0])) if rng.random() < 0.5 else signal
        case _:
            x = np.column_stack([wandering(rng, count) for _ in range(int(between(rng, 2, 14)))])
            x[:, 0] = standard(clock) if rng.random() < 0.3 else x[:, 0]
            signal = standard(x @ worlds.effects(rng, x.shape[1]) + rng.normal() * np.tanh(x[:, 0]) * x[:, 1])
            family = pick(rng, columns=3, ridge=3, polynomial=2, stepwise=1, pcr=1, knn=1, tree=1, boosting=0.5)
    return x, signal * (rng.random() > 0.2) + between(rng, 0.1, 2) * wandering(rng, count), family


def series(rng):
    """The next tenth of the time is to be predicted."""
    rows = int(between(rng, 40, 900))
    x, y, family = in_time(rng, rows + rows // 10)
    settings = {
        "family": family,
        "cv": "forward",
        "weights": "none",
        "folds": int(rng.choice([10, 10, 10, 10, 5])),
    }
    if rng.random() < 0.07:
        y = (y + rng.normal(0, 0.5 * y.std(), len(y)) > np.quantile(y[:rows], rng.uniform(0.3, 0.7))).astype(int)
        settings |= {"task": "classification", "folds": 5}
        return Case(x[:rows], y[:rows], settings, x[rows:], np.eye(2)[y[rows:]])
    return Case(x[:rows], y[:rows], settings, x[rows:], y[rows:])


def blocks(rng):
    """Rows that depend on their neighbours. Other stretches of the same process are to be predicted."""
    rows, inputs, stretches = int(between(rng, 40, 600)), int(between(rng, 1, 12)), 12
    memories = 1 - np.geomspace(0.5, 0.01, 20)[rng.integers(20, size=inputs + 1)]
    columns = [drift(rng, rows * (stretches + 1), memory) for memory in memories]
    *inputs, noise = standard(np.array(columns).T).T
    x = np.column_stack(inputs)
    if len(inputs) == 1:
        signal, family = worlds.shape(rng, worlds.unit(np.tanh(x[:, 0] / 2))), pick(rng, polynomial=2, spline=1)
    else:
        signal = standard(x @ worlds.effects(rng, len(inputs)))
        family = pick(rng, columns=3, ridge=3, stepwise=1, knn=1, tree=1)
    sigma = between(rng, 0.2, 2.5)
    y = signal + sigma * noise
    return Case(
        x[:rows],
        y[:rows],
        {"family": family, "cv": "blocked", "weights": "none"},
        x[rows:],
        signal[rows:],
        sigma**2,
    )


def response(rng, x):
    """A detector's or an assay's answer to amounts between 0 and 1."""
    match pick(rng, line=4, bowed=3, saturating=2, sigmoid=2, decay=1.5, power=1, any=1):
        case "line":
            return x + rng.normal(0, 0.02)
        case "bowed":
            return x + rng.choice([-1, -1, 1]) * between(rng, 0.01, 0.4) * x ** rng.choice([2, 2, 3])
        case "saturating":
            return x / (x + between(rng, 0.05, 5))
        case "sigmoid":
            power = (x / between(rng, 0.03, 0.6)) ** rng.uniform(0.8, 4)
            return rng.choice([0, 0.1]) + (power / (1 + power)) ** rng.choice([1, 1, between(rng, 0.4, 2.5)])
        case "decay":
            return np.exp(-np.outer(x, np.geomspace(2, 40, 2) * between(rng, 0.4, 2))) @ [1, rng.choice([0, 2])]
        case "power":
            return x ** rng.uniform(0.6, 1.3)
    return expit(worlds.shape(rng, x))


def standards(rng):
    """Any level between the standards is to be predicted, and such levels are spread as the standards are."""
    copies = int(rng.choice([1, 2, 2, 3, 3, 4, 6]))
    count = int(rng.integers(8 if copies == 1 else 5, 13))
    levels = {
        "even": np.linspace(rng.choice([0, 1 / count]), 1, count),
        "diluted": np.geomspace(max(rng.choice([2.0, 2.0, 3.0]) ** (1 - count), 1e-4), 1, count),
        "round": np.outer([1, 10, 100, 1000], [1, 2, 5]).ravel()[:count] * 1.0,
    }[pick(rng, even=4, diluted=3, round=2)]
    levels = levels / levels[-1]
    new = np.interp(np.linspace(0, count - 1, 300), np.arange(count), levels)
    rows, x = count * copies, np.append(np.repeat(levels, copies), new)
    mean = response(rng, x)
    sigma = between(rng, 0.002, 0.08) * np.ptp(mean) * np.ones(len(x))
    settings = {
        "family": pick(rng, polynomial=6, spline=2, sigmoid=1.5, exponentials=0.7, gp=0.7),
        "cv": "levels",
        "weights": "none",
    }
    weights = None
    if levels[0] > 0 and rng.random() < 0.3:
        sigma, weights, settings["weights"] = sigma * x, x[rows:] ** -2, "1/x2"
    # A level's replicates share the error of its preparation.
    shared = rng.choice([0, 0, 0, between(rng, 0.3, 3)])
    noise = rng.standard_normal(rows) + shared * np.repeat(rng.standard_normal(count), copies)
    y = mean[:rows] + sigma[:rows] * noise
    variance = sigma[rows:] ** 2 * (1 + shared**2)
    return Case(x[:rows, None], y, settings, x[rows:, None], mean[rows:], variance, weights)


def runs(rng, factors):
    corners, axes = np.array(list(itertools.product([-1, 1], repeat=factors))), np.eye(factors)
    centre = np.zeros((rng.integers(2, 7), factors))
    grid = np.array(list(itertools.product([-1, 0, 1], repeat=factors)))
    match pick(rng, composite=4, edges=2 * (factors > 2), grid=2 * (factors < 4), corners=1):
        case "composite":
            reach = rng.choice([1, len(corners) ** 0.25, factors**0.5])
            return np.vstack([corners, reach * axes, -reach * axes, centre])
        case "edges":  # Box and Behnken's
            return np.vstack([grid[np.abs(grid).sum(axis=1) == 2], centre])
        case "grid":
            return np.tile(grid, (rng.integers(1, 3) + (factors == 2), 1)).astype(float)
    return np.vstack([corners, corners, centre])


def surface(rng):
    """Any point in the region of a designed experiment is to be predicted."""
    factors = int(rng.choice([2, 2, 3, 3, 4]))
    design = runs(rng, factors)
    x = np.vstack([design, rng.uniform(-1, 1, (400, factors))])
    mean = x @ worlds.effects(rng, factors)
    pairs = rng.normal(size=(factors, factors)) * (rng.random((factors, factors)) < rng.uniform(0.3, 1.3))
    mean += rng.choice([0, 1, 1]) * between(rng, 0.05, 1) * ((x @ np.triu(pairs, 1)) * x).sum(axis=1)
    mean += rng.choice([0, 1, 1]) * between(rng, 0.05, 1.5) * x**2 @ np.abs(np.diag(pairs))
    mean = standard(mean)
    if rng.random() < 0.25:
        mean = standard(np.tanh(rng.uniform(0.2, 0.8) * mean + rng.normal(0, 0.5)))
    rows, sigma = len(design), between(rng, 0.05, 1)
    y = mean[:rows] + sigma * rng.standard_normal(rows)
    settings = {"family": pick(rng, polynomial=7, ridge=1, stepwise=1, gp=1)}
    return Case(x[:rows], y, settings, x[rows:], mean[rows:], sigma**2)


def few_groups(rng):
    """New groups are to be predicted, from two to eight that each have their own level and inputs."""
    count, size, inputs = int(rng.integers(2, 9)), int(between(rng, 5, 60)), int(between(rng, 1, 10))
    rows = count * size
    group = np.append(np.repeat(np.arange(count), size), count + np.arange(3_000))
    shared = np.sqrt(rng.uniform(0, 0.9, inputs + 1) * (rng.random(inputs + 1) < 0.7))
    own, common = rng.standard_normal((2, len(group), inputs + 1))
    z = shared * common[group] + np.sqrt(1 - shared**2) * own
    x = np.tanh(z[:, :-1] / 1.5)
    if inputs == 1:
        mean, family = worlds.shape(rng, worlds.unit(x[:, 0])), pick(rng, polynomial=2, spline=1)
    else:
        mean, family = standard(x @ worlds.effects(rng, inputs)), pick(rng, columns=3, ridge=2, knn=1, tree=1)
    sigma = between(rng, 0.15, 2)
    y = mean[:rows] + sigma * z[:rows, -1]
    return Case(
        x[:rows],
        y,
        {"family": family, "cv": "grouped", "group": group[:rows], "weights": "none"},
        x[rows:],
        mean[rows:],
        sigma**2,
    )


KINDS = {"series": series, "blocks": blocks, "standards": standards, "surface": surface, "groups": few_groups}
