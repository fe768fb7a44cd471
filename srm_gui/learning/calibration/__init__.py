"""The calibrated probability that each position has the lowest true risk."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.learning.walk import Clip, Walk
from srm_gui.theory import criteria, minimum


@dataclass(frozen=True, eq=False)
class Evidence:
    walk: Walk
    sample: Sample
    splits: Splits
    folds: int  # of one repeat
    units: Indices | None  # rows with one number are a group, or copies of each other
    order: Indices | None  # the rows from past to future
    clip: Clip
    rounding: float  # risks closer than this are equal


@dataclass(frozen=True, eq=False)
class Calibration:
    p_best: Floats
    excess: Floats  # each position's likely true risk above the best one's, as a share of the best
    recommended: int  # from 0


def calibrate(evidence: Evidence) -> Calibration:
    """Independent normals, one standard error of the folds wide."""
    folds = np.minimum(evidence.walk.fold_risks, 1e150)
    risk = folds.mean(axis=0) + evidence.rounding + 1e-300
    error = criteria.standard_error(folds, evidence.folds) if len(folds) > 1 else 0.1 * risk
    chances = minimum.probability_of_minimum(risk, error + 1e-6 * risk)
    return Calibration(chances, risk / risk.min() - 1, criteria.first_minimum(risk, evidence.rounding))
