"""Standards typed with their replicates side by side: a row for each level, a column for each reading."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile
from string import ascii_lowercase

import numpy as np

from srm_gui.arrays import Floats
from srm_gui.study.data.screening import unfit
from srm_gui.study.data.table import Column, Table
from srm_gui.study.detection.measures import monotone, share_explained
from srm_gui.study.detection.standards import AMOUNT_NAME, MOST_LEVELS, MOST_READINGS

SUMMARY_NAME = re.compile(
    r"(?<![a-z])(mean|average|avg|median|mittel(wert)?|średnia|moyenne|sd|st(d|andard)?[\W_]*dev\w*|sem?|r?sd|cv|n)"
    r"(?![a-z/)\]])",
    re.IGNORECASE,
)
BARE_NAME = re.compile(r"(rep(licate|eat)?|r|run|trial|inj(ection)?|column|well)?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Stacked:
    table: Table  # with a row for each reading
    level: str
    signal: str
    readings: tuple[str, ...]  # the columns that the signal came from


def stack_replicates(table: Table) -> Stacked | None:
    """`None` unless the table is one column of levels and numbered columns of readings that agree."""
    if not 3 <= table.rows <= MOST_READINGS or not 3 <= len(table.columns) <= 30:
        return None
    numbers = [c for c in table.columns if c.kind == "number" and len(np.unique(c.present)) > 1]
    measured = [c for c in numbers if not SUMMARY_NAME.search(c.name) or AMOUNT_NAME.search(c.name)]
    measured = [c for c in measured if not unfit(c)]
    if len(measured) < 3:
        return None
    level, *readings = measured
    signal = _shared_name([column.name for column in readings])
    if signal is None or not 3 <= len(np.unique(level.present)) == len(level.present) <= MOST_LEVELS:
        return None
    known = ~np.isnan(level.values)  # the other rows are unknowns
    if any(c.kind == "category" and 2 < len(np.unique(c.values[known])) < known.sum() for c in table.columns):
        return None
    values = np.column_stack([column.values for column in readings])
    if _differ(values) or not _were_set(level):
        return None
    values = values.ravel()
    rows = np.repeat(np.arange(table.rows), len(readings))[~np.isnan(values)]
    values = values[~np.isnan(values)]
    if len(values) < 1.5 * table.rows or share_explained(rows, values) < 0.8:
        return None
    labels = [column for column in table.columns if column.labelled]
    kept = [replace(column, values=column.values[rows]) for column in (*labels, level)]
    while signal in (column.name for column in kept):
        signal += "′"
    columns = (*kept, Column(signal, "number", values, unit=readings[0].unit))
    return Stacked(replace(table, columns=columns), level.name, signal, tuple(c.name for c in readings))


def _were_set(level: Column) -> bool:
    """Standards are listed in order, or are named as amounts. Two answers that agree, beside an age, are none."""
    return monotone(level.present) or bool(AMOUNT_NAME.search(level.name))


def _differ(readings: Floats) -> bool:
    """Whether one column lies steadily above the others, as another analyte's or another sensor's would."""
    complete = readings[~np.isnan(readings).any(axis=1)]
    means = complete.mean(axis=1, keepdims=True)
    if len(complete) < 3 or not np.ptp(means):
        return False
    offsets = (complete - means) / np.maximum(np.abs(means), 0.01 * np.ptp(means))
    usual = np.abs(offsets.mean(axis=0))
    return bool(((usual > 0.08) & (usual > 4 * offsets.std(axis=0, ddof=1) / np.sqrt(len(offsets)))).any())


def _shared_name(names: list[str]) -> str | None:
    """“Area” for Area 1, Area 2, …; `None` unless the names differ only by counting."""
    start = _common_start(names)
    end = _common_start([name[len(start) :][::-1] for name in names])[::-1]
    marks = [re.sub(r"[\W_]", "", name[len(start) : len(name) - len(end)]).casefold() for name in names]
    counting = [str(number) for number in range(1, len(names) + 1)]
    # A repeated heading is numbered from its second copy on.
    if marks not in (counting, list(ascii_lowercase[: len(names)]), ["", *counting[1:]], ["", *counting[:-1]]):
        return None
    stem = start.rstrip(" _-.#(0")
    unit = end.removeprefix(")").strip(" _-.")
    if stem.casefold() in ("x", "q", "item", "question"):
        return None
    return f"{'Signal' if BARE_NAME.fullmatch(stem) else stem} {unit}".strip()


def _common_start(texts: list[str]) -> str:
    same = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in same)
