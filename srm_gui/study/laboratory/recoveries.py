"""How well a calibration's own standards read back off it."""

from typing import NamedTuple

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.study.laboratory.inverse import Inversion
from srm_gui.study.laboratory.regression import Regression

TOLERANCE = 0.2  # the usual limit for an immunoassay, and for the lowest standard of a chromatographic method


class Recoveries(NamedTuple):
    """For each level of the standards."""

    nominal: Floats
    replicates: Indices
    signal: Floats  # the mean
    found: Floats  # the mean of the amounts read back off the curve; NaN if it misses one of the signals
    recovery: Floats  # found over nominal
    variation: Floats  # the coefficient of variation of those amounts

    @property
    def working_range(self) -> Floats:
        """The longest run of levels that read back within the tolerance."""
        good = np.abs(self.recovery - 1) <= TOLERANCE
        run = np.cumsum(~good)[good]
        return np.asarray(self.nominal[good][run == np.bincount(run, minlength=1).argmax()])


def recoveries(regression: Regression) -> Recoveries:
    x = regression.x[:, 0]
    amounts = Inversion(regression).nearest(regression.y, x)
    nominal, level, counts = np.unique(x, return_inverse=True, return_counts=True)
    found = np.bincount(level, amounts) / counts
    with np.errstate(divide="ignore", invalid="ignore"):
        deviations = np.sqrt(np.bincount(level, (amounts - found[level]) ** 2) / (counts - 1))
        recovery, variation = (
            np.where(nominal > 0, ratio, np.nan) for ratio in (found / nominal, deviations / np.abs(found))
        )
    return Recoveries(nominal, counts, np.bincount(level, regression.signals) / counts, found, recovery, variation)
