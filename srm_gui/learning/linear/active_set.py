"""The exact minimum of a quadratic plus λ‖w‖₁, by guessing which terms are in use and with which signs.

For a right guess the minimum is one linear solve. A bold step takes in many terms that want to enter and drops
all whose sign comes out wrong. If that gains nothing, a cautious one moves a term at a time, which always does.
"""

from typing import NamedTuple

import numpy as np

from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.learning.linear.quadratic import Quadratic, solve
from srm_gui.work import check_cancelled

EAGER = 1 + 1e-9  # a term enters when it is pulled by this many penalties
SMALL = 40  # terms; up to here a solve costs less than the calls around it, so many are made in one call
TRIES = 6
FEWEST = 3  # sets that are worth taking in step


class Guess(NamedTuple):
    terms: Indices
    signs: Floats  # 0 for a term without a penalty, which is always in use
    weights: Floats
    pull: Floats  # on every term: cross − gram·w


def minimise(quadratic: Quadratic, cross: Floats, penalty: float, guess: Guess, rank: int) -> Guess:
    """The minimum of wᵀ·gram·w/2 − crossᵀw + λ‖w‖₁ from any guess. The Gram matrix has at most this `rank`."""
    terms, signs, weights, pull = guess
    value = weights.dot(penalty * signs - (cross + pull)[terms] / 2)
    settled, bold = not len(terms), True
    for _ in range(20 * len(cross) + 100):
        check_cancelled()
        strength = np.abs(pull)
        strength[terms] = 0
        entering = (strength > penalty * EAGER).nonzero()[0]
        if len(entering):
            room = max(min(2 + (rank - len(terms)) // 4, 8 + len(terms) // 2), 1) if bold else int(settled)
            entering = entering[(-strength[entering]).argsort(kind="stable")[:room]]
        elif settled:
            break
        tried, tried_signs = np.concatenate([terms, entering]), np.concatenate([signs, np.sign(pull[entering])])
        start = None if bold else np.concatenate([weights, np.zeros(len(entering))])
        tried, tried_signs, found, reached = _drop(quadratic, cross, penalty, tried, tried_signs, start)
        if reached < value or not (bold or settled):
            terms, signs, weights, pull = tried, tried_signs, found, cross - quadratic.times(tried, found)
            value, settled, bold = reached, True, True
        elif bold:
            bold = False
        else:  # only rounding is left to gain
            break
    return Guess(terms, signs, weights, pull)


def _drop(
    quadratic: Quadratic, cross: Floats, penalty: float, terms: Indices, signs: Floats, start: Floats | None
) -> tuple[Indices, Floats, Floats, float]:
    """The terms that keep their signs, with those, their weights and the value that they reach.

    With a `start`, it walks from there toward each solution only as far as the first term that reaches zero.
    """
    right = cross[terms] - penalty * signs
    aim = quadratic.solve(terms, right)
    while np.count_nonzero(wrong := aim * signs < 0):
        check_cancelled()
        kept = ~wrong
        if start is not None:
            reach = start[wrong] / (start[wrong] - aim[wrong])
            kept = np.arange(len(terms)) != wrong.nonzero()[0][reach.argmin()]
            start = (start + reach.min() * (aim - start))[kept]
        terms, signs, right = terms[kept], signs[kept], right[kept]
        aim = quadratic.solve(terms, right)
    return terms, signs, aim, -aim.dot(right) / 2


def minimise_each(
    grams: Floats, cross: Floats, penalty: float, start: Floats, ahead: Floats, rank: int, free: int = 0
) -> Floats:
    """The minima of several sets, sets × terms. The first `free` terms have no penalty.

    `ahead` foretells the sum of each term's weight and pull, which exceeds the penalty where the term is in use.
    All sets mend that guess in step. One that does not come right so goes the sure way, from its `start`.
    """
    found, live, solved_sets = np.empty(start.shape), np.arange(len(start)), np.zeros(len(start), bool)
    signs = np.sign(ahead) * (np.abs(ahead) > penalty * EAGER)
    signs[:, :free] = 0
    for _ in range(TRIES if len(start) >= FEWEST else 0):
        check_cancelled()
        used = signs != 0
        used[:, :free] = True
        if used.shape[1] > rank and not (possible := used[:, free:].sum(axis=1) <= rank).all():
            live, signs, used = live[possible], signs[possible], used[possible]
        solved = _solve_each(grams, live, cross[live] - penalty * signs, used)
        wrong = np.where(used, solved * signs < 0, np.abs(solved) > penalty * EAGER)
        going = wrong.any(axis=1)
        found[live], solved_sets[live] = solved * used, ~going
        if not np.count_nonzero(going):
            break
        live, signs = live[going], np.where(wrong, np.sign(solved) * ~used, signs)[going]
    for own in (~solved_sets).nonzero()[0]:
        weights = start[own]
        terms = np.concatenate([np.arange(free), free + weights[free:].nonzero()[0]])
        pull = cross[own] - grams[own].dot(weights)
        guess = Guess(terms, np.sign(weights[terms]) * (terms >= free), weights[terms], pull)
        best = minimise(Quadratic(grams[own]), cross[own], penalty, guess, rank)
        found[own], found[own, best.terms] = 0, best.weights
    return found


def _solve_each(grams: Floats, live: Indices, right: Floats, used: Mask) -> Floats:
    """The weights of the terms in use, and the pulls on the others."""
    if used.shape[1] <= SMALL:
        systems = np.where(used[:, None], grams[live], np.eye(used.shape[1]))
        return np.asarray(np.linalg.solve(systems, right[..., None])[..., 0])
    solved = np.empty(right.shape)
    for own, target, mine, result in zip(live.tolist(), right, used, solved, strict=True):
        check_cancelled()
        rows = grams[own].take(terms := mine.nonzero()[0], 0)
        weights = solve(rows.take(terms, 1), target[terms])
        np.subtract(target, weights.dot(rows), out=result)
        result[terms] = weights
    return solved
