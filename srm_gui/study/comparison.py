"""Every suitable family on the same splits, ranked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from srm_gui.errors import InputError
from srm_gui.learning.families import FAMILIES
from srm_gui.study.analysis.fit import DataSource, prepare
from srm_gui.study.result import Result, analyse
from srm_gui.study.setup.settings import Settings
from srm_gui.theory import criteria
from srm_gui.work import Progress, part, silent


@dataclass(frozen=True, eq=False)
class Standing:
    result: Result
    risk: float  # C_k at the recommended position
    behind: float | None  # the leader's, where both were tested on the same splits
    error: float | None  # the standard error of that difference


def compare(source: DataSource, settings: Settings, progress: Progress = silent) -> tuple[list[Result], list[str]]:
    """The results from best to worst, and sentences on the families that were passed over."""
    settings = replace(settings, sizes=None, basis=None, basis_size=None, capacities=None, srm_only=False)
    settings = replace(settings, capacity="growth" if settings.capacity == "growth" else "vc")
    sample = prepare(source, replace(settings, family="columns"))[0].sample
    results, skipped, pointless = [], [], defaultdict(list)
    for at, family in enumerate(FAMILIES.values()):
        step = part(progress, at / len(FAMILIES), (at + 1) / len(FAMILIES), f"{family.label}: ")
        if objection := family.objection(sample):
            pointless[objection].append(family.label)
            continue
        try:
            results.append(analyse(source, replace(settings, family=family.name), step))
        except InputError as error:
            skipped.append(f"{family.label} was not tried. {error}")
    skipped += [f"Not tried, as {why}: {', '.join(labels)}." for why, labels in pointless.items()]
    if not results:
        raise InputError("No family suits these data. " + skipped[0])
    return [standing.result for standing in rank(results)], skipped


def same_splits(one: Result, other: Result) -> bool:
    def splits(result: Result) -> tuple[object, ...]:
        s = result.fit.settings
        drawn = s.cv, s.folds, s.repeats, s.holdout, s.stratify, s.seed, s.srm_only
        return result.fit.source, s.target, s.task, s.group, s.time, drawn

    return splits(one) == splits(other) and np.array_equal(one.fit.used, other.fit.used)


def contests(results: Sequence[Result]) -> list[list[Standing]]:
    """A ranking for each target, as their risks cannot be compared. That of the latest run comes first."""
    rivals: dict[object, list[Result]] = {}
    for result in reversed(results):
        fit = result.fit
        rivals.setdefault((fit.table.name, fit.settings.target, fit.settings.task), []).insert(0, result)
    return [rank(own) for own in rivals.values()]


def rank(rivals: Sequence[Result]) -> list[Standing]:
    """By C_k at each run's recommended position."""
    folds = {result: result.fit.fold_risks[:, result.recommended - 1] for result in rivals}
    ranked, standings = sorted(rivals, key=lambda result: folds[result].mean()), []
    for result in ranked:
        behind = error = None
        if result is not ranked[0] and same_splits(result, ranked[0]):
            gaps = np.minimum(folds[result] - folds[ranked[0]], 1e150)
            behind = float(gaps.mean())
            error = float(criteria.standard_error(gaps, result.fit.folds)) if len(gaps) > 1 else None
        standings.append(Standing(result, float(folds[result].mean()), behind, error))
    return standings
