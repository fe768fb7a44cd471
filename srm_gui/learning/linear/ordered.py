"""Families that learn an order of directions from each training set, and use the leading ones."""

from abc import abstractmethod

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.family import evenly
from srm_gui.learning.linear.basis import Columns
from srm_gui.learning.linear.logistic import nested_logistic
from srm_gui.learning.linear.moments import MomentFamily, Moments
from srm_gui.learning.sample import Sample


class OrderedFamily(MomentFamily):
    heuristic_capacity = True
    capacity = "the number of coefficients, which ignores that their order was learned"

    @abstractmethod
    def directions(self, moments: Moments, count: int) -> Floats:
        """Terms × at most `count`, such that the projections of z are uncorrelated, with variance 1."""

    def largest_size(self, sample: Sample, train_rows: int) -> tuple[float, str]:
        return sample.x.shape[1], "there are no more columns"

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        return evenly(0, min(sample.x.shape[1], max(1, train_rows // 2), 200), 41)

    def objection(self, sample: Sample) -> str | None:
        return "there is only one input" if sample.source[-1] == 0 else None

    def regress(self, moments: Moments, sizes: Floats) -> tuple[Floats, Floats]:
        directions = self.directions(moments, int(sizes[-1]))
        within = np.arange(directions.shape[1])[:, None] < sizes
        return np.dot(directions, np.dot(directions.T, moments.cross) * within), within.sum(axis=0) + 1.0

    def classify(self, moments: Moments, sample: Sample, sizes: Floats) -> tuple[Floats, Floats]:
        assert moments.z is not None
        directions = self.directions(moments, int(sizes[-1]))
        projected = Sample.of(np.dot(moments.z, directions), sample.y, sample.classes)
        count = directions.shape[1]
        counts = np.minimum(sizes.astype(int), count) + 1
        weights = nested_logistic(Columns(np.zeros(count), np.ones(count)), counts, projected)
        return np.vstack([weights[:1], np.tensordot(directions, weights[1:], 1)]), counts * (sample.classes - 1.0)
