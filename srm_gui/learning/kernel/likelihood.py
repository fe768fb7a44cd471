"""Learn a kernel's lengths and variances from the marginal likelihood of blocks of rows.

The targets' covariance is K = 1 + a·Matérn + b·(additive terms)(additive terms)ᵀ + s/weights. The parameters are
the logarithms of each input's relevance (its inverse length), of a, of b and of s. Each step is Newton's, with the
average information ½ (∂K·α)ᵀ K⁻¹ (∂K·α), α = K⁻¹y, for the Hessian (Gilmour, Thompson and Cullis, 1995). That
costs little more than the gradient, and a few steps suffice.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.kernel.space import jitter, matern
from srm_gui.learning.linear import triangular
from srm_gui.work import check_cancelled

STEPS = 6  # further ones mostly fit the noise
LONGEST_STEP = 1.5


class Block(NamedTuple):
    coordinates: Floats
    additive: Floats  # rows × rows: the products of the additive terms
    targets: Floats  # rows × outputs, standardised
    weights: Floats


class Kernel(NamedTuple):
    relevance: Floats  # of each column
    smooth: float  # a
    additive: float  # b
    noise: float  # s
    freedom: float  # the degrees of freedom that the blocks use, together


class Point(NamedTuple):
    """The negative log posterior at some parameters."""

    parameters: Floats
    value: float
    gradient: Floats
    information: Floats
    freedom: float


@dataclass(frozen=True, eq=False)
class Posterior:
    blocks: Sequence[Block]
    owner: Indices  # for each column, which relevance it has
    mean: Floats  # of the normal prior
    precision: Floats

    @classmethod
    def of(cls, blocks: Sequence[Block], owner: Indices, *, classes: bool) -> Posterior:
        """The prior pulls the relevances together; more so for labels, which say less than numbers do."""
        count = owner.max() + 1
        inputs = len(owner) if count == 1 else count  # one length may serve many columns
        level, level_deviation, deviation = (-0.85, 0.5, 0.55) if classes else (0.0, 1.5, 0.9)
        precision = np.diag(np.append(np.full(count, deviation), [2, 2, 2]) ** -2.0)
        precision[:count, :count] += (count * level_deviation) ** -2 - deviation**-2 / count
        mean = np.append(np.full(count, level - np.log(inputs) / 2), [0, -1 - np.log(inputs), -1])
        return cls(blocks, owner, mean, precision)

    def at(self, parameters: Floats, *, slopes: bool = True) -> Point:
        """Without `slopes`, the gradient and the information are the prior's alone."""
        gradient, information = self.precision @ (parameters - self.mean), self.precision.copy()
        value, freedom = gradient @ (parameters - self.mean) / 2, 0.0
        relevance, (a, b, s) = np.exp(parameters[self.owner]), np.exp(parameters[-3:])
        pooling = np.eye(len(parameters) - 3)[self.owner]
        for coordinates, additive, targets, weights in self.blocks:
            check_cancelled()
            z, noise = coordinates * relevance, s / weights
            smooth, decay = matern(z, z)
            covariance = a * smooth
            covariance += b * additive
            covariance += 1
            covariance.flat[:: len(z) + 1] += noise + 10 * (a + b) * jitter(z)
            factor = np.linalg.cholesky(covariance)
            root = triangular.invert(factor.T)
            alphas = np.dot(root, np.dot(root.T, targets))
            value += targets.shape[1] * np.log(factor.diagonal()).sum() + np.vdot(alphas, targets) / 2
            freedom += len(z) - np.vecdot(root, root) @ noise
            if not slopes:
                continue

            # The gradient is ½ Σ surplus·∂K, and a column's ∂K is −a·decay·(the squared differences of its z).
            inverse = np.dot(root, root.T)
            surplus = np.dot(alphas / -targets.shape[1], alphas.T)
            surplus += inverse
            surplus *= targets.shape[1]
            by_variance = a * np.vdot(surplus, smooth), b * np.vdot(surplus, additive), surplus.diagonal() @ noise
            gradient[-3:] += np.array(by_variance) / 2
            surplus *= decay
            gradient[:-3] += a * ((np.dot(surplus, z) * z).sum(axis=0) - surplus.sum(axis=1) @ z**2) @ pooling
            moved = np.empty((len(z), len(parameters), alphas.shape[1]))  # ∂K·α, for all outputs at once
            moved[:, :-3] = -a * np.tensordot(_spread(z, decay, alphas), pooling, (1, 0)).mT
            moved[:, -3], moved[:, -2] = a * np.dot(smooth, alphas), b * np.dot(additive, alphas)
            moved[:, -1] = noise[:, None] * alphas
            white = np.dot(root.T, moved.reshape(len(z), -1)).reshape(moved.shape)
            information += np.tensordot(white, white, ([0, 2], [0, 2])) / 2
        return Point(parameters, float(value), gradient, information, float(freedom))

    def start(self) -> Point:
        """At the prior's mean. A curve in one or two inputs may have fine detail, so shorter lengths are tried."""
        point = self.at(self.mean)
        for _ in range(3 if len(self.owner) <= 2 else 0):
            shorter = self.at(point.parameters + np.append(np.full(len(self.mean) - 3, 1.4), np.zeros(3)))
            if shorter.value >= point.value:
                break
            point = shorter
        return point

    def learn(self) -> Kernel:
        """Far from the optimum, a few blocks show the way as well as all do."""
        few = replace(self, blocks=self.blocks[:2])
        if len(self.blocks) <= 2:
            point = self.descend(self.start(), STEPS)
        else:
            point = self.descend(self.at(few.descend(few.start(), STEPS // 2).parameters), STEPS // 2)
        a, b, s = np.exp(point.parameters[-3:])
        return Kernel(np.exp(point.parameters[self.owner]), a, b, s, point.freedom)

    def descend(self, point: Point, steps: int) -> Point:
        damping = 1.0
        for left in reversed(range(steps)):
            step = np.linalg.solve(point.information + damping * np.eye(len(self.mean)), point.gradient)
            if step @ point.gradient < 0.1:
                break
            step /= max(1, np.abs(step).max() / LONGEST_STEP)
            trial = self.at(point.parameters - step, slopes=left > 0)
            if trial.value < point.value:
                point, damping = trial, damping / 3
            else:
                damping = 4 * damping + 1
        return point


def _spread(z: Floats, decay: Floats, alphas: Floats) -> Floats:
    """Rows × columns × outputs: the sum over the other rows of decay·α·(the squared difference of z)."""
    z = z[:, :, None]
    once = z * alphas[:, None]
    first, second = (np.tensordot(decay, own, 1) for own in (once, once * z))
    return np.asarray((z * np.dot(decay, alphas)[:, None] - 2 * first) * z + second)
