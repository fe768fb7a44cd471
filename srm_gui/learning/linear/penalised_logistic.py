"""Logistic fits under a falling penalty on the squares or on the sizes of their standardised slopes."""

from math import log
from typing import Any

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.linear import active_set
from srm_gui.learning.linear.log_loss import LogLoss, dense, weighted_gram
from srm_gui.learning.linear.logistic import FAINT, Trail
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.newton import Penalty
from srm_gui.learning.linear.training_sets import set_moments
from srm_gui.learning.sample import Sample
from srm_gui.work import blocks, check_cancelled


def _terms(moments: Moments) -> tuple[Any, Floats]:
    """[1 z]ᵀ less an offset for each term, which brings the zeros of many categories back."""
    if moments.sparse is not None:
        terms, offsets = moments.sparse
        return scipy.sparse.vstack([scipy.sparse.csr_array(np.ones((1, terms.shape[1]))), terms], "csr"), offsets
    root = moments.rows
    check_cancelled()
    terms = np.ones((root.shape[1] + 1, len(root)))
    terms[1:] = moments.unweighted(root).T
    return terms, np.zeros(root.shape[1])


def _onward(fits: list[Floats], penalties: Floats) -> Floats:
    """A start for the next penalty: the path so far, carried on against ln λ."""
    if len(fits) < 2:
        return fits[-1].copy()
    earlier, last, coming = penalties[len(fits) - 2 : len(fits) + 1].tolist()
    reach = log(coming / last) / log(last / earlier) if last != earlier else 0
    return np.asarray(fits[-1] + min(reach, 1.5) * (fits[-1] - fits[-2]))


class RidgeLogistic:
    def __init__(self, moments: Moments, sample: Sample, sizes: Floats) -> None:
        self.moments, self.strengths = moments, np.maximum(2 * sizes, FAINT / 100)
        if moments.wide:  # the solution lies among the principal components, of which a wide table has few
            self.directions: Floats | None = moments.spectrum()[1]
            terms = np.vstack([np.ones(sample.rows), moments.unweighted(np.dot(moments.rows, self.directions)).T])
            self.offsets = np.zeros(len(terms) - 1)
        else:
            self.directions, (terms, self.offsets) = None, _terms(moments)
        self.loss = LogLoss.of(terms, sample)
        self.trail = Trail(self.loss)
        for strength in self.strengths:
            start = _onward(self.trail.fits, self.strengths) if self.trail.fits else self.loss.start()
            self.trail.add(start, Penalty.on_slopes(np.full(terms.shape[0], strength)))

    def weights(self, fits: Floats | None = None) -> Floats:
        """Of [1 z]: terms × positions × (classes − 1)."""
        weights = (np.array(self.trail.fits) if fits is None else fits).transpose(2, 0, 1)
        slopes = weights[1:] if self.directions is None else np.tensordot(self.directions, weights[1:], 1)
        return np.vstack([weights[:1] - np.tensordot(self.offsets, weights[1:], 1), slopes])

    def of_sets(self, shares: Floats) -> list[Floats | None]:
        """A set's own scales change only its penalty. `None` where they cannot be told from those of all rows."""
        means, variances, sound = set_moments(self.loss.terms, shares)
        constant = variances == 0
        own = [Penalty.on_slopes(strength * (variances + constant)) for strength in self.strengths]
        found = self.trail.follow(shares, own)
        constant[:, 0] = False  # what is left of the other constant terms goes into this one
        found[..., 0] += np.vecdot(found, (means * constant)[:, None, None])
        found *= ~constant[:, None, None]
        return [self.weights(fits) if trusted else None for fits, trusted in zip(found, sound, strict=True)]


class LassoLogistic:
    """Proximal Newton steps on the weights that are in use or want to be.

    With three classes or more, each has its own penalised weights, so that none is special.
    """

    def __init__(self, moments: Moments, sample: Sample) -> None:
        terms, self.offsets = _terms(moments)
        self.loss, others = LogLoss.of(terms, sample), sample.classes - 1
        # Log-odds against the first class are `contrast` times the weights.
        self.contrast = np.eye(1) if others == 1 else np.column_stack([-np.ones(others), np.eye(others)])
        self.free, self.rank = self.contrast.shape[1], others * sample.rows

    def path(self, sizes: Floats) -> Floats:
        """Of [1 z]: terms × positions × each class's own, or the log-odds of two."""
        penalties, fits = np.maximum(sizes, 1e-7), list[Floats]()
        start = np.zeros((self.loss.terms.shape[0], self.free))
        start[:, -len(self.contrast) :] = self.loss.start().T
        for penalty in penalties:
            if fits:
                start = _onward(fits, penalties)
                start[1:] = np.where(start[1:] * fits[-1][1:] > 0, start[1:], 0)
            fits.append(self._minimise(start.ravel(), penalty).reshape(start.shape))
        weights = np.array(fits).transpose(1, 0, 2)
        weights[0] -= np.tensordot(self.offsets, weights[1:], 1)
        return weights

    def _objective(self, weights: Floats, penalty: float) -> tuple[float, Floats]:
        own = weights.reshape(-1, self.free)
        log_odds, terms = self.contrast.dot(own.T), self.loss.terms
        if terms.shape[0] > terms.shape[1] and isinstance(terms, np.ndarray):
            used = np.flatnonzero(own.any(axis=1))
            logits = log_odds.take(used, 1).dot(terms.take(used, 0))
        else:
            logits = self.loss.logits(log_odds)
        value, chances = self.loss(log_odds, logits)
        return float(value + penalty * np.abs(weights[self.free :]).sum()), chances

    def _minimise(self, weights: Floats, penalty: float) -> Floats:
        """The weights are flat, term by term, so the intercepts come first."""
        value, chances = self._objective(weights, penalty)
        for _ in range(100):
            check_cancelled()
            gradient = self.loss.gradient(chances).T.dot(self.contrast).ravel()
            working, complete = self._working(weights, gradient, penalty)
            current, pull = weights[working], -gradient[working]
            aim = self._aim(self._hessian(working, chances), current, pull, penalty)
            step, sizes = (
                np.zeros(len(weights)),
                np.abs(current[self.free :]).sum() - np.abs(aim[self.free :]).sum(),
            )
            step[working] = aim - current
            promise = pull.dot(aim - current) + penalty * sizes
            if promise < 1e-3 * value and complete:
                return weights + step
            for halving in range(30):
                trial = weights + step / 2**halving
                found, chances = self._objective(trial, penalty)
                if found <= value - promise / 2**halving / 1000:
                    break
            else:
                break
            weights, value = trial, found
        return weights

    def _working(self, weights: Floats, gradient: Floats, penalty: float) -> tuple[Indices, bool]:
        """The weights in use, and the keenest of the others; and whether all that want to enter are there."""
        keenness = np.where(weights, np.inf, np.abs(gradient))
        keenness[: self.free] = np.inf
        working, room = (keenness > 0.97 * penalty).nonzero()[0], 20 + int(1.5 * np.count_nonzero(weights))
        if len(working) <= room + self.free:
            return working, True
        ranked = working[np.argsort(-keenness[working], kind="stable")]
        return np.sort(ranked[: room + self.free]), bool(keenness[ranked[room + self.free]] <= penalty)

    def _hessian(self, working: Indices, chances: Floats) -> Floats:
        terms, shares = self.loss.terms, self.loss.shares
        if self.free == 1:
            return weighted_gram(terms[working], shares * chances[0] * (1 - chances[0]))
        term, own = np.divmod(working, self.free)
        every, hessian = np.vstack([1 - chances.sum(axis=0), chances]), np.zeros(2 * working.shape)
        for cut in blocks(len(shares), len(working)):
            check_cancelled()
            part = dense(terms[:, cut][term]) * np.sqrt(shares[cut])
            weighted = part * every[:, cut][own]
            hessian -= weighted.dot(weighted.T)
            for mine in ((own == label).nonzero()[0] for label in range(self.free)):
                hessian[mine[:, None], mine] += weighted[mine].dot(part[mine].T)
        return hessian

    def _aim(self, hessian: Floats, current: Floats, pull: Floats, penalty: float) -> Floats:
        """The minimum of the quadratic model."""
        hessian.ravel()[:: len(hessian) + 1] += 1e-8
        signs = np.sign(current)
        signs[: self.free] = 1
        used = signs.nonzero()[0]
        signs[: self.free] = 0
        guess = active_set.Guess(used, signs[used], current[used], pull)
        found = active_set.minimise(
            active_set.of_gram(hessian), pull + hessian.dot(current), penalty, guess, self.rank
        )
        aim = np.zeros(len(current))
        aim[found.terms] = found.weights
        return aim
