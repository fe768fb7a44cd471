"""The calibrated probability that each position has the lowest true risk. See docs/calibration.md."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration import network, positions
from srm_gui.learning.calibration.evidence import Evidence
from srm_gui.learning.calibration.features import describe
from srm_gui.learning.calibration.wording import METHODS, REASONS
from srm_gui.stored import stored

__all__ = ["METHODS", "REASONS", "Calibration", "Evidence", "calibrate"]

WORST = 14.0  # the largest ln(risk / best risk) that is told apart: a factor of a million
LEANING = 0.3  # of the choice towards the likelier position, where two would cost about the same


@stored("calibration")
@dataclass(frozen=True, eq=False)
class Calibration:
    p_best: Floats
    excess: Floats  # each position's likely true risk above the best one's, as a share of the best
    recommended: int  # an index, as are those below
    method: str = "network"  # a key of METHODS
    reason: str = ""  # a key of REASONS, unless cross-validation makes the same choice
    ruled_out: tuple[int, ...] = ()  # by the held-out losses
    as_good: tuple[int, ...] = ()  # the recommended position, and those that will do about as well
    behind: Floats | None = None  # each C_k above the least, in standard errors of that difference


def calibrate(evidence: Evidence) -> Calibration:
    if (exact := evidence.exact).any():  # without noise, the simplest exact model is the best
        best = int(exact.argmax())
        return Calibration(1.0 * (np.arange(len(exact)) == best), ~exact * np.expm1(WORST), best)
    original, weights = positions.originals(evidence), positions.plausibility(evidence)
    chosen = positions.representatives(np.unique(original), weights)
    chances, regret = _weigh(evidence, chosen)
    recommended = int(chosen[np.argmin(regret / np.maximum(chances, 1e-12) ** LEANING)])
    # The positions that a chosen one stands for share its probability, and identical ones share equally.
    cell, weights = positions.nearest(chosen, original), weights[original]
    p_best = chances[cell] * weights / np.bincount(cell, weights)[cell]
    # Between the chosen ones regret runs evenly, but for a position that tests worse than that suggests.
    height = np.log(evidence.cv_risk + evidence.resolution)
    spike = np.maximum(height[original] - np.interp(original, chosen, height[chosen]), 0)
    regret = np.minimum(np.interp(original, chosen, regret) + spike, WORST)
    return Calibration(p_best, np.expm1(regret), recommended)


def _weigh(evidence: Evidence, chosen: Indices) -> tuple[Floats, Floats]:
    """For each chosen position, its chance of being the best, and the mean of ln(its risk / the best's)."""
    if len(chosen) == 1:
        return np.ones(1), np.zeros(1)
    found = describe(evidence, chosen)
    given = found.features[None], network.contexts(found.focus[None]), found.gap[None]
    chances, regrets, _ = zip(*(network.forward(layers, *given) for layers in network.networks()), strict=True)
    return np.mean(chances, axis=(0, 1)), np.exp(np.log(regrets).mean(axis=(0, 1)))
