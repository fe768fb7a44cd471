"""Families whose structure is a falling penalty, on the inputs or on a basis of them."""

from collections.abc import Sequence
from typing import Self

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.linear.basis import Basis, Columns
from srm_gui.learning.linear.categories import mostly_zeros
from srm_gui.learning.linear.effort import check_linear
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.nested import extremes
from srm_gui.learning.linear.smooth import SmoothFamily
from srm_gui.learning.linear.standardised import MomentFamily
from srm_gui.learning.sample import Sample


class PenalisedFamily(MomentFamily):
    knob = "penalty λ"
    phrase = "penalty λ = {}"
    penalised = heuristic_capacity = descending = logarithmic = every_level = True
    whole_sizes = False
    couples_classes = False  # one Hessian spans all classes, where another family has one for each

    def __init__(self, expansion: SmoothFamily | None = None, size: int | None = None) -> None:
        self.expansion, self.size = expansion, size

    def on(self, expansion: SmoothFamily, size: int | None, sample: Sample, train_rows: int) -> Self:
        """This family on the largest model of another."""
        sizes = expansion.structure(None if size is None else [size], sample, train_rows)
        return type(self)(expansion, int(sizes[-1]))

    def structure(self, sizes: Sequence[float] | None, sample: Sample, train_rows: int) -> Floats:
        found = super().structure(sizes, sample, train_rows)
        if not mostly_zeros(sample) or self.expansion:
            terms, others = min(self.learn(sample).width, sample.rows), max(1, sample.classes - 1)
            together = others if self.couples_classes else 1
            check_linear(sample, terms * together, len(found) * others // together)
        return found

    def learn(self, sample: Sample) -> Basis:
        return self.expansion.learn(sample, self.size or 1) if self.expansion else super().learn(sample)

    def moments(self, basis: Basis, sample: Sample) -> Moments:
        if sample.classes and isinstance(basis, Columns) and mostly_zeros(sample):
            return Moments.of_categories(basis, sample)
        return super().moments(basis, sample)

    def anchors(self, sample: Sample) -> list[Indices]:
        # A penalty sees the terms themselves, so even a polynomial's scaling matters here.
        return [*self.expansion.anchors(sample), *extremes(sample)] if self.expansion else []

    def objection(self, sample: Sample) -> str | None:
        return "there is only one input" if sample.source[-1] == 0 and not self.expansion else None
