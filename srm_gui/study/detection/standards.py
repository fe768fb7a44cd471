"""One input that the analyst set at a few levels, as for standards, and how the noise changes along them."""

import re
from dataclasses import dataclass

import numpy as np

from srm_gui.arrays import Floats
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
MOST_LEVELS = 30
MOST_READINGS = 2_000
STRONG_EVIDENCE = 10  # twice the log of a likelihood ratio: “very strong” for Kass and Raftery (1995)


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
    if not 3 <= len(levels) <= MOST_LEVELS:
        return None
    named = bool(AMOUNT_NAME.search(x.name))
    if np.mean(sizes > 1) < 0.5:
        if len(levels) < 4 or not (named or monotone(x.values)):
            return None
        return Levels(len(levels), replicated=False, standards=named and _follows(x.values, y.values))
    precise = share_explained(level, y.values) >= 0.9
    if not (precise or (planned(sizes) and len(levels) > 3 and np.median(sizes) <= 12)):
        return None
    return Levels(len(levels), replicated=True, standards=(precise or named) and not TIME_NAME.fullmatch(x.name))


def _follows(x: Floats, y: Floats) -> bool:
    return abs(correlation(np.argsort(np.argsort(x)), np.argsort(np.argsort(y)))) >= 0.8


def noise_weights(x: Floats, y: Floats) -> str | None:
    """“1/x” or “1/x2”, if the replicates' variance is far likelier to grow so than to be constant."""
    levels, level, sizes = np.unique(x, return_inverse=True, return_counts=True)
    if levels[0] < 0 or np.count_nonzero(sizes > 1) < 3:
        return None
    scale = np.ptp(y)
    deviations = (y - (np.bincount(level, y) / sizes)[level]) / scale
    freedom = sizes - 1
    # Readings that agree to the last digit are no more precise than that digit.
    least = max((rounding_step(y) / scale) ** 2 / 12, 1e-24)
    squares = np.maximum(np.bincount(level, deviations**2), freedom * least)
    levels = np.maximum(levels, levels[levels > 0][0]) / levels[-1]  # a blank counts as the lowest standard
    levels, squares, freedom = levels[sizes > 1], squares[sizes > 1], freedom[sizes > 1]

    def evidence(power: int, among: Floats) -> float:
        growth, own, count = levels[among] ** power, squares[among], freedom[among]
        return float(count.sum() * np.log(own.sum() / (own / growth).sum()) - count @ np.log(growth))

    every = np.arange(len(levels))
    power = max((1, 2), key=lambda power: evidence(power, every))
    # One wild reading must not decide it.
    calm = np.delete(every, (squares / freedom).argmax())
    if evidence(power, every) < STRONG_EVIDENCE or max(evidence(1, calm), evidence(2, calm)) < 2:
        return None
    return "1/x" if power == 1 else "1/x2"
