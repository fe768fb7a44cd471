"""The development suite: problems that have steered the method, though nothing is fitted to them.

python -m training.benchmark [REPETITIONS]
"""

import sys

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit
from sklearn import datasets
from sklearn.svm import SVR

from srm_gui.learning.families.estimator import Estimator
from training import functions, scoring
from training.cases import Case

POPULATION = 4_000


def friedman(rng, count):
    x = rng.random((count, 8))
    return x, 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]


def impedance(rng, count):
    x = rng.uniform([0, 125, 0, 1], [100, 1760, 1, 11], (count, 4))
    return x, np.hypot(x[:, 0], x[:, 1] * x[:, 2] - 1 / (x[:, 1] * x[:, 3]))


def doppler(rng, count):
    x = rng.random(count)
    return x[:, None], np.sqrt(x * (1 - x)) * np.sin(2.1 * np.pi / (x + 0.25))


def dose(rng, count):
    x = rng.gamma(2, 1, count)
    return x[:, None], np.exp(-0.4 * x) - np.exp(-2 * x)


def ripple(rng, count):
    x = rng.uniform(-1, 1, (count, 2))
    return x, np.cos(5 * np.hypot(*x.T))


def spectra(rng, count):
    """Forty channels that mix six overlapping substances, of which one is sought."""
    amounts = rng.dirichlet(np.ones(6), count)
    lines = np.exp(-(((np.linspace(0, 1, 40) - np.linspace(0.2, 0.8, 6)[:, None]) / 0.2) ** 2))
    return amounts @ lines + rng.normal(0, 0.02, (count, 40)), amounts[:, 2]


def moons(rng, count):
    x = rng.normal(size=(count, 2))
    return x, expit(4 * (x[:, 1] - np.sin(2 * x[:, 0])))


def simulated(world, rows, sigma=None, **settings):
    """Laplace noise of deviation `sigma`, or without it two classes."""

    def draw(rng):
        x, mean = world(rng, rows + POPULATION)
        if sigma is None:
            chances = np.column_stack([1 - mean, mean])
            return Case(x[:rows], (rng.random(rows) < mean[:rows]).astype(int), settings, x[rows:], chances[rows:])
        y = mean + rng.laplace(0, sigma / 2**0.5, len(mean))
        return Case(x[:rows], y[:rows], settings, x[rows:], mean[rows:], sigma**2, observed=y[rows:])

    return draw


def subsampled(load, rows, columns=slice(None), **settings):
    """A real table that comes with scikit-learn. The rows that are not drawn give the true risk."""
    x, y = load(return_X_y=True)
    expected = np.eye(y.max() + 1)[y] if settings.get("task") == "classification" else y

    def draw(rng):
        drawn, rest = np.split(rng.permutation(len(y)), [rows])
        return Case(x[drawn][:, columns], y[drawn], settings, x[rest][:, columns], expected[rest])

    return draw


def counts(rng):
    x = rng.exponential(size=(200 + POPULATION, 12))
    mean = np.exp(1 + np.sqrt(x[:, :5]) @ [0.6, -0.5, 0.3, 0.2, -0.1])
    y = rng.poisson(mean).astype(float)
    return Case(x[:200], y[:200], {"family": "columns"}, x[200:], mean[200:], mean[200:], observed=y[200:])


def lags(rng):
    """A moving average, forecast from its own past."""
    series = lfilter([1, 0.8, 0.3], [1, -0.3], rng.normal(size=350))
    windows = np.lib.stride_tricks.sliding_window_view(series, 13)[:, ::-1]
    x, y = windows[:, 1:], windows[:, 0]
    return Case(x[:300], y[:300], {"family": "columns", "cv": "forward"}, x[300:330], y[300:330])


def clinics(rng):
    """Each clinic has its own level and its own slope, and new clinics are to be predicted."""
    clinic = np.append(np.repeat(np.arange(25), 12), 25 + np.arange(POPULATION))
    own = rng.normal(size=(clinic[-1] + 1, 7))[clinic]
    x = np.hstack([rng.normal(size=(len(clinic), 5)), own[:, :5]])[:, [0, 5, 1, 6, 2, 7, 3, 8, 4, 9]]
    mean = x[:, :4] @ [1, 0.6, 0.3, 0.2]
    y = mean + 0.6 * own[:, 5] + 0.4 * own[:, 6] * x[:, 0] + rng.normal(size=len(x))
    return Case(x[:300], y[:300], {"family": "columns", "group": clinic[:300]}, x[300:], mean[300:], 1.52)


def problems():
    classes = {"task": "classification"}
    diabetes, cancer = datasets.load_diabetes, datasets.load_breast_cancer
    machine = {"family": Estimator(SVR(), "C"), "sizes": np.logspace(-2, 2, 7), "folds": 5}
    return {
        "Doppler, cosine": simulated(doppler, 150, 0.15, family="cosine"),
        "Doppler, spline, repeated": simulated(doppler, 80, 0.2, family="spline", folds=5, repeats=3),
        "dose, polynomial, loo": simulated(dose, 60, 0.08, family="polynomial", cv="loo"),
        "ripple, rbf, monte-carlo": simulated(ripple, 200, 0.3, family="rbf", cv="monte-carlo"),
        "ripple, support vectors": simulated(ripple, 80, 0.4, **machine),
        "impedance, polynomial": simulated(impedance, 400, 100, family="polynomial"),
        "Friedman, stepwise": simulated(friedman, 100, 2, family="stepwise"),
        "Friedman, tree": simulated(friedman, 300, 2, family="tree"),
        "Friedman, spline, hold-out": simulated(friedman, 400, 2, family="spline", cv="hold-out"),
        "spectra, pcr": simulated(spectra, 70, 0.03, family="pcr"),
        "spectra, ridge": simulated(spectra, 50, 0.03, family="ridge"),
        "counts, columns": counts,
        "lags, columns, forward": lags,
        "clinics, columns, grouped": clinics,
        "moons, knn, classes": simulated(moons, 200, family="knn", **classes),
        "moons, polynomial, classes": simulated(moons, 200, family="polynomial", folds=5, **classes),
        "diabetes, columns": subsampled(diabetes, 100, family="columns"),
        "diabetes, lasso": subsampled(diabetes, 80, family="lasso"),
        "diabetes, knn": subsampled(diabetes, 120, family="knn"),
        "cancer, pcr, classes": subsampled(cancer, 120, family="pcr", sizes=range(1, 11), folds=5, **classes),
        "digits, tree, classes": subsampled(datasets.load_digits, 300, family="tree", folds=5, **classes),
    } | functions.problems()


if __name__ == "__main__":
    scoring.report(problems(), int(sys.argv[1]) if len(sys.argv) > 1 else 100, seed=0)
