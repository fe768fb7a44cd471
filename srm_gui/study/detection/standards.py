"""One input that the analyst set at a few levels, as for standards, and how the noise changes along them."""

import re
from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.study.data.table import Column
from srm_gui.study.detection.measures import correlation, monotone, planned, rounding_step, share_explained

AMOUNT_NAME = re.compile(
    r"conc|konz|stęż|amount|menge|dos[ei]|standard|\bstd|nominal|spike|calib|dilut|\b(pp[mb]|[mµμnp]?(g|mol)/[mµμd]?l)\b",
    re.IGNORECASE,
)
TIME_NAME = re.compile(
    r"(elapsed|run|sampling)?[\W_]*(t|times?|time[\W_]?stamp|zeit|czas|temps|tiempo|elapsed|"
    r"sec(ond)?s?|min(ute)?s?|h(ou)?rs?|days?|weeks?|cycles?|steps?|ticks?)([\W_].*)?",
    re.IGNORECASE,
)
SIGNAL_NAME = re.compile(
    r"absorb|extin[ck]t|area|fläche|signal|intens|fluoresc|lumin|\b(abs|od|a\d{3}|rfu|rlu|c[tq]|cps)(\d+|\b)",
    re.IGNORECASE,
)
CALENDAR_NAME = re.compile(r"(year|yr|jahr|rok|année|año|quarter|month|period|date|datum)([\W_].*)?", re.I)
MOST_LEVELS = 30
MOST_READINGS = 2_000
# Twice the log of the likelihood ratio against constant noise. A constant relative error is the usual case, and
# the amounts are known exactly; the signal serves where a curve levels off or falls.
EVIDENCE_NEEDED = {"1/x2": 5, "1/x": 10, "1/y2": 11, "1/y": 16}
FEWEST_SINGLES, SINGLES_EVIDENCE = 5, 3


@dataclass(frozen=True)
class Levels:
    count: int
    replicated: bool
    standards: bool  # known amounts, from which unknowns will be read; else some other curve


def find_levels(x: Column, y: Column) -> Levels | None:
    """`None` if the input's values look drawn rather than set."""
    if x.kind != "number" or y.kind != "number" or x.missing or len(x.values) > MOST_READINGS:
        return None
    levels, level, sizes = np.unique(x.values, return_inverse=True, return_counts=True)
    if not 3 <= len(levels) <= MOST_LEVELS or CALENDAR_NAME.fullmatch(x.name):
        return None
    named = bool(AMOUNT_NAME.search(x.name))
    if np.mean(sizes > 1) < 0.5:
        standards = named and _follows(x.values, y.values)
        if not (standards or (len(levels) > 3 and (named or monotone(x.values)))):
            return None
        return Levels(len(levels), replicated=False, standards=standards)
    precise = share_explained(level, y.values) >= 0.9
    if not (precise or (planned(sizes) and len(levels) > 3 and np.median(sizes) <= 12)):
        return None
    return Levels(len(levels), replicated=True, standards=(precise or named) and not TIME_NAME.fullmatch(x.name))


def _follows(x: Floats, y: Floats) -> bool:
    return abs(correlation(np.argsort(np.argsort(x)), np.argsort(np.argsort(y)))) >= 0.8


def noise_weights(x: Floats, y: Floats) -> str | None:
    """The weights under which the replicates' scatter is far likelier than under constant noise, if any."""
    levels, level, sizes = np.unique(x, return_inverse=True, return_counts=True)
    repeated, scale = sizes > 1, np.ptp(y)
    if np.count_nonzero(repeated) < 3 or not scale:
        return None
    means, freedom = np.bincount(level, y) / sizes, sizes[repeated] - 1
    squares = np.bincount(level, ((y - means[level]) / scale) ** 2)[repeated]
    # Readings that agree to the last digit are no more precise than that digit.
    squares = np.maximum(squares, freedom * max((rounding_step(y) / scale) ** 2 / 12, 1e-24))
    growths: dict[str, Floats] = {}
    if levels[0] >= 0:  # a blank counts as the lowest standard
        amounts = np.maximum(levels, levels[levels > 0][0])[repeated] / levels[-1]
        growths |= {"1/x": amounts, "1/x2": amounts**2}
    if y.min() > 0:
        signals = means[repeated] / means.max()
        growths |= {"1/y": signals, "1/y2": signals**2}

    def evidence(name: str, among: Indices | slice = slice(None)) -> float:
        growth, own, count = np.maximum(growths[name][among], 1e-100), squares[among], freedom[among]
        return float(count.sum() * np.log(own.sum() / (own / growth).sum()) - count @ np.log(growth))

    calm = np.delete(np.arange(len(squares)), (squares / freedom).argmax())  # one wild reading must not decide
    margins = {name: evidence(name) - EVIDENCE_NEEDED[name] for name in growths}
    best = max(margins, key=lambda name: margins[name], default=None)
    if best is None or margins[best] < 0 or max(evidence(name, calm) for name in growths) < 0:
        return None
    return best


def residual_weights(x: Floats, y: Floats) -> str | None:
    """For single standards: 1/x², if that makes their scatter about a parabola far likelier."""
    x, y = x[x > 0] / x.max(), y[x > 0] / np.ptp(y)  # a blank has no relative error
    if len(x) < FEWEST_SINGLES or x.min() > 1 / 20:
        return None

    def deviance(deviations: Floats) -> tuple[float, float]:
        """Twice the negative log of the restricted likelihood, and the residuals' deviation."""
        triangle = np.linalg.qr(np.column_stack([np.vander(x, 3), y]) / deviations[:, None], mode="r")
        lengths = np.maximum(np.abs(np.diagonal(triangle)), 1e-12)
        logs = (len(x) - 3) * np.log(lengths[-1]) + np.log(lengths[:-1]).sum() + np.log(deviations).sum()
        return 2 * float(logs), float(lengths[-1] / np.sqrt(len(x) - 3))

    (constant, scatter), (relative, share) = deviance(np.ones(len(x))), deviance(x)
    # A larger share is the misfit of a curve that is no parabola.
    return "1/x2" if scatter > 1e-9 and share < 0.15 and constant - relative > SINGLES_EVIDENCE else None
