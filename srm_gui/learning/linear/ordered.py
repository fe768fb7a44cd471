"""Families that learn an order of directions from each training set, and use the leading ones."""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.family import evenly
from srm_gui.learning.linear.basis import Columns
from srm_gui.learning.linear.logistic import NestedLogistic
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.standardised import MomentFamily, Solution
from srm_gui.learning.sample import Sample


class OrderedFamily(MomentFamily):
    heuristic_capacity = True
    capacity = "the number of coefficients, which ignores that their order was learned"
    has_scores = False  # its directions are components, which an analyst would plot

    @abstractmethod
    def directions(self, moments: Moments, sample: Sample, count: int) -> Floats:
        """Terms × at most `count`, such that the projections of z are uncorrelated, with variance 1."""

    def largest_size(self, sample: Sample, train_rows: int) -> tuple[float, str]:
        return sample.x.shape[1], "there are no more columns"

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        most = max(200 // max(1, 2 * (sample.classes - 1)), 20)
        return evenly(0, min(sample.x.shape[1], max(1, train_rows // 2), most), 41)

    def objection(self, sample: Sample) -> str | None:
        return "there is only one input" if sample.source[-1] == 0 else None

    def regress(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        directions = self.directions(moments, sample, int(sizes[-1]))
        within = np.arange(directions.shape[1])[:, None] < sizes
        slopes = np.dot(directions, np.dot(directions.T, moments.cross) * within)
        solution = Solution.of_slopes(moments, slopes, within.sum(axis=0) + 1.0)
        return solution._replace(directions=directions) if self.has_scores else solution

    def classify(self, moments: Moments, sample: Sample, sizes: Floats) -> Solution:
        directions = self.directions(moments, sample, int(sizes[-1]))
        projected = Sample.of(moments.unweighted(np.dot(moments.rows, directions)), sample.y, sample.classes)
        count = directions.shape[1]
        counts = np.minimum(sizes.astype(int), count) + 1
        scores = Columns(np.zeros(count), np.ones(count))
        weights = NestedLogistic(scores, counts, replace(projected, weights=sample.weights)).weights()
        weights = np.vstack([weights[:1], np.tensordot(directions, weights[1:], 1)])
        return Solution(weights, counts * (sample.classes - 1.0), directions if self.has_scores else None)
