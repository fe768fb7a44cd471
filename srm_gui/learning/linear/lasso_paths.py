"""The lasso for numbers at falling penalties, for several training sets in step: sets × positions × terms.

Weights and pulls are straight in the penalty while the same terms are in use. Carried on in a line, they tell
which terms are about to enter or to leave.
"""

from typing import NamedTuple

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.linear.active_set import FEWEST, Guess, minimise, minimise_each
from srm_gui.learning.linear.quadratic import LARGE, Quadratic, damp
from srm_gui.work import check_cancelled

FAINTEST = 1e-9  # of the strongest: a weaker pull is rounding


def _reaches(penalties: Floats) -> list[float]:
    """Each step's length in those of the step before, as far as a line can be trusted."""
    steps = np.diff(penalties)
    return [0.0, 0.0, *np.minimum(steps[1:] / steps[:-1], 1).tolist()][: len(penalties)]


def of_grams(grams: Floats, cross: Floats, penalties: Floats, rows: int) -> Floats:
    """Of about so many `rows` each. It damps `grams` in place."""
    grams, rank = damp(grams), rows - 1 if rows <= cross.shape[1] else 4 * cross.shape[1]
    if cross.shape[1] > LARGE or len(cross) < FEWEST:
        pairs = zip(grams, cross, strict=True)
        return np.array([alone(Quadratic(gram), own, penalties, rank) for gram, own in pairs])
    found = np.empty((len(cross), len(penalties), cross.shape[1]))
    weights, last, earlier = np.zeros(cross.shape), cross, cross
    for position, (penalty, reach) in enumerate(zip(penalties.tolist(), _reaches(penalties), strict=True)):
        check_cancelled()
        ahead = last + reach * (last - earlier)
        found[:, position] = weights = minimise_each(grams, cross, penalty, weights, ahead, rank)
        earlier, last = last, cross - np.matvec(grams, weights) + weights
    return found


def alone(quadratic: Quadratic, cross: Floats, penalties: Floats, rank: int) -> Floats:
    """For one set. The terms stay in the order of their entry, so that one factor serves the whole path."""
    found = np.zeros((len(penalties), len(cross)))
    last, earlier = Guess(np.empty(0, np.intp), np.empty(0), np.empty(0), cross), cross
    least = FAINTEST * np.abs(cross).max() if rank < len(cross) else 0  # or every term would enter
    for weights, penalty, reach in zip(found, np.maximum(penalties, least), _reaches(penalties), strict=True):
        pull = last.pull + reach * (last.pull - earlier)
        pull[last.terms] = last.pull[last.terms]
        earlier, last = last.pull, minimise(quadratic, cross, penalty, last._replace(pull=pull), rank)
        weights[last.terms] = last.weights
    return found


class Sets(NamedTuple):
    """Each set's own standardised terms are (terms − means)·inverse, and each row counts by its root squared."""

    terms: Floats  # terms × rows
    roots: Floats  # sets × rows
    means: Floats  # sets × terms
    inverse: Floats

    def rows(self, sets: Indices, working: Indices) -> Floats:
        """Sets × working terms × rows."""
        rows = self.terms.take(working, 0)
        rows -= self.means[sets[:, None], working, None]
        rows *= self.inverse[sets[:, None], working, None]
        rows *= self.roots[sets, None]
        return rows


def keenest(keenness: Floats, level: float, most: int) -> Indices:
    """For each set, rising, the places of as many of its largest as any set has above `level`; at least one."""
    above = keenness > level
    count = max(min(above.sum(axis=1).max(), most), 1)
    above[0, 0] = True
    near = above.any(axis=0).nonzero()[0]
    places = keenness.take(near, 1).argpartition(-count, axis=1)[:, -count:]
    places.sort(axis=1)
    return near[places]


def of_rows(sets: Sets, targets: Floats, penalties: Floats) -> Floats:
    """For more terms than rows. `targets` are each set's own, centred and times its roots.

    A Gram matrix is formed only of the few terms that are in use or nearly so. The pulls on the others only say
    which to look at, and for that single precision will do.
    """
    sets, unit = sets._replace(terms=np.ascontiguousarray(sets.terms)), np.linalg.norm(targets[0]) or 1.0
    rough, inverse, widest = sets.terms.astype(np.float32), sets.inverse.astype(np.float32), sets.inverse.max()
    targets, penalties = targets / unit, penalties / unit
    rank = int(np.count_nonzero(sets.roots, axis=1).max()) - 1
    found, weights = np.zeros((len(targets), len(penalties), len(rough))), np.zeros(inverse.shape)
    last = earlier = (targets * sets.roots).astype(np.float32) @ rough.T * inverse
    for position, (penalty, reach) in enumerate(zip(penalties.tolist(), _reaches(penalties), strict=True)):
        live, ahead, earlier, last = np.arange(len(targets)), last + reach * (last - earlier), last, last.copy()
        keenness, least = np.abs(ahead), max(penalty, FAINTEST)
        keenness[weights != 0] = np.inf
        while len(live):
            check_cancelled()
            used = np.isinf(keenness).sum(axis=1).max()
            working = keenest(keenness, 0.96 * least, 20 + 5 * used // 4)
            own, rows = (live[:, None], working), sets.rows(live, working)
            grams, cross = damp(rows @ rows.mT), np.matvec(rows, targets[live])
            weights[own] = aim = minimise_each(grams, cross, penalty, weights[own], ahead[own].astype(float), rank)
            residuals = targets[live] - np.vecmat(aim, rows)
            last[live] = pull = (residuals * sets.roots[live]).astype(np.float32) @ rough.T * inverse[live]
            last[own] += aim
            keenness = np.abs(pull)
            keenness += np.float32(
                2e-6 * widest * np.linalg.norm(residuals, axis=1).max()
            )  # rounding may hide this
            np.put_along_axis(keenness, working, np.inf, 1)
            going = (keenness > least).sum(axis=1) > working.shape[1]
            live, keenness, ahead = live[going], keenness[going], last
        found[:, position] = weights * unit
    return found
