"""Standards and designed experiments, where the analyst chose the inputs and will predict between them.

The fitted models are known everywhere in that region, and only the true response is not. So draw responses
that agree with the data, from a mixture of Bayesian polynomials, and score every model against each.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy.special import eval_legendre, softmax

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration.evidence import Evidence
from srm_gui.learning.calibration.scenarios import Scenarios

RESPONSES, POINTS = 1_000, 120
MOST_FACTORS, MOST_LEVELS = 8, 300
# The mixture. A coefficient's deviation is its amplitude, in those of the noise, times fading^(degree − 1).
AMPLITUDES = np.geomspace(0.3, 3e4, 9)
FADINGS = np.array([1e-4, 0.02, 0.1, 0.25, 0.45, 0.7])
OFFSETS = (np.inf, 0.3, 0.03, 0.0)  # one input is also read as ln(x − least + offset · range + least step)
SHARED_NOISE = np.array([0, 1, 8])  # the variance that a level's replicates share, over their own


@dataclass(frozen=True)
class Constants:
    """`python -m training.constants curves` fits these."""

    tempering: float = 1.0  # the power of the likelihood that weighs the parts of the mixture
    shared_noise: float = 0.3  # the prior weight of each part in which replicates share noise
    doubt: float = 0.15


CONSTANTS = Constants()


def applies(evidence: Evidence) -> bool:
    """Whether the inputs are a few factors that were set independently, at a few levels."""
    sample = evidence.sample
    if sample.classes or sample.indicator.any() or sample.x.shape[1] > MOST_FACTORS:
        return False
    levels = np.unique(evidence.x, axis=0)
    return 3 <= len(levels) <= MOST_LEVELS and np.linalg.matrix_rank(_coded(levels, levels)) == levels.shape[1]


def weigh(evidence: Evidence, positions: Indices, constants: Constants = CONSTANTS) -> tuple[Floats, Floats]:
    scenarios = responses(evidence, positions, constants)
    return scenarios.chances(constants.doubt), scenarios.regret()


def responses(evidence: Evidence, positions: Indices, constants: Constants) -> Scenarios:
    rng, y, weights = np.random.default_rng(0), evidence.sample.y, evidence.weights
    levels, level = np.unique(evidence.x, axis=0, return_inverse=True)
    total = np.bincount(level, weights)
    means, typical = np.bincount(level, weights * y) / total, total / np.bincount(level)
    points, point_weights = _region(rng, evidence.x, levels, typical)
    centre = total @ means / total.sum()
    pure_error = weights @ (y - means[level]) ** 2 + evidence.squares_resolution

    # Every array from here on is scales × shared noises × priors × ….
    bases, degrees = _bases(np.vstack([levels, points]), levels)
    at_levels, at_points = bases[:, None, None, : len(levels)], bases[:, len(levels) :]
    deviations = _priors(degrees) * np.sqrt(np.mean(1 / typical))
    root = np.sqrt(1 / (1 / total + SHARED_NOISE[:, None] / typical))[:, None]
    design, observed = root[..., None] * at_levels * deviations[:, None], root * (means - centre)
    ridge = np.broadcast_to(np.eye(len(degrees)), (*design.shape[:3], len(degrees), len(degrees)))
    right = np.broadcast_to(np.pad(observed, [(0, 0), (0, 0), (0, len(degrees))]), (*design.shape[:3], len(levels) + len(degrees)))
    triangle = np.linalg.qr(np.concatenate([np.concatenate([design, ridge], -2), right[..., None]], -1), mode="r")
    squares = triangle[..., -1, -1] ** 2 + pure_error
    volume = np.log(np.abs(np.diagonal(triangle, axis1=-2, axis2=-1)[..., :-1])).sum(axis=-1)
    likelihood = np.log(root).sum(axis=-1) - volume - (len(y) - 1) / 2 * np.log(squares)
    prior = np.where(SHARED_NOISE > 0, np.log(constants.shared_noise), 0)[:, None]
    posterior = softmax(constants.tempering * likelihood + prior)

    drawn = np.sort(rng.choice(posterior.size, RESPONSES // 2, p=posterior.ravel()))
    outputs = evidence.outputs(points, positions)[:, :, 0].T - centre
    risks = []
    for part, count in zip(*np.unique(drawn, return_counts=True), strict=True):
        scale, shared, own = index = np.unravel_index(part, posterior.shape)
        variance = squares[index] / rng.chisquare(len(y) - 1, count)
        shifts = np.sqrt(variance) * rng.standard_normal((len(degrees), count))
        coefficients = np.linalg.solve(triangle[index][:-1, :-1], triangle[index][:-1, -1:] + np.hstack([shifts, -shifts]))
        truths = (at_points[scale] * deviations[own] @ coefficients).T
        noise = np.tile(variance, 2)[:, None, None] * (1 + SHARED_NOISE[shared]) / point_weights
        losses = (outputs - truths[:, None]) ** 2 + noise
        risks.append((np.sqrt(losses) if evidence.walk.loss.name == "absolute" else losses) @ point_weights)
    return Scenarios(np.concatenate(risks))


def _region(rng: np.random.Generator, x: Floats, levels: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Points to be predicted, and their weights: spread as one input's levels are, or over a design's box."""
    if x.shape[1] == 1:
        known, places = np.arange(len(levels)), (np.arange(POINTS) + 0.5) / POINTS * (len(levels) - 1)
        return np.interp(places, known, levels[:, 0])[:, None], np.interp(places, known, weights**-0.5) ** -2
    low, high = np.quantile(levels, [0.15, 0.85], axis=0, method="nearest")  # within any axial runs
    slices = rng.permuted(np.tile((np.arange(POINTS) + 0.5) / POINTS, (x.shape[1], 1)), axis=1).T
    return low + (high - low) * slices, np.full(POINTS, weights.mean())


def _coded(x: Floats, levels: Floats) -> Floats:
    """From −1 to 1 over the levels."""
    width = np.ptp(levels, axis=0)
    return np.asarray(2 * (x - levels.min(axis=0)) / np.where(width > 0, width, np.inf) - 1)


def _bases(x: Floats, levels: Floats) -> tuple[Floats, Indices]:
    """Scales × rows × terms of Legendre's polynomials, and the degree of each term."""
    factors, scales = x.shape[1], [x]
    if factors == 1:
        above, step = x - levels[0], levels[1] - levels[0]
        scales += [np.log(above + step + offset * np.ptp(levels)) for offset in OFFSETS[1:]]
    powers = np.array(
        [
            np.bincount(np.array(term, np.intp), minlength=factors)
            for degree in range({1: 9, 2: 4, 3: 3, 4: 3}.get(factors, 2) + 1)
            for term in combinations_with_replacement(range(factors), degree)
        ]
    )
    coded = np.array([_coded(own, own[: len(levels)]) for own in scales])
    return eval_legendre(powers, coded[:, :, None]).prod(axis=-1), powers.sum(axis=1)


def _priors(degrees: Indices) -> Floats:
    """Priors × terms: the coefficients' deviations. Some priors stop at the squares, and all leave the level free."""
    fading = FADINGS[:, None] ** np.maximum(degrees - 1, 0)
    shapes = np.vstack([fading, np.where(degrees > 2, 0, fading[1::2])])
    return np.where(degrees == 0, 1e6, (AMPLITUDES[:, None, None] * shapes).reshape(-1, len(degrees)))
