"""How the rows came about, and so which scheme tests a model as it will be used."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from srm_gui.arrays import Indices
from srm_gui.study.data.table import Column
from srm_gui.study.detection.replicates import (
    same_sets,
    sets_by_inputs,
    sets_by_name,
    sets_by_target,
    sets_by_traits,
)
from srm_gui.study.detection.series import find_series, marks_season
from srm_gui.study.detection.standards import Levels, find_levels
from srm_gui.study.detection.surfaces import Surface, find_surface

MOST_RUNS_ONE_BY_ONE = 60


@dataclass(frozen=True, eq=False)
class Scheme:
    cv: str
    reason: str
    time: str | None = None
    group: str | None = None
    sets: Indices | None = None  # for each row its group, where no column gives that


class Sampling:
    """Of the rows that are analysed."""

    def __init__(
        self, target: Column, inputs: Sequence[Column], others: Sequence[Column], *, classes: bool
    ) -> None:
        self.target, self.inputs, self.others, self.classes = target, inputs, others, classes
        self.levels: Levels | None = None
        self.surface: Surface | None = None
        if not classes and len(inputs) == 1:
            self.levels = find_levels(inputs[0], target)
        elif not classes:
            self.surface = find_surface(inputs)

    def scheme(self) -> Scheme:
        # Rows of one month or weekday share their inputs, but are no replicates.
        dated = any(column.kind == "date" for column in self.others)
        if dated and all(map(marks_season, self.inputs)) and (seasonal := self._seasonal()):
            return seasonal
        if self.levels and self.levels.replicated:
            return self._by_levels(self.levels)
        replicates = self.replicates()
        if self.surface and not replicates:
            if len(self.target.values) > MOST_RUNS_ONE_BY_ONE:
                return Scheme("k-fold", "the runs of the design are many and independent")
            return Scheme("loo", "a designed experiment can spare only one run at a time")
        series = None if self.surface else self._series(replicates)
        if series:
            return series
        if replicates:
            return (
                Scheme("k-fold", "rows that were entered twice stay together")
                if self._copies(replicates)
                else replicates
            )
        if self.levels:
            return self._by_levels(self.levels)
        return Scheme("k-fold", "the rows show no groups, and no dependence on their order")

    def _seasonal(self) -> Scheme | None:
        series = self._series(None)
        return series if series and series.time else None

    def _copies(self, replicates: Scheme) -> bool:
        """Whether the replicates agree in everything. Every random scheme keeps such rows together by itself."""
        assert replicates.sets is not None
        _, first, inverse = np.unique(replicates.sets, return_index=True, return_inverse=True)
        twin = first[inverse]
        return all(np.array_equal(c.values, c.values[twin], equal_nan=True) for c in (self.target, *self.inputs))

    def _by_levels(self, levels: Levels) -> Scheme:
        if levels.count == 3:  # the mean of the ends would pass for a line
            return Scheme("k-fold", "three levels are too few to leave one out")
        what = "the standards" if levels.standards else f"the measured values of “{self.inputs[0].name}”"
        return Scheme("levels", f"new rows will lie between {what}")

    def replicates(self) -> Scheme | None:
        if self.surface:
            reason = "the replicates of each run belong together"
            return Scheme("grouped", reason, sets=self.surface.points) if self.surface.replicated else None
        # Sets that are the classes, or the levels of an input, could never be predicted from the others.
        known = [column for column in self.inputs if column.labelled]
        classes = [self.target] if self.classes else []
        for column in self.others:
            sets = sets_by_name(column)
            if sets is not None and not any(same_sets(sets, own) for own in (*known, *classes)):
                return Scheme("grouped", f"the names in “{column.name}” mark replicates", sets=sets)
        sets, reason = None, "replicates share their value of the target"
        if not self.classes:
            sets = sets_by_target(self.target)
        if sets is None:
            sets, reason = sets_by_inputs(self.inputs), "rows with nearly the same inputs are replicates"
        if sets is None:
            sets, reason = sets_by_traits(self.inputs), "runs of rows share several inputs, as one subject's do"
        if sets is None or any(same_sets(sets, own) for own in classes):
            return None
        if name := next((c.name for c in (*self.others, *known) if c.labelled and same_sets(sets, c)), None):
            return Scheme("grouped", f"rows with the same “{name}” are replicates", group=name, sets=sets)
        return Scheme("grouped", reason, sets=sets)

    def _series(self, replicates: Scheme | None) -> Scheme | None:
        target, inputs, others = self.target, self.inputs, self.others
        if replicates and replicates.sets is not None:  # twins resemble each other in any case
            rows = np.sort(np.unique(replicates.sets, return_index=True)[1])
            target, *columns = (replace(c, values=c.values[rows]) for c in (target, *inputs, *others))
            inputs, others = columns[: len(inputs)], columns[len(inputs) :]
        series = find_series(target, inputs, others, classes=self.classes)
        if series is None or (replicates and not series.time and not _adjacent(replicates.sets)):
            return None
        where = "in time" if series.time else "in the table's order"
        if replicates and not series.time:  # blocks can keep each set whole
            reason = f"replicates depend on their neighbours {where}"
            return replace(replicates, cv="blocked", reason=reason)
        return Scheme(series.scheme, f"rows depend on their neighbours {where}", time=series.time)


def _adjacent(sets: Indices | None) -> bool:
    return sets is not None and np.count_nonzero(np.diff(sets)) <= 1.2 * (sets.max() + 1)
