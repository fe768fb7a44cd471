"""What the families of smooth curves have in common."""

from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.learning.linear.nested import NestedFamily
from srm_gui.learning.sample import Sample


def term_budget(sample: Sample, train_rows: int) -> float:
    """The terms that leave about three training rows for each coefficient."""
    budget = min(300, max(train_rows / 3, min(train_rows / 2, 8), min(train_rows - 1, 3)))
    if not sample.classes:
        return budget
    # A class says less than a number, and with many terms the classes come apart completely.
    return min(budget, max(36, train_rows / 20), 150) / (sample.classes - 1)


class SmoothFamily(NestedFamily):
    """Numeric inputs are expanded in a basis; categories shift the curve. Size 0 is the mean alone."""

    def terms(self, sample: Sample, size: float) -> int:
        """Unless overridden, each step brings a term for each numeric input."""
        return 1 + (int(sample.indicator.sum()) + len(sample.numeric) * int(size) if size else 0)

    def most_useful(self, sample: Sample, most: int) -> int:
        """Past one term for each distinct value of the inputs, the models are all the same."""
        for rows in (1000, sample.rows):
            distinct = (len(np.unique(sample.x[:rows, column])) for column in sample.numeric)
            if any(count > most for count in distinct):
                return most
        found = [len(np.unique(sample.x[:, column])) - 1 for column in sample.numeric]
        if len(found) == 1 and found[0] > 2:
            return found[0] - 1  # a training set may lack one of the values
        return min(most, sum(found), max(found, default=0) + 1)

    def affordable(self, sample: Sample, train_rows: int, most: int) -> int:
        """The largest size up to `most` within the budget of terms."""
        budget = term_budget(sample, train_rows)
        most = self.most_useful(sample, most) if len(sample.numeric) == 1 else most
        return max([1] + [size for size in range(most + 1) if self.terms(sample, size) <= budget])

    def beyond(self, sample: Sample, sizes: Floats, count: int) -> Floats:
        more = super().beyond(sample, sizes, count)
        return more[more <= self.most_useful(sample, int(more[-1]))] if len(sample.numeric) == 1 else more

    def objection(self, sample: Sample) -> str | None:
        if not len(sample.numeric):
            return "it needs a numeric input"
        crowded = len(sample.numeric) > 2 and max(self.default_sizes(sample, sample.rows)) <= 1
        return "there are too many inputs for its curves" if crowded else None

    def structure(self, sizes: Sequence[float] | None, sample: Sample, train_rows: int) -> Floats:
        if not len(sample.numeric):
            raise InputError(f"{self.label}: it needs a numeric input. Add one, or choose another family.")
        return super().structure(sizes, sample, train_rows)
