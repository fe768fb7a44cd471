"""The logistic lasso, by proximal Newton steps on the weights that are in use or want to be."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.learning.linear.active_set import minimise_each
from srm_gui.learning.linear.lasso_paths import keenest
from srm_gui.learning.linear.log_loss import LogLoss, StackedLoss, dense, weighted_gram
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.penalised_logistic import onward, terms_of
from srm_gui.learning.linear.quadratic import damp
from srm_gui.learning.linear.training_sets import set_moments
from srm_gui.learning.sample import Sample
from srm_gui.work import blocks, check_cancelled


class LassoLogistic:
    """Fits are of [1 z]: terms × positions × the log-odds of two classes.

    With three classes or more, each has its own penalised weights, so that none is special.
    """

    def __init__(self, moments: Moments, sample: Sample) -> None:
        terms, self.offsets = terms_of(moments)
        self.loss = LogLoss.of(terms, sample)

    def path(self, sizes: Floats) -> Floats:
        means = np.append(0, -self.offsets)[None]
        return self._paths(self.loss.shares[None], means, np.ones(means.shape), sizes)[0]

    def of_sets(self, shares: Floats, sizes: Floats) -> list[Floats | None]:
        """`None` where a set's scales cannot be told from those of all rows."""
        means, variances, sound = set_moments(self.loss.terms, shares)
        means[:, 0], variances[:, 0] = 0, 1
        inverse = np.where(variances > 0, variances, np.inf) ** -0.5
        sound &= np.abs(means * inverse).max(axis=1) < 10  # or single precision would blur its Hessian
        inverse[~sound, 1:] = 0
        found = self._paths(shares, means, inverse, sizes)
        return [fits if trusted else None for fits, trusted in zip(found, sound, strict=True)]

    def _paths(self, shares: Floats, means: Floats, inverse: Floats, sizes: Floats) -> list[Floats]:
        found = _Sets(self.loss.on_sets(shares), means, inverse).paths(sizes)
        found[:, :, 0] -= self.offsets @ found[:, :, 1:]
        return list(found.transpose(1, 2, 0, 3))


def paths_of_each(solvers: Sequence[LassoLogistic], sizes: Floats) -> list[Floats]:
    """Of small dense samples with as many terms each."""
    loss = StackedLoss.of_each([own.loss for own in solvers])
    ones = np.ones(loss.terms.shape[:2])
    return list(_Sets(loss, 0 * ones, ones).paths(sizes).transpose(1, 2, 0, 3))


class _Sets:
    """Training sets in step. Weights are of each set's own scales, and flat, term by term: intercepts first."""

    def __init__(self, loss: LogLoss, means: Floats, inverse: Floats) -> None:
        others = len(loss.observed)
        # Log-odds against the first class are `contrast` times the weights.
        self.contrast = np.eye(1) if others == 1 else np.column_stack([-np.ones(others), np.eye(others)])
        self.free, self.rank = self.contrast.shape[1], others * loss.shares.shape[1]
        self.loss, self.inverse = loss, inverse.repeat(self.free, axis=1)
        self.means = (means * inverse)[..., None]

    def only(self, kept: Mask) -> _Sets:
        if kept.all():
            return self
        fewer = copy(self)
        fewer.loss, fewer.inverse, fewer.means = self.loss.of_sets(kept), self.inverse[kept], self.means[kept]
        return fewer

    def paths(self, sizes: Floats) -> Floats:
        """Positions × sets × terms × free weights."""
        penalties, fits = np.maximum(sizes, 1e-7), list[Floats]()
        start: Floats = np.zeros((len(self.means), self.free, self.means.shape[1]))
        start[:, -len(self.contrast) :] = self.loss.start()
        start = start.mT.reshape(len(start), -1)
        for penalty in penalties.tolist():
            if fits:
                start = onward(fits, penalties)
                start[:, self.free :] *= (start * fits[-1] > 0)[:, self.free :]
            fits.append(self.minimise(start, penalty))
        return np.asarray(np.array(fits) * self.inverse).reshape(len(sizes), len(start), -1, self.free)

    def objective(self, weights: Floats, penalty: float) -> tuple[Floats, Floats]:
        own, terms = (weights * self.inverse).reshape(len(weights), -1, self.free).mT, self.loss.terms
        log_odds = own if self.free == 1 else self.contrast @ own
        if isinstance(terms, np.ndarray) and terms.ndim == 2 and len(terms) > terms.shape[1]:
            used = np.flatnonzero(own.any(axis=(0, 1)))
            logits = np.tensordot(log_odds.take(used, 2), terms.take(used, 0), 1)
        else:
            logits = self.loss.logits(log_odds)
        value, chances = self.loss(log_odds, logits)
        return value + penalty * np.abs(weights[:, self.free :]).sum(axis=1), chances

    def minimise(self, weights: Floats, penalty: float) -> Floats:
        sets, found, live = self, np.empty(weights.shape), np.arange(len(weights))
        value, chances = sets.objective(weights, penalty)
        for _ in range(100):
            check_cancelled()
            step, promise, complete = sets.step(weights, chances, penalty)
            found[live] = trial = weights + step
            # A last step leaves the pulls wrong by about its gain, which must be slight beside the penalty too.
            going = ~((promise < np.minimum(1e-3 * value, 0.04 * self.free * penalty)) & complete)
            if not going.any():
                break
            sets = sets.only(going)
            live, weights, value, step, promise = (own[going] for own in (live, weights, value, step, promise))
            for _ in range(30):
                reached, chances = sets.objective(trial := weights + step, penalty)
                if not (lost := ~(reached <= value - promise / 1000)).any():
                    break
                step[lost], promise[lost] = step[lost] / 2, promise[lost] / 2
            found[live] = np.where(lost[:, None], weights, trial)
            if lost.all():
                break
            sets = sets.only(~lost)
            live, weights, value, chances = (own[~lost] for own in (live, trial, reached, chances))
        return found

    def step(self, weights: Floats, chances: Floats, penalty: float) -> tuple[Floats, Floats, Mask]:
        """To the minimum of the quadratic model; its gain; and whether all that want to enter were let."""
        gradient = self.loss.gradient(chances)
        gradient = gradient if self.free == 1 else gradient.mT @ self.contrast
        gradient = gradient.reshape(weights.shape) * self.inverse
        # What counts is the pull that is left once the intercepts have moved.
        keenness = np.abs(gradient - (self.means * gradient[:, None, : self.free]).reshape(weights.shape))
        used = weights != 0
        used[:, : self.free] = True
        keenness[used] = np.inf
        most = 20 + 3 * int(used.sum(axis=1).max()) // 2
        own = np.arange(len(weights))[:, None], keenest(keenness, 0.92 * penalty, most)
        current, pull, inverse = weights[own], -gradient[own], self.inverse[own]
        hessians = np.array([self.hessian(at, working, chances[at]) for at, working in enumerate(own[1])])
        hessians *= inverse[:, None] * inverse[..., None]
        damp(hessians, 1e-8 + 1e-6 * hessians.diagonal(0, 1, 2))  # above the rounding of single precision
        cross, ahead = pull + np.matvec(hessians, current), np.where(current, np.sign(current) * 2 * penalty, pull)
        aim = minimise_each(hessians, cross, penalty, current, ahead, self.rank, self.free)
        step = np.zeros(weights.shape)
        step[own] = move = aim - current
        promise = np.vecdot(pull, move) + penalty * (np.abs(current) - np.abs(aim))[:, self.free :].sum(axis=1)
        return step, promise, (keenness > penalty).sum(axis=1) <= aim.shape[1]

    def hessian(self, at: int, working: Indices, chances: Floats) -> Floats:
        shares, rough = self.loss.shares[at], self.loss.rough[at] if self.loss.rough.ndim == 3 else self.loss.rough
        if self.free == 1:
            curvature = shares * chances[0] * (1 - chances[0])
            if self.loss.pairs is None:
                return weighted_gram(rough[working], curvature)
            return self.loss.gram(self.loss.terms, curvature).take(working, 0).take(working, 1)
        term, own = np.divmod(working, self.free)
        every, hessian = np.vstack([1 - chances.sum(axis=0), chances]).clip(1e-12, 1), np.zeros(2 * working.shape)
        across, within = every * np.sqrt(shares), np.sqrt(every * (1 - every) * shares)
        for cut in blocks(len(shares), len(working)):
            check_cancelled()
            part = dense(rough[:, cut][term])
            weighted = part * across[:, cut].astype(part.dtype)[own]
            block = -weighted.dot(weighted.T)
            # Within a class the weight is p(1 − p), which as a difference of two sums would lose its digits.
            part *= within[:, cut].astype(part.dtype)[own]
            for mine in ((own == label).nonzero()[0] for label in range(self.free)):
                block[mine[:, None], mine] = (rows := part[mine]).dot(rows.T)
            hessian += block
        return hessian
