"""Missing inputs. That a value was missing is a column of its own, which the encoding adds."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Mask
from srm_gui.learning.preparation.step import Step
from srm_gui.learning.sample import Sample
from srm_gui.stored import stored


@stored("fill-gaps")
@dataclass(frozen=True, eq=False)
class FillGaps(Step):
    """A number becomes the training set's median, and a category the shares of its levels."""

    values: Floats | None = None

    learns = True

    def fit(self, sample: Sample) -> FillGaps:
        return FillGaps(_typical(sample.x, sample.indicator))

    def for_folds(self, sample: Sample) -> Step:
        return _FillColumns(np.isnan(sample.x).any(axis=0))

    def inputs(self, x: Floats) -> Floats:
        assert self.values is not None
        missing = np.isnan(x)
        return np.where(missing, self.values, x) if missing.any() else x


@dataclass(frozen=True, eq=False)
class _FillColumns(Step):
    """Learns only the values of the columns that have gaps."""

    gappy: Mask

    def fit(self, sample: Sample) -> FillGaps:
        values = np.full(len(self.gappy), np.nan)
        values[self.gappy] = _typical(sample.x[:, self.gappy], sample.indicator[self.gappy])
        return FillGaps(values)


def _typical(x: Floats, indicator: Mask) -> Floats:
    ordered = np.sort(x, axis=0)  # gaps go last
    present = np.maximum(len(x) - np.isnan(ordered).sum(axis=0), 1)
    middle = np.take_along_axis(ordered, np.array([(present - 1) // 2, present // 2]), axis=0).mean(axis=0)
    middle[indicator] = np.nansum(ordered[:, indicator], axis=0) / present[indicator]
    # A column without any value becomes a constant, and one that has a logarithm.
    return np.asarray(np.nan_to_num(middle, nan=1.0))
