"""What the calibration is given, and how many independent rows that is worth."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.learning.sample import Sample
from srm_gui.learning.splits import Splits
from srm_gui.learning.walk import Clip, Walk, clipped_outputs

HUGE = 1e140  # its square can still be summed
LONGEST_SPELL = 50  # rows; further apart in time than this, they count as independent


@dataclass(frozen=True, eq=False)
class Evidence:
    walk: Walk
    sample: Sample
    splits: Splits
    folds: int  # of one repeat
    units: Indices | None  # rows with one number are a group, or copies of each other
    order: Indices | None  # the rows from past to future
    clip: Clip
    rounding: float  # risks closer than this are equal
    family: str
    scheme: str
    design: str  # "standards" and "surface" say that the analyst chose the inputs' values

    @cached_property
    def cv_risk(self) -> Floats:
        return np.asarray(self.walk.fold_risks.mean(axis=0))

    @cached_property
    def x(self) -> Floats:
        """The inputs. Gaps, which are left for a model that fills them itself, take their column's mean."""
        x, gaps = self.sample.x, np.isnan(self.sample.x)
        return np.where(gaps, np.nansum(x, axis=0) / np.maximum((~gaps).sum(axis=0), 1), x) if gaps.any() else x

    @cached_property
    def limits(self) -> Clip:
        """What new predictions are kept within: a measured target that is never negative gets none below zero."""
        sample = self.sample
        floored = self.clip is None and not sample.classes and not sample.unit_cube and sample.y.min() >= 0
        return (0, np.inf) if floored else self.clip

    @cached_property
    def weights(self) -> Floats:
        """Of the rows, with a mean of 1."""
        weights = self.sample.weights
        return np.ones(self.sample.rows) if weights is None else weights / weights.mean()

    @cached_property
    def fold_weights(self) -> Floats:
        """How much each fold says about the rows to come: in time, the later the more."""
        count = len(self.walk.fold_risks)
        return np.arange(1.0, count + 1) if self.scheme == "forward" else np.ones(count)

    @cached_property
    def sequence(self) -> Indices | None:
        """The rows in the order in which neighbours depend on each other, if they do."""
        if self.order is None and self.scheme == "blocked":
            return np.concatenate([self.splits.test(fold) for fold in range(len(self.splits))])
        return self.order

    @cached_property
    def tested(self) -> Indices:
        """The rows of the probe that some fold tests."""
        return np.flatnonzero(~np.isnan(self.walk.probe.held_out[:, 0, 0]))

    @property
    def has_clock(self) -> bool:
        """Whether an input runs with the rows' time."""
        x = self.x if self.order is None else self.x[self.order]
        return bool(((x[1:] >= x[:-1]).all(axis=0) & (x[-1] > x[len(x) // 2]) & (x[len(x) // 2] > x[0])).any())

    @property
    def counts_mistakes(self) -> bool:
        return self.walk.loss.name == "error"

    @property
    def trains_on_copies(self) -> bool:
        return self.splits.one_by_one and self.units is not None

    @property
    def squares_resolution(self) -> float:
        """The least squared error that can be told from none."""
        return 0.5 / self.sample.rows if self.sample.classes else self.rounding + 1e-300

    @property
    def resolution(self) -> float:
        """The least risk that can be told from none."""
        return self.squares_resolution**0.5 if self.walk.loss.name == "absolute" else self.squares_resolution

    @property
    def exact(self) -> Mask:
        """The positions whose regression leaves nothing but rounding, in training and in testing."""
        return np.asarray(np.maximum(self.walk.held_out_squares, self.walk.fitted_squares) < self.rounding)

    def targets(self, rows: Indices) -> Floats:
        """Rows × outputs: what the outputs aim at."""
        y = self.sample.y[rows]
        return np.eye(self.sample.classes)[y] if self.sample.classes else y[:, None]

    def outputs(self, x: Floats, positions: Indices) -> Floats:
        """Rows × positions × outputs of the models fitted to all rows. Where one gives no number, it is wild."""
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            outputs = clipped_outputs(self.walk.path, x, self.limits)[:, positions]
        return np.asarray(np.nan_to_num(outputs, nan=HUGE).clip(-HUGE, HUGE))

    @cached_property
    def shares(self) -> tuple[float, float]:
        """The share of the rows that a fold trains on, and that one repeat tests."""
        splits = self.splits
        folds = range(1 if splits.one_by_one else min(self.folds, len(splits)))
        unseen = sum(len(splits.pieces[piece]) for fold in folds for piece in splits.left_out(fold))
        tested = sum(len(splits.test(fold)) for fold in folds) / len(folds) / splits.rows
        disjoint = splits.tiling or splits.one_by_one
        return (
            1 - unseen / len(folds) / splits.rows,
            min(1.0, tested * self.folds) if disjoint else 1 - (1 - tested) ** self.folds,
        )

    def effective_rows(self, rows: Indices, scores: Floats) -> float:
        """The sample's size over the design effect that `scores`, which belong to `rows`, show."""
        total, effect = self.sample.rows, 1.0
        if self.units is not None:
            effect = _design_effect(self.units, rows, scores)
        if self.sequence is not None:
            spells = np.empty(total, np.intp)
            spells[self.sequence] = np.arange(total) // min(int(total**0.5), LONGEST_SPELL)
            effect = max(effect, _design_effect(spells, rows, scores))
        return max(total / effect, 2.0)


def _design_effect(units: Indices, rows: Indices, scores: Floats) -> float:
    """Kish's 1 + ρ(m − 1), for the correlation ρ of two rows of one unit, and a row's mean unit size m."""
    scores = scores - scores.mean(axis=0)
    scores = scores / (np.sqrt((scores**2).mean(axis=0)) + 1e-9)
    _, unit, counts = np.unique(units[rows], return_inverse=True, return_counts=True)
    sums = np.add.reduceat(scores[np.argsort(unit, kind="stable")], np.cumsum(counts) - counts)
    squares = (scores**2).mean(axis=1)
    # One imagined pair of copies keeps a probe that met few pairs on the safe side.
    alike = ((sums**2).mean(axis=1).sum() - squares.sum() + 2) / (squares @ (counts[unit] - 1) + 2)
    sizes = np.bincount(units).astype(float)
    return float(1 + np.clip(alike, 0, 1) * (sizes @ sizes / len(units) - 1))
