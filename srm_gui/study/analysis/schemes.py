"""From the chosen scheme to splits that cannot leak, and what the user should know about them."""

from dataclasses import dataclass

import numpy as np

from srm_gui import limits
from srm_gui.arrays import Indices
from srm_gui.errors import InputError
from srm_gui.learning import splits
from srm_gui.learning.copies import find_copies
from srm_gui.study.analysis.choices import level_input
from srm_gui.study.analysis.problem import Problem
from srm_gui.study.setup.settings import SCHEMES, USUAL_FOLDS, GivenSplits, Settings
from srm_gui.wording import listing

ASSUMPTIONS = {
    "k-fold": "The theorems assume independently drawn splits; the k-fold testing sets are disjoint instead.",
    "loo": "The theorems assume independently drawn splits, and their normal approximation is at its "
    "worst for leave-one-out.",
    "hold-out": "The theorems assume n independently drawn splits; here they are applied to one.",
    "grouped": "The theorems assume independent rows and splits. Rows of one group depend on each other, "
    "so the theorems and bounds count more evidence than there is.",
    "forward": "The theorems assume independent rows from one unchanging system, and random splits. "
    "Rows in time need not be so, and the early folds train on few rows.",
    "blocked": "The theorems assume independent rows and random splits. Neighbouring rows depend on each other, "
    "so the theorems and bounds count more evidence than there is.",
    "levels": "The theorems assume inputs that are drawn at random, and random splits. These were set at levels, "
    "and the lowest and the highest are never tested.",
    "given": "The theorems assume n independently drawn splits, each of which tests I/n rows.",
}


@dataclass(frozen=True, eq=False)
class Validation:
    scheme: str
    splits: splits.Splits
    folds: int  # n: of one repeat
    units: Indices | None  # rows with one number were kept together
    order: Indices | None  # the rows from past to future, or from the first block to the last
    notes: list[str]
    warnings: tuple[str, ...] = ()  # what may make the answer wrong


def validate(problem: Problem) -> Validation:
    scheme = "given" if isinstance(problem.settings.cv, GivenSplits) else str(problem.settings.cv)
    stratify = bool(problem.settings.stratify)
    settings = problem.settings
    notes = [ASSUMPTIONS[scheme]] if scheme in ASSUMPTIONS else []
    units = None
    if settings.group:
        units = _by_arrival(problem.column(settings.group).values)
    _refuse_leaks(settings, scheme)

    if isinstance(settings.cv, GivenSplits):
        made = splits.given(_pairs(settings.cv, problem, units), problem.used)
        return Validation(scheme, made, len(made), units, None, notes)
    if scheme in ("forward", "blocked"):
        return _in_order(problem, scheme, units, notes)
    if scheme == "levels":
        return _by_levels(problem, units, notes)
    return _at_random(problem, scheme, units, notes, stratify)


def _in_order(problem: Problem, scheme: str, units: Indices | None, notes: list[str]) -> Validation:
    settings, times = problem.settings, np.arange(problem.sample.rows)
    if settings.time:
        if problem.table[settings.time].labelled:
            raise InputError(f"The time column “{settings.time}” must hold dates or numbers.")
        times = problem.column(settings.time).values
    elif scheme == "forward":
        notes.append("No time column is set, so the rows' own order is taken as time.")
    elif units is not None:
        times = units
    folds = settings.folds or max(2, min(USUAL_FOLDS, len(np.unique(times)) // 3))
    made = splits.blocked(times, folds) if scheme == "blocked" else splits.forward(times, folds)
    return Validation(scheme, made, folds, units, np.argsort(times, kind="stable"), notes)


def _by_levels(problem: Problem, groups: Indices | None, notes: list[str]) -> Validation:
    settings = problem.settings
    column = problem.column(level_input(problem.table, settings))
    values, level = np.unique(column.values, return_inverse=True)
    if column.missing or len(values) < 4:
        raise InputError(f"To leave a level out, “{column.name}” needs at least 4 different values, and no gaps.")
    if groups is not None and len(np.unique(groups * len(values) + level)) > groups.max() + 1:
        raise InputError(
            f"Leaving a level out would split the groups of “{settings.group}”. Use the grouped scheme instead."
        )
    folds = min(settings.folds or USUAL_FOLDS, len(values) - 2)
    if settings.folds and folds < settings.folds:
        notes.append(f"Between the ends there are only {folds} levels, and so as many folds.")
    return Validation("levels", splits.inner_levels(level, folds), folds, level, None, notes)


def _at_random(
    problem: Problem, scheme: str, units: Indices | None, notes: list[str], stratify: bool
) -> Validation:
    settings, sample = problem.settings, problem.sample
    folds = 1 if scheme == "hold-out" else sample.rows if scheme == "loo" else settings.folds or USUAL_FOLDS
    may_be_copied = not sample.unit_cube and problem.choices.design != "surface"  # centre runs may well agree
    if units is None and may_be_copied and (copies := find_copies(sample)) is not None:
        count = f"{sample.rows - copies.max() - 1:,} of the rows repeat an earlier row exactly"
        if scheme == "loo":
            units = copies
            notes.append(f"{count}. Leave-one-out trains on a row's copies, which flatters it; k-fold does not.")
        elif copies.max() + 1 >= max(settings.folds or 0, 4):
            units = copies
            notes.append(f"{count}. Each stays on the same side of every split as its copies.")
    if scheme == "loo":
        return Validation(scheme, splits.leave_one_out(sample.rows), folds, units, None, notes)

    available, noun = (
        (sample.rows, "rows")
        if units is None
        else (units.max() + 1, "groups" if settings.group else "distinct rows")
    )
    if available < 2:
        raise InputError(f"“{settings.group}” has only one group, so no other is left to test on.")
    if available < folds and (scheme == "grouped" or settings.folds is None):
        notes.append(f"There are only {available} {noun}, so there are {available} folds.")
        folds = int(available)
    if folds > available:
        raise InputError(f"There are more folds ({folds:,}) than {noun} ({available:,}). Use fewer folds.")
    limits.REFITS.check(folds * settings.repeats, "This validation")
    limits.CELLS.check(sample.rows * settings.repeats, "The list of all splits")
    strata = sample.y if sample.classes and stratify else None
    shuffler = splits.Shuffler(sample.rows, np.random.default_rng([settings.seed, 13]), units, strata)
    if scheme == "hold-out":
        made = splits.independent(shuffler, settings.holdout, 1)
    elif scheme == "monte-carlo":
        made = splits.independent(shuffler, 1 / folds, folds * settings.repeats)
    else:
        made = splits.k_fold(shuffler, folds, settings.repeats, by_size=scheme == "grouped")
    return Validation(scheme, made, folds, units, None, notes, _rare_classes(problem, max(folds, 4)))


def _refuse_leaks(settings: Settings, scheme: str) -> None:
    if scheme == "grouped" and not settings.group:
        raise InputError("Grouped validation needs a group column: give one column the role “group”.")
    if settings.group and scheme == "loo":
        raise InputError(
            f"Leave-one-out would split the groups of “{settings.group}”. Use the grouped scheme instead."
        )
    if settings.time and scheme in SCHEMES and scheme not in ("forward", "blocked"):
        raise InputError(
            f"The {scheme} scheme would train on the future of “{settings.time}”. "
            "Use the forward scheme, or take the role “time” from that column."
        )


def _by_arrival(values: Indices) -> Indices:
    """Number the distinct values by their first row, so that their spelling changes no split."""
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return np.asarray(np.argsort(np.argsort(first))[inverse])


def _pairs(given: GivenSplits, problem: Problem, units: Indices | None) -> list[tuple[Indices, Indices]]:
    splitter = given.splitter
    if not hasattr(splitter, "split"):
        return list(splitter)
    if hasattr(splitter, "test_fold"):  # a predefined split counts every row, complete or not
        return list(splitter.split())
    rows, groups = np.flatnonzero(problem.used), () if units is None else (units,)
    try:
        return [(rows[a], rows[b]) for a, b in splitter.split(problem.sample.x, problem.sample.y, *groups)]
    except ValueError as error:
        raise InputError(f"{type(splitter).__name__} cannot split these rows: {error}") from None


def _rare_classes(problem: Problem, least: int) -> tuple[str, ...]:
    if not problem.sample.classes:
        return ()
    counts = np.bincount(problem.sample.y)
    rare = [f"{problem.target.levels[at]} ({counts[at]})" for at in np.flatnonzero(counts < least)]
    return (
        (f"Some classes have very few rows: {listing(rare)}. Their errors are barely measured.",) if rare else ()
    )
