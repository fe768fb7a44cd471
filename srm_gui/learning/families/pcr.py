"""Regression on the leading principal components of the standardised inputs."""

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.ordered import OrderedFamily
from srm_gui.learning.sample import Sample


class PrincipalComponents(OrderedFamily):
    name = "pcr"
    label = "Principal components"
    help = "A linear model of the directions in which the inputs vary most."
    knob = "number of components"
    phrase = "{} components"
    singular = "1 component"
    in_sentence = "principal component regression with {}"
    has_scores = True

    def directions(self, moments: Moments, sample: Sample, count: int) -> Floats:
        variances, directions = moments.spectrum()
        return np.asarray(directions[:, :count] / np.sqrt(variances[:count]))
