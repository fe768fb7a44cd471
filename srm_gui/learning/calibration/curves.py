"""Standards and designed experiments, where the analyst chose the inputs and will predict between them.

The fitted models are known everywhere in that region, and only the true response is not. So draw responses
that agree with the data, from a mixture of Bayesian polynomials, and score every model against each.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
lazy from scipy.special import eval_legendre, softmax

from srm_gui.arrays import Floats, Indices
from srm_gui.learning.calibration.evidence import Evidence
from srm_gui.learning.calibration.scenarios import Scenarios

RESPONSES, POINTS = 1_000, 120
MOST_FACTORS, MOST_LEVELS = 8, 300
HIGHEST_DEGREE = {1: 9, 2: 4, 3: 3, 4: 3}  # by the number of factors; more have squares at most
# The mixture. A coefficient's deviation is its amplitude, in those of the noise, times fading^(degree − 1).
AMPLITUDES = np.geomspace(0.3, 3e4, 9)
FADINGS = np.array([0.02, 0.06, 0.15, 0.35, 0.7])
OFFSETS = (0.3, 0.03, 0.0)  # one input is also read as ln(x − least + offset · range + least step)
SHARED_NOISE = np.array([0, 1, 8])  # the variance that a level's replicates share, over their own


@dataclass(frozen=True)
class Constants:
    """`python -m training.constants curves` fits these."""

    line: float = 1.0  # the prior weight of an exact line or plane, beside any other shape's
    parabola: float = 1.0
    shared_noise: float = 0.1  # the prior weight of each part in which replicates share noise
    doubt: float = 0.15


CONSTANTS = Constants()


@dataclass(frozen=True, eq=False)
class Levels:
    """The distinct settings of the inputs, in rising order, and all that the rows say about each."""

    x: Floats
    means: Floats  # less the `centre`
    counts: Indices
    weights: Floats  # of one row
    centre: float
    pure_error: float  # the sum of squares between replicates

    @classmethod
    def of(cls, evidence: Evidence) -> Levels:
        y, weights = evidence.sample.y, evidence.weights
        x, level, counts = np.unique(evidence.x, axis=0, return_inverse=True, return_counts=True)
        totals, centre = np.bincount(level, weights), float(np.average(y, weights=weights))
        means = np.bincount(level, weights * (y - centre)) / totals
        pure_error = float(weights @ (y - centre - means[level]) ** 2) + evidence.squares_resolution
        return cls(x, means, counts, totals / counts, centre, pure_error)

    @property
    def freedom(self) -> int:
        return int(self.counts.sum()) - 1


def applies(evidence: Evidence) -> bool:
    """Whether the inputs are a few factors that were set independently, at a few levels."""
    sample = evidence.sample
    if sample.classes or sample.indicator.any() or sample.x.shape[1] > MOST_FACTORS:
        return False
    levels = np.unique(evidence.x, axis=0)
    return (
        3 <= len(levels) <= MOST_LEVELS and np.linalg.matrix_rank(_coded(levels, len(levels))) == levels.shape[1]
    )


def weigh(evidence: Evidence, positions: Indices, constants: Constants = CONSTANTS) -> tuple[Floats, Floats]:
    scenarios = responses(evidence, positions, constants)
    return scenarios.chances(constants.doubt), scenarios.regret()


def responses(evidence: Evidence, positions: Indices, constants: Constants) -> Scenarios:
    rng, levels = np.random.default_rng(0), Levels.of(evidence)
    points, weights = _region(rng, levels)
    bases, degrees = _bases(np.vstack([levels.x, points]), len(levels.x))
    deviations, stops = _priors(degrees)
    deviations = deviations * np.sqrt(np.mean(1 / levels.weights))

    # The parts of the mixture are indexed by scale, shared noise and prior.
    triangles, squares, likelihood = _regressions(levels, bases[:, : len(levels.x)], deviations)
    log_odds = likelihood + np.where(SHARED_NOISE > 0, np.log(constants.shared_noise), 0)[:, None]
    for degree, odds in ((1, constants.line), (2, constants.parabola)):
        log_odds[0][:, stops == degree] += np.log(odds * len(bases))
    drawn = rng.choice(log_odds.size, RESPONSES // 2, p=softmax(log_odds).ravel())

    outputs, risks = evidence.outputs(points, positions)[:, :, 0].T - levels.centre, []
    for part, count in zip(*np.unique(drawn, return_counts=True), strict=True):
        scale, shared, prior = np.unravel_index(part, log_odds.shape)
        triangle, variance = triangles[scale, shared, prior], squares[scale, shared, prior]
        variance = variance / rng.chisquare(levels.freedom, count)
        shifts = np.sqrt(variance) * rng.standard_normal((len(degrees), count))
        coefficients = np.linalg.solve(triangle[:-1, :-1], triangle[:-1, -1:] + np.hstack([shifts, -shifts]))
        truths = (bases[scale, len(levels.x) :] * deviations[prior] @ coefficients).T
        noise = np.tile(variance, 2)[:, None, None] * (1 + SHARED_NOISE[shared]) / weights
        losses = (outputs - truths[:, None]) ** 2 + noise
        risks.append((np.sqrt(losses) if evidence.walk.loss.name == "absolute" else losses) @ weights)
    return Scenarios(np.concatenate(risks) / POINTS)


def _regressions(levels: Levels, bases: Floats, deviations: Floats) -> tuple[Floats, Floats, Floats]:
    """For each part: the triangular factor of its posterior, its sum of squares, and its log marginal likelihood.

    A prior is so many more rows of data, so one QR decomposition gives all three.
    """
    roots = np.sqrt(levels.weights / (1 / levels.counts + SHARED_NOISE[:, None]))[:, None, :]
    count, terms = bases.shape[1:]
    system = np.zeros((len(bases), len(SHARED_NOISE), len(deviations), count + terms, terms + 1))
    system[..., :count, :-1] = roots[..., None] * bases[:, None, None] * deviations[:, None]
    system[..., :count, -1] = roots * levels.means
    system[..., count:, :-1] = np.eye(terms)
    triangles = np.asarray(np.linalg.qr(system, mode="r"))
    squares = triangles[..., -1, -1] ** 2 + levels.pure_error
    volume = np.log(np.abs(np.diagonal(triangles, axis1=-2, axis2=-1)[..., :-1])).sum(axis=-1)
    return triangles, squares, np.log(roots).sum(axis=-1) - volume - levels.freedom / 2 * np.log(squares)


def _region(rng: np.random.Generator, levels: Levels) -> tuple[Floats, Floats]:
    """Points to be predicted, and their weights: spread as one input's levels are, or over a design's box."""
    evenly = (np.arange(POINTS) + 0.5) / POINTS
    if levels.x.shape[1] == 1:
        known = np.linspace(0, 1, len(levels.x))
        deviations = np.interp(evenly, known, levels.weights**-0.5)
        return np.interp(evenly, known, levels.x[:, 0])[:, None], deviations**-2
    ends = np.quantile(levels.x, [0.15, 0.85], axis=0, method="nearest")  # within any axial runs
    low, high = np.where(ends[0] < ends[1], ends, [levels.x.min(axis=0), levels.x.max(axis=0)])
    latin_square = rng.permuted(np.tile(evenly, (len(low), 1)), axis=1).T
    return low + (high - low) * latin_square, np.full(POINTS, levels.weights.mean())


def _coded(x: Floats, count: int) -> Floats:
    """From −1 to 1 over the first `count` rows."""
    width = np.ptp(x[:count], axis=0)
    return np.asarray(2 * (x - x[:count].min(axis=0)) / np.where(width > 0, width, np.inf) - 1)


def _bases(x: Floats, count: int) -> tuple[Floats, Indices]:
    """Scales × rows × terms of Legendre's polynomials, and each term's degree. The `count` levels come first."""
    factors, scales = x.shape[1], [x]
    if factors == 1:
        step, width = x[1] - x[0], x[count - 1] - x[0]
        scales += [np.log(x - x[0] + step + offset * width) for offset in OFFSETS]
    powers = np.array(
        [
            np.bincount(np.array(term, np.intp), minlength=factors)
            for degree in range(HIGHEST_DEGREE.get(factors, 2) + 1)
            for term in combinations_with_replacement(range(factors), degree)
        ]
    )
    coded = np.array([_coded(own, count) for own in scales])
    return eval_legendre(powers, coded[:, :, None]).prod(axis=-1), powers.sum(axis=1)


def _priors(degrees: Indices) -> tuple[Floats, Floats]:
    """Priors × terms of the coefficients' deviations, and the degree at which each prior stops."""
    shapes = [(1.0, 1), *((fading, 2) for fading in FADINGS[::2]), *((fading, np.inf) for fading in FADINGS)]
    fading, stops = np.tile(shapes, (len(AMPLITUDES), 1)).T
    deviations = np.repeat(AMPLITUDES, len(shapes))[:, None] * fading[:, None] ** (degrees - 1)
    deviations[degrees > stops[:, None]] = 0
    deviations[:, degrees == 0] = 1e6  # the level is free
    return deviations, stops
