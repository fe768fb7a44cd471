"""What the families of smooth curves have in common."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.errors import InputError
from srm_gui.learning.linear.nested import NestedFamily
from srm_gui.learning.sample import Sample


class SmoothFamily(NestedFamily):
    """Numeric inputs are expanded in a basis; categories shift the curve. Size 0 is the mean alone."""

    @abstractmethod
    def smooth_terms(self, inputs: int, size: int) -> int: ...

    def terms(self, sample: Sample, size: int) -> int:
        return 1 + (int(sample.indicator.sum()) + self.smooth_terms(len(sample.numeric), size) if size else 0)

    def affordable(self, sample: Sample, train_rows: int, most: int, terms: int = 300) -> int:
        """The largest size up to `most` that leaves about three training rows for each coefficient."""
        budget = min(terms, max(train_rows / 3, min(train_rows / 2, 8), min(train_rows - 1, 3)))
        budget /= max(1, sample.classes - 1)
        if len(sample.numeric) == 1:  # past one term for each distinct value, the models are all the same
            values = sample.x[:, sample.numeric[0]]
            if len(np.unique(values[:1000])) <= most:
                most = min(most, len(np.unique(values)) - 1)
        return max([1] + [size for size in range(most + 1) if self.terms(sample, size) <= budget])

    def objection(self, sample: Sample) -> str | None:
        if not len(sample.numeric):
            return "it needs a numeric input"
        crowded = len(sample.numeric) > 2 and self.affordable(sample, sample.rows, 2) < 2
        return "there are too many inputs for its curves" if crowded else None

    def structure(self, sizes: Sequence[float] | None, sample: Sample, train_rows: int) -> Floats:
        if not len(sample.numeric):
            raise InputError(f"{self.label}: it needs a numeric input. Add one, or choose another family.")
        return super().structure(sizes, sample, train_rows)
