"""Which families are tried. That follows from the data's shape and design alone, so every machine agrees."""

from collections import defaultdict

import numpy as np

from srm_gui.learning.families import FAMILIES
from srm_gui.learning.family import Family
from srm_gui.study.analysis.problem import Problem, family_of
from srm_gui.study.analysis.schemes import Validation

# Quick ones first, so that the provisional answer improves soon.
USUAL = ("polynomial", "ridge", "additive", "pls", "stepwise", "lasso", "tree", "knn", "gp", "boosting")
SERIES = ("polynomial", "ridge", "additive", "gp", "boosting")  # few, as few spans tell them apart
CURVES = ("sigmoid", "exponentials")
BY_DESIGN = {
    "standards": ("polynomial", *CURVES, "spline"),
    "surface": ("polynomial", "stepwise", "gp"),
    "spectra": ("pls", "pcr", "ridge", "gp"),
}
MOST_REFITS = 300  # of a family that learns everything anew in each fold
MANY_ROWS = 5_000  # beyond these, the families below cost time and all but never win
FOR_FEW_ROWS = ("knn", "pls", "stepwise")
MOST_CELLS = {"tree": 100_000, "lasso": 5_000_000, "boosting": 30_000_000}


def entrants(problem: Problem, validation: Validation, *, everyone: bool = False) -> tuple[list[Family], list[str]]:
    """The families in the order of their turns, and sentences on those that are passed over."""
    names = list(FAMILIES) if everyone else _usual(problem)
    families, passed_over = [], defaultdict(list)
    for family in (FAMILIES[name] for name in names):
        if why := _objection(family, problem, validation, everyone=everyone):
            passed_over[why].append(family.label)
        else:
            families.append(family)
    if not families:  # it explains itself if it cannot be fitted
        return [family_of(problem.settings)], []
    return families, [f"Not tried, as {why}: {', '.join(labels)}." for why, labels in passed_over.items()]


def _usual(problem: Problem) -> list[str]:
    sample, design = problem.sample, problem.choices.design
    if design in BY_DESIGN:
        return list(BY_DESIGN[design])
    names = [family_of(problem.settings).name, *USUAL]
    if design == "series":
        names[1:] = SERIES
    elif len(np.unique(sample.source)) == 1 and len(sample.numeric):
        names[1:] = ("spline", "gp") if sample.classes else ("polynomial", "spline", *CURVES, "gp")
    if len(sample.numeric) < 4:
        names = [name for name in names if name != "pls"]
    if sample.rows > MANY_ROWS:
        names = [name for name in names if name not in FOR_FEW_ROWS]
    return list(dict.fromkeys(names))


def _objection(family: Family, problem: Problem, validation: Validation, *, everyone: bool) -> str | None:
    sample = problem.sample
    if not sample.intercept and not family.through_origin:
        return "the model must pass through the origin"
    if family.name in ("gp", "boosting") and len(validation.splits) > MOST_REFITS:
        return "so many folds would take long to fit"
    if not everyone:
        if family.staircase and len(sample.numeric) == 1 and len(np.unique(sample.source)) <= 2:
            return "the curve of one measured input should have no steps"
        if sample.x.size > MOST_CELLS.get(family.name, np.inf):
            return "it is slow on so large a table"
    return family.objection(sample)
