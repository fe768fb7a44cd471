"""The pessimistic normal densities of Scenarios I and II. n is `folds`, I is `rows`."""

import math
from statistics import NormalDist

import numpy as np

from srm_gui.arrays import Floats


def quantile(level: float) -> float:
    """a_{1 − level/2} of N(0, 1)."""
    return -NormalDist().inv_cdf(level / 2)


def true_risk_deviation(
    loss_bound: Floats, log_capacity: Floats, rows: int, folds: float, eta: float, averaged: float
) -> Floats:
    """The standard deviation in (25), from (26).

    The paper tests on I/n rows and averages n folds. Hold-out validation parts the two:
    `folds` is then 1/share, and `averaged` is 1.
    """
    ratio = np.sqrt(folds / (folds - 1))
    sigma_1 = np.sqrt(folds * -np.log(eta / 2) / (2 * rows))
    sigma_2 = ratio * np.sqrt(-np.log(eta / 6) / (2 * rows))
    sigma_2 += (ratio + 1) * np.sqrt((log_capacity - np.log(eta / 6)) / (2 * rows))
    return np.asarray(loss_bound / quantile(eta) * np.hypot(sigma_1, sigma_2) / np.sqrt(averaged))


def interval_half_width(deviation: Floats, level: float) -> Floats:
    """(53): the true risk is this near C_k with probability 1 − level."""
    return quantile(level) * deviation


def alpha(eta: float, folds: int) -> float:
    """α of (65), as η + 1 − (1 − 2η)^n, since the binomial sum cancels. Scenario II needs α < 1."""
    return eta - math.expm1(folds * math.log1p(-2 * eta)) if eta < 0.5 else eta + 1


def largest_eta(folds: int) -> float:
    """The η at which α reaches 1, by bisection."""
    low, high = 0.0, 0.5
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if alpha(middle, folds) < 1 else (low, middle)
    return low


def epsilon(loss_bound: Floats, log_capacity: Floats, rows: int, folds: float, eta: float) -> Floats:
    """ε of (66). Theorem 3 says that |V_k − C_k| ≤ ε with probability 1 − α."""
    ratio = np.sqrt(folds / (folds - 1))
    capacity_term = (2 * ratio + 1) * np.sqrt((log_capacity - np.log(eta)) / (2 * rows))
    return np.asarray(loss_bound * (capacity_term + (np.sqrt(folds) + ratio) * np.sqrt(-np.log(eta) / (2 * rows))))


def cv_risk_deviation(half_width: Floats, level: float) -> Floats:
    """The standard deviation in (68), from ε and α."""
    return half_width / quantile(level)
