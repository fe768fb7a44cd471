"""Forward selection: each position adds the column that lowers the squared error most."""

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.linear import triangular
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.ordered import OrderedFamily
from srm_gui.learning.sample import Sample
from srm_gui.work import check_cancelled


class Stepwise(OrderedFamily):
    name = "stepwise"
    label = "Forward stepwise"
    help = "A linear model that takes in the most useful input first, chosen anew in each fold."
    knob = "number of terms"
    phrase = "{} selected terms"
    singular = "1 selected term"
    in_sentence = "a linear model of {}"

    def directions(self, moments: Moments, sample: Sample, count: int) -> Floats:
        """By Cholesky's method, pivoting on the gain. Classes are ranked through their 0/1 columns."""
        cross, unexplained = moments.cross.copy(), np.isfinite(moments.scale).astype(float)
        factor = np.zeros((count, len(cross)))
        chosen: list[int] = []
        for step in range(count):
            check_cancelled()
            usable = unexplained > 1e-10
            if not usable.any():
                break
            gains = np.where(usable, (cross**2).sum(axis=1) / np.maximum(unexplained, 1e-10), -1)
            best = int(np.argmax(gains >= gains.max() * (1 - 1e-9)))  # a tie goes to the earlier column
            length = np.sqrt(unexplained[best])
            factor[step] = (moments.correlations(best) - factor[:step, best] @ factor[:step]) / length
            cross -= factor[step, :, None] * (cross[best] / length)
            unexplained -= factor[step] ** 2
            unexplained[best] = 0
            chosen.append(best)
        directions = np.zeros((len(cross), len(chosen)))
        if chosen:
            directions[chosen] = triangular.invert(np.triu(factor[: len(chosen), chosen]))
        return directions
