"""Which families are tried. That follows from the data's shape and design alone, so every machine agrees."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from srm_gui.learning.families import FAMILIES
from srm_gui.learning.family import Family
from srm_gui.study.analysis.problem import Problem, family_of
from srm_gui.study.analysis.schemes import Validation
from srm_gui.study.detection.measures import correlation
from srm_gui.study.detection.standards import AMOUNT_NAME

# Quick ones first, so that the provisional answer improves soon.
TABLE = ("polynomial", "ridge", "additive", "pls", "stepwise", "lasso", "tree", "knn", "gp", "boosting")
CURVE = ("polynomial", "spline", "sigmoid", "exponentials", "gp")
BY_DESIGN = {
    "standards": ("polynomial", "spline", "sigmoid", "exponentials"),
    "surface": ("polynomial", "gp"),
    "spectra": ("pls", "pcr", "ridge", "gp"),
    "series": ("polynomial", "ridge", "additive", "gp", "boosting"),  # few, as few spans tell them apart
}
TREATMENTS = ("snv", "snv,derivative-1")  # of spectra
LEAST_WAVELENGTHS = 15  # for a treatment
FADED = 0.25  # of its greatest value: a curve that ends below this may be on its way to zero
LEAST_RATIO, STRAIGHT = 30, 0.99  # of the input's ends, and its logarithm's correlation, for a line in ln x
MOST_REFITS = 300  # of a family that learns everything anew in each fold
MANY_ROWS = 5_000
MANY_CLASSES = 10
FOR_SMALL_TABLES = ("pls", "stepwise", "knn")  # on others they cost time, and all but never win
MOST_CELLS = {"tree": 100_000, "lasso": 5_000_000, "boosting": 50_000_000}


class Entrant(NamedTuple):
    family: Family
    changes: dict[str, object]  # of the settings, besides the family


def entrants(problem: Problem, validation: Validation, *, everyone: bool) -> tuple[list[Entrant], list[str]]:
    """In the order of their turns; and sentences on those that are passed over."""
    found, passed_over = [], defaultdict(list)
    for family in FAMILIES.values() if everyone else (FAMILIES[name] for name in _suitable(problem)):
        if why := _objection(family, problem, validation, everyone=everyone):
            passed_over[why].append(family.label)
            continue
        found.append(Entrant(family, {}))
        if not everyone:
            found += [Entrant(family, changes) for changes in _variants(family, problem)]
    if not found:  # it explains itself, if it cannot be fitted
        return [Entrant(family_of(problem.settings), {})], []
    return found, [f"Not tried, as {why}: {', '.join(labels)}." for why, labels in passed_over.items()]


def _variants(family: Family, problem: Problem) -> list[dict[str, object]]:
    """The other ways in which the data's own field fits this family."""
    settings, sample = problem.settings, problem.sample
    if family.name == "pls" and sample.wavelengths is not None and settings.spectra is None:
        treatable = np.isfinite(sample.wavelengths).sum() >= LEAST_WAVELENGTHS
        return [{"spectra": treatment} for treatment in TREATMENTS if treatable]
    if sample.x.shape[1] > 1 or not sample.intercept or settings.log_inputs or settings.transform == "log":
        return []
    x, y, variable = sample.x[:, 0], sample.y, problem.encoding.inputs[0]
    if family.name == "polynomial" and sample.classes and variable.kind == "number" and x.min() > 0:
        return [{"log_inputs": settings.inputs}] if AMOUNT_NAME.search(variable.name) else []  # a logit in ln dose
    if problem.choices.design not in ("standards", "curve"):
        return []
    if family.name == "exponentials" and problem.choices.design == "curve":
        return [{"intercept": False}] if abs(y[x == x.max()].mean()) < FADED * y.max() else []
    if family.name == "polynomial" and 0 < LEAST_RATIO * x.min() <= x.max():
        straight = abs(correlation(np.log(x), y)) > max(STRAIGHT, abs(correlation(x, y)))
        return [{"log_inputs": settings.inputs}] if straight else []
    return []


def _suitable(problem: Problem) -> list[str]:
    sample = problem.sample
    if problem.choices.design in BY_DESIGN:
        return list(BY_DESIGN[problem.choices.design])
    if len(problem.encoding.inputs) == 1 and len(sample.numeric):
        return [name for name in CURVE if not sample.classes or name not in ("sigmoid", "exponentials")]
    idle = set(FOR_SMALL_TABLES if sample.rows > MANY_ROWS or sample.classes > MANY_CLASSES else ())
    if len(sample.numeric) < 4:
        idle.add("pls")
    return [name for name in dict.fromkeys([family_of(problem.settings).name, *TABLE]) if name not in idle]


def _objection(family: Family, problem: Problem, validation: Validation, *, everyone: bool) -> str | None:
    sample = problem.sample
    if not sample.intercept and not family.through_origin:
        return "the model must pass through the origin"
    if family.name in ("gp", "boosting") and len(validation.splits) > MOST_REFITS:
        return "so many folds would take long to fit"
    if not everyone:
        if family.staircase and len(sample.numeric) == 1 and len(problem.encoding.inputs) <= 2:
            return "the curve of one measured input should have no steps"
        if sample.x.size > MOST_CELLS.get(family.name, np.inf):
            return "the table is too large"
        if family.name == problem.settings.family:  # the plain first answer
            return None
    return family.objection(sample)
