"""The final suite. It is run once, when the method is fixed, and its figures are those in docs/calibration.md.

python -m training.final [REPETITIONS]

Nothing may be fitted to these problems or changed for their sake: once they have steered a choice, they
join the development suite and new ones are written. Most truths are formulas of physics and chemistry.
"""

import itertools
import sys

import numpy as np
from scipy.signal import lfilter
from scipy.special import erfc

from training import scoring
from training.cases import Case
from training.functions import POPULATION, assay, classes, in_time, independent


def pipe(rng, count):
    """The pressure lost along a pipe, with Haaland's friction factor."""
    x = rng.uniform([0.5, 0.04, 20, 1e-5, 5e-4, 900], [3, 0.12, 100, 1e-3, 5e-3, 1_100], (count, 6))
    speed, bore, length, roughness, viscosity, density = x.T
    friction = (
        1.8 * np.log10((roughness / bore / 3.7) ** 1.11 + 6.9 * viscosity / (density * speed * bore))
    ) ** -2
    return x, friction * length / bore * density * speed**2 / 2


def slits(rng, count):
    """Light behind two slits, by the place on the screen and the wavelength. The third input does nothing."""
    x = rng.uniform([-1, 0.8, 0], [1, 1.2, 1], (count, 3))
    angle = x[:, 0] / x[:, 1]
    return x, (np.cos(5 * angle) * np.sinc(0.6 * angle)) ** 2


def ringing(rng, count):
    x = rng.uniform(0, 3, (count, 1))
    return x, 1 - np.exp(-0.7 * x[:, 0]) * np.cos(4.5 * x[:, 0])


def enzyme(rng, count):
    """A rate, by the substrate, an inhibitor, the pH and the temperature."""
    x = np.column_stack([rng.lognormal(0, 0.7, (count, 2)), rng.normal([7, 30], [0.6, 5], (count, 2))])
    substrate, inhibitor, acidity, heat = x.T
    active = 1 / (1 + 10 ** (6.2 - acidity) + 10 ** (acidity - 7.9))
    return x, substrate / (1 + inhibitor + substrate) * active * 2 ** (heat / 15)


def alloy(rng, count):
    """Eighteen traces that come from three ores, and harden the metal less and less."""
    shares = np.cos(np.outer([1, 2, 3], np.arange(18))) ** 2
    x = rng.gamma(3, 1, (count, 3)) @ shares + rng.gamma(2, 0.5, (count, 18))
    return x, np.sqrt(x) @ (-0.75) ** np.arange(18)


def counted(rng):
    """Each row is a rate, counted for some time, and weighs as long."""
    x, mean = enzyme(rng, 110 + POPULATION)
    time = rng.uniform(1, 15, len(x))
    y, settings = rng.poisson(mean * time) / time, {"family": "ridge", "weights": time[:110]}
    return Case(x[:110], y[:110], settings, x[110:], mean[110:], (mean / time)[110:], time[110:], y[110:])


def lifetimes(rng):
    x, mean = enzyme(rng, 160 + POPULATION)
    y = mean * rng.exponential(size=len(mean))
    return Case(x[:160], y[:160], {"family": "knn"}, x[160:], mean[160:], mean[160:] ** 2, observed=y[160:])


def operators(rng):
    """Ten operators, each with a bias and a favourite range."""
    who = np.append(np.repeat(np.arange(10), 9), 10 + np.arange(POPULATION))
    start, bias = rng.uniform(0, 1.5, who[-1] + 1)[who], rng.normal(0, 0.1, who[-1] + 1)[who]
    x = (start + rng.uniform(0, 1.5, len(who)))[:, None]
    mean = erfc(1.5 - x[:, 0])
    y = mean + bias + rng.normal(0, 0.1, len(x))
    settings = {"family": "polynomial", "group": who[:90]}
    return Case(x[:90], y[:90], settings, x[90:], mean[90:], 0.02, observed=y[90:])


def fading(rng, count):
    """A battery's capacity, which recovers a little after each rest."""
    cycle = np.arange(count) + 0.5
    recovery = lfilter([1], [1, -0.8], rng.random(count) < 0.06)
    return cycle[:, None], 100 - 0.9 * np.sqrt(cycle) + 0.6 * recovery + rng.normal(0, 0.15, count)


def orders(rng, count):
    """Monthly orders, which grow and have a busy season."""
    month = np.arange(count) + 0.5
    season = np.exp(0.2 * np.cos(np.pi * month / 6 + rng.uniform(0, 7)))
    return month[:, None], rng.poisson((200 + 3 * month) * season).astype(float)


def river(rng, count):
    """Dissolved oxygen from the water's temperature, its flow and three inputs of no use."""
    x = lfilter([0.4], [1, -0.9], rng.normal(size=(count, 5)), axis=0)
    return x, 9 * np.exp(-0.1 * x[:, 0]) + 0.4 * np.tanh(x[:, 1]) + lfilter(
        [0.4], [1, -0.6], rng.normal(size=count)
    )


def extraction(rng):
    """A face-centred design in three factors, for a yield that levels off."""
    corners = np.array(list(itertools.product([-1.0, 1], repeat=3)))
    x = np.vstack([corners, np.eye(3), -np.eye(3), np.zeros((4, 3)), rng.uniform(-1, 1, (500, 3))])
    mean = 100 * (1 - np.exp(-np.exp(x @ [0.5, 0.35, 0.15])))
    return Case(x[:18], rng.normal(mean[:18], 2.5), {"family": "polynomial"}, x[18:], mean[18:], 6.25)


def problems():
    return {
        "pipe, gp": independent(pipe, 70, 0.3, family="gp", folds=5),
        "pipe, polynomial": independent(pipe, 150, 0.25, family="polynomial"),
        "enzyme, boosting": independent(enzyme, 140, 0.6, family="boosting", folds=5),
        "enzyme, additive, absolute": independent(enzyme, 100, 0.5, family="additive", loss="absolute"),
        "enzyme, ridge, weights": counted,
        "ringing, polynomial, 32 rows": independent(ringing, 32, 0.3, family="polynomial"),
        "alloy, pls": independent(alloy, 70, 0.7, family="pls"),
        "alloy, stepwise": independent(alloy, 120, 0.7, family="stepwise"),
        "lifetimes, knn": lifetimes,
        "alloy, ridge, Brier": classes(alloy, 140, 0, family="ridge"),
        "enzyme, lasso, rare class": classes(enzyme, 250, -3.5, family="lasso"),
        "pipe, tree, log loss": classes(pipe, 220, 0, family="tree", loss="log"),
        "slits, knn, 0/1 loss": classes(slits, 220, 0, family="knn", loss="error"),
        "ten operators, polynomial": operators,
        "battery, polynomial, forward": in_time(fading, 150, family="polynomial"),
        "orders, spline, forward": in_time(orders, 60, family="spline"),
        "river, ridge, forward": in_time(river, 300, family="ridge"),
        "dead time, polynomial": assay(
            lambda x: x * np.exp(-x / 400), np.linspace(0, 80, 6), 0.006, family="polynomial"
        ),
        "binding, sigmoid": assay(
            lambda x: (x + 7 - np.sqrt((x + 7) ** 2 - 16 * x)) / 8,
            np.geomspace(0.2, 100, 8),
            0.02,
            family="sigmoid",
        ),
        "extraction, polynomial": extraction,
    }


if __name__ == "__main__":
    scoring.report(problems(), int(sys.argv[1]) if len(sys.argv) > 1 else 60, seed=2)
