"""Which positions are weighed: one of each set of identical models, and not too many."""

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration.evidence import Evidence

MOST = 48


def originals(evidence: Evidence) -> Indices:
    """For each position, the first of the run of positions that have the same model."""
    walk = evidence.walk

    def level(risks: Floats) -> Floats:
        return np.asarray(np.abs(np.diff(risks)) <= 1e-11 * risks[1:] + evidence.rounding)

    # Models that pass through every row agree on those rows alone: their sizes and folds differ.
    same = level(np.minimum(walk.fitted_squares, 1e300))
    same &= level(walk.held_out_squares) | (np.diff(walk.path.dimension) == 0)
    tolerance = 1e-9 if evidence.sample.classes else evidence.rounding**0.5
    suspects, fitted = np.flatnonzero(same), walk.probe.fitted
    same[suspects] = (np.abs(fitted[:, suspects + 1] - fitted[:, suspects]) <= tolerance).all(axis=(0, 2))
    same &= ~(walk.failed[1:] | walk.failed[:-1])
    return np.asarray(np.maximum.accumulate(np.append(0, np.where(same, 0, np.arange(1, len(same) + 1)))))


def plausibility(evidence: Evidence) -> Floats:
    """Near 1 for a position as good as the best one seems, and falling slowly with its distance in σ²/n."""
    risks = evidence.walk.held_out_squares + evidence.squares_resolution
    rows = evidence.sample.rows if evidence.units is None else evidence.units.max() + 1
    return np.asarray(1 / (1 + rows * (np.log(risks) - np.log(risks.min())) / 10))


def representatives(candidates: Indices, weights: Floats) -> Indices:
    """At most `MOST` of the candidates, closest together where their `weights` are high."""
    if len(candidates) <= MOST:
        return candidates
    own = weights[candidates]
    mass = np.cumsum(own / own.sum() + 0.25 / len(own))
    marks = np.searchsorted(mass, (np.arange(MOST - 3) + 0.5) * mass[-1] / (MOST - 3))
    return np.asarray(candidates[np.unique([0, *marks, own.argmax(), len(own) - 1])])


def nearest(chosen: Indices, positions: Indices) -> Indices:
    """For each of `positions`, which of the `chosen` ones stands for it."""
    return np.searchsorted((chosen[1:] + chosen[:-1]) / 2, positions)


def spread(
    evidence: Evidence, original: Indices, chosen: Indices, *, chances: Floats, regret: Floats
) -> tuple[Floats, Floats]:
    """Chances and regrets at every position, from those at the `chosen` ones."""
    # The positions that a chosen one stands for share its probability, and identical ones share equally.
    cell, weights = nearest(chosen, original), plausibility(evidence)[original]
    shares = weights / np.bincount(cell, weights)[cell]
    # Between the chosen ones regret runs evenly, but for a position that tests worse than that suggests.
    height = np.log(evidence.cv_risk + evidence.resolution)
    spike = np.maximum(height[original] - np.interp(original, chosen, height[chosen]), 0)
    return chances[cell] * shares, np.interp(original, chosen, regret) + spike
