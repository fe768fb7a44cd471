"""Problems of the development suite whose truths are mostly test functions of computer experiments."""

import itertools

import numpy as np
from scipy.special import expit, j0

from training.cases import Case

POPULATION = 2_000


def borehole(rng, count):
    """The flow of water through a borehole."""
    low, high = (
        [0.05, 100, 63_070, 990, 63, 700, 1_120, 9_855],
        [0.15, 5e4, 115_600, 1_110, 116, 820, 1_680, 12_045],
    )
    x = rng.uniform(low, high, (count, 8))
    radius, reach, upper, head, lower, foot, length, conductivity = x.T
    spread = np.log(reach / radius)
    resistance = 1 + 2 * length * upper / (spread * radius**2 * conductivity) + upper / lower
    return x, 2 * np.pi * upper * (head - foot) / (spread * resistance)


def ishigami(rng, count):
    x = rng.uniform(-np.pi, np.pi, (count, 3))
    return x, np.sin(x[:, 0]) * (1 + 0.1 * x[:, 2] ** 4) + 7 * np.sin(x[:, 1]) ** 2


def bessel(rng, count):
    x = rng.beta(2, 3, (count, 1))
    return x, j0(14 * x[:, 0])


def sensors(rng, count):
    """Twenty-five neighbouring sensors that drift together, of which a few matter."""
    x = rng.laplace(size=(count, 25)).cumsum(axis=1)
    return x, x[:, 3] - x[:, 9] + 0.5 * x[:, 17]


def independent(world, rows, noise, **settings):
    """`noise` is a share of the signal's deviation. The errors are Student's, with four degrees of freedom."""

    def draw(rng):
        x, mean = world(rng, rows + POPULATION)
        sigma = noise * mean.std()
        y = mean + sigma * rng.standard_t(4, len(mean)) / 2**0.5
        return Case(x[:rows], y[:rows], settings, x[rows:], mean[rows:], sigma**2, observed=y[rows:])

    return draw


def classes(world, rows, offset, **settings):
    def draw(rng):
        x, mean = world(rng, rows + POPULATION)
        chance = expit(2 * (mean - mean.mean()) / mean.std() + offset)
        y = (rng.random(rows) < chance[:rows]).astype(int)
        return Case(x[:rows], y, settings | {"folds": 5}, x[rows:], np.column_stack([1 - chance, chance])[rows:])

    return draw


def pooled(rng):
    """Each row is the mean of some readings, and weighs as many."""
    x, mean = borehole(rng, 90 + POPULATION)
    readings = rng.integers(1, 20, len(x)).astype(float)
    y, settings = rng.normal(mean, 40 / readings**0.5), {"family": "stepwise", "weights": readings[:90]}
    return Case(x[:90], y[:90], settings, x[90:], mean[90:], 1_600 / readings[90:], readings[90:], y[90:])


def claims(rng):
    x, mean = ishigami(rng, 200 + POPULATION)
    mean = np.exp(mean / 5)
    y = rng.gamma(0.7, mean / 0.7)
    return Case(x[:200], y[:200], {"family": "knn"}, x[200:], mean[200:], mean[200:] ** 2 / 0.7, observed=y[200:])


def batches(rng):
    batch = np.append(np.repeat(np.arange(6), 15), 6 + np.arange(POPULATION))
    own = rng.normal(size=(batch[-1] + 1, 2))[batch]
    x = expit(own[:, :1] + rng.normal(size=(len(batch), 1)))
    mean = j0(6 * x[:, 0])
    y = mean + 0.2 * own[:, 1] + rng.normal(0, 0.15, len(x))
    settings = {"family": "spline", "group": batch[:90]}
    return Case(x[:90], y[:90], settings, x[90:], mean[90:], 0.0625, observed=y[90:])


def in_time(make, rows, **settings):
    def draw(rng):
        x, y = make(rng, rows + rows // 10)
        return Case(x[:rows], y[:rows], settings | {"cv": "forward"}, x[rows:], y[rows:])

    return draw


def wear(rng, count):
    """Damage that accumulates in shocks."""
    return np.arange(count)[:, None] + 0.5, rng.gamma(0.3, 1, count).cumsum() + rng.normal(0, 0.5, count)


def epidemic(rng, count):
    day = np.arange(count) + 0.5
    return day[:, None], rng.poisson(400 * np.exp(-4 * np.exp(-day / 45))).astype(float)


def heating(rng, count):
    """Demand from the season's temperature, the wind and two inputs of no use."""
    x = rng.normal(size=(count, 4))
    x[:, 0] = 10 * np.sin(np.arange(count) / 58 + rng.uniform(0, 7)) + np.convolve(x[:, 0], np.ones(5), "same")
    habit = np.convolve(rng.normal(size=count), np.ones(12) / 4, "same")
    return x, np.maximum(4 - x[:, 0], 0) * (1 + 0.15 * x[:, 1]) + habit


def assay(truth, levels, share, **settings):
    """Duplicate standards, whose noise is `share` of the top signal."""
    x, new = np.repeat(levels, 2), np.interp(np.linspace(0, len(levels) - 1, 400), range(len(levels)), levels)
    sigma = share * truth(levels).max()
    return lambda rng: Case(x[:, None], rng.normal(truth(x), sigma), settings, new[:, None], truth(new), sigma**2)


def reaction(rng):
    """Three levels of three factors, about the optimum of a yield."""
    grid = np.array(list(itertools.product([-1.0, 0, 1], repeat=3)))
    x = np.vstack([grid, rng.uniform(-1, 1, (500, 3))])
    mean = 90 * np.exp(-0.12 * ((x - [0.4, -0.3, 0.8]) ** 2).sum(axis=1) + 0.05 * x[:, 0] * x[:, 1])
    return Case(x[:27], rng.normal(mean[:27], 2), {"family": "polynomial"}, x[27:], mean[27:], 4.0)


def problems():
    doses = np.array([0.5, 1, 2.5, 5, 10, 25, 50, 100])
    return {
        "borehole, gp": independent(borehole, 80, 0.3, family="gp", folds=5),
        "borehole, polynomial": independent(borehole, 200, 0.15, family="polynomial"),
        "borehole, stepwise, weights": pooled,
        "Ishigami, boosting": independent(ishigami, 150, 0.8, family="boosting", folds=5),
        "Ishigami, additive, absolute": independent(ishigami, 120, 0.5, family="additive", loss="absolute"),
        "Bessel, spline": independent(bessel, 50, 0.4, family="spline"),
        "sensors, pls": independent(sensors, 60, 0.6, family="pls"),
        "sensors, lasso": independent(sensors, 100, 1, family="lasso"),
        "claims, knn": claims,
        "sensors, ridge, Brier": classes(sensors, 150, 0, family="ridge"),
        "borehole, ridge, rare class": classes(borehole, 300, -4, family="ridge"),
        "Ishigami, tree, log loss": classes(ishigami, 250, 0, family="tree", loss="log"),
        "Ishigami, knn, 0/1 loss": classes(ishigami, 200, 0, family="knn", loss="error"),
        "six batches, spline": batches,
        "wear, polynomial, forward": in_time(wear, 200, family="polynomial"),
        "epidemic, spline, forward": in_time(epidemic, 100, family="spline"),
        "heating, polynomial, forward": in_time(heating, 400, family="polynomial"),
        "stray light, polynomial": assay(
            lambda x: -np.log10(10 ** (-x / 60) + 0.01), np.linspace(0, 100, 7), 0.005, family="polynomial"
        ),
        "Gompertz assay, sigmoid": assay(lambda x: 0.1 + np.exp(-((8 / x) ** 0.9)), doses, 0.02, family="sigmoid"),
        "reaction, polynomial": reaction,
    }
