"""Where the minimum of independent normal variables falls: (24), (27) and (59)."""

from functools import cache

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices

REACH = 8.0  # deviations; the mass beyond is below 1e-15


def probability_of_minimum(means: Floats, deviations: Floats) -> Floats:
    """For each k, the integral (24) of p_k(r)·Π P(r_l > r) over l ≠ k. They sum to 1 by themselves."""
    chances = np.zeros(len(means))
    # Above the lowest upper reach no minimum can fall. With that point as zero, each density
    # that matters lies within its own reach of zero, so none is lost to rounding.
    lowest = np.argmin(means + REACH * deviations)
    means = means - means[lowest] - REACH * deviations[lowest]
    rivals = np.flatnonzero(means < REACH * deviations)
    means, deviations = means[rivals], deviations[rivals]
    nodes, weights = _grid(means, deviations, (means - REACH * deviations).min(), 0.0)
    z, log_tails = _standardise(nodes, means, deviations)
    log_others = log_tails.sum(axis=0) - log_tails
    chances[rivals] = np.exp(log_others - z**2 / 2) @ weights / (deviations * np.sqrt(2 * np.pi))
    return chances


def local_probabilities(means: Floats, deviations: Floats, centre: int) -> Floats:
    """(59) for each Δ: the probability that `centre` (from 0) is the least of its neighbourhood."""
    means = means - means[centre]
    reach = REACH * deviations[centre]
    nodes, weights = _grid(means, deviations, -reach, reach)
    z, log_tails = _standardise(nodes, means, deviations)
    log_tails[centre] = 0
    distance = np.abs(np.arange(len(means)) - centre)
    order = np.argsort(distance)
    within = np.cumsum(log_tails[order], axis=0)[np.cumsum(np.bincount(distance)) - 1]
    density = np.exp(-(z[centre] ** 2) / 2) / (deviations[centre] * np.sqrt(2 * np.pi))
    return np.append(1.0, np.minimum(np.exp(within[1:]) @ (density * weights), 1))


def neighbourhood_probabilities(chances: Floats, centre: int) -> Floats:
    """(27) for each Δ: the probabilities summed over U(centre, Δ), until it holds every position."""
    distance = np.abs(np.arange(len(chances)) - centre)
    return np.minimum(np.cumsum(np.bincount(distance, chances)), 1)


def smallest_set(chances: Floats, level: float) -> Indices:
    """The fewest positions (from 0) whose probabilities add up to `level`."""
    order = np.argsort(-chances, kind="stable")
    return np.sort(order[: np.searchsorted(np.cumsum(chances[order]), level - 1e-12) + 1])


def _standardise(nodes: Floats, means: Floats, deviations: Floats) -> tuple[Floats, Floats]:
    z = np.clip((nodes - means[:, None]) / deviations[:, None], -40, 40)
    return z, scipy.special.log_ndtr(-z)


@cache
def _gauss_legendre() -> tuple[Floats, Floats]:
    return np.polynomial.legendre.leggauss(14)


def _grid(means: Floats, deviations: Floats, low: float, high: float) -> tuple[Floats, Floats]:
    """Gauss–Legendre panels on [low, high], none wider than the deviation of a density that reaches it.

    Each density asks for cuts at the multiples of a power of two, so densities of like width share them.
    """
    steps = 2.0 ** np.floor(np.log2(deviations))[:, None]
    cuts = (np.round(means[:, None] / steps) + np.arange(-2 * REACH, 2 * REACH + 1)) * steps
    cuts = np.unique(np.append(np.clip(cuts, low, high), [low, high]))
    unit_nodes, unit_weights = _gauss_legendre()
    halves = np.diff(cuts)[:, None] / 2
    return (cuts[:-1, None] + halves * (1 + unit_nodes)).ravel(), (halves * unit_weights).ravel()
