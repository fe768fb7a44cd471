"""Inputs that give the target away: its other forms, its parts, and the score that defines its classes."""

import math
import re
from collections.abc import Sequence

import numpy as np

from srm_gui.arrays import Floats, Indices
from srm_gui.study.data.table import Column
from srm_gui.study.detection.measures import correlation, matrix, rounding_step, spaced, standardised

DECLARED_INPUT = re.compile(r"[xX]_?\d*")


def find_giveaways(inputs: Sequence[Column], target: Column, *, classes: bool) -> dict[str, str]:
    """The inputs that surely give the target away, each with the reason."""
    if found := [column for column, certain in other_forms(inputs, target) if certain]:
        return {column.name: "it gives the target away" for column in found[: len(inputs) - 1]}
    if classes:
        return {column.name: "its threshold defines the class" for column in class_definers(inputs, target)}
    return parts_of_total(inputs, target)


def other_forms(inputs: Sequence[Column], target: Column) -> list[tuple[Column, bool]]:
    """Inputs that all but fix the target, and whether each is surely the target in another form."""
    rows = np.flatnonzero(~np.isnan(target.values[:20_000]))
    if len(rows) < 12 or len(inputs) < 2:
        return []
    rows = np.random.default_rng(0).permutation(rows)[:2000]
    few = rows[:40][np.argsort(target.values[rows[:40]])]
    steps = np.diff(np.array([column.values[few] for column in inputs]), axis=1)
    # Along the sorted target, a giveaway hardly ever turns back, or moves only when the target does.
    turns = np.minimum((steps > 0).sum(axis=1), (steps < 0).sum(axis=1))
    own_moves = (np.abs(steps[:, np.diff(target.values[few]) == 0]) > 0).sum(axis=1)
    suspects = (turns <= len(few) // 10) | (target.labelled & (own_moves == 0))
    found = ((inputs[at], _is_other_form(inputs[at], target, rows)) for at in np.flatnonzero(suspects).tolist())
    return [(column, certain) for column, certain in found if certain is not None]


def _is_other_form(column: Column, target: Column, rows: Indices) -> bool | None:
    rows = rows[~np.isnan(column.values[rows])]
    x, y = column.values[rows], target.values[rows]
    (x_levels, x_ranks), (y_levels, y_ranks) = (np.unique(v, return_inverse=True) for v in (x, y))
    if len(rows) < 12 or len(x_levels) < 2 or len(y_levels) < 2:
        return None
    if column.labelled or target.labelled or len(y_levels) == 2:
        pairs = len(np.unique(x_ranks * len(rows) + y_ranks))
        return len(x_levels) == len(y_levels) if pairs == len(x_levels) <= len(rows) / 6 else None
    if correlation(np.searchsorted(np.sort(x), x), np.searchsorted(np.sort(y), y)) ** 2 < 0.996:
        return None
    words = [set(re.findall(r"[^\W\d_]{3,}", c.name.casefold())) for c in (column, target)]
    named_alike = bool(words[1]) and all(word in column.name.casefold() for word in words[1])
    named_alike |= bool(words[0]) and all(word in target.name.casefold() for word in words[0])
    linear = abs(correlation(x, y))
    logs = [abs(correlation(np.log(a), b)) for a, b in ((x, y), (y, x)) if a.min() > 0]
    # A derived column may have been rounded, but only its name tells it from a very exact instrument.
    slack, log_slack = (1e-7, 1e-4) if named_alike else (1e-10, 1e-10)
    return linear > 1 - slack or max(logs, default=0) > max(1 - log_slack, linear)


def parts_of_total(inputs: Sequence[Column], target: Column) -> dict[str, str]:
    """The inputs that give the target by plain addition, each with the reason.

    Only bookkeeping counts: a sum, a mean, or shares of a fixed whole. A law with other coefficients does not.
    """
    numbers = [c for c in inputs if c.kind == "number" and not DECLARED_INPUT.fullmatch(c.name)]
    if len(numbers) < 2 or target.kind != "number":
        return {}
    rows = spaced(len(target.values), 400)
    rows = rows[~np.isnan(target.values[rows])]
    enough = min(len(rows), max(len(rows) / 4, 20))
    for column in sorted((c for c in numbers if c.missing), key=lambda c: c.missing):
        complete = rows[~np.isnan(column.values[rows])]
        if len(complete) >= 0.8 * enough:
            rows = complete
        else:
            numbers.remove(column)
    if len(rows) < 8 or len(numbers) < 2:
        return {}
    # Which of a subtotal and its parts is found depends on their order.
    found = _added_up(numbers, target, rows)
    return found and found | _added_up(numbers[::-1], target, rows)


def _added_up(numbers: Sequence[Column], target: Column, rows: Indices) -> dict[str, str]:
    x, y = matrix(numbers, rows), target.values[rows]
    if max(np.abs(x).max(), np.abs(y).max()) > 1e100:
        return {}
    terms, coefficients = _linear_terms(x, y)
    if len(terms) < 2:
        return {}
    x, signs, names = x[:, terms], np.sign(coefficients), [numbers[at].name for at in terms]
    steps = [rounding_step(column) for column in (y, *x.T)]
    slack = min(sum(steps) / 2, 0.05 * y.std()) + 1e-9 * np.abs(y).max()

    def holds(rest: Floats) -> bool:
        return bool(np.mean(np.abs(rest) <= slack) >= 0.9)  # a few totals may have been mistyped

    rest = y - x @ signs
    if (signs > 0).all() and (holds(rest) or holds(y - x.mean(axis=1))):
        return dict.fromkeys(names, f"a part of “{target.name}”")
    if (signs < 0).all() and holds(rest - np.median(rest)):
        return dict.fromkeys(names, f"with “{target.name}” it makes up a fixed total")
    if (signs > 0).any() and holds(rest):
        totals = [name for name, sign in zip(names, signs, strict=True) if sign > 0]
        return dict.fromkeys(totals, f"“{target.name}” is calculated from it")
    return {}


def _linear_terms(x: Floats, y: Floats) -> tuple[Indices, Floats]:
    """The columns of a nearly exact linear fit that count in it, and their coefficients."""
    scores, goal = standardised(x), standardised(y)
    kept = np.sort(np.argsort(-np.abs(goal @ scores), kind="stable")[: min(len(y) // 2, 100)])
    # Of columns that repeat each other, as a subtotal does its parts, the first stay.
    kept = kept[np.abs(np.diag(np.linalg.qr(scores[:, kept], mode="r"))) > 1e-6]
    rows = np.arange(len(y))
    for _ in range(2):  # the second time without the worst rows
        design = np.column_stack([scores[rows][:, kept], np.ones(len(rows))])
        slopes = np.linalg.lstsq(design, goal[rows])[0]
        errors = np.abs(goal[rows] - design @ slopes)
        if np.median(errors) > 0.15:
            return kept[:0], slopes[:0]
        rows = rows[errors <= np.quantile(errors, 0.9)]
    coefficients = slopes[:-1] * y.std() / x[:, kept].std(axis=0)
    counts = np.abs(slopes[:-1]) > max(3 * np.median(errors) / math.sqrt(len(y)), 1e-9)
    if counts.any():
        counts &= np.abs(coefficients) > 0.5 * np.abs(coefficients[np.abs(slopes[:-1]).argmax()])
    return kept[counts], coefficients[counts]


def class_definers(inputs: Sequence[Column], target: Column) -> list[Column]:
    """Inputs whose thresholds give the classes exactly.

    A rule cuts through the thick of an input's values. Classes that merely lie far apart leave a gap.
    """
    numbers = [column for column in inputs if column.kind == "number"]
    if not numbers:
        return []
    rows = spaced(len(target.values))
    rows = rows[~np.isnan(target.values[rows])]
    if len(rows) < 12:
        return []
    few = rows[spaced(len(rows), 100)]
    along = target.values[few][np.argsort(matrix(numbers, few), axis=0)]
    changes = (np.diff(along, axis=0) != 0).sum(axis=0)
    most = len(np.unique(target.values[rows])) + 8  # ties at a threshold add some
    suspects = [c for c, count in zip(numbers, changes, strict=True) if count <= most or c.missing]
    return [c for c in suspects if _defines(c.values[rows], target.values[rows], len(numbers))]


def _defines(x: Floats, y: Floats, tried: int) -> bool:
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    order = np.lexsort((y, x))
    x, y = x[order], y[order]
    levels = np.unique(x)
    # Rounding may leave both classes at the threshold itself.
    torn = np.unique(x[1:][(np.diff(x) == 0) & (np.diff(y) != 0)])
    clear = ~np.isin(x, torn)
    x, y = x[clear], y[clear]
    counts, cuts = np.unique(y, return_counts=True)[1], np.flatnonzero(np.diff(y)) + 1
    if len(levels) < 5 or len(counts) < 2 or len(cuts) > len(counts) or len(torn) > len(cuts):
        return False
    log_orders = math.lgamma(len(y) + 1) - sum(math.lgamma(count + 1) for count in counts)
    log_chance = math.lgamma(len(counts) + 1) + (len(cuts) + 1 - len(counts)) * math.log(len(y)) - log_orders
    if log_chance + math.log(tried) > math.log(1e-3) or clear.mean() < 0.8:
        return False
    spread = max(float(run.std()) for run in np.split(x, cuts))
    gaps = x[cuts] - x[cuts - 1]
    return bool(len(torn) or np.median(gaps) <= max(spread / 2, 1.01 * np.diff(levels).min()))
