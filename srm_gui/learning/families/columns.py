"""The inputs themselves, one more at each position, in the order given."""

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.learning.family import evenly
from srm_gui.learning.linear.basis import Columns
from srm_gui.learning.linear.nested import NestedFamily
from srm_gui.learning.sample import Sample


class LeadingColumns(NestedFamily):
    name = "columns"
    label = "Columns in order"
    help = "A linear model of the first inputs, in the order in which they are listed."
    knob = "number of inputs"
    phrase = "the first {} inputs"
    singular = "the first input"
    in_sentence = "a linear model of {}"

    def terms(self, sample: Sample, size: float) -> int:
        return 1 + int(np.searchsorted(sample.source, size))

    def largest_size(self, sample: Sample, train_rows: int) -> tuple[float, str]:
        return sample.source[-1] + 1, "there are no more inputs"

    def default_sizes(self, sample: Sample, train_rows: int) -> Floats:
        columns = min(len(sample.source), max(1, train_rows * 2 // 3), 1000)
        return evenly(0, sample.source[columns - 1] + 1, 41)

    def objection(self, sample: Sample) -> str | None:
        return "there is only one input" if sample.source[-1] == 0 else None

    def learn(self, sample: Sample, size: float) -> Columns:
        return Columns.learn(sample, self.terms(sample, size) - 1)
