"""What the held-out losses show by themselves. It bounds whatever any other method says."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import stdtrit

from srm_gui.arrays import Floats, Mask
from srm_gui.learning.calibration.evidence import Evidence

LEVEL = 0.001  # of the one-sided tests
NOTICEABLE, NEEDLESS = 0.05, 20  # a share of the least C_k, and a number of quanta σ²/n beyond it
FAR, INDEFENSIBLE, ABSURD = 3.0, 10.0, 1e3  # times the least C_k
LATEST_SPANS = 3
FEW_FOLDS, MANY_FOLDS, BATCHES = 5, 1_000, 10


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each position beside the one with the least C_k."""

    ratio: Floats  # of the two C_k
    typical_ratio: Floats  # the geometric mean over the folds, on which one wild fold has little hold
    behind: Floats | None  # the difference, in its standard errors
    ruled_out: Mask
    eligible: Mask  # to be recommended


def compare(evidence: Evidence) -> Comparison:
    """A position is ruled out if it fails, or is noticeably worse and a paired t test over the folds says so.

    One that is wild in some folds has a standard error as large as its risk, so it is also tested on logarithms.
    """
    least = evidence.cv_risk.min() + evidence.resolution
    best, (risks, count) = evidence.cv_risk.argmin(), _batches(evidence)
    with np.errstate(over="ignore"):
        ratio = np.minimum((evidence.cv_risk + evidence.resolution) / least, 1e100)
        risks = np.minimum(risks / least, 1e100)
    heights = np.log(risks + 0.1)
    typical = np.minimum(np.exp((heights - heights[:, [best]]).mean(axis=0)), ratio)
    defensible = (ratio <= INDEFENSIBLE) & ~_futile(evidence, int(best))
    if count < 2 or evidence.trains_on_copies:
        ruled_out = evidence.walk.failed | (ratio > ABSURD)
        return Comparison(ratio, typical, None, ruled_out, defensible & ~ruled_out)

    def statistic(values: Floats) -> Floats:
        differences = values - values[:, [best]]
        return np.asarray(differences.mean(axis=0) / (differences.std(axis=0, ddof=1) / count**0.5 + 1e-12))

    behind, limit = statistic(risks), stdtrit(count - 1, 1 - LEVEL)
    # Needless terms that happen to fit nothing test steadily worse, at no real cost.
    clear = (np.log(ratio) > NOTICEABLE + NEEDLESS / evidence.sample.rows) & (behind > limit)
    wild = ((ratio > FAR) & (statistic(heights) > limit)) | (ratio > ABSURD)
    if evidence.scheme == "forward":
        # An early fold on few rows, or one stray input, says little of the next span: the latest must all agree.
        latest = risks[-LATEST_SPANS:]
        wild &= (latest > INDEFENSIBLE * latest[:, [best]]).all(axis=0)
    ruled_out = evidence.walk.failed | clear | wild
    return Comparison(ratio, typical, behind, ruled_out, defensible & ~ruled_out)


def first_late_span(spans: int) -> int:
    """The spans of a series before this one were predicted from too few rows, perhaps from part of one season."""
    return spans * 2 // 5


def _futile(evidence: Evidence, best: int) -> Mask:
    """More complexity that tests worse than the baseline; or, where a trend is plain, a model that ignores it."""
    walk = evidence.walk
    futile = (np.arange(len(evidence.cv_risk)) > best) & (evidence.cv_risk > walk.baseline_risks.mean())
    if evidence.scheme != "forward" or not evidence.has_clock:  # other inputs that drift do well late by luck
        return np.asarray(futile)
    late = slice(first_late_span(len(walk.fold_risks)), None)
    risks, baseline = walk.fold_risks[late].mean(axis=0), walk.baseline_risks[late].mean()
    return np.asarray((risks > 0.999 * baseline) & (futile | (risks[best] < baseline / 2)))


def _batches(evidence: Evidence) -> tuple[Floats, int]:
    """The risks of the folds, or of batches of rows if those are few or very many; and their count."""
    walk, rows = evidence.walk, evidence.walk.probe.rows[evidence.tested]
    if evidence.folds > MANY_FOLDS and evidence.splits.one_by_one:
        starts = np.arange(MANY_FOLDS) * evidence.folds // MANY_FOLDS
        sizes = np.diff(starts, append=evidence.folds)
        return np.add.reduceat(walk.fold_risks, starts) / sizes[:, None], MANY_FOLDS
    if len(walk.fold_risks) >= FEW_FOLDS:
        return walk.fold_risks, evidence.folds
    if evidence.units is not None:
        batch = np.unique(evidence.units[rows], return_inverse=True)[1] % BATCHES
    else:
        places = rows if evidence.sequence is None else np.argsort(evidence.sequence)[rows]
        batch = np.argsort(np.argsort(places)) * min(BATCHES, len(rows)) // len(rows)
    with np.errstate(over="ignore"):
        losses = walk.loss(walk.probe.held_out[evidence.tested], evidence.sample.y[rows])
        losses = np.fmin(losses * evidence.weights[rows, None], 1e300 / len(walk.probe.rows))
    count = int(batch.max(initial=-1)) + 1
    if count < 2:
        return walk.fold_risks, 1
    return np.array([losses[batch == own].sum(axis=0) for own in range(count)]) * count / len(rows), count
