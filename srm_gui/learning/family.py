"""What every family of models provides."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.errors import InputError
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.wording import in_sentence

ALL = slice(None)


@dataclass(frozen=True)
class Formula:
    """One model in the user's units: terms to be summed, or leaves of which one applies."""

    kind: Literal["sum", "leaves"]
    terms: list[str]
    values: Floats  # terms × outputs
    note: str = ""
    rows: Indices | None = None  # the training rows in each leaf
    expressions: tuple[str, ...] = ()  # of each output, for a spreadsheet; {0}, {1}… stand for the columns


class ModelPath(ABC):
    """The models at all positions of a structure, fitted to one sample."""

    dimension: Floats  # h at each position

    @abstractmethod
    def outputs(self, x: Floats, positions: slice = ALL) -> Floats:
        """Rows × positions × outputs: one predicted value, or the probability of each class."""

    @property
    def width(self) -> int:
        """About how many floats `outputs` needs for each row, which sets the size of a block."""
        return len(self.dimension)

    def formula(self, index: int, names: Sequence[str]) -> Formula | None:
        return None


class FoldFitter:
    """A structure fitted to a sample and to its folds. Subclasses share work between these."""

    def __init__(self, family: Family, sample: Sample, sizes: Floats, splits: Splits) -> None:
        self.family, self.sample, self.sizes, self.splits = family, sample, sizes, splits
        self.notes: list[str] = []

    def full(self) -> ModelPath:
        """The fit to all rows. It is asked for first."""
        return self.family.fit(self.sample, self.sizes)

    def fold(self, index: int) -> ModelPath:
        return self.family.fit(self.sample.take(self.splits.train(index)), self.sizes)

    def left_out(self, rows: slice) -> Floats | None:
        """Leave-one-out predictions, rows × positions, by a closed form; NaN where a row needs a refit.

        For classes there is a third axis, of their probabilities.
        """
        return None

    def influence(self) -> tuple[Floats, Floats] | None:
        """The leverages and residuals of all rows, each rows × positions, where the fits are least squares."""
        return None


class Family(ABC):
    name: str  # in settings
    label: str
    help: str
    knob: str  # what a size is
    phrase: str  # a size in a sentence
    singular = ""  # and size 1, where that reads differently
    in_sentence = ""  # the family with a phrase, after “Use”: “a polynomial of {}”
    capacity: str  # what h is
    heuristic_capacity = False
    least_size = 0
    whole_sizes = True
    descending = False  # larger sizes are simpler
    logarithmic = False  # sizes are best spaced by ratios
    every_level = False  # one 0/1 column for each level of a category, not for all but the first
    takes_gaps = False  # it is given NaN where an input is missing, and nothing is filled for it
    through_origin = False  # it honours `Sample.intercept`
    readable = False  # its model is a formula that an analyst can write down
    staircase = False  # its model is constant by pieces

    @abstractmethod
    def default_sizes(self, sample: Sample, train_rows: int) -> Sequence[float] | Floats: ...

    @abstractmethod
    def fit(self, sample: Sample, sizes: Floats) -> ModelPath:
        """Fit every position. All that is learned is learned from `sample` alone."""

    def fold_fitter(self, sample: Sample, sizes: Floats, splits: Splits) -> FoldFitter:
        return FoldFitter(self, sample, sizes, splits)

    def largest_size(self, sample: Sample, train_rows: int) -> tuple[float, str]:
        """The largest size that the data allow, and why."""
        return np.inf, ""

    def objection(self, sample: Sample) -> str | None:
        """Why trying this family on these data unasked would be pointless."""
        return None

    def say(self, size: str) -> str:
        """A size in words."""
        if size == "0" and self.whole_sizes:
            return "no input at all"
        return self.singular if size == "1" and self.singular else self.phrase.format(size)

    def tick(self, size: float) -> str:
        """A size where it stands alone, as on an axis."""
        return size_text(size)

    def describe(self, size: str) -> str:
        """The model of one size, in words that can follow “Use”."""
        return (self.in_sentence or in_sentence(self.label) + " with {}").format(self.say(size))

    def structure(self, sizes: Sequence[float] | None, sample: Sample, train_rows: int) -> Floats:
        """Checked sizes, from simple to complex."""
        largest, reason = self.largest_size(sample, train_rows)
        if sizes is None:  # the same for every scheme, as far as its training sets allow
            sizes = [size for size in self.default_sizes(sample, sample.rows * 9 // 10) if size <= largest]
        found = np.unique(np.asarray(sizes, float))
        what = f"{self.label}: the {self.knob}"
        if self.whole_sizes and (broken := found[found != np.round(found)]).size:
            raise InputError(f"{what} must be a whole number, not {broken[0]:g}.")
        if found[0] < self.least_size:
            raise InputError(f"{what} must be at least {self.least_size}, not {found[0]:g}.")
        if found[-1] > largest:
            raise InputError(f"{what} can be at most {largest:,.0f}, not {found[-1]:,.0f}: {reason}.")
        return found[::-1] if self.descending else found


def size_text(size: float) -> str:
    if size == round(size) and size < 1e9:
        return f"{size:.0f}"
    if not 1e-7 <= size < 1e9:
        return f"{size:.3g}"
    return np.format_float_positional(size, precision=3, fractional=False, trim="-")


def evenly(low: int, high: int, most: int = 25) -> Floats:
    """Whole sizes from `low` to `high`, both included, in about `most` equal steps at the most."""
    high = max(low, high)
    return np.append(np.arange(low, high, -(-(high - low + 1) // most)), high)


def by_ratios(high: int, count: int = 16) -> Floats:
    """Whole sizes from 1 to `high`, in about equal ratios."""
    return np.unique(np.round(np.geomspace(1, max(high, 1), count)))
