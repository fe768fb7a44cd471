"""From the risks that the positions would have in many possible futures, to chances and regrets."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration.evidence import Evidence

WORST = 14.0  # the largest ln(risk / best risk) that is told apart: a factor of a million
FOLDS_DOUBT = 0.7  # folds are few, so each says little


@dataclass(frozen=True, eq=False)
class Scenarios:
    risks: Floats  # scenarios × positions, above zero
    weights: Floats | None = None  # of the scenarios

    def regret(self) -> Floats:
        """For each position, the mean of ln(its risk / the least risk)."""
        heights = np.log(self.risks)
        regrets = np.minimum(heights - heights.min(axis=1, keepdims=True), WORST)
        return np.asarray(np.average(regrets, axis=0, weights=self.weights))

    def chances(self, doubt: float) -> Floats:
        """How often each position is best. No scenario is quite true, so each next place gets `doubt` as much."""
        shares = doubt ** (self.risks[:, :, None] > self.risks[:, None, :]).sum(axis=2)
        return np.asarray(np.average(shares / shares.sum(axis=1, keepdims=True), axis=0, weights=self.weights))


def of_folds(evidence: Evidence, positions: Indices) -> Scenarios:
    """The rows to be predicted, taken as one more fold. In time, they are most like the latest."""
    risks = evidence.walk.fold_risks[:, positions] + evidence.resolution
    return Scenarios(risks, evidence.fold_weights)


def weigh_folds(evidence: Evidence, positions: Indices) -> tuple[Floats, Floats]:
    folds = of_folds(evidence, positions)
    return folds.chances(FOLDS_DOUBT), folds.regret()
