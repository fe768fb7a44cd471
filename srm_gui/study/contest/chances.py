"""The probability that each family's recommended model is the best of them, and what choosing it may cost."""

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.study.contest.paired import Paired

DRAWS = 4_000
WIDEST = 0.4  # a larger standard error comes from a few wild predictions, which are no ground for hope
WORST = 14.0  # the largest ln(risk / best risk) that is told apart: a factor of a million


def draw_risks(paired: Paired) -> Floats:
    """Draws × families: what the logarithms of the true risks may be, each above the best one's.

    A gap of under two standard errors is mostly luck, and is shrunk; a clear one stands. About it lie errors with
    the gaps' covariance, and with the long tails of Student's t.
    """
    gaps, rng = paired.gaps, np.random.default_rng(0)
    variances, axes = np.linalg.eigh(paired.covariance)
    root = axes * np.sqrt(np.maximum(variances, 0)) @ axes.T
    errors = rng.standard_normal((len(gaps), DRAWS // 2)).T @ root / np.sqrt(rng.chisquare(4, (DRAWS // 2, 1)) / 4)
    errors /= np.hypot(1, paired.errors / WIDEST)
    luck = np.minimum(2 * paired.errors, WIDEST)
    risks = gaps**3 / (gaps**2 + luck**2) + np.vstack([errors, -errors])
    return np.asarray(risks - risks.min(axis=1, keepdims=True))


def weigh(paired: Paired) -> tuple[Floats, Floats]:
    """Each family's chance of being the best, and its likely true risk above the best one's, as a share."""
    risks = draw_risks(paired)
    chances = np.bincount(risks.argmin(axis=1), minlength=risks.shape[1]) / DRAWS
    return chances, np.expm1(np.minimum(risks.mean(axis=0), WORST))
