"""The exact minimum of a quadratic plus λ‖w‖₁, by guessing which terms are in use and with which signs.

For a right guess the minimum is one linear solve. A bold step takes in many terms that want to enter and drops
all whose sign comes out wrong. If that gains nothing, a cautious one moves a term at a time, which always does.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import scipy

from srm_gui.arrays import Floats, Indices
from srm_gui.work import check_cancelled

DAMPING = 1e-10  # keeps dependent terms solvable
LARGE = 400  # from this many terms, a solve is worth letting other threads run

Products = Callable[[Indices], tuple[Floats, Callable[[Floats], Floats]]]
"""For some terms: their Gram matrix, and the product of the whole Gram matrix with weights on them."""


def of_gram(gram: Floats) -> Products:
    def products(terms: Indices) -> tuple[Floats, Callable[[Floats], Floats]]:
        rows = gram.take(terms, 0)
        return rows.take(terms, 1), lambda weights: weights.dot(rows)

    return products


def of_root(root: Floats) -> Products:
    """Of root·rootᵀ, which is never formed."""

    def products(terms: Indices) -> tuple[Floats, Callable[[Floats], Floats]]:
        rows = root.take(terms, 0)
        return rows.dot(rows.T), lambda weights: root.dot(weights.dot(rows))

    return products


class Guess(NamedTuple):
    terms: Indices
    signs: Floats  # 0 for a term without a penalty, which is always in use
    weights: Floats
    pull: Floats  # on every term: cross − gram·w


def minimise(products: Products, cross: Floats, penalty: float, guess: Guess, rank: int) -> Guess:
    """The minimum of wᵀ·gram·w/2 − crossᵀw + λ‖w‖₁ from any guess. The Gram matrix has at most this `rank`."""
    terms, signs, weights, pull = guess
    value = weights.dot(penalty * signs - (cross[terms] + pull[terms]) / 2)
    settled, bold = not len(terms), True
    for _ in range(20 * len(cross) + 100):
        check_cancelled()
        strength = np.abs(pull)
        strength[terms] = 0
        entering = (strength > penalty * (1 + 1e-9)).nonzero()[0]
        if settled and not len(entering):
            break
        room = min(2 + (rank - len(terms)) // 4, 8 + len(terms) // 2) if bold else int(settled)
        room = max(room, int(bold))
        if len(entering) > room:
            entering = entering[np.argsort(-strength[entering], kind="stable")[:room]]
        tried, tried_signs = np.concatenate([terms, entering]), np.concatenate([signs, np.sign(pull[entering])])
        gram, times = products(tried)
        gram.ravel()[:: len(tried) + 1] += DAMPING
        right = cross[tried] - penalty * tried_signs
        if bold:
            found = _drop_all(gram, right, tried_signs)
        else:
            found = _drop_singly(gram, right, tried_signs, np.concatenate([weights, np.zeros(len(entering))]))
        reached = -found.dot(right) / 2
        if reached < value or not (bold or settled):
            used = (found != 0) | (tried_signs == 0)
            terms, signs, weights, pull = tried[used], tried_signs[used], found[used], cross - times(found)
            value, settled, bold = reached, True, True
        elif bold:
            bold = False
        else:  # only rounding is left to gain
            break
    return Guess(terms, signs, weights, pull)


def path(products: Products, cross: Floats, penalties: Sequence[float], rank: int) -> Iterator[Guess]:
    """The minima at falling penalties. The pulls, carried on in a line, tell which terms are about to enter."""
    found, earlier = Guess(np.empty(0, np.intp), np.empty(0), np.empty(0), cross), cross
    for index, penalty in enumerate(penalties):
        guess = found
        if index > 1 and len(found.terms):
            reach = (penalties[index - 1] - penalty) / (penalties[index - 2] - penalties[index - 1])
            pull = found.pull + min(reach, 1) * (found.pull - earlier)
            pull[found.terms] = found.pull[found.terms]
            guess = found._replace(pull=pull)
        earlier, found = found.pull, minimise(products, cross, penalty, guess, rank)
        yield found


def _solve(gram: Floats, right: Floats) -> Floats:
    if not len(right):
        return right
    if len(right) < LARGE:
        _, solved, failed = scipy.linalg.lapack.dposv(gram.T, right, lower=True)
        return np.asarray(np.linalg.lstsq(gram, right)[0] if failed else solved)
    try:
        return np.asarray(scipy.linalg.lapack.dpotrs(np.linalg.cholesky(gram).T, right)[0])
    except np.linalg.LinAlgError:
        return np.asarray(np.linalg.lstsq(gram, right)[0])


def _solve_on(gram: Floats, right: Floats, kept: Indices) -> Floats:
    weights = np.zeros(len(right))
    weights[kept] = _solve(gram.take(kept, 0).take(kept, 1), right[kept])
    return weights


def _drop_all(gram: Floats, right: Floats, signs: Floats) -> Floats:
    weights, dropped = _solve(gram, right), np.zeros(len(right), bool)
    while np.count_nonzero(wrong := weights * signs < 0):
        check_cancelled()
        dropped |= wrong
        weights = _solve_on(gram, right, (~dropped).nonzero()[0])
    return weights


def _drop_singly(gram: Floats, right: Floats, signs: Floats, weights: Floats) -> Floats:
    """Walk from `weights` toward each solution only as far as the first term that reaches zero."""
    aim, kept = _solve(gram, right), np.arange(len(right))
    while len(wrong := (aim * signs < 0).nonzero()[0]):
        check_cancelled()
        reach = weights[wrong] / (weights[wrong] - aim[wrong])
        weights = weights + reach.min() * (aim - weights)
        kept = kept[kept != wrong[reach.argmin()]]
        aim = _solve_on(gram, right, kept)
    return aim
