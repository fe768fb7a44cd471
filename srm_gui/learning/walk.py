"""Walk a structure: fit every position to all rows and to every fold, and measure the risks."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.errors import InputError, TooSlow
from srm_gui.learning.family import ALL, Family, ModelPath
from srm_gui.learning.held_out import MOST_VALUES, HeldOut, baseline_outputs
from srm_gui.learning.linear.basis import LinearPath
from srm_gui.learning.loss import LOSSES, Loss
from srm_gui.learning.preparation.step import PreparedFitter, PreparedPath, Step
from srm_gui.learning.sample import Sample, take
from srm_gui.learning.splits import Splits
from srm_gui.work import Progress, blocks, cancellable, parallel_map, silent

Clip = tuple[float, float] | None
PROBE_ROWS = 2_000
SETTLED_PACE = 10  # seconds, after which the folds so far show how long the rest will take
FAILED = 1e300  # the risk of a position whose fit gave no number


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
    """Every mean over rows is weighted by the sample's weights."""

    models: PreparedPath  # fitted to all rows
    sample: Sample  # with its inputs prepared, and its target as measured
    loss: Loss
    empirical_risk: Floats  # (6)
    log_loss: Floats  # mean −ln p of the observed class; zeros for regression
    fold_risks: Floats  # folds × positions, (11)
    baseline_risks: Floats  # for each fold
    fitted_squares: Floats  # the mean squared error of the outputs, summed over the classes if there are any
    held_out_squares: Floats  # and its mean over the folds
    held_out: HeldOut
    probe: Probe
    failed: Mask  # positions that could not be fitted to all rows, or to some fold
    notes: list[str]

    @property
    def path(self) -> ModelPath:
        """The models as functions of the inputs of `sample`."""
        return PreparedPath(tuple(step for step in self.models.steps if step.on_target), self.models.path)


class _Score(NamedTuple):
    risks: Floats  # the loss, the squared error of the outputs and the log loss, each by position
    slots: Indices  # of the rows that are kept
    outputs: Floats  # at those rows


def clipped_outputs(path: ModelPath, x: Floats, clip: Clip, positions: slice = ALL) -> Floats:
    outputs = path.outputs(x, positions)
    return outputs if clip is None else np.clip(outputs, *clip, out=outputs)


def walk(
    family: Family,
    sample: Sample,
    sizes: Floats,
    splits: Splits,
    clip: Clip = None,
    progress: Progress = silent,
    *,
    loss: Loss | None = None,
    steps: Sequence[Step] = (),
    pooled: bool = True,
) -> Walk:
    """The loss is the paper's unless given.

    With `pooled`, a row weighs the same whichever fold tests it, so C_k is one weighted mean over all rows.
    Without, each fold's risk is its own weighted mean, as in scikit-learn.
    """
    limits.CELLS.check(len(splits) * len(sizes), "The table of fold risks")
    loss = loss or LOSSES["error" if sample.classes else "squared"]
    with np.errstate(over="ignore"):
        return _Walker(PreparedFitter(steps, family, sample, sizes, splits), loss, clip, pooled, progress).run()


class _Walker:
    def __init__(self, fitter: PreparedFitter, loss: Loss, clip: Clip, pooled: bool, progress: Progress) -> None:
        self.fitter, self.loss, self.clip, self.pooled, self.progress = fitter, loss, clip, pooled, progress
        self.sample, self.splits = fitter.sample, fitter.splits
        self.state = "Fitting all rows", 0.0
        rows, shape = self.sample.rows, (len(fitter.sizes), self.sample.classes or 1)
        weights = self.sample.weights
        self.weights = np.ones(rows) if weights is None else weights / weights.mean()
        # Every family keeps the first rows of one order, so that their held-out losses can be paired.
        order = np.random.default_rng(self.sample.seed).permutation(rows) if rows > 200 else np.arange(rows)
        kept = order[: max(200, MOST_VALUES // (shape[0] * shape[1]))]
        self.kept, self.probed = np.sort(kept), np.sort(kept[:PROBE_ROWS])
        self.slot = _slots(self.kept, rows)
        self.held_out = np.full((len(kept), *shape), np.nan)
        self.tested_by = np.full(len(kept), -1)
        self.fold_risks = np.full((len(self.splits), shape[0]), np.nan)
        self.squares = np.zeros(shape[0])

    def run(self) -> Walk:
        sample, splits = self.sample, self.splits
        with cancellable(lambda: self.progress(*self.state)):
            self.progress(*self.state)
            started = time.perf_counter()
            models = self.fitter.full()
            whole = self.score(models, np.arange(sample.rows), _slots(self.probed, sample.rows))
            # Quick folds, and Newton's many steps on small arrays, only wait for each other.
            logistic = isinstance(models.path, LinearPath) and models.path.classifies
            stepping = logistic and sample.rows * models.width < 150_000
            slow = time.perf_counter() - started > 0.004 and not stepping
            self.refit(self.closed_form(models) if splits.one_by_one else np.arange(len(splits)), slow)
        failed = np.isnan(whole.risks[0]) | np.isnan(self.fold_risks).any(axis=0)
        if failed.all():
            raise InputError(
                "No fit gave a number. Try other sizes or another family, or look for extreme values."
            )
        risk, squares, log_loss = np.fmin(whole.risks, FAILED)
        fold_risks = np.where(failed, FAILED, np.fmin(self.fold_risks, FAILED))
        tested = self.tested_by >= 0
        if failed.any():  # so that what follows sees wild models, not gaps
            whole.outputs[:, failed] = self.held_out[np.ix_(tested, failed)] = FAILED**0.5
        baseline = baseline_outputs(sample, splits)
        influence = self.fitter.influence() if len(self.probed) == sample.rows else None
        folds = self.tested_by[tested]
        return Walk(
            models=models,
            sample=replace(self.fitter.prepared, y=sample.y),
            loss=self.loss,
            empirical_risk=risk,
            log_loss=log_loss,
            fold_risks=fold_risks,
            baseline_risks=self.baseline_risks(baseline),
            fitted_squares=squares,
            held_out_squares=np.where(failed, FAILED, np.fmin(self.squares, FAILED)),
            held_out=HeldOut(
                self.kept[tested], folds, self.held_out if tested.all() else self.held_out[tested], baseline[folds]
            ),
            probe=Probe(
                self.probed, whole.outputs, self.held_out[self.slot[self.probed]], *influence or (None, None)
            ),
            failed=failed,
            notes=self.fitter.inner.notes,
        )

    def total(self, rows: Indices) -> float:
        """What a weighted sum over these rows is divided by."""
        return len(rows) if self.pooled else float(self.weights[rows].sum())

    def squared_errors(self, outputs: Floats, y: Floats, losses: Floats) -> Floats:
        own = LOSSES["brier" if self.sample.classes else "squared"]
        squares = losses if own is self.loss else own(outputs, y)
        return 2 * squares if self.sample.classes == 2 else squares

    def score(self, path: ModelPath, rows: Indices, slot: Indices) -> _Score:
        """The mean risks over `rows`. The log loss is measured for the whole sample alone."""
        whole = len(rows) == self.sample.rows

        def one(block: slice) -> _Score:
            chosen = block if whole else rows[block]
            outputs, y = clipped_outputs(path, take(self.sample.x, chosen), self.clip), self.sample.y[chosen]
            weights, losses = self.weights[chosen], self.loss(outputs, y)
            totals, squares = np.zeros((3, outputs.shape[1])), self.squared_errors(outputs, y, losses)
            with np.errstate(invalid="ignore"):
                totals[:2] = np.dot(weights, losses)
                if squares is not losses:
                    totals[1] = np.dot(weights, squares)
            if self.sample.classes and whole:
                totals[2] = weights @ LOSSES["log"](outputs, y)
            slots = slot[chosen]
            kept = np.flatnonzero(slots >= 0)
            return _Score(totals, slots[kept], outputs if len(kept) == len(y) else outputs.take(kept, axis=0))

        parts = list(parallel_map(one, blocks(len(rows), path.width)))
        if len(parts) == 1:
            return parts[0]._replace(risks=parts[0].risks / self.total(rows))
        totals, slots, outputs = zip(*parts, strict=True)
        return _Score(np.sum(totals, axis=0) / self.total(rows), np.concatenate(slots), np.concatenate(outputs))

    def baseline_risks(self, outputs: Floats) -> Floats:
        y = self.sample.y
        if self.splits.one_by_one:
            rows = np.asarray(self.splits.pieces)[: len(outputs), 0]
            return np.asarray(self.weights[rows] * self.loss(outputs[:, None], y[rows])[:, 0])
        risks = np.empty(len(outputs))
        for fold, own in enumerate(outputs):
            rows = self.splits.test(fold)
            losses = self.loss(np.broadcast_to(own, (len(rows), 1, len(own))), y[rows])
            risks[fold] = self.weights[rows] @ losses[:, 0] / self.total(rows)
        return risks

    def closed_form(self, path: ModelPath) -> Indices:
        """Leave one out without folds, where the family can. Returns the rows that still need a refit."""
        cuts = blocks(self.sample.rows, path.width)
        for block, predicted in zip(cuts, parallel_map(self.fitter.left_out, cuts), strict=True):
            if predicted is None:
                break
            self.state = f"Leaving out row {block.stop:,}", 0.3 + 0.6 * block.stop / self.sample.rows
            outputs = predicted if self.clip is None else np.clip(predicted, *self.clip)
            y, weights = self.sample.y[block], self.weights[block]
            solved = np.asarray(~np.isnan(outputs).any(axis=(1, 2)))
            losses = self.loss(outputs, y)
            self.fold_risks[block] = np.where(solved[:, None], weights[:, None] * losses, np.nan)
            self.squares += weights[solved] @ self.squared_errors(outputs, y, losses)[solved] / len(self.splits)
            own = np.flatnonzero(solved & (self.slot[block] >= 0))
            self.keep(self.slot[block][own], outputs[own], own + block.start)
        return np.flatnonzero(np.isnan(self.fold_risks).any(axis=1))

    def keep(self, slots: Indices, outputs: Floats, folds: Indices | int) -> None:
        self.held_out[slots], self.tested_by[slots] = outputs, folds

    def refit(self, folds: Indices, slow: bool) -> None:
        limits.REFITS.check(len(folds), "This validation")

        def one(fold: int) -> _Score:
            with np.errstate(over="ignore"):
                return self.score(self.fitter.fold(fold), self.splits.test(fold), self.slot)

        self.state = f"Fold 1 of {len(folds):,}", 0.3
        started, scores = time.perf_counter(), parallel_map(one, folds.tolist(), worth_it=slow)
        for done, ((risk, squares, _), slots, outputs) in enumerate(scores):
            self.fold_risks[folds[done]] = risk
            self.squares += squares / len(self.splits)
            if (again := self.tested_by[slots] >= 0).any():
                slots, outputs = slots[~again], outputs[~again]
            self.keep(slots, outputs, folds[done])
            self.state = f"Fold {done + 1:,} of {len(folds):,}", 0.3 + 0.7 * (done + 1) / len(folds)
            self.progress(*self.state)
            _refuse_hours(time.perf_counter() - started, done + 1, len(folds))


def _refuse_hours(seconds: float, done: int, folds: int) -> None:
    hours = seconds / done * (folds - done) / 3600
    if seconds > SETTLED_PACE and hours > limits.MOST_HOURS:
        raise TooSlow(
            f"Fitting {folds:,} folds would take about {hours:,.0f} hours here, and the limit is "
            f"{limits.MOST_HOURS}. Use k-fold with fewer folds or repeats, or a sample of the rows."
        )


def _slots(kept: Indices, rows: int) -> Indices:
    """For each row, its place among those kept, or −1."""
    slot = np.full(rows, -1, np.int32)
    slot[kept] = np.arange(len(kept))
    return slot
