"""Which columns are the inputs when the user has not said."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import scipy

from srm_gui.study.data.screening import unfit
from srm_gui.study.data.table import Column
from srm_gui.study.detection.giveaways import find_giveaways
from srm_gui.study.detection.standards import MOST_LEVELS, MOST_READINGS, SIGNAL_NAME

RESPONSE_NAME = re.compile(r"[yY]\d")
LEVEL_NAME = re.compile(r"(cal\w*[\W_]*)?(level|standard|std|cal|calibrator|point)[\W_]*(no|nr|number)?\W*", re.I)
RUN_NAME = re.compile(r"(vessel|tablet|run|trial|plate|series|curve|reading)[\W_]*(no|nr|number)?\W*", re.I)
DAY_NAME = re.compile(r"day[\W_]*(no|nr|number)?\W*", re.IGNORECASE)
NEARLY_EMPTY = 0.9


def default_inputs(
    columns: Sequence[Column], target: Column, spectrum: Collection[str], *, classes: bool, drop_gaps: bool
) -> tuple[list[Column], dict[str, str]]:
    """The columns to use, and for each of the others the reason why not."""
    reasons = {c.name: why for c in columns if (why := unfit(c) or ("a date" if c.kind == "date" else None))}
    if RESPONSE_NAME.fullmatch(target.name):
        reasons |= {c.name: "another response" for c in columns if RESPONSE_NAME.fullmatch(c.name)}
    if spectrum and target.name not in spectrum:
        # The other properties of a sample come from the slow assays that the spectrum is to replace.
        reasons = {
            c.name: reasons.get(c.name, "no part of the spectrum") for c in columns if c.name not in spectrum
        }
        reasons |= {c.name: "empty" for c in columns if c.missing == len(c.values)}
    inputs = [c for c in columns if c.name not in reasons] or [c for c in columns if "response" in reasons[c.name]]
    # With nothing else, a date or a counter is the axis that the user means.
    inputs = inputs or [c for c in columns if reasons[c.name] in ("a date", "a time of day")][:1]
    inputs = inputs or [c for c in columns if reasons[c.name] == "row numbers"][:1]

    def leave_out(found: dict[str, str]) -> bool:
        """Unless nothing would remain."""
        if not 0 < len(found) < len(inputs):
            return False
        inputs[:] = [column for column in inputs if column.name not in found]
        reasons.update(found)
        return True

    leave_out(_too_empty(inputs, target, drop_gaps))
    # A subtotal gives the target away only once its parts have gone.
    while not spectrum and leave_out(find_giveaways(inputs, target, classes=classes)):
        pass
    leave_out(_level_names(inputs))
    if not classes:
        leave_out(_run_numbers(inputs, target))
    used = {column.name for column in inputs}
    return inputs, {name: why for name, why in reasons.items() if name not in used}


def _too_empty(inputs: Sequence[Column], target: Column, drop_gaps: bool) -> dict[str, str]:
    gappy = sorted((column for column in inputs if column.missing), key=lambda column: column.missing)
    complete, found = ~np.isnan(target.values), {}
    rows = complete.sum()
    for column in gappy[1:] if len(gappy) == len(inputs) else gappy:
        remaining = complete & ~np.isnan(column.values)
        if remaining.sum() <= (rows / 2 if drop_gaps else (1 - NEARLY_EMPTY) * rows):
            found[column.name] = f"{column.missing / len(column.values):.0%} empty"
        elif drop_gaps:
            complete = remaining
    return found


def _level_names(inputs: Sequence[Column]) -> dict[str, str]:
    """Columns such as Std 1, Std 2, … that add nothing to the one amount beside them."""
    if not 2 <= len(inputs) <= 4 or len(inputs[0].values) > MOST_READINGS:
        return {}
    names = [c for c in inputs if c.labelled or (LEVEL_NAME.fullmatch(c.name) and not (c.present % 1).any())]
    amounts = [column for column in inputs if column not in names]
    if len(amounts) != 1:
        return {}
    known = ~np.isnan(amounts[0].values)  # the other rows are unknowns
    levels, first, level = np.unique(amounts[0].values[known], return_index=True, return_inverse=True)
    if len(levels) > MOST_LEVELS:
        return {}
    idle = [
        column
        for column, labels in ((c, np.nan_to_num(c.values[known], nan=-1)) for c in names)
        if (labels == labels[first][level]).all() and (len(levels) <= len(level) / 1.5 or np.ptp(labels) == 0)
    ]
    return {column.name: f"it only names the levels of “{amounts[0].name}”" for column in idle}


def _run_numbers(inputs: Sequence[Column], target: Column) -> dict[str, str]:
    """A column that counts the runs of one curve, 1, 2, 3, …, if the F test finds no difference between them."""
    if len(inputs) != 2 or len(target.values) > MOST_READINGS or any(column.labelled for column in inputs):
        return {}
    known = ~np.isnan(target.values + inputs[0].values + inputs[1].values)
    y = target.values[known]
    for counter, other in (inputs, inputs[::-1]):
        # Days are runs where an instrument is calibrated; elsewhere they are time.
        if not (
            RUN_NAME.fullmatch(counter.name)
            or (DAY_NAME.fullmatch(counter.name) and SIGNAL_NAME.search(target.name))
        ):
            continue
        (runs, run), (levels, level) = (np.unique(c.values[known], return_inverse=True) for c in (counter, other))
        extra, spare = len(runs) - 1, len(y) - len(levels) - len(runs) + 1
        if min(extra, spare) < 1 or len(levels) > MOST_LEVELS or (runs != np.arange(len(runs)) + 1).any():
            continue
        residuals = y - (np.bincount(level, y) / np.bincount(level))[level]
        between = (np.bincount(run, residuals) ** 2 / np.bincount(run)).sum()
        if between * spare <= (residuals @ residuals - between) * extra * scipy.special.fdtri(extra, spare, 0.99):
            return {counter.name: "it counts runs that do not differ"}
    return {}
