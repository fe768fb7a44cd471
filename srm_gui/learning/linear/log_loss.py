"""The log loss of a linear model with its derivatives, for one training set or for many at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.linear.categories import pair_products
from srm_gui.learning.linear.design import row_weights
from srm_gui.learning.sample import Sample
from srm_gui.work import blocks, check_cancelled

Steering = Callable[[Floats], Floats]
"""From gradients to steps: the inverse of a Hessian, or of something like it."""


def dense(matrix: Any) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else np.asarray(matrix.toarray())


def weighted_gram(terms: Any, weights: Floats | None = None) -> Floats:
    """terms·diag(weights)·termsᵀ, in the precision of `terms`."""
    if not isinstance(terms, np.ndarray):
        scaled = terms.copy()
        scaled.data *= 1 if weights is None else weights[terms.indices]
        return dense(scaled @ terms.T)
    total: Any = 0.0
    for cut in blocks(terms.shape[1], len(terms), min(len(terms), 1000)):
        check_cancelled()
        part = terms[:, cut] if weights is None else terms[:, cut] * np.sqrt(weights[cut]).astype(terms.dtype)
        total = total + part.dot(part.T)
    return np.asarray(total, float)


@dataclass(frozen=True, eq=False)
class LogLoss:
    """The mean of −ln p(observed class). Weights are (classes − 1) × terms: log-odds against the first class.

    With `shares` of sets × rows, weights and all results have a leading axis of sets.
    """

    terms: Any  # terms × rows, dense or sparse; the first is the constant
    observed: Floats  # (classes − 1) × rows
    shares: Floats  # of the rows in the total weight
    means: Floats  # of observed·term, shaped as the weights
    rough: Any  # `terms` in single precision: a Hessian only steers, so that costs the solution no digit
    pairs: Any = None  # the `pair_products` of sparse terms

    @classmethod
    def of(cls, terms: Any, sample: Sample) -> LogLoss:
        observed = (sample.y == np.arange(1, sample.classes)[:, None]).astype(float)
        shares = row_weights(sample) / sample.rows
        large = isinstance(terms, np.ndarray) and len(terms) * len(observed) > 16
        rough = terms.astype(np.float32) if large else terms
        pairs = None if isinstance(terms, np.ndarray) else pair_products(terms)
        return cls(terms, observed, shares, _times((observed * shares), terms.T), rough, pairs)

    def gram(self, terms: Any, weights: Floats) -> Floats:
        """Of `self.terms` or of `self.rough`."""
        if self.pairs is None:
            return weighted_gram(terms, weights)
        return np.asarray(self.pairs @ weights).reshape(terms.shape[0], -1)

    def on_sets(self, shares: Floats) -> LogLoss:
        return replace(self, shares=shares, means=_times(self.observed * shares[:, None], self.terms.T))

    def of_sets(self, sets: Indices | int) -> LogLoss:
        return replace(self, shares=self.shares[sets], means=self.means[sets])

    def leading(self, count: int) -> LogLoss:
        if count == self.terms.shape[0]:
            return self
        return LogLoss(self.terms[:count], self.observed, self.shares, self.means[..., :count], self.rough[:count])

    @cached_property
    def coupling(self) -> Floats:
        """A penalty sees the classes' weights about their mean, so that no class is special."""
        others = len(self.observed)
        return np.eye(others) - (1 / (others + 1) if others > 1 else 0)

    def start(self) -> Floats:
        """The weights of the intercept alone."""
        shares, weights = self.means[..., 0], np.zeros(self.means.shape)
        first = 1 - shares.sum(axis=-1, keepdims=True)
        odds: Floats = shares.clip(1e-8) / first.clip(1e-8)
        weights[..., 0] = np.log(odds)
        return weights

    def logits(self, weights: Floats) -> Floats:
        return _times(weights, self.terms)

    def __call__(self, weights: Floats, logits: Floats) -> tuple[Floats, Floats]:
        """The loss, and the probabilities of all classes but the first, which take the place of `logits`."""
        value = -(weights * self.means).sum(axis=(-2, -1))
        first: float | Floats = 1.0
        if logits.max() > 600:  # only to keep exp finite
            top = np.maximum(logits.max(axis=-2), 0)
            logits -= top[..., None, :]
            value, first = value + np.vecdot(top, self.shares), np.exp(-top)
        odds = np.exp(np.maximum(logits, -60, out=logits), out=logits)  # subnormal numbers would be slow
        total = first + (odds[..., 0, :] if len(self.observed) == 1 else odds.sum(axis=-2))
        odds /= total[..., None, :]
        return value + np.vecdot(np.log(total, out=total), self.shares), odds

    def gradient(self, chances: Floats) -> Floats:
        return np.asarray(_times(chances * self.shares[..., None, :], self.terms.T) - self.means)

    def inverse_hessian(self, chances: Floats, penalty: Floats) -> Steering:
        """For one set, with a `penalty` of terms × terms."""
        try:
            upper = np.linalg.cholesky(self._hessian(self.rough, chances, penalty)).T
        except np.linalg.LinAlgError:
            upper = np.linalg.cholesky(self._hessian(self.terms, chances, penalty)).T
        return lambda gradient: _solve(upper, gradient.reshape(-1, len(upper))).reshape(gradient.shape)

    def _hessian(self, terms: Any, chances: Floats, penalty: Floats) -> Floats:
        if len(chances) == 1:
            return np.asarray(self.gram(terms, self.shares * chances[0] * (1 - chances[0])) + penalty)
        # The two parts all but cancel where a class is certain, so these need double precision.
        width, size = len(penalty), len(penalty) * len(chances)
        hessian = (self.coupling[:, None, :, None] * penalty[:, None]).reshape(size, size)
        for cut in blocks(len(self.shares), size):
            check_cancelled()
            part = dense(self.terms[:, cut]) * np.sqrt(self.shares[cut])
            weighted = (chances[:, None, cut] * part).reshape(size, -1)
            hessian -= weighted.dot(weighted.T)
            own = weighted.dot(part.T)
            for start in range(0, size, width):
                hessian[start : start + width, start : start + width] += own[start : start + width]
        return hessian

    def inverse_blocks(self, chances: Floats, penalty: Floats) -> Steering:
        """Like `inverse_hessian`, as if each class stood alone: far cheaper for many classes."""
        every = np.vstack([np.maximum(1 - chances.sum(axis=0), 0), chances])
        terms = self.rough if penalty[-1, -1] > 1e-3 else self.terms  # the penalty must outweigh the rounding
        grams = (self.gram(terms, self.shares * own * (1 - own)) for own in every)
        inverses = np.array([np.linalg.inv(gram + penalty) for gram in grams])

        def steer(gradient: Floats) -> Floats:
            steps = np.matmul(gradient.transpose(1, 0, 2), inverses[1:]) + gradient.sum(axis=1) @ inverses[0]
            return np.asarray(steps.transpose(1, 0, 2))

        return steer


class StackedLoss(LogLoss):
    """For sets that each have terms of their own, sets × terms × rows. It has no Hessian."""

    @classmethod
    def of_each(cls, losses: Sequence[LogLoss]) -> StackedLoss:
        """The shorter sets are filled up with rows of no weight."""
        terms = np.zeros((len(losses), len(losses[0].terms), max(len(own.shares) for own in losses)))
        shares = np.zeros((len(losses), terms.shape[2]))
        for at, own in enumerate(losses):
            terms[at, :, : len(own.shares)], shares[at, : len(own.shares)] = own.terms, own.shares
        means = np.array([own.means for own in losses])
        return cls(terms, losses[0].observed, shares, means, terms.astype(losses[0].rough.dtype))

    def of_sets(self, sets: Indices | int) -> LogLoss:
        return replace(super().of_sets(sets), terms=self.terms[sets], rough=self.rough[sets])

    def logits(self, weights: Floats) -> Floats:
        return np.asarray(weights @ self.terms)

    def gradient(self, chances: Floats) -> Floats:
        return np.asarray(chances * self.shares[:, None] @ self.terms.mT - self.means)


def _times(values: Floats, matrix: Any) -> Floats:
    """Along the last axis, as one product."""
    flat = values.reshape(-1, values.shape[-1])
    return np.ascontiguousarray(flat @ matrix).reshape(*values.shape[:-1], -1)


def _solve(upper: Floats, rows: Floats) -> Floats:
    return np.asarray(scipy.linalg.lapack.dpotrs(upper, rows.T)[0].T)
