"""Models side by side on the same held-out rows: how far apart their risks are, and how surely."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.study.analysis.fit import Fit

BY_FOLD = ("forward", "blocked", "levels")  # schemes in which the rows of a fold depend on each other
LARGEST = 1e290  # loss; many of them can still be summed


@dataclass(frozen=True, eq=False)
class Paired:
    """Each family's recommended model. Risks are compared as logarithms, so a difference is a ratio."""

    fits: Sequence[Fit]
    indices: list[int]
    slots: Indices  # the held-out rows that all have kept, by their places in the first fit's
    outputs: Floats  # rows × families × outputs

    @classmethod
    def of(cls, fits: Sequence[Fit]) -> Paired:
        kept = [fit.held_out for fit in fits if fit.held_out]
        indices = [fit.calibration.recommended for fit in fits if fit.calibration]
        rows = reduce(lambda one, other: one[np.isin(one, other)], (own.rows for own in kept))
        outputs = [own.outputs[own.rows.searchsorted(rows), at] for own, at in zip(kept, indices, strict=True)]
        return cls(fits, indices, kept[0].rows.searchsorted(rows), np.stack(outputs, axis=1))

    @cached_property
    def fold_risks(self) -> Floats:
        """Folds × families."""
        columns = [fit.fold_risks[:, at] for fit, at in zip(self.fits, self.indices, strict=True)]
        return np.asarray(np.column_stack(columns) + resolution(self.fits[0]))

    @cached_property
    def targets(self) -> Floats:
        """Rows × outputs: what the outputs aim at."""
        observed, classes = self.fits[0].held_out_targets[self.slots], self.outputs.shape[2]
        return np.eye(classes)[observed] if classes > 1 else observed[:, None]

    @cached_property
    def dimension(self) -> Floats:
        return np.array([fit.models.path.dimension[at] for fit, at in zip(self.fits, self.indices, strict=True)])

    @cached_property
    def gaps(self) -> Floats:
        """ln(risk / the leader's risk). Forward in time, the late folds say more of what is to come."""
        heights = np.log(self.fold_risks.mean(axis=0))
        if self.fits[0].scheme == "forward":
            lateness = np.arange(len(self.fold_risks)) + 1
            heights = (heights + np.average(np.log(self.fold_risks), axis=0, weights=lateness)) / 2
        return np.asarray(heights - heights.min())

    @cached_property
    def _units(self) -> Floats:
        return relative_losses(self.fits[0], self.slots, self.outputs)[1]

    @property
    def count(self) -> int:
        """Of independent rows, groups or spans."""
        return len(self._units)

    @cached_property
    def covariance(self) -> Floats:
        """Of the gaps. Even two models that agree on every row here may differ a little on others."""
        differences = self._units - self._units[:, [self.gaps.argmin()]]
        covariance = differences.T @ differences / max(self.count - 1, 1) + 0.01 * np.eye(len(self.fits))
        return np.asarray(covariance / self.count)

    @property
    def errors(self) -> Floats:
        """The standard errors of the gaps."""
        return np.asarray(np.sqrt(self.covariance.diagonal()))


def resolution(fit: Fit) -> float:
    """The least risk that can be told from none."""
    return 0.1 / fit.rows if fit.models.target.levels else fit.rounding + 1e-300


def relative_losses(fit: Fit, slots: Indices | slice, outputs: Floats) -> tuple[Floats, Floats]:
    """Each model's held-out risk; and units × models, whose means err as the risks' logarithms do.

    A unit is a row, a group or a span: whatever is independent of the others.
    """
    assert fit.held_out is not None
    rows = fit.held_out.rows[slots]
    with np.errstate(over="ignore"):
        losses = np.minimum(fit.loss(outputs, fit.targets[rows]), LARGEST) + resolution(fit)
    weights = np.ones(len(rows)) if fit.weights is None else fit.weights[rows]
    risks = weights @ losses / weights.sum()
    shares = sum_by_unit(fit, slots, weights[:, None] / weights.sum() * (losses / risks - 1))
    return risks, shares * len(shares)


def sum_by_unit(fit: Fit, slots: Indices | slice, terms: Floats) -> Floats:
    """From held-out rows × columns to units × columns."""
    assert fit.held_out is not None
    if fit.scheme in BY_FOLD:
        units = fit.held_out.folds[slots]
    elif fit.units is not None:
        units = fit.units[fit.held_out.rows[slots]]
    else:
        return terms
    distinct, units = np.unique(units, return_inverse=True)
    return np.column_stack([np.bincount(units, own) for own in terms.T]) if len(distinct) > 1 else terms
