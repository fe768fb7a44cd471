"""A Gram matrix that is solved again and again on some of its terms, which change little each time."""

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.work import check_cancelled

LARGE = 160  # from this many terms, a Cholesky factor is worth keeping
PANEL = 64  # terms that join it at once: LAPACK holds the interpreter's lock meanwhile
HUGE = 400  # from this many terms, a solve is worth letting other threads run


def damp(grams: Floats, amount: float | Floats = 1e-10) -> Floats:
    """Keeps dependent terms solvable. In place."""
    grams.reshape(*grams.shape[:-2], -1, copy=False)[..., :: grams.shape[-1] + 1] += amount
    return grams


def solve(gram: Floats, right: Floats) -> Floats:
    if not len(right):
        return right
    if len(right) < HUGE:
        _, solved, failed = scipy.linalg.lapack.dposv(gram.T, right, lower=True)
        return np.asarray(np.linalg.lstsq(gram, right)[0] if failed else solved)
    try:
        return np.asarray(scipy.linalg.lapack.dpotrs(np.linalg.cholesky(gram).T, right)[0])
    except np.linalg.LinAlgError:
        return np.asarray(np.linalg.lstsq(gram, right)[0])


class Quadratic:
    def __init__(self, gram: Floats) -> None:
        """`gram` has been damped."""
        self.gram = gram
        self._factored = np.empty(0, np.intp)
        self._upper: Floats = np.empty((0, 0))

    def times(self, terms: Indices, weights: Floats) -> Floats:
        if 3 * len(terms) < len(self.gram):
            return np.asarray(weights.dot(self.gram.take(terms, 0)))
        whole = np.zeros(len(self.gram))
        whole[terms] = weights
        return np.asarray(self.gram.dot(whole))

    def solve(self, terms: Indices, right: Floats) -> Floats:
        if len(terms) >= LARGE and self._factor(terms):
            upper = self._upper[:, : len(terms)]
            half = scipy.linalg.lapack.dtrtrs(upper, right, trans=1)[0]
            return np.asarray(scipy.linalg.lapack.dtrtrs(upper, half)[0])
        return solve(self.gram.take(terms, 0).take(terms, 1), right)

    def _factor(self, terms: Indices) -> bool:
        """The factor of the leading terms stands, as far as they are those of last time."""
        if not self._upper.size:
            self._upper = np.empty(self.gram.shape, order="F")
        both = min(len(terms), len(self._factored))
        same = int(np.append(terms[:both] == self._factored[:both], False).argmin())
        for start in range(same, len(terms), PANEL):
            check_cancelled()
            stop, self._factored = min(start + PANEL, len(terms)), terms[:start]
            panel = self.gram.take(terms[start:stop], 0).take(terms[:stop], 1).T
            side, corner = panel[:start], panel[start:]
            if start:
                side = scipy.linalg.lapack.dtrtrs(self._upper[:, :start], side, trans=1)[0]
            corner, failed = scipy.linalg.lapack.dpotrf(corner - side.T.dot(side))
            if failed:
                return False
            self._upper[:start, start:stop], self._upper[start:stop, start:stop] = side, corner
        self._factored = terms
        return True


class RootQuadratic(Quadratic):
    """Of root·rootᵀ, which is formed only for the terms that are asked for."""

    def __init__(self, root: Floats) -> None:
        self.root, self._places = np.ascontiguousarray(root), np.full(len(root), -1)
        self._part = Quadratic(np.empty((0, 0)))

    def times(self, terms: Indices, weights: Floats) -> Floats:
        return np.asarray(self.root.dot(weights.dot(self.root.take(terms, 0))))

    def solve(self, terms: Indices, right: Floats) -> Floats:
        places = self._places[terms]
        if not np.count_nonzero(places < 0):
            return self._part.solve(places, right)
        rows = self.root.take(terms, 0)
        self._part, self._places[:] = Quadratic(damp(rows.dot(rows.T))), -1
        self._places[terms] = places = np.arange(len(terms))
        return self._part.solve(places, right) if len(terms) >= LARGE else solve(self._part.gram, right)
