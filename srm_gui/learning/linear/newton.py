"""Minimising a penalised log loss: by Newton's method for one training set, or by L-BFGS for many at once."""

from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices, Mask
from srm_gui.learning.linear.log_loss import LogLoss, Steering, weighted_gram
from srm_gui.work import check_cancelled

SETTLED = 1e-9  # a step that would gain less than this share of the loss is the last
ANCHOR = 1e-9  # on the intercept, which a class that the training rows lack would send to −∞
MOST_COUPLED = 250  # weights; past this, the Hessian of several classes costs more than the steps it saves
MEMORY = 8


@dataclass(frozen=True, eq=False)
class Penalty:
    """Half of: `squares`·w², summed over the terms, plus `spread` times the variance of the log-odds."""

    squares: Floats  # terms, or sets × terms
    spread: float = 0.0

    @classmethod
    def on_slopes(cls, squares: Floats, spread: float = 0.0) -> Penalty:
        squares[..., 0] = ANCHOR
        return cls(squares, spread)

    def of_sets(self, sets: Indices | int) -> Penalty:
        return Penalty(self.squares[sets], self.spread)

    def matrix(self, loss: LogLoss) -> Floats:
        """For one set."""
        if not self.spread:
            return np.diag(self.squares)
        gram = weighted_gram(loss.terms, loss.shares)
        covariance: Floats = gram - np.outer(gram[0], gram[0])
        hessian: Floats = np.diag(self.squares) + self.spread * covariance
        return hessian


def minimise(loss: LogLoss, weights: Floats, penalty: Penalty) -> tuple[Floats, Steering]:
    """For one set. Gives the weights, and what last steered them."""
    if not _by_blocks(weights, penalty):
        return _newton(loss, weights, penalty.matrix(loss))
    sets, penalties = loss.on_sets(loss.shares[None]), Penalty(penalty.squares[None])
    for _ in range(20):
        steer = steering(loss, weights, penalty)
        found, _, settled = descend(sets, weights[None], penalties, steer, 30)
        weights = found[0]
        if settled[0]:
            break
    return weights, steer


def _by_blocks(weights: Floats, penalty: Penalty) -> bool:
    """Only a real penalty keeps the classes loose enough from each other."""
    return len(weights) > 1 and weights.size > MOST_COUPLED and penalty.squares[-1] > 1e-6


def steering(loss: LogLoss, weights: Floats, penalty: Penalty) -> Steering:
    """From the curvature of one set at these weights."""
    inverse = loss.inverse_blocks if _by_blocks(weights, penalty) else loss.inverse_hessian
    return inverse(loss(weights, loss.logits(weights))[1], penalty.matrix(loss))


def _newton(loss: LogLoss, weights: Floats, penalty: Floats) -> tuple[Floats, Steering]:
    """A Hessian is kept while it serves."""

    def objective(w: Floats) -> tuple[Floats, Floats, Floats]:
        value, chances = loss(w, loss.logits(w))
        pull = loss.coupling.dot(w).dot(penalty)
        return value + np.vdot(pull, w) / 2, chances, pull

    value, chances, pull = objective(weights)
    steer, fresh, last = loss.inverse_hessian(chances, penalty), True, np.inf
    for _ in range(200):
        check_cancelled()
        gradient = loss.gradient(chances) + pull
        step = steer(gradient)
        if np.vdot(step, gradient) > last / 20:
            steer, fresh = loss.inverse_hessian(chances, penalty), True
            step = steer(gradient)
        last = np.vdot(step, gradient)
        if last < (100 if fresh else 1) * SETTLED * value:  # a true Newton step doubles the digits
            return weights - step, steer
        for halving in range(40):
            trial = weights - step / 2**halving
            found, chances, pull = objective(trial)
            if found <= value - last / 2**halving / 1000:
                break
        else:
            break
        weights, value, fresh = trial, found, False
    return weights, steer


def _objective(loss: LogLoss, weights: Floats, penalty: Penalty) -> tuple[Floats, Floats]:
    """The value and the gradient of each set."""
    logits, pull = loss.logits(weights), loss.coupling @ weights * penalty.squares[:, None]
    extra: Floats | float = 0.0
    if penalty.spread:
        centred = logits - np.vecdot(logits, loss.shares[:, None])[..., None]
        extra = penalty.spread * (centred if len(loss.coupling) == 1 else loss.coupling @ centred)
        spread = np.einsum("skr,skr,sr->s", extra, centred, loss.shares)
    value, chances = loss(weights, logits)
    if penalty.spread:
        value += spread / 2
        chances += extra
    return value + _inner(pull, weights) / 2, loss.gradient(chances) + pull


def _inner(first: Floats, second: Floats) -> Floats:
    return np.asarray(np.einsum("skt,skt->s", first, second))


def _direction(gradient: Floats, memory: list[tuple[Floats, Floats, Floats]], steer: Steering) -> Floats:
    """The two loops of L-BFGS, over each earlier move, the change of the gradient, and 1/their product."""
    step, amounts = gradient.copy(), []
    for move, change, scale in reversed(memory):
        amounts.append(scale * _inner(move, step))
        step -= amounts[-1][:, None, None] * change
    step = steer(step)
    for (move, change, scale), amount in zip(memory, reversed(amounts), strict=True):
        step += (amount - scale * _inner(change, step))[:, None, None] * move
    return step


def descend(
    loss: LogLoss, start: Floats, penalty: Penalty, steer: Steering, steps: int, ceiling: Floats | None = None
) -> tuple[Floats, Floats, Mask]:
    """At most so many steps for all sets together. Gives their weights and values, and which have settled.

    A set whose start is worse than its `ceiling` is left alone.
    """
    found, settled, live = start.copy(), np.zeros(len(start), bool), np.arange(len(start))
    weights, (value, gradient) = start, _objective(loss, start, penalty)
    values, memory = value.copy(), list[tuple[Floats, Floats, Floats]]()
    lost = np.zeros(len(start), bool) if ceiling is None else value > ceiling
    for _ in range(steps):
        check_cancelled()
        step = _direction(gradient, memory, steer)
        gain = _inner(step, gradient)
        done = (gain < SETTLED / 4 * value) & ~lost
        found[live[done]], settled[live[done]] = weights[done] - step[done], True
        if not (going := ~(done | lost)).all():
            if not going.any():
                break
            live, weights, value, gradient, step, gain = (
                a[going] for a in (live, weights, value, gradient, step, gain)
            )
            memory = [(move[going], change[going], scale[going]) for move, change, scale in memory]
            loss, penalty = loss.of_sets(going), penalty.of_sets(going)
        reached, slope = _objective(loss, weights - step, penalty)
        for _ in range(8):
            if not (lost := ~(reached <= value - gain / 10_000)).any():
                break
            step[lost], gain[lost] = step[lost] / 4, gain[lost] / 4
            reached[lost], slope[lost] = _objective(
                loss.of_sets(lost), (weights - step)[lost], penalty.of_sets(lost)
            )
        step[lost], reached[lost] = 0, value[lost]
        change = gradient - slope
        memory = [*memory[1 - MEMORY :], (step, change, 1 / np.maximum(_inner(step, change), 1e-300))]
        weights, value, gradient = weights - step, reached, slope
        found[live], values[live] = weights, value
    return found, values, settled
