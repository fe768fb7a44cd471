"""The probability that each family's recommended model is the best of them, and what choosing it may cost."""

import json
from functools import cache

import numpy as np
import scipy

from srm_gui.arrays import Floats
from srm_gui.assets import RESOURCES
from srm_gui.study.contest.paired import BY_FOLD, Paired

WEIGHTS = RESOURCES / "contest.json"  # fitted by training/contest.py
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
    deviations = np.sqrt(variances.clip(0))
    root = axes * deviations @ axes.T
    errors = rng.standard_normal((len(gaps), DRAWS // 2)).T @ root / np.sqrt(rng.chisquare(4, (DRAWS // 2, 1)) / 4)
    errors /= np.hypot(1, paired.errors / WIDEST)
    if paired.fits[0].scheme == "forward":  # the coming span is one more fold, with luck of its own
        errors *= (1 + paired.count) ** 0.5
    luck = np.minimum(2 * paired.errors, WIDEST)
    risks = gaps**3 / (gaps**2 + luck**2) + np.vstack([errors, -errors])
    return np.asarray(risks - risks.min(axis=1, keepdims=True))


def wins(risks: Floats) -> Floats:
    """In how many draws each family is the best."""
    return np.bincount(risks.argmin(axis=1), minlength=risks.shape[1]).astype(float)


def is_ordinary(paired: Paired) -> bool:
    """Whether these are tables like those that the weights were fitted on."""
    fit = paired.fits[0]
    several = len(fit.models.encoding.inputs) > 1
    return several and not fit.design and fit.scheme not in BY_FOLD


def describe(paired: Paired, won: Floats) -> dict[str, Floats]:
    """Named evidence without units, by family. Its weighted sum is the logarithm of the odds of being the best."""
    outputs = paired.outputs.clip(-1e140, 1e140)
    consensus = np.einsum("ifc,f->ic", outputs, scipy.special.softmax(np.log(won + 4) - 5 * paired.gaps))
    noise = np.square(outputs - paired.targets[:, None]).sum(axis=(0, 2)).min()
    noise += len(outputs) * paired.fits[0].rounding + 1e-300
    apart = np.log(np.square(outputs - consensus[:, None]).sum(axis=(0, 2)) + noise) - np.log(noise)
    evidence = {
        "share of draws": np.log(won + 4),
        "standard errors behind": np.minimum(paired.gaps / paired.errors, 12),
        "distance from the consensus": np.arcsinh((apart - apart.min()) * paired.count**0.5),
        "all but constant": (paired.dimension < 1.5 * max(outputs.shape[2] - 1, 1)).astype(float),
    }
    own = np.eye(len(won))
    return evidence | {f"is {fit.name}": own[at] for at, fit in enumerate(paired.fits)}


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS.read_text("utf-8"))["weights"])


def weigh(paired: Paired) -> tuple[Floats, Floats]:
    """Each family's chance of being the best, and its likely true risk above the best one's, as a share."""
    risks = draw_risks(paired)
    won = wins(risks)
    chances = won / DRAWS
    if is_ordinary(paired):
        odds = [_weights().get(name, 0) * values for name, values in describe(paired, won).items()]
        chances = scipy.special.softmax(np.sum(odds, axis=0))
    # Each draw counts so that every family wins as often as its chance says.
    regret = np.average(risks, axis=0, weights=(chances / np.maximum(won, 1))[risks.argmin(axis=1)])
    return chances, np.expm1(np.minimum(regret, WORST))
