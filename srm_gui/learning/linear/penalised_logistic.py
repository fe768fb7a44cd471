"""Logistic fits under a falling penalty on the squares of their standardised slopes."""

from math import log
from typing import Any

import numpy as np
import scipy

from srm_gui.arrays import Floats
from srm_gui.learning.linear.log_loss import LogLoss
from srm_gui.learning.linear.logistic import FAINT, Trail
from srm_gui.learning.linear.moments import Moments
from srm_gui.learning.linear.newton import Penalty
from srm_gui.learning.linear.training_sets import set_moments
from srm_gui.learning.sample import Sample
from srm_gui.work import check_cancelled


def terms_of(moments: Moments) -> tuple[Any, Floats]:
    """[1 z]ᵀ less an offset for each term, which brings the zeros of many categories back."""
    if moments.sparse is not None:
        terms, offsets = moments.sparse
        return scipy.sparse.vstack([scipy.sparse.csr_array(np.ones((1, terms.shape[1]))), terms], "csr"), offsets
    root = moments.rows
    check_cancelled()
    terms = np.ones((root.shape[1] + 1, len(root)))
    terms[1:] = moments.unweighted(root).T
    return terms, np.zeros(root.shape[1])


def onward(fits: list[Floats], penalties: Floats) -> Floats:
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
            self.directions, (terms, self.offsets) = None, terms_of(moments)
        self.loss = LogLoss.of(terms, sample)
        self.trail = Trail(self.loss)
        for strength in self.strengths:
            start = onward(self.trail.fits, self.strengths) if self.trail.fits else self.loss.start()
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
        levels: Floats = means * constant
        found[..., 0] += np.vecdot(found, levels[:, None, None])
        found *= ~constant[:, None, None]
        return [self.weights(fits) if trusted else None for fits, trusted in zip(found, sound, strict=True)]
