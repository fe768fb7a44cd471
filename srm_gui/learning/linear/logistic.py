"""Logistic fits, for two or more classes, each started from its neighbour in the structure."""

from dataclasses import replace

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Floats, Indices
from srm_gui.learning.linear import triangular
from srm_gui.learning.linear.basis import Basis
from srm_gui.learning.linear.design import row_weights
from srm_gui.learning.linear.least_squares import NestedLeastSquares
from srm_gui.learning.sample import Sample
from srm_gui.work import blocks, check_cancelled

FAINT = 1e-6  # a penalty on the variance of the log-odds: too faint to see, but it keeps separable fits finite


class LogLoss:
    """The mean of −ln p(observed class). `terms` is terms × rows, weights are (classes − 1) × terms."""

    def __init__(self, sample: Sample) -> None:
        self.observed = (sample.y == np.arange(1, sample.classes)[:, None]).astype(float)
        self.row_weights = row_weights(sample)
        # The penalty sees the classes' weights about their mean, so no class is special.
        others = sample.classes - 1
        self.coupling = np.eye(others) - (1 / sample.classes if others > 1 else 0)

    def start(self, width: int) -> Floats:
        """The weights of the intercept alone."""
        counts = self.observed @ self.row_weights
        weights = np.zeros((len(counts), width))
        weights[:, 0] = np.log((counts + 0.5) / (self.observed.shape[1] - counts.sum() + 0.5))
        return weights

    def __call__(self, terms: Floats, weights: Floats) -> tuple[float, Floats]:
        """The loss, and the probabilities of all classes but the first."""
        logits = np.dot(weights, terms)
        top = np.maximum(logits.max(axis=0), 0) if logits.max() > 600 else 0.0  # only to keep exp finite
        odds = np.exp(np.maximum(logits - top, -200))
        total = np.exp(-top) + (odds if len(odds) == 1 else odds.sum(axis=0))
        loss = np.vdot(np.log(total) + top, self.row_weights) - np.vdot(logits * self.row_weights, self.observed)
        return float(loss / terms.shape[1]), odds / total

    def gradient(self, terms: Floats, chances: Floats) -> Floats:
        return np.asarray(np.dot((chances - self.observed) * self.row_weights, terms.T) / terms.shape[1])

    def hessian(self, terms: Floats, chances: Floats) -> Floats:
        width, size = len(terms), len(terms) * len(chances)
        hessian = np.zeros((size, size))
        for cut in blocks(terms.shape[1], 4 * size):
            part, p = terms[:, cut] * np.sqrt(self.row_weights[cut]).astype(terms.dtype), chances[:, cut]
            if len(p) > 1:
                weighted = (p[:, None] * part).reshape(size, -1)
                hessian -= np.dot(weighted, weighted.T)
            for at, own in enumerate(p if len(p) > 1 else p * (1 - p)):
                weighted, span = part * np.sqrt(own).astype(part.dtype), slice(at * width, (at + 1) * width)
                hessian[span, span] += np.dot(weighted, weighted.T)
        return np.asarray(hessian / terms.shape[1])

    def _inverse_root(self, terms: Floats, chances: Floats, ridge: Floats) -> Floats:
        hessian, diagonal = self.hessian(terms, chances), np.arange(len(terms))
        by_class = hessian.reshape(2 * (len(chances), len(terms)))
        by_class[:, diagonal, :, diagonal] += ridge[:, None, None] * self.coupling
        return triangular.invert(np.linalg.cholesky(hessian).T)

    def minimise(self, terms: Floats, weights: Floats, penalty: float) -> Floats:
        """Newton's method on loss + penalty·‖slopes‖²/2. A Hessian is kept while it serves."""
        ridge = np.full(len(terms), penalty)
        ridge[0] = 1e-9  # a class that the training rows lack would send its intercept to −∞

        def objective(w: Floats) -> tuple[float, Floats, Floats]:
            loss, chances = self(terms, w)
            pull = np.dot(self.coupling, w) * ridge
            return loss + np.vdot(pull, w) / 2, chances, pull

        value, chances, pull = objective(weights)
        # The Hessian only steers, so single precision costs the solution no digit, and is twice as fast.
        rough = terms.astype(np.float32) if len(terms) > 16 and len(weights) == 1 and penalty >= FAINT else terms
        inverse, last = None, np.inf
        for _ in range(200):
            check_cancelled()
            gradient = (self.gradient(terms, chances) + pull).ravel()
            if inverse is None or np.sum((gradient @ inverse) ** 2) > last / 20:
                try:
                    inverse = self._inverse_root(rough, chances, ridge)
                except np.linalg.LinAlgError:
                    inverse = self._inverse_root(rough := terms, chances, ridge)
            half_step = gradient @ inverse
            step, last = (inverse @ half_step).reshape(weights.shape), half_step @ half_step
            if last < 1e-9 * value:
                return np.asarray(weights - step)
            for halving in range(40):
                trial = weights - step / 2**halving
                found, chances, pull = objective(trial)
                if found <= value - last / 2**halving / 1000:
                    break
            else:
                break
            weights, value = trial, found
        return weights


def check_room(basis: Basis, sample: Sample) -> None:
    """For fits that hold the whole design, as logistic ones do to pass over it many times."""
    limits.CELLS.check(sample.rows * basis.width, "The design of the largest model")


def nested_logistic(basis: Basis, counts: Indices, sample: Sample) -> Floats:
    """Terms × positions × (classes − 1): the maximum-likelihood fit of each leading block."""
    check_room(basis, sample)
    nested = NestedLeastSquares(basis, counts, replace(sample, intercept=True))
    whitening = nested.whitening * np.sqrt(sample.rows) * np.sign(nested.whitening[0, 0])
    terms = np.empty((whitening.shape[1], sample.rows))
    for cut in blocks(sample.rows, basis.width):
        terms[:, cut] = nested.design.block(cut, whitening)[:, :-1].T
    if nested.design.roots is not None:
        terms /= nested.design.roots
    loss = LogLoss(sample)
    current = loss.start(len(terms))
    fits = np.zeros((len(terms), len(counts), sample.classes - 1))
    for position, rank in enumerate(nested.ranks):
        current[:, :rank] = loss.minimise(terms[:rank], current[:, :rank], FAINT)
        fits[:, position] = current.T
    return np.tensordot(whitening, fits, 1)
