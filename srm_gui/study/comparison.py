"""Runs side by side: every family at once, and rankings of the runs whose risks measure the same thing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from srm_gui.study.analysis.fit import Fit
from srm_gui.study.analysis.sources import DataSource
from srm_gui.study.contest import hold
from srm_gui.study.data.table import Column
from srm_gui.study.result import Result
from srm_gui.study.setup.settings import Settings
from srm_gui.theory import criteria
from srm_gui.work import Progress, silent

SHUFFLING = ("k-fold", "monte-carlo", "loo", "hold-out", "grouped")  # all estimate the risk of a random new row


@dataclass(frozen=True, eq=False)
class Standing:
    result: Result
    risk: float  # C_k at the recommended position
    behind: float | None  # the leader's, where both were tested on the same splits
    error: float | None  # the standard error of that difference


def compare(source: DataSource, settings: Settings, progress: Progress = silent) -> tuple[list[Result], list[str]]:
    """A run of each family, from the least C_k up; and sentences on the choice, and on those passed over."""
    settings = replace(settings, sizes=None, basis=None, basis_size=None, capacities=None, srm_only=False)
    settings = replace(settings, family=None, use=None, use_family=None)
    settings = replace(settings, capacity="growth" if settings.capacity == "growth" else "vc")
    contest = hold(source, settings, progress, everyone=True)
    runs = [Result.of(replace(settings, family=fit.family.name), fit) for fit in contest.fits]
    notes = list(contest.skipped)
    if contest.reason:
        label = contest.fits[contest.recommended].family.label
        notes.insert(0, f"Recommended, although its C_k is not the least: {label}, as {contest.reason}.")
    return [standing.result for standing in rank(runs)], notes


def _same_cells(one: Column, other: Column) -> bool:
    return one is other or (
        one.labels == other.labels and np.array_equal(one.values, other.values, equal_nan=True)
    )


def comparable(one: Fit, other: Fit) -> bool:
    """Whether both risks are the same loss, with the same weights, on the same rows of the same data."""

    def question(fit: Fit) -> tuple[object, ...]:
        settings, scheme = fit.settings, None if fit.scheme in SHUFFLING else fit.scheme
        return settings.target, settings.task, fit.loss.name, scheme, settings.group, settings.time

    if question(one) != question(other) or not np.array_equal(one.used, other.used):
        return False
    if (one.weights is None) != (other.weights is None):
        return False
    if (
        one.weights is not None
        and other.weights is not None
        and not np.allclose(one.weights, other.weights, atol=0)
    ):
        return False
    read = {one.settings.target, *(one.settings.inputs or ()), *(other.settings.inputs or ())}
    shared = [name for name in set(one.table.names) & set(other.table.names) if name in read]
    return all(_same_cells(one.table[name], other.table[name]) for name in shared)


def same_splits(one: Fit, other: Fit) -> bool:
    def drawing(fit: Fit) -> tuple[object, ...]:
        own = fit.settings
        return own.cv, own.folds, own.repeats, own.holdout, own.stratify, own.seed, own.srm_only

    if drawing(one) != drawing(other) or not comparable(one, other):
        return False
    if one.units is None or other.units is None:  # other inputs can make other rows copies of each other
        return one.units is other.units
    return np.array_equal(one.units, other.units)


def contests(results: Sequence[Result]) -> list[list[Standing]]:
    """A ranking for each set of comparable runs. That of the latest run comes first."""
    sets: list[list[Result]] = []
    for result in reversed(results):
        for own in sets:
            if all(comparable(result.fit, other.fit) for other in own):
                own.insert(0, result)
                break
        else:
            sets.append([result])
    return [rank(own) for own in sets]


def rank(rivals: Sequence[Result]) -> list[Standing]:
    """Comparable runs, by C_k at their recommended positions."""
    folds = {result: result.fit.fold_risks[:, result.recommended - 1] for result in rivals}
    ranked, standings = sorted(rivals, key=lambda result: folds[result].mean()), []
    for result in ranked:
        behind = error = None
        if result is not ranked[0] and same_splits(result.fit, ranked[0].fit):
            gaps = np.minimum(folds[result] - folds[ranked[0]], 1e150)
            behind = float(gaps.mean())
            error = float(criteria.standard_error(gaps, result.fit.folds)) if len(gaps) > 1 else None
        standings.append(Standing(result, float(folds[result].mean()), behind, error))
    return standings
