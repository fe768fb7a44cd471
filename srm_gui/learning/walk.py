"""Walk a structure: fit every position to all rows and to every fold, and measure the risks."""

import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices
from srm_gui.errors import InputError
from srm_gui.learning.family import ALL, Family, FoldFitter, ModelPath
from srm_gui.learning.linear.basis import LinearPath
from srm_gui.learning.linear.nested import NestedFitter
from srm_gui.learning.sample import Sample, losses, take
from srm_gui.learning.splits import Splits
from srm_gui.work import Progress, blocks, cancellable, parallel_map, silent

Clip = tuple[float, float] | None

PROBE_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Probe:
    """Outputs at a random few of the rows, or at all of a small sample: rows × positions × outputs."""

    rows: Indices
    fitted: Floats  # of the models fitted to all rows
    held_out: Floats  # of the first fold that tests the row; NaN if none does
    leverage: Floats | None  # rows × positions, of nested least squares on a small sample
    residuals: Floats | None  # of those fits before any clipping


@dataclass(frozen=True, eq=False)
class Walk:
    path: ModelPath
    empirical_risk: Floats  # (6)
    log_loss: Floats  # mean −ln p of the observed class; zeros for regression
    fold_risks: Floats  # folds × positions, (11)
    fitted_squares: Floats  # the mean squared error of the outputs, which for classes is Brier's score
    held_out_squares: Floats  # and its mean over the folds
    probe: Probe
    notes: list[str]


class _Score(NamedTuple):
    risks: Floats  # the loss, the squared error of the outputs and the log loss, each by position
    slots: Indices  # of the rows that are probed
    outputs: Floats  # at those rows


def clipped_outputs(path: ModelPath, x: Floats, clip: Clip, positions: slice = ALL) -> Floats:
    outputs = path.outputs(x, positions)
    return outputs if clip is None else np.clip(outputs, *clip, out=outputs)


def walk(
    family: Family, sample: Sample, sizes: Floats, splits: Splits, clip: Clip = None, progress: Progress = silent
) -> Walk:
    limits.CELLS.check(len(splits) * len(sizes), "The table of fold risks")
    with np.errstate(over="ignore"):
        return _Walker(family.fold_fitter(sample, sizes, splits), clip, progress).run()


class _Walker:
    def __init__(self, fits: FoldFitter, clip: Clip, progress: Progress) -> None:
        self.fits, self.clip, self.progress = fits, clip, progress
        self.sample, self.splits = fits.sample, fits.splits
        self.state = "Fitting all rows", 0.0
        rows, shape = self.sample.rows, (len(fits.sizes), self.sample.classes or 1)
        count = min(rows, PROBE_ROWS, max(200, 2_000_000 // (shape[0] * shape[1])))
        self.probed = np.sort(np.random.default_rng(self.sample.seed).choice(rows, count, replace=False))
        self.slot = np.full(rows, -1, np.int32)
        self.slot[self.probed] = np.arange(count)
        self.fitted = np.empty((count, *shape))
        self.held_out = np.full((count, *shape), np.nan)
        self.fold_risks = np.full((len(self.splits), shape[0]), np.nan)
        self.squares = np.zeros(shape[0])

    def run(self) -> Walk:
        with cancellable(lambda: self.progress(*self.state)):
            self.progress(*self.state)
            started = time.perf_counter()
            path = self.fits.full()
            (risk, squares, log_loss), slots, outputs = self.score(path, np.arange(self.sample.rows), whole=True)
            self.fitted[slots] = outputs
            # Quick folds, and Newton's many steps on small arrays, only wait for each other.
            stepping = isinstance(path, LinearPath) and path.classifies and self.sample.rows * path.width < 150_000
            slow = time.perf_counter() - started > 0.004 and not stepping
            self.refit(self.closed_form(path) if self.splits.one_by_one else np.arange(len(self.splits)), slow)
        if np.isnan(risk).any() or np.isnan(self.fold_risks).any():
            raise InputError("Some fits gave no number. Use smaller sizes, or look for extreme values.")
        probe = Probe(self.probed, self.fitted, self.held_out, *self.influence())
        fold_risks = np.minimum(self.fold_risks, 1e300)
        held_out_squares = self.squares if self.sample.classes else fold_risks.mean(axis=0)
        return Walk(path, risk, log_loss, fold_risks, squares, held_out_squares, probe, self.fits.notes)

    def score(self, path: ModelPath, rows: Indices, *, whole: bool = False) -> _Score:
        """The mean risks over `rows`. The log loss is measured for the `whole` sample alone."""

        def one(block: slice) -> _Score:
            chosen = block if len(rows) == self.sample.rows else rows[block]
            outputs, y = clipped_outputs(path, take(self.sample.x, chosen), self.clip), self.sample.y[chosen]
            totals = np.zeros((3, outputs.shape[1]))
            totals[:2] = np.ones(len(y)) @ losses(outputs, y)
            if self.sample.classes:
                observed = outputs[np.arange(len(y)), :, y]
                totals[1] = np.einsum("ikc,ikc->k", outputs, outputs) - 2 * observed.sum(axis=0) + len(y)
                if whole:
                    totals[2] = -np.log(np.maximum(observed, 1e-15)).sum(axis=0)
            slots = self.slot[chosen]
            return _Score(totals, slots[slots >= 0], outputs[slots >= 0])

        totals, slots, outputs = zip(*parallel_map(one, blocks(len(rows), path.width)), strict=True)
        return _Score(np.sum(totals, axis=0) / len(rows), np.concatenate(slots), np.concatenate(outputs))

    def influence(self) -> tuple[Floats, Floats] | tuple[None, None]:
        """Leverages and residuals. They show where a model goes wild between the rows of a small sample."""
        if not isinstance(self.fits, NestedFitter) or len(self.probed) < self.sample.rows:
            return None, None
        solver = self.fits.solver
        q = solver.design.block(slice(0, self.sample.rows), solver.whitening)[:, :-1]
        within = (np.arange(q.shape[1])[:, None] < solver.ranks).astype(float)
        fitted = solver.design.level + np.dot(q, within * solver.coordinates[:, None])
        return np.dot(q * q, within), self.sample.y[:, None] - fitted

    def closed_form(self, path: ModelPath) -> Indices:
        """Leave one out without folds, where the family can. Returns the rows that still need a refit."""
        cuts = blocks(self.sample.rows, path.width)
        for block, predicted in zip(cuts, parallel_map(self.fits.left_out, cuts), strict=True):
            if predicted is None:
                break
            self.state = f"Leaving out row {block.stop:,}", 0.3 + 0.6 * block.stop / self.sample.rows
            outputs = (predicted if self.clip is None else np.clip(predicted, *self.clip))[:, :, None]
            self.fold_risks[block] = losses(outputs, self.sample.y[block])
            slots = self.slot[block]
            self.held_out[slots[slots >= 0]] = outputs[slots >= 0]
        return np.flatnonzero(np.isnan(self.fold_risks).any(axis=1))

    def refit(self, folds: Indices, slow: bool) -> None:
        limits.REFITS.check(len(folds), "This validation")

        def one(fold: int) -> _Score:
            with np.errstate(over="ignore"):
                return self.score(self.fits.fold(fold), self.splits.test(fold))

        self.state = f"Fold 1 of {len(folds):,}", 0.3
        for done, ((risk, squares, _), slots, outputs) in enumerate(
            parallel_map(one, folds.tolist(), worth_it=slow)
        ):
            self.fold_risks[folds[done]] = risk
            self.squares += squares / len(self.splits)
            new = np.isnan(self.held_out[slots]).any(axis=(1, 2))
            self.held_out[slots[new]] = outputs[new]
            self.state = f"Fold {done + 1:,} of {len(folds):,}", 0.3 + 0.7 * (done + 1) / len(folds)
            self.progress(*self.state)
